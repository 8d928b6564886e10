"""What a network is taught, whether by SPH runs or by the ensemble, and the loss."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.tables.schema import Runs, impacts_of
from collml.training.emulator.stages import BRANCHES, GATE, FeatureRange, mixed_cores
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix, descend

# Quantities of a branch: xi, second remnant, and the shifts of the two core fractions.
UNITS = np.array([1, 1, 0.2, 0.5], np.float32)  # typical sizes, which the loss works in
IMPORTANCE = np.array([0.5, 0.5, 16, 0.1], np.float32)
HUBER_LIMITS = np.array([0.2, 0.3, 0.3, 0.3], np.float32)
MEAN_HUBER_LIMIT = 0.5
GATE_IMPORTANCE = 0.03
MEAN_SECOND_IMPORTANCE = 0.3

RUNNER_SHARE = 0.1
# The noise in burger2020's masses, divided by the mass ratio, swamps xi below this.
NOISY_MASS_RATIO = 0.02
GUESS_WEIGHT = 0.2  # of a second remnant that the table does not give
# A remnant under this share of the mass is a clump of few particles, whose core fraction scatters.
SMALL_REMNANT = 0.08
SPINNING_CORE_WEIGHT = 0.08  # spin is no input, so timpe2020's core fractions scatter too


@dataclass
class Lessons:
    """One row an impact. The last axis of a pair is the branch: without a runner, then with."""

    impacts: Floats
    table: NDArray[np.int_]  # numbered in the order of their first rows
    runner: Matrix  # chance of a runner
    targets: Matrix  # row, quantity, branch
    measured: Matrix  # row, quantity: 1 if the table gives it
    weights: Matrix  # the shape of the targets
    reliability: Matrix  # of xi
    gate_weight: Matrix

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))

    @classmethod
    def single_precision(cls, impacts: Floats, table: NDArray[np.int_], *arrays: Any) -> Self:
        return cls(impacts, table, *(np.asarray(array, np.float32) for array in arrays))

    @classmethod
    def of_runs(cls, runs: Runs) -> Self:
        impacts, xi = impacts_of(runs), runs.xi.to_numpy(copy=True)
        second = (runs.m_second / (runs.m_target * runs.mass_ratio)).to_numpy()
        guessed = np.isnan(second)
        grazing = FeatureRange.unbounded().features(impacts)[:, lib.COLLML_GRAZING] > -0.1
        guess = np.where(grazing & (xi < 0.6), (0.9 - 2 * abs(xi)).clip(RUNNER_SHARE), 0)
        second = np.where(guessed, guess, second)
        # A steep impact that loses much mass may leave a runner or not.
        unclear = guessed & ~grazing & (xi < 0.6)
        runner = np.where(unclear, 0.3, second >= RUNNER_SHARE)
        shifts = runs.core_largest - mixed_cores(impacts, xi), runs.core_second - runs.core_impactor
        targets = np.column_stack([xi, second, *shifts])

        noise = np.where(runs.source == "burger2020", NOISY_MASS_RATIO / runs.mass_ratio, 0)
        reliability = 1 / (1 + noise**2)
        certainty = np.select([unclear, guessed], [GUESS_WEIGHT / 20, GUESS_WEIGHT], 1)
        core_certainty = np.where(runs.source == "timpe2020", SPINNING_CORE_WEIGHT, 1)
        sureness = [np.ones(len(xi)), certainty, core_certainty, (3 * second).clip(0, 1)]
        measured = ~np.isnan(targets) * np.column_stack(sureness)
        share = (1 + xi * impacts[:, 1]) / (1 + impacts[:, 1])
        resolved = (share**2 / (share**2 + SMALL_REMNANT**2)).clip(0.05)
        weights = measured * np.column_stack([reliability, reliability, resolved, np.ones(len(xi))])
        return cls.single_precision(
            impacts,
            runs.source.factorize()[0],
            runner,
            np.repeat(np.nan_to_num(targets)[:, :, None], 2, axis=2),
            measured,
            weights[:, :, None] * branch_shares(runner)[:, None],
            reliability,
            certainty * np.sqrt(reliability),
        )


def branch_shares(runner: Any) -> Matrix:
    return np.asarray(np.column_stack([1 - runner, runner]), np.float32)


def chance_of(gate: Matrix) -> Matrix:
    return np.asarray(1 / (1 + np.exp(-gate.clip(-30, 30))))


def branches_of(outputs: Matrix) -> Matrix:
    """Row, quantity, branch; with xi in place of its arcsinh."""
    branches = outputs[:, BRANCHES].reshape(-1, len(UNITS), 2).copy()
    branches[:, 0] = np.sinh(branches[:, 0].clip(-12, 12))
    return branches


def lowest_xi(impacts: Floats) -> Matrix:
    return np.asarray(-1 / impacts[:, 1:2].clip(1e-15), np.float32)


def loss_gradient(outputs: Matrix, lessons: Lessons) -> Matrix:
    """Huber losses on each branch and on their mean, and the log loss of the gate.

    `outputs` are in `UNITS`. Errors count in xi, not its arcsinh, so that the mean is unbiased.
    """
    chance = chance_of(outputs[:, GATE])
    shares, true_shares = branch_shares(chance), branch_shares(lessons.runner)
    branches, targets = branches_of(outputs), lessons.targets / UNITS[:, None]
    floor, free = lowest_xi(lessons.impacts), branches[:, 0].copy()
    xi = free.clip(floor, 1)
    # The library clips xi, so overshooting a run that lies on a bound costs nothing.
    on_bound = (targets[:, 0] <= floor * (1 - 1e-6)) | (targets[:, 0] >= 1)
    branches[:, 0] = np.where(on_bound, xi, free)
    limits = HUBER_LIMITS[:, None]
    pull = (branches - targets).clip(-limits, limits) * lessons.weights * IMPORTANCE[:, None]

    mean_error = (xi * shares - targets[:, 0] * true_shares).sum(axis=1)
    mean_error = mean_error.clip(-MEAN_HUBER_LIMIT, MEAN_HUBER_LIMIT) * lessons.reliability
    movable = (free == xi) | ((free > xi) == (mean_error[:, None] > 0))
    pull[:, 0] += mean_error[:, None] * shares * movable

    second = branches[:, 1]
    second_error = (second * shares - targets[:, 1] * true_shares).sum(axis=1)
    by_chance = mean_error * (xi[:, 1] - xi[:, 0]).clip(-1, 1) + (
        MEAN_SECOND_IMPORTANCE
        * lessons.measured[:, 1]
        * lessons.reliability
        * second_error
        * (second[:, 1] - second[:, 0])
    )
    by_gate = GATE_IMPORTANCE * lessons.gate_weight * (chance - lessons.runner)
    by_gate += by_chance * chance * (1 - chance)
    return np.asarray(np.column_stack([by_gate, pull.reshape(len(pull), -1)]) / len(pull))


def fit_network(
    features: Matrix,
    lessons: Lessons,
    hidden: list[int],
    rng: np.random.Generator,
    *,
    steps: int,
    batch: int,
    decay: float,
) -> Network:
    """A network that takes raw features and gives the first of `collml_emulator_output`."""
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(0.05)
    scaled = (features - mean) / spread
    network = Network.random([features.shape[1], *hidden, lib.COLLML_NETWORK_OUTPUTS], rng)

    def gradients() -> list[Matrix]:
        rows = rng.integers(len(scaled), size=batch)
        values, slopes = network.forward(scaled[rows])
        return network.backward(values, slopes, loss_gradient(values[-1], lessons[rows]))

    descend(network.layers, gradients, steps, rate=0.01, decay=decay)
    network.absorb_scaling(mean, spread, np.r_[1, UNITS.repeat(2)].astype(np.float32))
    return network
