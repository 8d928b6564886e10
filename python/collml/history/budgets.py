"""Checks, from the logged bodies alone, that each collision has conserved what it should."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.history.chronicle import VELOCITY, Stage
from collml.history.flow import Floats, amounts_of

TOLERANCE = 1e-9


def imbalances(events: NDArray[Any], states: NDArray[Any]) -> dict[str, Floats]:
    """For each quantity and collision, what comes out less what goes in, over the colliders' mass
    or the sum of their momenta's sizes. NaN where the log cannot tell."""
    rows = np.flatnonzero(states["event"] >= 0)
    stage, event, mass = (states[column][rows] for column in ("stage", "event", "mass"))
    entering = stage == Stage.BEFORE

    def error(terms: Floats, sizes: Floats) -> Floats:
        gains = [np.bincount(event, np.where(entering, -x, x), len(events)) for x in terms.T]
        change = np.linalg.norm(np.array(gains, float), axis=0)
        scale = np.bincount(event[entering], sizes[entering], len(events))
        return np.asarray(np.divide(change, scale, out=0 * change, where=scale > 0))

    amounts = amounts_of(states)[rows]
    # Dust has no velocity in the log, so a collision that makes some gives NaN.
    momentum = np.column_stack([mass * states[column][rows] for column in VELOCITY])
    return {
        "mass": error(mass[:, None], mass),
        "iron": error(amounts[:, :1], mass),
        "water": error(amounts[:, 2:], mass),
        "momentum": error(momentum, np.linalg.norm(momentum, axis=1)),
    }
