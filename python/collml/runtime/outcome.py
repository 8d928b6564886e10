"""What a prediction returns."""

import math
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from collml.runtime.native import lib
from collml.runtime.quantities import DEFAULTS, OUTPUTS

DEFAULT_CORE = DEFAULTS["core_target"]

FIELDS = (*OUTPUTS, "status")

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


class _Unpacked(NamedTuple, Generic[Real, Integer]):
    """`collml_outcome` of collml.h, which is frozen."""

    xi: Real
    xi_sigma: Real
    m_largest: Real
    m_second: Real
    m_debris: Real
    core_largest: Real
    core_second: Real
    p_runner: Real
    regime: Integer
    status: Integer


_FURTHER = tuple(name for name in FIELDS if name not in _Unpacked._fields)


class Outcome(_Unpacked[Real, Integer]):
    """Numbers for one collision, arrays for many. Every output is an attribute.

    Masses are in Earth masses. `regime` and `status` compare equal to `Regime` and `Status`. As a
    tuple it always has the same ten fields, so that unpacking it survives new outputs, such as
    `water_largest`. `_asdict` gives them all.
    """

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Real: ...

    def __new__(cls, *unpacked: Any, **fields: Any) -> Self:
        further = {name: fields.pop(name, math.nan) for name in _FURTHER}
        outcome = tuple.__new__(cls, _Unpacked(*unpacked, **fields))
        vars(outcome).update(further)
        return outcome

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"an Outcome is read-only; cannot set {name}")

    def _asdict(self) -> dict[str, Any]:
        return super()._asdict() | vars(self)

    def _replace(self, **fields: Any) -> Self:
        return type(self)(**self._asdict() | fields)

    def __repr__(self) -> str:
        return f"Outcome({', '.join(f'{key}={value!r}' for key, value in self._asdict().items())})"


def outcome_of(values: Iterable[Any]) -> Outcome[Any, Any]:
    """An outcome from its `FIELDS`, in order."""
    return Outcome(**dict(zip(FIELDS, values, strict=True)))
