"""Impacts scattered around the training runs, at which the teacher is questioned."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from collml.runtime.arrays import Floats
from collml.tables.schema import Runs
from collml.training.emulator.coverage import LENGTHS
from collml.training.emulator.lessons import Lessons

RELIABLE = 0.05  # runs less reliable than this do not extend the model's range
# Where tables overlap and disagree, a run counts this much; a user's count as 1. The paper's table
# is small, Timpe's bodies spin, and the grid's are icy.
TABLE_WEIGHTS = {"valencia2019": 2, "timpe2020": 0.85, "grid": 0.15}
# Few of burger2020's runs leave under this share of the target, but their core fractions vary most.
ERODED_SHARE = 0.7
ERODED_WEIGHT = 3
# For a table with one composition, so that the members cannot tell it by its round numbers:
# ln mass, ln mass ratio and the core fractions.
BLUR = np.array([0.45, 0.05, 0, 0, 0.04, 0.04])


@dataclass
class Sampler:
    runs: Lessons
    odds: Floats
    blur: Floats

    @classmethod
    def of(cls, runs: Runs, lessons: Lessons) -> Self:
        kept = lessons.reliability >= RELIABLE
        odds = runs.source.map(TABLE_WEIGHTS).fillna(1).to_numpy() * np.sqrt(lessons.reliability)
        eroded = (runs.source == "burger2020") & (1 + runs.xi * runs.mass_ratio < ERODED_SHARE)
        odds *= np.where(eroded, ERODED_WEIGHT, 1)
        uniform = runs.groupby("source").core_target.transform("nunique").to_numpy() == 1
        return cls(lessons[kept], odds[kept] / odds[kept].sum(), uniform[kept, None] * BLUR)

    def scatter(
        self, count: int, widths: tuple[float, ...], rng: np.random.Generator
    ) -> tuple[Floats, Lessons]:
        """Impacts in the runs' range, and the run that each lies near. Widths are in LENGTHS."""
        rows = rng.choice(len(self.odds), count, p=self.odds)
        centres = self.runs.impacts[rows]
        spread = np.hypot(rng.choice(widths, (count, 1)) * LENGTHS, self.blur[rows])
        spread[:, 2] *= (np.log(centres[:, 2].clip(1)) + 0.3).clip(max=1)  # the cliff is slow
        steps = rng.normal(size=centres.shape) * spread
        moved = np.c_[
            centres[:, :3] * np.exp(steps[:, :3]), centres[:, 3:] + steps[:, 3:] * [90, 1, 1]
        ]
        return moved.clip(self.runs.impacts.min(axis=0), self.runs.impacts.max(axis=0)), self.runs[
            rows
        ]
