"""The large, slow ensemble of networks that the shipped members imitate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from collml.runtime.arrays import Floats
from collml.tables.schema import Runs
from collml.training.emulator.lessons import (
    Lessons,
    branch_shares,
    branches_of,
    chance_of,
    fit_network,
    lowest_xi,
)
from collml.training.emulator.stages import GATE, FeatureRange
from collml.training.folds import fold_numbers
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix

FOLDS = 5
ROUNDS = 3
GATE_WEIGHT = 1.7
# The student is small: it spends less on core fractions, and least where their table is unsure.
CORE_WEIGHT = 0.4
HIDDEN = [64, 64, 64]


def _inputs(impacts: Floats, tables: NDArray[np.int_], count: int) -> Matrix:
    """SPH codes differ systematically, so the teacher is told which table it answers for."""
    features = FeatureRange.unbounded().features(impacts)
    return np.hstack([features, np.eye(count, dtype=np.float32)[tables]])


def mean_answer(networks: list[Network], inputs: Matrix, impacts: Floats) -> tuple[Matrix, Matrix]:
    """The chance of a runner, and the branches with xi held to what is possible."""
    chance, branches = np.zeros(len(inputs), np.float32), np.zeros((len(inputs), 4, 2), np.float32)
    for network in networks:
        outputs = network.predict(inputs)
        its_branches = branches_of(outputs)
        its_branches[:, 0] = its_branches[:, 0].clip(lowest_xi(impacts), 1)
        chance += chance_of(outputs[:, GATE]) / len(networks)
        branches += its_branches / len(networks)
    return chance, branches


def expected_xi(chance: Matrix, branches: Matrix) -> Matrix:
    return np.asarray((1 - chance) * branches[:, 0, 0] + chance * branches[:, 0, 1])


@dataclass
class Teacher:
    table_count: int
    networks: list[Network]
    optimism: Matrix  # each run's xi from the networks that did not see it, less that from all

    @classmethod
    def fit(cls, runs: Runs, lessons: Lessons, rng: np.random.Generator, *, quick: bool) -> Self:
        table_count, impacts = runs.source.nunique(), lessons.impacts
        inputs = _inputs(impacts, lessons.table, table_count)
        rounds = 1 if quick else ROUNDS
        # Longer training overfits.
        steps = int(np.clip(15 * np.sqrt(len(runs)), 400, 5000)) // (3 if quick else 1)
        networks, unseen = [], np.zeros(len(runs), np.float32)
        for _ in range(rounds):
            folds = fold_numbers(runs, FOLDS, int(rng.integers(2**31)))
            for fold in range(FOLDS):
                held = folds == fold
                network = fit_network(
                    inputs[~held], lessons[~held], HIDDEN, rng, steps=steps, batch=256, decay=0.1
                )
                networks.append(network)
                answer = mean_answer([network], inputs[held], impacts[held])
                unseen[held] += expected_xi(*answer) / rounds
        return cls(
            table_count, networks, unseen - expected_xi(*mean_answer(networks, inputs, impacts))
        )

    def teach(self, impacts: Floats, like: Lessons) -> Lessons:
        """Answers at `impacts`, each for the table and the measured quantities of a run."""
        inputs = _inputs(impacts, like.table, self.table_count)
        chance, branches = mean_answer(self.networks, inputs, impacts)
        shares = branch_shares(chance)
        # The unlikely branch and the unmeasured quantities must still come out sensible.
        weights = (shares + 0.1 * np.sqrt(shares))[:, None] * like.measured.clip(0.03)[:, :, None]
        weights[:, 2] *= CORE_WEIGHT * like.measured[:, 2:3].clip(0.1)
        ones = np.ones(len(impacts))
        return Lessons.single_precision(
            impacts,
            like.table,
            chance,
            branches,
            like.measured,
            weights,
            ones,
            GATE_WEIGHT * np.sqrt(like.measured[:, 1]),
        )
