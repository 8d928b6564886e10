"""Impacts in and around the training runs, at which the teacher is questioned."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.training.emulator.constants import OwnInput
from collml.training.emulator.training_set import TrainingSet
from collml.training.probes import within_budget
from collml.training.stored import Matrix

MASS, RATIO, SPEED, ANGLE = range(4)
CORES = [lib.COLLML_IN_CORE_TARGET, lib.COLLML_IN_CORE_IMPACTOR]
WATERS = [lib.COLLML_IN_WATER_TARGET, lib.COLLML_IN_WATER_IMPACTOR]
SPINS = [lib.COLLML_IN_SPIN_TARGET, lib.COLLML_IN_SPIN_IMPACTOR]
TILTS = [lib.COLLML_IN_TILT_TARGET_DEG, lib.COLLML_IN_TILT_IMPACTOR_DEG]


def _for_each_input(*values: float) -> Floats:
    """In the order of the inputs, with 0 for those that are left over."""
    return np.pad(np.array(values), (0, lib.COLLML_INPUTS - len(values)))


# Steps that change an outcome about equally, for each input, and in the logarithm for the first
# three. A sample lies one of WIDTHS such steps from its run.
STEPS = _for_each_input(1.6, 1.0, 0.35, 18, 0.35, 0.6, 0.1, 0.1, 0.2, 0.2, 120, 120)
FEATURE_STEPS = STEPS[: ANGLE + 1] / [1, 1, 1, 90]
WIDTHS = (0.02, 0.05, 0.1, 0.25)
# For a table of one composition, so that the networks cannot tell it by its round numbers.
BLUR = _for_each_input(0.35, 0.05, 0, 0, 0.025, 0.025)
# The chance that a sample takes these inputs from anywhere in their ranges. A formation run
# combines what no table does, such as spin with a slow merger.
ROAMING = (
    ([MASS], 0.025),
    ([RATIO], 0.015),
    ([SPEED], 0.025),
    ([ANGLE], 0.02),
    (CORES, 0.025),
    (WATERS, 0.03),
    (SPINS + TILTS, 0.05),
)
OWN_ROAMING = 0.3
FASTEST = 300  # escape speeds; outcomes no longer change beyond it

RARITY_NEIGHBOURS = 10
RARITY_RANGE = 1, 8
NEIGHBOURS = 3
NEAR, FAR = 0.8, 2.4  # steps from the runs at which the law starts to count, and counts alone


def scatter(
    runs: TrainingSet, own: list[OwnInput], count: int, rng: np.random.Generator
) -> tuple[Floats, NDArray[np.int_], NDArray[np.bool_]]:
    """Impacts within the runs' ranges or faster, a run that each lies near, and which roamed."""
    logarithmic = [MASS, RATIO, SPEED]
    logarithmic += [len(STEPS) + k for k, its in enumerate(own) if its.logarithmic]
    points = runs.impacts.copy()
    points[:, logarithmic] = np.log(points[:, logarithmic].clip(1e-300))
    points[:, SPEED] = points[:, SPEED].clip(np.log(0.1))
    low, high = points.min(axis=0), points.max(axis=0)
    high[SPEED] = max(high[SPEED], np.log(FASTEST))

    rows = rng.choice(len(runs), count, p=runs.weight / runs.weight.sum())
    cores = runs.impacts[:, CORES[0]]
    uniform = [table for table in set(runs.table) if np.ptp(cores[runs.table == table]) == 0]
    spread = rng.choice(WIDTHS, (count, 1)) * np.r_[STEPS, (high - low)[len(STEPS) :] / 2]
    blur = np.isin(runs.table, uniform)[rows, None] * BLUR
    spread[:, : len(STEPS)] = np.hypot(spread[:, : len(STEPS)], blur)
    samples = points[rows]
    spread[:, SPEED] *= (samples[:, SPEED].clip(0) + 0.3).clip(max=1)  # the threshold is slow
    spread[:, WATERS + SPINS] *= (10 * samples[:, WATERS + SPINS]).clip(max=1)  # none stays none
    samples += rng.normal(size=samples.shape) * spread
    roaming = [*ROAMING, *(([len(STEPS) + k], OWN_ROAMING) for k in range(len(own)))]
    roamed = np.zeros(count, bool)
    for columns, chance in roaming:
        chosen = np.flatnonzero(rng.random(count) < chance)
        anywhere = rng.uniform(low[columns], high[columns], (len(chosen), len(columns)))
        samples[np.ix_(chosen, columns)] = anywhere
        roamed[chosen] = True
    samples = samples.clip(low, high)
    # A sample that has roamed into another table's runs must not contradict them.
    near = slice(TILTS[0])
    tree = KDTree(points[:, near] / STEPS[near])
    rows[roamed] = tree.query(samples[roamed, near] / STEPS[near], eps=1)[1]
    samples[:, logarithmic] = np.exp(samples[:, logarithmic])
    return within_budget(samples, runs.impacts.min(axis=0)), rows, roamed


def rarity(runs: TrainingSet) -> Floats:
    """How much sparser its table is around each run than is usual for that table."""
    points = runs.features[:, lib.COLLML_F_LOG_MASS : lib.COLLML_F_ANGLE + 1] / FEATURE_STEPS
    spacing = np.ones(len(runs))
    for table in np.flatnonzero(np.bincount(runs.table) > RARITY_NEIGHBOURS):
        rows = runs.table == table
        distance = KDTree(points[rows]).query(points[rows], [RARITY_NEIGHBOURS])[0][:, 0] + 1e-3
        spacing[rows] = distance / np.median(distance)
    return (spacing**2).clip(*RARITY_RANGE)


def remoteness(runs: Matrix, samples: Matrix) -> Floats:
    """0 among the runs' features and 1 far from them, in mass ratio, speed and angle alone.

    The teacher can be trusted further in mass, composition and spin, whose effects are gentle.
    """
    columns = slice(lib.COLLML_F_LOG_RATIO, lib.COLLML_F_ANGLE + 1)
    steps = FEATURE_STEPS[RATIO:]
    points = np.unique(runs[:, columns], axis=0) / steps
    tree, neighbours = KDTree(points), min(NEIGHBOURS, len(points))
    spacings = tree.query(points[:: len(points) // 5000 + 1], [min(neighbours + 1, len(points))])[0]
    stretch = max(1, np.quantile(spacings, 0.9) / NEAR)  # a sparse table covers its own gaps
    distance = tree.query(samples[:, columns] / steps, [neighbours], eps=0.5)[0][:, 0] / stretch
    along = ((distance - NEAR) / (FAR - NEAR)).clip(0, 1)
    return np.asarray(along**2 * (3 - 2 * along))
