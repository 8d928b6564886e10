"""Fits the parts of `xi_sigma`: the forest, the Gaussian process and their constants."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.stats import norm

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
LEAST_SCATTER = 0.003
RUNS_A_LEAF = 100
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
    """`model` with the scatter within a branch. `error` is as for runs that it had not seen."""
    alone = replace(model, errors=replace(model.errors, between_codes=0.0, unexplored=0.0))
    between = alone.stages().emulate(runs.impacts, -np.inf)[0].xi_sigma
    size = alone.stages().emulate(runs.impacts, 0)[0].xi_branch_sigma
    needed = (error / norm.ppf((1 + settings.scatter_coverage) / 2)) ** 2 - between**2
    forest = fit_forest(
        model.stages().features(runs.impacts)[:, : len(FEATURES)],
        np.log((needed / size**2).clip(LEAST_SCATTER**2)) / 2,
        settings.trees,
        _balanced(runs),
        objective="reg:quantileerror",
        quantile_alpha=settings.scatter_coverage,
        max_depth=settings.tree_depth,
        eta=0.6,
        min_child_weight=min(RUNS_A_LEAF, len(runs) / 5),
    )
    return replace(model, forest=forest)


def _stand_in(
    model: Emulator,
    runs: TrainingSet,
    error: Floats,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> Emulator:
    """A quick model of these runs alone: one network, fitted to them directly."""
    widths = [lib.COLLML_MAX_WIDTH] * 3 + [MASSES.stop]
    examples = measured_examples(runs, settings)
    network = fit_network(
        mass_loss, runs.features, examples, widths, teacher_descent(settings), rng
    )
    model = replace(model, blend=replace(model.blend, fast=NEVER, fast_fade=1.0), slow=network)
    model = with_process(model, runs, settings, rng)
    return with_forest(replace(model, held=model.explored), runs, error, settings)


def errors_between_tables(
    model: Emulator,
    runs: TrainingSet,
    error: Floats,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> Errors:
    """The disagreement of codes and the process's amplitude, from leaving out each table in turn.

    They are the values that give the best intervals (by the quantile loss) on the tables left out.
    One table cannot tell, and keeps the defaults.
    """
    tables = np.flatnonzero(np.bincount(runs.table) >= FEWEST_RUNS)
    if len(tables) < 2:
        return model.errors
    trials = []
    for table in tables:
        left_out = runs.table == table
        stand_in = _stand_in(model, runs[~left_out], error[~left_out], settings, rng)
        trials.append((stand_in, runs[left_out], stand_in.log_scatter(runs.impacts[left_out])))

    def errors_at(logarithms: Floats) -> Errors:
        codes, unexplored = (float(f"{value:.3g}") for value in np.exp(logarithms))
        return replace(model.errors, between_codes=codes, unexplored=unexplored)

    def quantile_loss(logarithms: Floats) -> float:
        total, share = 0.0, settings.left_out_coverage
        for stand_in, unseen, log_scatter in trials:
            stages = replace(stand_in, errors=errors_at(logarithms)).stages()
            outcomes, _ = stages.emulate(unseen.impacts, log_scatter)
            excess = np.log(abs(outcomes.xi - unseen.xi).clip(1e-6) / (Z_95 * outcomes.xi_sigma))
            total += np.maximum(share * excess, (share - 1) * excess).mean()
        return total

    start = np.log([0.1, model.errors.unexplored])
    options = {"xatol": 0.03, "fatol": 1e-4, "initial_simplex": start - np.eye(3, 2, -1)}
    bounds = np.log([[0.003, 1], [0.1, 3]])
    return errors_at(
        minimize(quantile_loss, start, method="Nelder-Mead", bounds=bounds, options=options).x
    )
