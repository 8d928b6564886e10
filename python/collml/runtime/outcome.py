"""What a prediction returns."""

from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from collml.runtime.native import lib

DEFAULT_CORE = 0.3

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


class Outcome(NamedTuple, Generic[Real, Integer]):
    """`collml_outcome` of collml.h: numbers for one collision, arrays for many.

    Masses are in Earth masses. `regime` and `status` compare equal to `Regime` and `Status`.
    """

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
