"""The table of quantities, quantities.toml, as Python sees it."""

from typing import NamedTuple

from collml.runtime import _quantities


class Input(NamedTuple):
    name: str
    meaning: str
    unit: str  # as astropy spells it; empty for a pure number
    low: float  # the least and the greatest valid value
    high: float
    default: float | None  # None for a required input
    status: int  # of the error for a value outside that range
    rule: str  # "must be from 0 to 90"


class Output(NamedTuple):
    name: str
    meaning: str
    unit: str


# In the order of enum collml_input and enum collml_output.
INPUTS = {row[0]: Input(*row) for row in _quantities.INPUTS}
OUTPUTS = {row[0]: Output(*row) for row in _quantities.OUTPUTS}

REQUIRED = tuple(name for name, row in INPUTS.items() if row.default is None)
DEFAULTS = {name: row.default for name, row in INPUTS.items() if row.default is not None}

# Each conserved material's name, as in `core_target`, and its substance, from the centre outward.
MATERIALS = _quantities.MATERIALS

# The argument that an error status blames.
ARGUMENTS = _quantities.ARGUMENTS
