"""Splitting runs so that no group lies on both sides."""

import numpy as np
from numpy.typing import NDArray

from collml.tables.schema import Runs


def fold_numbers(runs: Runs, folds: int, seed: int) -> NDArray[np.int_]:
    """Each row's fold. Every table is dealt out evenly, in whole groups, at random.

    A group that spans tables is dealt once, with the first of them.
    """
    rng = np.random.default_rng(seed)
    dealt: dict[str, int] = {}
    for _, table in runs.groupby("source"):
        for group in rng.permutation(table.group.drop_duplicates().to_numpy()):
            dealt.setdefault(group, len(dealt) % folds)
    return np.asarray(runs.group.map(dealt))


def at_most(count: int, limit: int, seed: int) -> NDArray[np.int_]:
    """The indices of all `count` rows, or of a random `limit` of them, in order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:limit])
