"""Training with cross-validated scores."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import joblib
import numpy as np
from tqdm import tqdm

from collml.bundle import Bundle
from collml.codegen.build import workshop
from collml.evaluation.scores import score
from collml.runtime.arrays import OUTCOME_DTYPE, Floats, Outcomes, outcomes_of
from collml.runtime.library import load
from collml.tables.schema import Runs, impacts_of
from collml.training.folds import fold_numbers
from collml.training.recipes import check_trainable, fit_bundle, model_of

FOLDS = 5


def in_parallel(tasks: list[Any], description: str) -> list[Any]:
    """The results of `joblib.delayed` calls, with a progress bar."""
    workers = min(len(tasks), joblib.cpu_count())
    results = joblib.Parallel(workers, return_as="generator")(tasks)
    return list(tqdm(results, description, len(tasks)))


def _through_python(folds: Iterable[tuple[Bundle, Floats]]) -> Iterator[Outcomes]:
    return (model_of(bundle).outcomes(impacts) for bundle, impacts in folds)


def _through_library(folds: Iterable[tuple[Bundle, Floats]]) -> Iterator[Outcomes]:
    with workshop() as shop:
        for bundle, impacts in folds:
            yield load(shop.build(bundle)).outcomes(impacts)


def held_out_outcomes(
    runs: Runs, folds: Any, bundles: list[Bundle], *, compiled: bool = False
) -> Outcomes:
    """Each row's prediction from the bundle that was fitted without its fold."""
    impacts = impacts_of(runs)
    work = [(bundle, impacts[folds == fold]) for fold, bundle in enumerate(bundles)]
    records = np.empty(len(runs), OUTCOME_DTYPE)
    for fold, outcomes in enumerate((_through_library if compiled else _through_python)(work)):
        for name, values in outcomes._asdict().items():
            records[name][folds == fold] = values
    return outcomes_of(records)


def train(
    runs: Runs,
    recipe: str = "default",
    seed: int = 0,
    *,
    quick: bool = False,
    compiled: bool = False,
) -> Bundle:
    """Fit a recipe to all runs, and score it by fitting it again without each of five folds.

    With `compiled`, each fold's model is built into a library and scored through that.
    """
    check_trainable(runs, recipe)
    folds = fold_numbers(runs, FOLDS, seed)
    tables = [runs, *(runs[folds != fold] for fold in range(FOLDS))]
    tasks = [joblib.delayed(fit_bundle)(table, recipe, seed, quick=quick) for table in tables]
    final, *partial = in_parallel(tasks, "fitting the model and five folds")
    outcomes = held_out_outcomes(runs, folds, partial, compiled=compiled)
    bundle: Bundle = dataclasses.replace(final, scores=score(runs, outcomes))
    return bundle
