"""What the paper's models take from their training rows: Gabriel constants and the range."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import differential_evolution

from collml.runtime.arrays import (
    OUTCOME_DTYPE,
    Floats,
    Outcomes,
    impact_pointer,
    outcomes_of,
    pointer,
)
from collml.runtime.native import ffi, lib
from collml.runtime.quantities import INPUTS, REQUIRED
from collml.tables.schema import Runs
from collml.training.folds import at_most
from collml.training.stored import Matrix

# In the order of collml_train_paper_features.
FEATURE_NAMES = (
    *("M_t", "gamma", "u", "theta"),
    *("u^2", "theta^2", "u/theta", "u^2/theta", "u/theta^2", "u^2/theta^2"),
    *("u theta", "u theta^2", "u^2 theta"),
    *("Gabriel xi", "Gabriel hit-and-run", "LS12 xi", "LS12 regime"),
)
FAMILIES = {
    "basic": range(0),
    "geometric": range(lib.COLLML_PAPER_GEOMETRIC, lib.COLLML_PAPER_GABRIEL),
    "gabriel": range(lib.COLLML_PAPER_GABRIEL, lib.COLLML_PAPER_FEATURES),
    "ls12": range(lib.COLLML_PAPER_FEATURES, len(FEATURE_NAMES)),
}

# Search ranges in the order of collml_gabriel_constants. The sixth is the angular term of the
# disruption energy at REFERENCE_ANGLE, which, unlike energy_scale, is independent of its power.
GABRIEL_BOUNDS = [(0, 30), (0, 50), (0, 40), (0.5, 1.5), (1, 60), (1, 400), (0, 2), (1, 6), (1, 15)]
REFERENCE_ANGLE = 45.0
GABRIEL_ROWS = 2000

# A query this close to the rows still counts as inside, by the first word of the input's name.
MARGINS = {"angle": 1, "core": 0.05, "water": 0.01, "spin": 0.02}
_MARGINS = np.array([MARGINS.get(name.partition("_")[0], 0) for name in INPUTS])
GABRIEL_NAMES = tuple(name for name, _ in ffi.typeof("collml_gabriel_constants").fields)


def with_family(features: Matrix, family: str) -> Matrix:
    """The basic features and one family; the rest are zeroed, so all forests share a layout."""
    used = [*range(lib.COLLML_PAPER_GEOMETRIC), *FAMILIES[family]]
    return np.where(np.isin(np.arange(features.shape[1]), used), features, 0)


def gabriel_xi(constants: list[float], impacts: Floats) -> Floats:
    xi = np.empty(len(impacts))
    lib.collml_train_gabriel_xi(
        ffi.new("collml_gabriel_constants *", constants),
        len(impacts),
        impact_pointer(impacts),
        pointer(xi),
    )
    return xi


def relative_weights(runs: Runs) -> Floats | None:
    """The runs' weights with a mean of 1, or None where all count alike."""
    return None if runs.weight.nunique() == 1 else (runs.weight / runs.weight.mean()).to_numpy()


def fit_gabriel(
    impacts: Floats, xi: Floats, seed: int, weight: Floats | None = None, *, quick: bool
) -> list[float]:
    """Least squares in xi. The law has a switch, so the search uses no gradients."""
    rows = at_most(len(xi), GABRIEL_ROWS, seed)
    impacts, xi, weight = impacts[rows], xi[rows], None if weight is None else weight[rows]

    def constants(trial: Floats) -> list[float]:
        return [float(c) for c in (*trial[:5], trial[5] / REFERENCE_ANGLE ** trial[7], *trial[6:])]

    best = differential_evolution(
        lambda trial: np.average((gabriel_xi(constants(trial), impacts) - xi) ** 2, weights=weight),
        GABRIEL_BOUNDS,
        popsize=8,
        maxiter=8 if quick else 60,
        polish=False,
        seed=seed,
    )
    return constants(best.x)


@dataclass
class PaperInputs:
    """`collml_paper_inputs` of csrc/models/paper.h."""

    gabriel: list[float]
    low: list[float]
    high: list[float]

    @classmethod
    def fit(cls, runs: Runs, seed: int, *, quick: bool) -> Self:
        impacts, xi = runs[list(INPUTS)].to_numpy(), runs.xi.to_numpy()
        low = impacts.min(axis=0) * (1 - 1e-9) - _MARGINS
        high = impacts.max(axis=0) * (1 + 1e-9) + _MARGINS
        gabriel = fit_gabriel(impacts, xi, seed, relative_weights(runs), quick=quick)
        return cls(gabriel, low.tolist(), high.tolist())

    @classmethod
    def from_parameters(cls, parameters: dict[str, list[float]]) -> Self:
        """The runs had the default of any input that came after the model was trained."""
        later = slice(len(parameters["low"]), None)
        defaults = np.array([row.default or 0 for row in INPUTS.values()])
        return cls(
            [float(constant) for constant in parameters["gabriel"]],
            np.r_[parameters["low"], (defaults - _MARGINS)[later]].tolist(),
            np.r_[parameters["high"], (defaults + _MARGINS)[later]].tolist(),
        )

    def describe(self, shapes: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
        return {
            "inputs": list(REQUIRED),
            "features": list(FEATURE_NAMES),
            "outputs": ["xi", "xi_sigma"],
            "shapes": shapes,
            "constants": dict(zip(GABRIEL_NAMES, self.gabriel, strict=True)),
            "settings": settings,
        }

    def _struct(self) -> Any:
        return ffi.new("collml_paper_inputs *", vars(self))

    def features(self, impacts: Floats) -> Matrix:
        features = np.empty((len(impacts), len(FEATURE_NAMES)), np.float32)
        lib.collml_train_paper_features(
            self._struct(),
            len(impacts),
            impact_pointer(impacts),
            pointer(features, "collml_feature"),
        )
        return features

    def outcomes(self, impacts: Floats, xi: ArrayLike, xi_sigma: ArrayLike) -> Outcomes:
        records = np.empty(len(impacts), OUTCOME_DTYPE)
        lib.collml_train_paper_outcomes(
            self._struct(),
            len(impacts),
            impact_pointer(impacts),
            pointer(np.ascontiguousarray(xi, float)),
            pointer(np.ascontiguousarray(xi_sigma, float)),
            pointer(records, "collml_answer"),
        )
        return outcomes_of(records)
