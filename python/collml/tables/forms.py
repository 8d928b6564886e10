"""Converts a table's columns to collml's units, and derives the inputs from their other forms."""

from collections.abc import Mapping

import numpy as np

from collml.runtime.arrays import Floats
from collml.runtime.quantities import INPUTS
from collml.tables import units
from collml.tables.claims import Column, takes
from collml.tables.names import OTHER_FORMS, UNITS

GM_EARTH = 398_600.44  # km^3 / s^2
# A converted value this little past its limit is rounded, as 1.571 is for a right angle.
ROUNDING = 2e-4


def escape_speed(mass: Floats, distance: Floats) -> Floats:
    """In km/s, from Earth masses and km."""
    return np.sqrt(2 * GM_EARTH * mass / distance)


def _snapped(values: Floats, limit: float) -> Floats:
    return np.where((values > limit) & (values <= limit * (1 + ROUNDING)), limit, values)


def _positive(values: Floats) -> Floats:
    return np.where((values > 0) & np.isfinite(values), values, np.nan)


def is_plain(name: str, column: Column) -> bool:
    """Whether a column holds the quantity `name` itself, in collml's unit."""
    if name in OTHER_FORMS or column.unit in units.RELATIVE:
        return False
    return not column.unit or units.same(column.unit, UNITS[name])


@np.errstate(all="ignore")  # impossible values are reported with their rows, later
def quantities_of(given: Mapping[str, Floats], columns: Mapping[str, Column]) -> dict[str, Floats]:
    """From the numbers as they stand in `columns`. Only inputs and results are returned."""
    values, kinds = dict(given), {}
    for name, column in columns.items():
        if column.unit and not is_plain(name, column):
            kinds[name] = kind = takes(name, column.unit) or ""
            values[name] = units.convert(given[name], column.unit, kind)
            if name in INPUTS:
                values[name] = _snapped(values[name], INPUTS[name].high)

    if "m_total" in values and "m_impactor" in values:
        values["m_target"] = values["m_total"] - values["m_impactor"]
    elif "m_total" in values:
        values["m_target"] = values["m_total"] / (1 + values["mass_ratio"])
    if "m_impactor" in values:
        values["mass_ratio"] = _snapped(values["m_impactor"] / values["m_target"], 1)
    total = values["m_target"] * (1 + values["mass_ratio"])

    if "r_target" in values:
        contact = _positive(values["r_target"]) + _positive(values["r_impactor"])
        values.setdefault("v_escape", escape_speed(total, contact))
        if kinds.get("b"):
            values["b"] = values["b"] / contact
    if kinds.get("v_ratio"):
        values["v_ratio"] = values["v_ratio"] / _positive(values["v_escape"])
    if "b" in values:
        values["angle_deg"] = np.degrees(np.arcsin(_snapped(values["b"], 1)))

    for name, kind in kinds.items():
        if kind in units.RELATIVE:
            values[name] = values[name] * (total if kind == "m_total" else values["m_target"])
    return {name: column for name, column in values.items() if name not in OTHER_FORMS}


def sources_of(name: str, columns: Mapping[str, Column]) -> list[str]:
    """The columns that an input comes from."""
    involved = {
        "m_target": ("m_total",),
        "mass_ratio": ("m_impactor", "m_target", "m_total"),
        "v_ratio": ("v_escape", "r_target", "r_impactor"),
        "angle_deg": ("b",),
    }.get(name, ())
    if name in columns and is_plain(name, columns[name]):
        involved = ()
    return [source for source in (name, *involved) if source in columns]
