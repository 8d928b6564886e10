"""A forest whose size and depth come from a cross-validated grid search (section 3.2)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from collml.runtime.arrays import Floats
from collml.training.folds import at_most
from collml.training.members.forest import fit_forest, forest_margins
from collml.training.stored import Matrix

DEPTHS = (3, 4, 5, 6)
SIZES = (25, 50, 100, 200)
QUICK_DEPTHS = (4,)
QUICK_SIZES = (50,)
LEARNING_RATE = 0.1
SEARCH_ROWS = 5000
# The exact method splits midway between the values of a gridded table, but is slow on large ones.
EXACT_ROWS = 20_000


@dataclass
class Searched:
    forest: xgboost.Booster
    validation: Matrix  # out-of-fold margins at the chosen settings, for up to SEARCH_ROWS rows
    rows: NDArray[np.int_]  # which rows those are


def search_forest(
    features: Matrix,
    target: NDArray[Any],
    folds: NDArray[np.int_],
    weight: Floats | None = None,
    *,
    classes: int = 0,
    quick: bool = False,
) -> Searched:
    """Minimise the squared error or, with `classes`, the share of wrong labels."""
    settings: dict[str, Any] = {
        "eta": LEARNING_RATE,
        "tree_method": "exact" if len(target) <= EXACT_ROWS else "hist",
    }
    if classes:
        settings |= {"objective": "multi:softprob", "num_class": classes, "base_score": 0.5}
    weight = np.ones(len(target)) if weight is None else weight
    depths, sizes = (QUICK_DEPTHS, QUICK_SIZES) if quick else (DEPTHS, SIZES)
    rows = at_most(len(target), SEARCH_ROWS, seed=0)
    shape = (len(rows), classes) if classes else (len(rows),)
    margins = {(depth, size): np.zeros(shape, np.float32) for size in sizes for depth in depths}
    for depth in depths:
        for fold in np.unique(folds[rows]):
            held = folds[rows] == fold
            kept = rows[~held]
            forest = fit_forest(
                features[kept], target[kept], sizes[-1], weight[kept], max_depth=depth, **settings
            )
            for size in sizes:
                margins[depth, size][held] = forest_margins(forest, features[rows[held]], size)

    def loss(choice: tuple[int, int]) -> float:
        found, true = margins[choice], target[rows]
        errors = found.argmax(axis=1) != true if classes else (found - true) ** 2
        return float(np.average(errors, weights=weight[rows]))

    depth, size = min(margins, key=loss)
    forest = fit_forest(features, target, size, weight, max_depth=depth, **settings)
    return Searched(forest, margins[depth, size], rows)
