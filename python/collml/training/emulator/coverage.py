"""Where the training runs are."""

import numpy as np
from scipy.spatial import KDTree

from collml.runtime.arrays import Floats
from collml.training.members.optimizer import Matrix

# Steps that change an outcome about equally: ln mass, ln mass ratio, ln speed, angle in right
# angles, and the two core fractions.
LENGTHS = np.array([1.6, 1.0, 0.35, 0.2, 0.35, 0.6])
NEIGHBOURS = 3
NEAR, FAR = 0.6, 1.8  # distances at which familiarity starts to fall, and reaches 0


def familiarity(run_places: Matrix, places: Floats) -> Floats:
    """1 among the runs and 0 far from them, by the distance to the third nearest."""
    runs = np.unique(run_places, axis=0) / LENGTHS
    tree = KDTree(runs)
    neighbours = min(NEIGHBOURS, len(runs) - 1)
    spacing = np.quantile(tree.query(runs[:: len(runs) // 5000 + 1], [neighbours + 1])[0], 0.9)
    stretch = max(1, spacing / NEAR)  # a sparse table covers the gaps between its own runs
    distance = tree.query(places / LENGTHS, [neighbours], eps=0.2)[0][:, 0] / stretch
    along = ((distance - NEAR) / (FAR - NEAR)).clip(0, 1)
    return np.asarray(1 - along**2 * (3 - 2 * along))
