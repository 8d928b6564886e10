"""The `paper` recipe: the mean of three forests and a Gaussian process (section 4.4)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xgboost

from collml.runtime.arrays import Floats, Outcomes
from collml.tables.schema import Runs, impacts_of
from collml.training.folds import fold_numbers
from collml.training.members.forest import forest_from_json, forest_margins, forest_to_json
from collml.training.members.radial_basis import RadialBasis
from collml.training.paper.inputs import PaperInputs, relative_weights, with_family
from collml.training.paper.process import ExactProcess, coordinates_of
from collml.training.paper.search import LEARNING_RATE, search_forest

FOREST_FAMILIES = ("basic", "geometric", "gabriel")


@dataclass
class Ensemble:
    inputs: PaperInputs
    forests: list[xgboost.Booster]
    process: RadialBasis
    noise_sigma: float

    @classmethod
    def fit(
        cls, runs: Runs, seed: int = 0, *, quick: bool = False, own_inputs: tuple[str, ...] = ()
    ) -> Self:
        impacts, xi, weight = impacts_of(runs), runs.xi.to_numpy(), relative_weights(runs)
        inputs = PaperInputs.fit(runs, seed, quick=quick)
        features, folds = inputs.features(impacts), fold_numbers(runs, 5, seed)
        forests = [
            search_forest(with_family(features, family), xi, folds, weight, quick=quick).forest
            for family in FOREST_FAMILIES
        ]
        exact = ExactProcess.fit(impacts, xi, seed, weight, quick=quick)
        return cls(inputs, forests, exact.export(seed, quick=quick), exact.noise_sigma)

    def outcomes(self, impacts: Floats) -> Outcomes:
        features = self.inputs.features(impacts)
        mean, sigma = self.process.predict(coordinates_of(features.astype(float))).T
        xi = np.mean([mean, *(forest_margins(f, features) for f in self.forests)], axis=0)
        return self.inputs.outcomes(impacts, xi, np.maximum(sigma, self.noise_sigma))

    def describe(self) -> dict[str, Any]:
        trees = [forest.num_boosted_rounds() for forest in self.forests]
        shapes = {"trees": trees, "process": self.process.scale.shape}
        return self.inputs.describe(shapes, {"families": FOREST_FAMILIES, "eta": LEARNING_RATE})

    def to_parameters(self) -> dict[str, Any]:
        return {
            "inputs": vars(self.inputs),
            "forests": [forest_to_json(forest) for forest in self.forests],
            "process": self.process.to_parameters(),
            "noise_sigma": self.noise_sigma,
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        return cls(
            PaperInputs.from_parameters(parameters["inputs"]),
            [forest_from_json(forest) for forest in parameters["forests"]],
            RadialBasis.from_parameters(parameters["process"]),
            float(parameters["noise_sigma"]),
        )

    @classmethod
    def from_format_1(cls, parameters: dict[str, Any]) -> Self:
        return cls.from_parameters(parameters)
