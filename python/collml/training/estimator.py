"""The recipes as a scikit-learn regressor."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from collml.errors import InputError
from collml.runtime.arrays import IMPACT_FIELDS, Floats, Outcomes
from collml.runtime.library import builtin
from collml.runtime.outcome import DEFAULT_CORE
from collml.tables.own import clean
from collml.training.recipes import check_trainable, fit_bundle, model_of


class CollisionRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts xi from the four inputs, or those and the two core fractions.

    An array has them in the order of `collml.predict`; a DataFrame has them by name. After `fit`,
    `bundle_` is the model, ready to save or compile.
    """

    def __init__(self, recipe: str = "default", random_state: int = 0, quick: bool = False) -> None:
        self.recipe = recipe
        self.random_state = random_state
        self.quick = quick

    def _impacts(self, X: ArrayLike, *, reset: bool) -> Floats:
        values = validate_data(self, X, reset=reset, dtype=np.float64)
        fields = IMPACT_FIELDS[: values.shape[1]]
        names = list(getattr(self, "feature_names_in_", fields))
        if values.shape[1] not in (4, 6) or set(names) != set(fields):
            raise InputError(f"X needs the first four or all of {', '.join(IMPACT_FIELDS)}")
        impacts = np.full((len(values), len(IMPACT_FIELDS)), DEFAULT_CORE)
        impacts[:, [IMPACT_FIELDS.index(name) for name in names]] = values
        builtin.outcomes(impacts, "merge")  # refuses an impossible row by name and index
        return impacts

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        m_second: ArrayLike | None = None,
        core_largest: ArrayLike | None = None,
        core_second: ArrayLike | None = None,
    ) -> Self:
        """`y` is xi. Rows that are dropped or clipped are listed in `notes_`, with a warning."""
        optional = {"m_second": m_second, "core_largest": core_largest, "core_second": core_second}
        given = {"xi": y, "group": groups, **optional}
        table = pd.DataFrame(self._impacts(X, reset=True), columns=IMPACT_FIELDS)
        cleaned = clean(
            table.assign(**{k: np.ravel(v) for k, v in given.items() if v is not None}), "X"
        )
        check_trainable(cleaned.runs, self.recipe)
        if cleaned.notes:
            warnings.warn(f"{len(cleaned.notes)} rows dropped or clipped; see notes_", stacklevel=2)
        self.notes_ = cleaned.notes
        self.bundle_ = fit_bundle(cleaned.runs, self.recipe, self.random_state, quick=self.quick)
        self.model_ = model_of(self.bundle_)
        return self

    def predict_outcomes(self, X: ArrayLike) -> Outcomes:
        """Every output, as `collml.predict` gives them."""
        check_is_fitted(self)
        return self.model_.outcomes(self._impacts(X, reset=False))

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        outcomes = self.predict_outcomes(X)
        return (outcomes.xi, outcomes.xi_sigma) if return_std else outcomes.xi
