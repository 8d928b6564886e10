"""Fits the parts of `xi_sigma`: the forest, the Gaussian process and their constants."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.training.emulator.constants import NEVER, Errors
from collml.training.emulator.losses import mass_loss
from collml.training.emulator.model import Emulator
from collml.training.emulator.native import COORDINATES, FEATURES, MASSES
from collml.training.emulator.settings import Hyperparameters
from collml.training.emulator.teacher import measured_examples, teacher_descent
from collml.training.emulator.training_set import TrainingSet
from collml.training.members.forest import fit_forest
from collml.training.members.network import fit_network
from collml.training.members.optimizer import Descent
from collml.training.members.sparse_process import fit_process

Z_95 = 1.96
LEAST_SCATTER = 0.01
RUNS_A_LEAF = 100
CALIBRATION_ROUNDS = 2
# The constants that leaving out tables fits, and their ranges.
CALIBRATED = {"between_codes": (0.003, 1), "unexplored": (0.2, 3)}
FEWEST_RUNS = 100  # in a table that is left out
# An impact is extrapolated if its posterior variance is so many times that of nearly every run.
NOVELTY_MARGIN, NEARLY_EVERY_RUN = 1.5, 0.995
LEAST_NOVELTY_LIMIT = 0.02


def _balanced(runs: TrainingSet) -> Floats:
    """Weights under which a small table counts for more than its rows, so that each is covered."""
    weight = np.bincount(runs.table).clip(FEWEST_RUNS)[runs.table] ** -0.5
    return np.asarray(weight / weight.mean())


def with_process(
    model: Emulator, runs: TrainingSet, settings: Hyperparameters, rng: np.random.Generator
) -> Emulator:
    """`model` with the range of `runs`, and the Gaussian process that has seen them."""
    explored = np.stack([runs.features.min(axis=0), runs.features.max(axis=0)])
    own_lengths = settings.own_length * np.ptp(explored[:, len(FEATURES) :], axis=0)
    lengths = np.r_[settings.lengths, np.where(own_lengths > 0, own_lengths, 1)]
    model = replace(model, explored=explored, lengths=lengths.astype(np.float32))
    process = fit_process(
        runs.features[:, COORDINATES].astype(float) * model.scales,
        settings.process_noise / runs.weight,
        lib.COLLML_INDUCING_POINTS,
        Descent(settings.process_steps, 256, 0.05),
        rng,
    )
    model = replace(model, process=list(process))
    _, novelty = model.stages().emulate(runs.impacts, 0)
    limit = max(NOVELTY_MARGIN * np.quantile(novelty, NEARLY_EVERY_RUN), LEAST_NOVELTY_LIMIT)
    return replace(model, errors=replace(model.errors, novelty_limit=float(f"{limit:.3g}")))


def with_forest(
    model: Emulator, runs: TrainingSet, error: Floats, settings: Hyperparameters
) -> Emulator:
    """`model` with the scatter that, with the rest of `xi_sigma`, covers the runs.

    `error` is as for runs that the model had not seen.
    """
    rest = model.stages().emulate(runs.impacts, -np.inf)[0].xi_sigma
    alone = replace(model, errors=replace(model.errors, between_codes=0.0, unexplored=0.0))
    size = alone.stages().emulate(runs.impacts, 0)[0].xi_branch_sigma
    needed = (error / Z_95) ** 2 - rest**2
    forest = fit_forest(
        model.stages().features(runs.impacts)[:, : len(FEATURES)],
        np.log((needed / size**2).clip(LEAST_SCATTER**2)) / 2,
        settings.trees,
        _balanced(runs),
        objective="reg:quantileerror",
        quantile_alpha=settings.coverage,
        max_depth=settings.tree_depth,
        eta=0.6,
        min_child_weight=min(RUNS_A_LEAF, len(runs) / 5),
    )
    return replace(model, forest=forest)


def _stand_in(
    model: Emulator, runs: TrainingSet, settings: Hyperparameters, rng: np.random.Generator
) -> Emulator:
    """A quick model of these runs alone: one network, fitted to them directly."""
    widths = [lib.COLLML_MAX_WIDTH] * 3 + [MASSES.stop]
    examples, descent = measured_examples(runs, settings), teacher_descent(settings)
    network = fit_network(mass_loss, runs.features, examples, widths, descent, rng)
    model = replace(model, blend=replace(model.blend, fast=NEVER, fast_fade=1.0), slow=network)
    model = with_process(model, runs, settings, rng)
    return replace(model, held=model.explored)


def _best_intervals(
    errors: Errors, trials: list[tuple[Emulator, TrainingSet]], coverage: float
) -> Errors:
    """Minimises the quantile loss of each model's intervals on the runs beside it."""
    scatters = [model.log_scatter(unseen.impacts) for model, unseen in trials]

    def errors_at(logarithms: Floats) -> Errors:
        values = (float(f"{value:.3g}") for value in np.exp(logarithms))
        return replace(errors, **dict(zip(CALIBRATED, values, strict=True)))

    def quantile_loss(logarithms: Floats) -> float:
        total = 0.0
        for (model, unseen), log_scatter in zip(trials, scatters, strict=True):
            stages = replace(model, errors=errors_at(logarithms)).stages()
            outcomes, _ = stages.emulate(unseen.impacts, log_scatter)
            excess = np.log(abs(outcomes.xi - unseen.xi).clip(1e-6) / (Z_95 * outcomes.xi_sigma))
            total += np.maximum(coverage * excess, (coverage - 1) * excess).mean()
        return total

    bounds = np.log(list(CALIBRATED.values()))
    start = np.log([max(getattr(errors, name), 0.1) for name in CALIBRATED])
    options = {"xatol": 0.05, "fatol": 1e-3, "initial_simplex": start + np.eye(3, 2, -1) / 2}
    best = minimize(quantile_loss, start, method="Nelder-Mead", bounds=bounds, options=options)
    return errors_at(best.x)


def errors_between_tables(
    model: Emulator,
    runs: TrainingSet,
    error: Floats,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> Errors:
    """The disagreement of codes and the process's amplitude, from leaving out each table in turn.

    One table cannot tell, and keeps the defaults.
    """
    tables = np.flatnonzero(np.bincount(runs.table) >= FEWEST_RUNS)
    seen = [runs.table != table for table in tables if len(tables) > 1]
    stand_ins = [_stand_in(model, runs[rows], settings, rng) for rows in seen]
    errors = model.errors
    for _ in range(CALIBRATION_ROUNDS if seen else 0):  # the forests and these constants interact
        trials = [
            (
                with_forest(replace(one, errors=errors), runs[rows], error[rows], settings),
                runs[~rows],
            )
            for one, rows in zip(stand_ins, seen, strict=True)
        ]
        errors = _best_intervals(errors, trials, settings.coverage)
    return errors
