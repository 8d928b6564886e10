"""Checks, from the logged values alone, that a run has conserved what it should."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.history.chronicle import (
    ANGULAR_MOMENTUM,
    MOMENTUM,
    POSITION,
    SPIN,
    VELOCITY,
    Stage,
)
from collml.history.flow import Floats, amounts_of

TOLERANCE = 1e-9


def _vectors(table: NDArray[Any], columns: tuple[str, ...], rows: Any = slice(None)) -> Floats:
    return np.column_stack([table[column][rows] for column in columns])


def imbalances(events: NDArray[Any], states: NDArray[Any]) -> dict[str, Floats]:
    """For each quantity and collision, what comes out less what goes in, over the colliders' mass
    or the sum of the sizes of the vectors' terms. NaN where the log lacks the values."""
    rows = np.flatnonzero(states["event"] >= 0)
    stage, event, mass = (states[column][rows] for column in ("stage", "event", "mass"))
    entering = stage == Stage.BEFORE
    sign = np.where(entering, -1.0, 1.0)

    def total(values: Floats) -> Floats:
        return np.bincount(event, values, len(events)).astype(float)

    def relative(error: Floats, scale: Floats) -> Floats:
        return np.divide(np.abs(error), scale, out=0 * error, where=scale > 0)

    def of_vectors(terms: Floats, sizes: Floats, lost: tuple[str, ...]) -> Floats:
        terms[stage == Stage.DUST], sizes[stage == Stage.DUST] = 0, 0  # the event has its share
        change = np.column_stack([total(sign * part) for part in terms.T]) + _vectors(events, lost)
        return relative(np.linalg.norm(change, axis=1), total(sizes))

    colliding = total(mass * entering)
    iron, _, water = amounts_of(states)[rows].T
    result = {
        name: relative(total(sign * amount), colliding)
        for name, amount in (("mass", mass), ("iron", iron), ("water", water))
    }
    momentum = mass[:, None] * _vectors(states, VELOCITY, rows)
    position, spin = _vectors(states, POSITION, rows), _vectors(states, SPIN, rows)
    size = np.linalg.norm(momentum, axis=1)
    turning = size * np.linalg.norm(position, axis=1) + np.linalg.norm(spin, axis=1)
    angular = np.cross(position, momentum) + spin
    result["momentum"] = of_vectors(momentum, size, MOMENTUM)
    result["angular momentum"] = of_vectors(angular, turning, ANGULAR_MOMENTUM)
    return result
