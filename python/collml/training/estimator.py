"""The recipes as a scikit-learn regressor."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from collml.errors import InputError
from collml.runtime.arrays import Outcomes
from collml.runtime.library import builtin
from collml.runtime.quantities import DEFAULTS, INPUTS, REQUIRED
from collml.tables.own import clean
from collml.training.recipes import check_recipe, check_trainable, fit_bundle, model_of


class CollisionRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts xi from the four inputs, any of the others, and `own_inputs`.

    A DataFrame has them by name. An array has the first so many built-in inputs in order, and then
    the own inputs. After `fit`, `bundle_` is the model, ready to save or compile.
    """

    def __init__(
        self,
        recipe: str = "default",
        random_state: int = 0,
        quick: bool = False,
        own_inputs: Sequence[str] = (),
    ) -> None:
        self.recipe = recipe
        self.random_state = random_state
        self.quick = quick
        self.own_inputs = own_inputs

    def _impacts(self, X: ArrayLike, *, reset: bool) -> pd.DataFrame:
        values, own = validate_data(self, X, reset=reset, dtype=np.float64), [*self.own_inputs]
        in_order = [*tuple(INPUTS)[: max(values.shape[1] - len(own), 0)], *own]
        names = list(getattr(self, "feature_names_in_", in_order))
        if len(names) != values.shape[1] or not {*REQUIRED, *own} <= set(names) <= {*INPUTS, *own}:
            raise InputError(
                f"X needs {', '.join([*REQUIRED, *own])}, and may have {', '.join(DEFAULTS)}; "
                "name any other column in own_inputs"
            )
        impacts = pd.DataFrame(values, columns=names).reindex(columns=[*INPUTS, *own])
        impacts = impacts.fillna(DEFAULTS)
        builtin.outcomes(impacts.to_numpy(), "merge")  # refuses an impossible row by name and index
        return impacts

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        m_second: ArrayLike | None = None,
        core_largest: ArrayLike | None = None,
        core_second: ArrayLike | None = None,
        water_largest: ArrayLike | None = None,
        water_second: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """`y` is xi. Rows that are dropped or clipped are listed in `notes_`, with a warning."""
        check_recipe(self.recipe, self.own_inputs)
        given = {
            "xi": y,
            "group": groups,
            "m_second": m_second,
            "core_largest": core_largest,
            "core_second": core_second,
            "water_largest": water_largest,
            "water_second": water_second,
            "weight": sample_weight,
        }
        columns = {name: np.ravel(values) for name, values in given.items() if values is not None}
        cleaned = clean(self._impacts(X, reset=True).assign(**columns), "X")
        check_trainable(cleaned.runs, self.own_inputs)
        if cleaned.notes:
            warnings.warn(f"{len(cleaned.notes)} rows dropped or clipped; see notes_", stacklevel=2)
        self.notes_ = cleaned.notes
        self.bundle_ = fit_bundle(
            cleaned.runs,
            self.recipe,
            self.random_state,
            quick=self.quick,
            own_inputs=self.own_inputs,
        )
        self.model_ = model_of(self.bundle_)
        return self

    def predict_outcomes(self, X: ArrayLike) -> Outcomes:
        """Every output, as `collml.predict` gives them."""
        check_is_fitted(self)
        return self.model_.outcomes(self._impacts(X, reset=False).to_numpy())

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        outcomes = self.predict_outcomes(X)
        return (outcomes.xi, outcomes.xi_sigma) if return_std else outcomes.xi
