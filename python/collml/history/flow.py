"""Follows each material through the graph of states, forward or backward in time.

A log gives the amounts that go into a collision and come out, but not whose they are. We move as
little as those amounts allow: a remnant keeps its parent's material of each kind, as far as it has
room, and what both parents shed is mixed and shared among whatever needs more.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.history.chronicle import NONE, Stage

MATERIALS = ("iron", "mantle", "water")
NOISE = 1e-14  # of a state's mass

Floats = NDArray[np.float64]
Rows = NDArray[np.integer[Any]]


def amounts_of(states: NDArray[Any]) -> Floats:
    """The mass of each material, one row a state."""
    core, water = states["core"], states["water"]
    fractions = np.column_stack([core, np.maximum(1 - core - water, 0), water])
    return np.asarray(states["mass"][:, None] * fractions)


def _ratio(part: Floats, whole: Floats, otherwise: Floats | float) -> Floats:
    return np.divide(part, whole, out=np.zeros_like(part) + otherwise, where=whole > 0)


class Flow:
    """The graph's edges, in the order of time, each with the share of each of its parent's
    materials that goes to its child. A parent's shares add up to 1, so nothing is lost."""

    def __init__(self, states: NDArray[Any]) -> None:
        self.by_material = not np.isnan(states["core"]).any()
        self.amounts = amounts_of(states) if self.by_material else states["mass"][:, None].copy()
        self.sources = np.flatnonzero(states["stage"] <= Stage.ADDED)

        made = np.flatnonzero(states["first"] != NONE)
        first, second, home = (states[link][made] for link in ("first", "second", "home"))
        heirs, homes = made[home != NONE], home[home != NONE]
        kept = np.zeros_like(self.amounts)  # the share of a parent that stays in its remnant
        kept[homes] = _ratio(self.amounts[heirs], self.amounts[homes], 1)
        kept[kept > 1 - NOISE] = 1
        need = self.amounts[made]
        need[home != NONE] -= kept[homes] * self.amounts[homes]
        need[need < NOISE * states["mass"][made, None]] = 0

        # The states that one step makes are adjacent. If none needs more, the first takes the rest.
        leads = np.diff(first, prepend=NONE) != 0
        step = np.cumsum(leads) - 1
        needed = np.column_stack([np.bincount(step, column) for column in need.T])
        drawn = _ratio(need, needed[step], leads[:, None] * 1.0)

        parents = np.column_stack([first, second]).ravel()
        shares = np.repeat(drawn, 2, axis=0) * (1 - kept[parents])
        shares += kept[parents] * (parents == np.repeat(home, 2))[:, None]
        real = (parents != NONE) & shares.any(axis=1)
        self._children, self._parents = np.repeat(made, 2)[real], parents[real].astype(np.int64)
        self._shares = shares[real]

    def forward(self, carried: Floats) -> Floats:
        """Spreads what the sources carry in each material over all the states."""
        result = np.zeros(self.amounts.shape[::-1])
        result[:, self.sources] = carried.T
        for material, shares in zip(result, self._shares.T, strict=True):
            values, moving = material.data, shares > 0
            edges = self._children[moving].data, self._parents[moving].data, shares[moving].data
            for child, parent, share in zip(*edges, strict=True):
                values[child] += share * values[parent]
        return result.T

    def backward(self, groups: Sequence[Rows], materials: slice) -> Floats:
        """The mass of these materials that each group of states has from each source.

        One pass serves all groups: a state carries, for each material and group, the share of that
        material which ends in the group.
        """
        amounts, shares = self.amounts[:, materials], self._shares[:, materials, None]
        weights: dict[int, Floats] = {}
        for index, rows in enumerate(groups):
            own = np.zeros((amounts.shape[1], len(groups)))
            own[:, index] = 1
            weights.update(dict.fromkeys(rows.tolist(), own))

        end = int(np.searchsorted(self._children, max(weights, default=0), "right"))
        whole = (shares[:end] == 1).all(axis=(1, 2))
        columns = self._children[:end], self._parents[:end], whole
        current, weight = NONE, None
        for edge, child, parent, intact in zip(
            range(end - 1, -1, -1), *(column[::-1].data for column in columns), strict=True
        ):
            if child != current:
                current, weight = child, weights.pop(child, None)
            if weight is not None:
                part = weight if intact else weight * shares[edge]
                weights[parent] = weights[parent] + part if parent in weights else part

        result = np.zeros((len(self.sources), len(groups)))
        for index, row in enumerate(self.sources.tolist()):
            if row in weights:
                result[index] = amounts[row] @ weights.pop(row)
        return result
