"""Fits the constants of the physical law, which is written in csrc/emulator/law.h."""

import dataclasses

import numpy as np
from scipy.optimize import least_squares

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.training.emulator.constants import Law
from collml.training.emulator.model import Emulator
from collml.training.emulator.native import SECOND, XI
from collml.training.emulator.teacher import branch_shares
from collml.training.emulator.training_set import TrainingSet
from collml.training.folds import at_most

FITTED = [field.name for field in dataclasses.fields(Law) if field.name != "giant"]
ROWS = 5000
TYPICAL_ERROR = 0.1
# Changing a constant by a factor of e costs as much as this error in one run. It keeps the law
# sensible where a narrow table says nothing.
PRIOR_ERROR = 0.5


def fit_law(model: Emulator, runs: TrainingSet) -> Law:
    """Each run is compared with the law in its own branch. No constant changes its sign."""
    runs = runs[at_most(len(runs), ROWS, 0)]
    shares, stages = branch_shares(runs.runner.round()), model.stages()
    mixed = stages.mixing(runs.impacts, runs.xi, runs.second)["mixed"][:, 0, 0]
    core_gain = runs.fractions[:, 0] - mixed
    known_runner = runs.runner * (runs.second_weight == 1)

    def law_at(logarithms: Floats) -> Law:
        values = np.exp(logarithms) * [getattr(model.law, name) for name in FITTED]
        fitted = {name: float(f"{value:.6g}") for name, value in zip(FITTED, values, strict=True)}
        return dataclasses.replace(model.law, giant=model.law.giant, **fitted)

    def errors(shifted: Floats) -> Floats:
        law = dataclasses.replace(model, law=law_at(shifted - 1)).stages().law(runs.impacts)
        parts = [
            np.arcsinh((law[:, XI] * shares).sum(axis=1)) - np.arcsinh(runs.xi),
            (law[:, SECOND][:, 1] - runs.second) * known_runner,
            np.nan_to_num(law[:, lib.COLLML_NET_CORE_LARGEST] - core_gain),
        ]
        return np.concatenate([*(np.sqrt(runs.weight) * parts), PRIOR_ERROR * (shifted - 1)])

    # The unknowns start at 1, since least_squares takes its differences relative to them.
    start = np.ones(len(FITTED))
    best = least_squares(
        errors,
        start,
        bounds=(0, 2),
        diff_step=0.01,
        loss="soft_l1",
        f_scale=TYPICAL_ERROR,
        ftol=1e-4,
    )
    law = law_at(best.x - 1)
    return law if "core_largest" in model.outputs else dataclasses.replace(law, stripping=0.0)
