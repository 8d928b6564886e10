"""The recipes by name, and a model's way into and out of a bundle."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import msgspec
import numpy as np
import xgboost
from threadpoolctl import threadpool_limits

import collml
from collml.bundle import Bundle, Description, Provenance, Scores, cause_of, check_own_inputs
from collml.errors import BundleError, InputError, TableError
from collml.runtime.quantities import INPUTS
from collml.tables.own import check_size
from collml.tables.schema import Runs
from collml.training.emulator.model import Emulator
from collml.training.model import Model
from collml.training.paper.ensemble import Ensemble
from collml.training.paper.nested import Nested
from collml.training.probes import change_since, reference_of
from collml.training.recognition import training_table

RECIPES: dict[str, type[Model]] = {"default": Emulator, "paper": Ensemble, "nested": Nested}

MIN_ROWS = 50
MIN_GROUPS = 10


def check_recipe(recipe: str, own_inputs: Sequence[str]) -> None:
    if recipe not in RECIPES:
        raise InputError(f"recipe must be one of {', '.join(RECIPES)}; got {recipe!r}")
    check_own_inputs(own_inputs)
    if own_inputs and recipe != "default":
        raise InputError(
            f"the {recipe} recipe has the paper's features and no others; use the default recipe "
            f"to make {own_inputs[0]} an input"
        )


def check_trainable(runs: Runs, own_inputs: Sequence[str] = ()) -> None:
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
    check_given(runs, own_inputs)


def check_given(runs: Runs, own_inputs: Sequence[str]) -> None:
    for name, values in runs.reindex(columns=own_inputs).items():
        if values.isna().any():
            table = runs.source[values.isna()].iloc[0]
            raise TableError(
                f"{table} gives no {name}, which every run needs for it to be an input"
            )


def fit_bundle(
    runs: Runs,
    recipe: str,
    seed: int = 0,
    *,
    quick: bool = False,
    own_inputs: Sequence[str] = (),
) -> Bundle:
    """A bundle without scores. One thread, so that it does not depend on the core count."""
    own_inputs = tuple(own_inputs)
    with threadpool_limits(1):
        fit = RECIPES[recipe].fit
        model = fit(runs.reset_index(drop=True), seed, quick=quick, own_inputs=own_inputs)
        provenance = provenance_of(runs, seed, quick, own_inputs)
        bundle = bundle_of(model, recipe, own_inputs, provenance, {})
    units = runs.attrs.get("units", {})
    return replace(bundle, units={name: units[name] for name in own_inputs if units.get(name)})


def provenance_of(runs: Runs, seed: int, quick: bool, own_inputs: Sequence[str]) -> Provenance:
    return Provenance(
        int(seed),
        quick,
        tables={name: training_table(table, own_inputs) for name, table in runs.groupby("source")},
        versions={
            "collml": collml.__version__,
            "xgboost": xgboost.__version__,
            **{name: version(name) for name in ("numpy", "scipy", "scikit-learn", "jax", "optax")},
        },
        ranges={
            name: (float(runs[name].min()), float(runs[name].max()))
            for name in (*INPUTS, *own_inputs)
        },
    )


def _description(model: Model) -> Description:
    """As it is after being stored, with lists for tuples."""
    return msgspec.json.decode(msgspec.json.encode(model.describe()), type=Description)


def bundle_of(
    model: Model, recipe: str, own_inputs: tuple[str, ...], provenance: Provenance, scores: Scores
) -> Bundle:
    reference = reference_of(model, provenance.ranges, own_inputs)
    parameters = model.to_parameters()
    return Bundle(
        recipe, own_inputs, _description(model), parameters, reference, provenance, scores, {}
    )


def recipe_named(recipe: str) -> type[Model]:
    if recipe not in RECIPES:
        raise BundleError(f"this collml has no recipe {recipe[:60]!r}; upgrade collml")
    return RECIPES[recipe]


def model_of(bundle: Bundle) -> Model:
    """Refuses a bundle whose numbers this collml would read otherwise than its maker did."""
    recipe = recipe_named(bundle.recipe)
    try:
        with np.errstate(all="ignore"):
            model = recipe.from_parameters(bundle.parameters)
            ours, theirs = vars(_description(model)), vars(bundle.description)
            changes = [
                f"its {part} differ"
                for part in ("features", "shapes", "constants")
                if ours[part] != theirs[part]
            ]
            change = next(iter(changes), None) or change_since(
                bundle.reference, model, bundle.own_inputs
            )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise BundleError(f"the model is damaged: {cause_of(error)}") from None
    if change:
        maker = bundle.provenance.versions.get("collml", "?")
        raise BundleError(
            f"this collml would not give the answers of the model, which collml {maker} trained: "
            f"{change}; use that release, or train the model again"
        )
    return model
