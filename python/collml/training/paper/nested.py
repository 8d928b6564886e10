"""The `nested` recipe: a four-class classifier, then one regressor a class (section 4.2)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xgboost
from numpy.typing import NDArray

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.outcome import Regime
from collml.tables.schema import Runs, impacts_of, regimes_of
from collml.training.folds import fold_numbers
from collml.training.members.forest import forest_from_json, forest_margins, forest_to_json
from collml.training.paper.inputs import PaperInputs, relative_weights, with_family
from collml.training.paper.search import LEARNING_RATE, Searched, search_forest
from collml.training.stored import Matrix

FEWEST_ROWS = 10  # a class with fewer gets a regressor fitted to all classes


@dataclass
class Stages:
    """The searches of both stages, and the rows that the regressors were fitted to."""

    classifier: Searched
    regressors: list[Searched]
    regressor_rows: list[NDArray[np.int_]]


def fit_stages(
    features: Matrix,
    xi: Floats,
    folds: NDArray[np.int_],
    classifying: NDArray[np.int_],
    regressing: NDArray[np.int_],
    weight: Floats | None = None,
    *,
    quick: bool,
) -> Stages:
    """The regressors' rows are sorted by the classifier's label, not by the true one."""

    def search(target: NDArray[Any], rows: NDArray[np.int_], classes: int = 0) -> Searched:
        its_weight = None if weight is None else weight[rows]
        return search_forest(
            features[rows], target[rows], folds[rows], its_weight, classes=classes, quick=quick
        )

    classifier = search(regimes_of(xi), classifying, len(Regime))
    labels = labels_of(classifier.forest, features[regressing])
    classes = [regressing[labels == regime] for regime in Regime]
    classes = [
        rows if len(rows) >= FEWEST_ROWS and np.ptp(folds[rows]) > 0 else regressing
        for rows in classes
    ]
    return Stages(classifier, [search(xi, rows) for rows in classes], classes)


def labels_of(classifier: xgboost.Booster, features: Matrix) -> NDArray[np.int_]:
    return np.asarray(forest_margins(classifier, features).argmax(axis=1))


def nested_xi(
    labels: NDArray[np.int_], regressors: list[xgboost.Booster], features: Matrix
) -> Floats:
    return np.choose(labels, [forest_margins(f, features) for f in regressors]).astype(float)


@dataclass
class Nested:
    inputs: PaperInputs
    classifier: xgboost.Booster
    regressors: list[xgboost.Booster]
    sigmas: list[float]  # each regressor's out-of-fold RMS error

    @classmethod
    def fit(
        cls, runs: Runs, seed: int = 0, *, quick: bool = False, own_inputs: tuple[str, ...] = ()
    ) -> Self:
        impacts, xi, weight = impacts_of(runs), runs.xi.to_numpy(), relative_weights(runs)
        inputs = PaperInputs.fit(runs, seed, quick=quick)
        features = with_family(inputs.features(impacts), "geometric")
        folds, halves = np.divmod(fold_numbers(runs, 10, seed), 2)
        classifying, regressing = np.flatnonzero(halves == 0), np.flatnonzero(halves == 1)
        stages = fit_stages(features, xi, folds, classifying, regressing, weight, quick=quick)
        sigmas = [
            float(np.sqrt(np.mean((search.validation - xi[rows[search.rows]]) ** 2)))
            for search, rows in zip(stages.regressors, stages.regressor_rows, strict=True)
        ]
        return cls(inputs, stages.classifier.forest, [s.forest for s in stages.regressors], sigmas)

    def outcomes(self, impacts: Floats) -> Outcomes:
        features = self.inputs.features(impacts)
        labels = labels_of(self.classifier, features)
        xi = nested_xi(labels, self.regressors, features)
        return self.inputs.outcomes(impacts, xi, np.take(self.sigmas, labels))

    def describe(self) -> dict[str, Any]:
        trees = [forest.num_boosted_rounds() for forest in (self.classifier, *self.regressors)]
        settings = {"families": ["geometric"], "eta": LEARNING_RATE}
        return self.inputs.describe({"trees": trees}, settings)

    def to_parameters(self) -> dict[str, Any]:
        return {
            "inputs": vars(self.inputs),
            "classifier": forest_to_json(self.classifier),
            "regressors": [forest_to_json(forest) for forest in self.regressors],
            "sigmas": self.sigmas,
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        return cls(
            PaperInputs.from_parameters(parameters["inputs"]),
            forest_from_json(parameters["classifier"]),
            [forest_from_json(forest) for forest in parameters["regressors"]],
            [float(sigma) for sigma in parameters["sigmas"]],
        )

    @classmethod
    def from_format_1(cls, parameters: dict[str, Any]) -> Self:
        return cls.from_parameters(parameters)
