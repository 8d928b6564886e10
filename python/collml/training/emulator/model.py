"""The shipped form of the `default` recipe: a network, a Gaussian process and two forests."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xgboost

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.native import lib
from collml.tables.schema import Runs
from collml.training.emulator import fitting
from collml.training.emulator.lessons import Lessons
from collml.training.emulator.sampling import Sampler
from collml.training.emulator.stages import PLACE, XI, FeatureRange
from collml.training.emulator.teacher import Teacher
from collml.training.members.forest import forest_from_json, forest_margins, forest_to_json
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix
from collml.training.members.radial_basis import RadialBasis
from collml.training.stored import from_stored, to_stored

SAMPLES = 600_000
SAMPLE_WIDTHS = (0.02, 0.05, 0.1, 0.4)
FULL_EFFORT_ROWS = 9000  # a smaller table has less to teach


@dataclass
class Emulator:
    """`collml_emulator_model` of csrc/emulator/emulator.h."""

    range: FeatureRange
    network: Network
    process: RadialBasis
    xi_forest: xgboost.Booster
    sigma_forest: xgboost.Booster

    @classmethod
    def fit(cls, runs: Runs, seed: int = 0, *, quick: bool = False) -> Self:
        rng = np.random.default_rng(seed)
        lessons = Lessons.of_runs(runs)
        teacher = Teacher.fit(runs, lessons, rng, quick=quick)
        return cls.distil(teacher, runs, lessons, rng, quick=quick)

    @classmethod
    def distil(
        cls,
        teacher: Teacher,
        runs: Runs,
        lessons: Lessons,
        rng: np.random.Generator,
        *,
        quick: bool,
    ) -> Self:
        sampler = Sampler.of(runs, lessons)
        limits = FeatureRange.of(FeatureRange.unbounded().features(sampler.runs.impacts))
        effort = np.sqrt(min(len(runs) / FULL_EFFORT_ROWS, 1)) / (30 if quick else 1)
        count = max(int(SAMPLES * effort), 5000)
        taught = teacher.teach(*sampler.scatter(count, SAMPLE_WIDTHS, rng))
        features = limits.features(taught.impacts)

        network = fitting.fit_student(features, taught, rng, effort)
        residual = fitting.xi_residual(network.predict(features), taught)
        process = fitting.fit_process(sampler, features, residual, rng, quick=quick)
        residual -= process.predict(features[:, PLACE])[:, 0]
        xi_forest = fitting.fit_correction(features, residual, taught.reliability)
        model = cls(limits, network, process, xi_forest, sigma_forest=xi_forest)

        outputs = model.member_outputs(lessons.impacts)
        outputs[:, lib.COLLML_LOG_SIGMA] = -np.inf
        fitted = limits.assemble(lessons.impacts, outputs)
        error = fitted.xi + teacher.optimism - runs.xi.to_numpy()
        # Small tables count for more than their rows, so that each is covered.
        weight = runs.groupby("source").xi.transform("size").to_numpy() ** -0.5
        features = limits.features(lessons.impacts)
        model.sigma_forest = fitting.fit_sigma(features, error, fitted, weight)
        return model

    def member_outputs(self, impacts: Floats) -> Matrix:
        features = self.range.features(impacts)
        outputs = np.empty((len(impacts), lib.COLLML_OUTPUTS), np.float32)
        outputs[:, : lib.COLLML_NETWORK_OUTPUTS] = self.network.predict(features)
        correction, outputs[:, lib.COLLML_FAMILIARITY] = self.process.predict(features[:, PLACE]).T
        outputs[:, XI] += (correction + forest_margins(self.xi_forest, features))[:, None]
        outputs[:, lib.COLLML_LOG_SIGMA] = forest_margins(self.sigma_forest, features)
        return outputs

    def outcomes(self, impacts: Floats) -> Outcomes:
        return self.range.assemble(impacts, self.member_outputs(impacts))

    def to_parameters(self) -> dict[str, Any]:
        return {
            "range": [to_stored(self.range.low), to_stored(self.range.high)],
            "network": [to_stored(layer) for layer in self.network.layers],
            "process": self.process.to_parameters(),
            "xi_forest": forest_to_json(self.xi_forest),
            "sigma_forest": forest_to_json(self.sigma_forest),
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        return cls(
            FeatureRange(*map(from_stored, parameters["range"])),
            Network([from_stored(layer) for layer in parameters["network"]]),
            RadialBasis.from_parameters(parameters["process"]),
            forest_from_json(parameters["xi_forest"]),
            forest_from_json(parameters["sigma_forest"]),
        )
