"""The steps by which the `default` recipe is trained."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from collml.tables.schema import Runs
from collml.training.emulator.constants import OwnInput
from collml.training.emulator.law import fit_law
from collml.training.emulator.model import Emulator
from collml.training.emulator.settings import Hyperparameters
from collml.training.emulator.student import with_students
from collml.training.emulator.teacher import Teacher
from collml.training.emulator.training_set import TrainingSet
from collml.training.emulator.uncertainty import errors_between_tables, with_forest, with_process
from collml.training.folds import fold_numbers
from collml.training.probes import is_logarithmic


def _own_input(name: str, values: "pd.Series[float]") -> OwnInput:
    low, high = float(values.min()), float(values.max())
    if is_logarithmic(name, low, high):
        return OwnInput(0.0, float(low**-0.5 * high**-0.5), logarithmic=True)
    return OwnInput(low, 1 / (high - low or abs(low) or 1), logarithmic=False)


def fit_teacher(
    table: Runs, own_inputs: tuple[str, ...], settings: Hyperparameters, rng: np.random.Generator
) -> tuple[Emulator, TrainingSet, Teacher]:
    """A model that has only its law so far, the runs, and the ensemble that has learned them."""
    model = Emulator.blank({name: _own_input(name, table[name]) for name in own_inputs})
    runs = TrainingSet.of(table, model)
    model.outputs, model.settings = runs.taught(), asdict(settings)
    model.blend = replace(model.blend, learned_second="m_second" in model.outputs)
    model.law = fit_law(model, runs)
    held_out = []
    for _ in range(settings.teachers // settings.teacher_folds):
        folds = fold_numbers(table, settings.teacher_folds, int(rng.integers(2**31)))
        held_out += [folds == fold for fold in range(settings.teacher_folds)]
    return model, runs, Teacher.fit(runs, held_out, model.stages(), settings, rng)


def fit_emulator(
    table: Runs, own_inputs: tuple[str, ...], settings: Hyperparameters, rng: np.random.Generator
) -> Emulator:
    model, runs, teacher = fit_teacher(table, own_inputs, settings, rng)
    optimism, runs = teacher.optimism[runs.reliable], runs[runs.reliable]
    model = with_students(model, runs, teacher, settings, rng)
    model = with_process(model, runs, settings, rng)
    error = model.outcomes(runs.impacts).xi + optimism - runs.xi
    model.errors = errors_between_tables(model, runs, error, settings, rng)
    return with_forest(model, runs, error, settings)
