"""The recipes as a scikit-learn regressor."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from collml.errors import InputError
from collml.runtime.arguments import as_floats, check_labels, unit_of
from collml.runtime.arrays import Outcomes
from collml.runtime.library import builtin
from collml.runtime.quantities import DEFAULTS, INPUTS, OUTPUTS, REQUIRED
from collml.tables.claims import Request
from collml.tables.own import clean, read_collisions
from collml.tables.reader import read_chunks
from collml.training.recipes import check_recipe, check_trainable, fit_bundle, model_of

# Declares units that are already right, so that the table's reader does not doubt them.
CONVERTED = {"v_ratio": ":v_esc"} | {n: ":deg" for n, row in INPUTS.items() if row.unit == "deg"}


def _has_headings(X: Any) -> bool:
    return any(isinstance(name, str) for name in getattr(X, "columns", ()))


class CollisionRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts xi from the four inputs, any of the others, and `own_inputs`.

    A table has them by name. An array has the first so many built-in inputs in order, and then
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

    def _impacts(self, X: Any, units: Mapping[str, str], *, reset: bool) -> pd.DataFrame:
        """Every input by name. `units` are those of the own inputs."""
        if _has_headings(X):
            if isinstance(X, pd.DataFrame):
                validate_data(self, X, reset=reset, skip_check_array=True)
            return read_collisions(X, own_inputs=units)
        if unit_of(X) is not None:
            raise InputError("X cannot have one unit for all inputs; give a table instead")
        values = validate_data(self, X, reset=reset, dtype=np.float64)
        built_in = values.shape[1] - len(units)
        if not len(REQUIRED) <= built_in <= len(INPUTS):
            raise InputError(f"X needs the first four or more of {', '.join(INPUTS)}")
        impacts = pd.DataFrame(values, columns=[*tuple(INPUTS)[:built_in], *units])
        impacts = impacts.reindex(columns=[*INPUTS, *units]).fillna(DEFAULTS)
        builtin.outcomes(impacts.to_numpy(), "merge")  # refuses an impossible row by name and index
        return impacts

    def _own_units(self, X: Any) -> dict[str, str]:
        """Also refuses a column that would be ignored, since a regressor should use them all."""
        units = dict.fromkeys(self.own_inputs, "")
        if not _has_headings(X):
            return units
        first = next(read_chunks(X, Request(own_inputs=units), "X"))
        for position, heading in enumerate(first.headings):
            if position not in first.given:
                raise InputError(
                    f"X has a column {heading.text}; drop it, or name it in own_inputs"
                )
        return {name: first.own_columns[name].unit for name in units}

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
        given = {name: values for name, values in given.items() if values is not None}
        check_labels({"X": X.iloc[:, 0] if isinstance(X, pd.DataFrame) else X, **given})
        units = self._own_units(X)
        table = self._impacts(X, units, reset=True)
        for name, values in given.items():
            unit = OUTPUTS[name].unit if name in OUTPUTS else ""
            column = np.asarray(values) if name == "group" else as_floats(name, values, unit)
            table[name] = column.ravel()
        cleaned = clean(table, "X", units, columns=CONVERTED if _has_headings(X) else None)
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
        return self.model_.outcomes(
            self._impacts(X, self.bundle_.own_units, reset=False).to_numpy()
        )

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        outcomes = self.predict_outcomes(X)
        return (outcomes.xi, outcomes.xi_sigma) if return_std else outcomes.xi
