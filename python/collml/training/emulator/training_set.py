"""SPH runs as the arrays that the learners take."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.tables.schema import Runs, impacts_of
from collml.training.emulator.model import Emulator
from collml.training.stored import Matrix

RUNNER_SHARE = 0.1  # COLLML_RUNNER_SHARE
# A run with under this share of its table's full weight does not extend the model's range.
RELIABLE = 0.2

# Where a table gives no second remnant, it is guessed from the geometry and xi, and counts little.
GUESS_WEIGHT = 0.2
NEARLY_GRAZING = -0.1  # of the feature `grazing`
MERGED_XI = 0.6
STEEP_RUNNER_CHANCE = 0.3  # a steep impact that loses much mass may leave a runner or not

FRACTIONS = ("core_largest", "core_second", "water_largest", "water_second")


@dataclass
class TrainingSet:
    """One row a run. Masses are in impactor masses."""

    impacts: Floats
    features: Matrix
    table: NDArray[np.int_]  # numbered in the order of their first rows
    weight: Floats  # 1 on average
    reliable: NDArray[np.bool_]
    xi: Floats
    second: Floats
    runner: Floats  # the chance that one left
    second_weight: Floats  # of `second` and `runner`: 1 if the table gives it
    fractions: Floats  # FRACTIONS; NaN where the table does not say

    def __len__(self) -> int:
        return len(self.xi)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))

    @classmethod
    def of(cls, runs: Runs, model: Emulator) -> Self:
        impacts, xi = impacts_of(runs, list(model.own)), runs.xi.to_numpy(float)
        features = model.stages().features(impacts)
        second = (runs.m_second / (runs.m_target * runs.mass_ratio)).to_numpy(float)
        guessed = np.isnan(second)
        grazing = features[:, lib.COLLML_F_GRAZING] > NEARLY_GRAZING
        unmerged = guessed & (xi < MERGED_XI)
        guess = np.where(unmerged & grazing, (0.9 - 2 * abs(xi)).clip(RUNNER_SHARE), 0)
        second = np.where(guessed, guess, second)
        unclear = unmerged & ~grazing
        full_weight = runs.groupby("source").weight.transform("quantile", 0.9)
        return cls(
            impacts,
            features,
            runs.source.factorize()[0],
            (runs.weight / runs.weight.mean()).to_numpy(float),
            (runs.weight >= RELIABLE * full_weight).to_numpy(),
            xi,
            second,
            np.where(unclear, STEEP_RUNNER_CHANCE, second >= RUNNER_SHARE),
            np.select([unclear, guessed], [GUESS_WEIGHT / 20, GUESS_WEIGHT], 1),
            runs[list(FRACTIONS)].to_numpy(float),
        )

    def taught(self) -> list[str]:
        """The outputs that some run measures. A dry run says nothing of water, and so on."""
        bodies = self.impacts[:, lib.COLLML_IN_CORE_TARGET : lib.COLLML_IN_WATER_IMPACTOR + 1]
        present = bodies.reshape(-1, 2, 2).any(axis=2).repeat(2, axis=1)
        measured = (present & ~np.isnan(self.fractions)).any(axis=0)
        second = ["m_second"] if (self.second_weight == 1).any() else []
        return ["xi", *second, *np.array(FRACTIONS)[measured].tolist()]
