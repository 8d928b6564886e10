"""The recipes by name, and a model's way into and out of a bundle."""

from importlib.metadata import version
from typing import Any

import xgboost
from threadpoolctl import threadpool_limits

import collml
from collml.bundle import Bundle
from collml.errors import BundleError, InputError, TableError
from collml.tables.own import check_size
from collml.tables.schema import Runs, checksum
from collml.training.emulator.model import Emulator
from collml.training.model import Model
from collml.training.paper.ensemble import Ensemble
from collml.training.paper.nested import Nested

RECIPES: dict[str, type[Model]] = {"default": Emulator, "paper": Ensemble, "nested": Nested}

MIN_ROWS = 50
MIN_GROUPS = 10


def check_trainable(runs: Runs, recipe: str) -> None:
    if recipe not in RECIPES:
        raise InputError(f"recipe must be one of {', '.join(RECIPES)}; got {recipe!r}")
    check_size(len(runs), "the training set")
    if len(runs) < MIN_ROWS:
        raise TableError(f"training needs at least {MIN_ROWS} usable rows; got {len(runs)}")
    if runs.group.nunique() < MIN_GROUPS:
        raise TableError(
            f"cross-validation needs at least {MIN_GROUPS} groups or distinct set-ups; "
            f"got {runs.group.nunique()}"
        )
    if runs.xi.nunique() == 1:
        raise TableError(f"xi is {runs.xi.iloc[0]:g} in every row, so there is nothing to learn")


def fit_bundle(runs: Runs, recipe: str, seed: int = 0, *, quick: bool = False) -> Bundle:
    """A bundle without scores. One thread, so that it does not depend on the core count."""
    with threadpool_limits(1):
        model = RECIPES[recipe].fit(runs.reset_index(drop=True), seed, quick=quick)
    provenance: dict[str, Any] = {
        "seed": seed,
        "quick": quick,
        "tables": {
            source: {"rows": len(table), "sha256": checksum(table)}
            for source, table in runs.groupby("source")
        },
        "versions": {
            "collml": collml.__version__,
            "xgboost": xgboost.__version__,
            **{name: version(name) for name in ("numpy", "scipy", "scikit-learn")},
        },
    }
    return Bundle(recipe, model.to_parameters(), provenance, scores={})


def model_of(bundle: Bundle) -> Model:
    if bundle.recipe not in RECIPES:
        raise BundleError(f"this collml has no recipe {bundle.recipe!r}; upgrade collml")
    return RECIPES[bundle.recipe].from_parameters(bundle.parameters)
