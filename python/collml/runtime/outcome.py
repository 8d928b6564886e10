"""What a prediction returns."""

from collections import namedtuple
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from collml.runtime.native import ffi, lib
from collml.runtime.quantities import DEFAULTS, OUTPUTS

DEFAULT_CORE = DEFAULTS["core_target"]

# All that an outcome holds, and the part of it that unpacks, which is frozen.
FIELDS = (*OUTPUTS, "status")
UNPACKED = tuple(name for name, _ in ffi.typeof("collml_outcome").fields)

Real = TypeVar("Real")
Integer = TypeVar("Integer")


class Status(IntEnum):
    """The statuses of usable results; errors are raised instead."""

    OK = lib.COLLML_OK
    EXTRAPOLATED = lib.COLLML_EXTRAPOLATED
    NO_COLLISION = lib.COLLML_NO_COLLISION


class Regime(IntEnum):
    """The four classes of Valencia et al. 2019."""

    PERFECT_ACCRETION = lib.COLLML_REGIME_PERFECT_ACCRETION
    PARTIAL_ACCRETION = lib.COLLML_REGIME_PARTIAL_ACCRETION
    HIT_AND_RUN = lib.COLLML_REGIME_HIT_AND_RUN
    EROSION = lib.COLLML_REGIME_EROSION


class Outcome(namedtuple("Outcome", UNPACKED), Generic[Real, Integer]):  # type: ignore[misc]
    """Numbers for one collision, arrays for many. Every output is an attribute.

    Masses are in Earth masses. `regime` and `status` compare equal to `Regime` and `Status`. As a
    tuple it has the ten fields of `collml_outcome`; `_asdict` gives them all.
    """

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Real: ...

    def __new__(cls, **fields: Any) -> Self:
        outcome: Self = tuple.__new__(cls, [fields.pop(name) for name in UNPACKED])
        vars(outcome).update(fields)
        return outcome

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*UNPACKED, *vars(self))}

    def _replace(self, **fields: Any) -> Self:
        return type(self)(**self._asdict() | fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return outcome_of, ([getattr(self, name) for name in FIELDS],)


def outcome_of(values: Iterable[Any]) -> Outcome[Any, Any]:
    """An outcome from its `FIELDS`, in order."""
    return Outcome(**dict(zip(FIELDS, values, strict=True)))
