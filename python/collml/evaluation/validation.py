"""Training with cross-validated scores."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from collml.bundle import Bundle
from collml.codegen.build import builder
from collml.errors import TableError
from collml.evaluation.scores import of_rows, score
from collml.runtime.arrays import OUTCOME_DTYPE, Floats, Outcomes, outcomes_of
from collml.runtime.library import load
from collml.runtime.quantities import INPUTS
from collml.tables.own import as_runs
from collml.tables.schema import Runs
from collml.training.folds import fold_numbers
from collml.training.recipes import (
    MIN_ROWS,
    check_recipe,
    check_trainable,
    fit_bundle,
    model_of,
)

FOLDS = 5
DESIGN_FOLDS = 2  # the default model's design is chosen on the first so many, with seed 0
# Two analyses of the same simulations are left out together.
SAME_RUNS = {"emsenhuber2020": "valencia2019"}

Rows = NDArray[np.bool_]
Predictor = Callable[[Floats], Outcomes]


def in_parallel(tasks: list[Any], description: str) -> list[Any]:
    """The results of `joblib.delayed` calls, with a progress bar."""
    workers = min(len(tasks), joblib.cpu_count())
    results = joblib.Parallel(workers, return_as="generator")(tasks)
    return list(tqdm(results, description, len(tasks)))


def fold_rows(runs: Runs, seed: int) -> dict[str, Rows]:
    """The rows that each fold holds out, by the name of its model."""
    folds = fold_numbers(runs, FOLDS, seed)
    return {f"fold-{fold}": folds == fold for fold in range(FOLDS)}


def table_rows(runs: Runs) -> dict[str, Rows]:
    """The same for each table that is large enough to score and leaves enough to train on."""
    tables = runs.source
    tables = tables.replace(
        {one: other for one, other in SAME_RUNS.items() if other in set(tables)}
    )
    held = {
        f"without-{number}-{Path(name).stem}": (tables == name).to_numpy()
        for number, name in enumerate(tables.unique())
    }
    held = {name: rows for name, rows in held.items() if min(sum(rows), sum(~rows)) >= MIN_ROWS}
    if not held:
        raise TableError(f"leaving tables out needs two tables of at least {MIN_ROWS} rows")
    return held


@contextmanager
def predictors(*, compiled: bool) -> Iterator[Callable[[Bundle], Predictor]]:
    """Turns bundles into functions, through a compiled library or through Python."""
    if compiled:
        with builder() as scratch:
            yield lambda bundle: load(scratch.build(bundle)).outcomes
    else:
        yield lambda bundle: model_of(bundle).outcomes


def held_out_outcomes(impacts: Floats, parts: Sequence[tuple[Rows, Predictor]]) -> Outcomes:
    """Each row's prediction by the model that was fitted without it; zeros if there is none."""
    records = np.zeros(len(impacts), OUTCOME_DTYPE)
    for rows, predict in parts:
        for name, values in predict(impacts[rows])._asdict().items():
            records[name][rows] = values
    return outcomes_of(records)


def _fit_and_keep(runs: Runs, path: Path | None, *recipe: Any, **options: Any) -> Bundle:
    bundle = fit_bundle(runs, *recipe, **options)
    if path:
        bundle.save(path)
    return bundle


def train(
    runs: Any,
    recipe: str = "default",
    seed: int = 0,
    *,
    quick: bool = False,
    compiled: bool = False,
    own_inputs: Sequence[str] = (),
    leave_tables_out: bool = False,
    keep: str | Path | None = None,
) -> Bundle:
    """Fit a recipe to all runs, and score it by fitting it again without each of five folds.

    `runs` is any table: a DataFrame, an astropy Table or a file. `own_inputs` names further
    columns to learn from. With `compiled`, each fold's model is built into a library and scored
    through that. `leave_tables_out` also fits a model without each table, and scores it there.
    Every model is saved in the folder `keep` as soon as it is fitted.
    """
    check_recipe(recipe, own_inputs)
    runs = as_runs(runs, own_inputs=own_inputs)
    check_trainable(runs, own_inputs)
    folds, tables = fold_rows(runs, seed), table_rows(runs) if leave_tables_out else {}
    held = {"all": np.zeros(len(runs), bool), **folds, **tables}
    tasks = [
        joblib.delayed(_fit_and_keep)(
            runs[~rows],
            Path(keep, f"{name}.json") if keep else None,
            recipe,
            seed,
            quick=quick,
            own_inputs=own_inputs,
        )
        for name, rows in held.items()
    ]
    impacts = runs[[*INPUTS, *own_inputs]].to_numpy(float)
    with predictors(compiled=compiled) as predictor:  # a missing compiler shows before the fits
        bundles: list[Bundle] = in_parallel(tasks, "fitting the model, and again to score it")
        bundle, *partial = bundles
        parts = list(zip((folds | tables).values(), map(predictor, partial), strict=True))
        outcomes = held_out_outcomes(impacts, parts[:FOLDS])
        elsewhere = held_out_outcomes(impacts, parts[FOLDS:])

    later = np.any(list(folds.values())[DESIGN_FOLDS:], axis=0)
    further = {"last_three_folds": score(runs[later], of_rows(outcomes, later))}
    if tables:
        scored = np.any(list(tables.values()), axis=0)
        further["table_left_out"] = score(runs[scored], of_rows(elsewhere, scored))
    return dataclasses.replace(bundle, scores=score(runs, outcomes), further_scores=further)
