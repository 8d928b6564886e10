"""The shipped form of the `default` recipe: a network, a Gaussian process and a forest."""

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
from collml.training.emulator.stages import PLACE, FeatureRange
from collml.training.emulator.teacher import Teacher
from collml.training.members.forest import forest_from_json, forest_margins, forest_to_json
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix
from collml.training.members.radial_basis import RadialBasis
from collml.training.stored import from_stored, to_stored

STEPS = 40_000
SAMPLES = 600_000
SAMPLE_WIDTHS = (0.02, 0.05, 0.1, 0.4)
FULL_EFFORT_ROWS = 9000  # a smaller table has less to teach


def _outputs(network: Network, process: RadialBasis, features: Matrix, log_sigma: Any) -> Matrix:
    outputs = np.empty((len(features), lib.COLLML_MEMBER_OUTPUTS), np.float32)
    outputs[:, : lib.COLLML_NETWORK_OUTPUTS] = network.predict(features)
    outputs[:, lib.COLLML_LOG_SIGMA] = log_sigma
    outputs[:, lib.COLLML_FAMILIARITY] = process.predict(features[:, PLACE])[:, 0]
    return outputs


@dataclass
class Emulator:
    """`collml_emulator_model` of csrc/emulator/emulator.h."""

    range: FeatureRange
    network: Network  # both branches and the chance of each
    process: RadialBasis  # how near the runs an impact is: the status, and the law's weight
    forest: xgboost.Booster  # the error within a branch

    @classmethod
    def fit(cls, runs: Runs, seed: int = 0, *, quick: bool = False, own_inputs: tuple[str, ...] = ()) -> Self:
        rng = np.random.default_rng(seed)
        lessons = Lessons.of_runs(runs)
        teacher = Teacher.fit(runs, lessons, rng, quick=quick)
        sampler = Sampler.of(runs, lessons)
        limits = FeatureRange.of(FeatureRange.unbounded().features(sampler.runs.impacts))
        effort = np.sqrt(min(len(runs) / FULL_EFFORT_ROWS, 1))
        count = max(int(SAMPLES * effort / (30 if quick else 1)), 5000)
        steps = 500 if quick else int(STEPS * effort)
        taught = teacher.teach(*sampler.scatter(count, SAMPLE_WIDTHS, rng))
        network = fitting.fit_student(limits.features(taught.impacts), taught, rng, steps)
        process = fitting.fit_process(sampler, rng, quick=quick)

        features = limits.features(lessons.impacts)
        fitted = limits.assemble(lessons.impacts, _outputs(network, process, features, -np.inf))
        error = fitted.xi + teacher.optimism - runs.xi.to_numpy()
        # Small tables count for more than their rows, so that each is covered.
        weight = runs.groupby("source").xi.transform("size").to_numpy() ** -0.5
        return cls(limits, network, process, fitting.fit_sigma(features, error, fitted, weight))

    def member_outputs(self, impacts: Floats) -> Matrix:
        features = self.range.features(impacts)
        return _outputs(self.network, self.process, features, forest_margins(self.forest, features))

    def outcomes(self, impacts: Floats) -> Outcomes:
        return self.range.assemble(impacts, self.member_outputs(impacts))

    def describe(self) -> dict[str, Any]:
        shapes = {"network": [layer.shape for layer in self.network.layers]}
        return dict(inputs=[], features=[], outputs=[], shapes=shapes, constants={}, settings={})

    @classmethod
    def from_format_1(cls, parameters: dict[str, Any]) -> Self:
        return cls.from_parameters(parameters)

    def to_parameters(self) -> dict[str, Any]:
        return {
            "range": [to_stored(self.range.low), to_stored(self.range.high)],
            "network": [to_stored(layer) for layer in self.network.layers],
            "process": self.process.to_parameters(),
            "forest": forest_to_json(self.forest),
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        return cls(
            FeatureRange(*map(from_stored, parameters["range"])),
            Network([from_stored(layer) for layer in parameters["network"]]),
            RadialBasis.from_parameters(parameters["process"]),
            forest_from_json(parameters["forest"]),
        )
