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
from collml.training.folds import at_most
from collml.training.members.optimizer import Matrix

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

# A query this close to the rows still counts as inside: degrees, then iron fractions.
MARGINS = np.array([0, 0, 0, 1, 0.05, 0.05])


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


def fit_gabriel(impacts: Floats, xi: Floats, seed: int, *, quick: bool) -> list[float]:
    """Least squares in xi. The law has a switch, so the search uses no gradients."""
    rows = at_most(len(xi), GABRIEL_ROWS, seed)
    impacts, xi = impacts[rows], xi[rows]

    def constants(trial: Floats) -> list[float]:
        return [float(c) for c in (*trial[:5], trial[5] / REFERENCE_ANGLE ** trial[7], *trial[6:])]

    best = differential_evolution(
        lambda trial: np.mean((gabriel_xi(constants(trial), impacts) - xi) ** 2),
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
    def fit(cls, impacts: Floats, xi: Floats, seed: int, *, quick: bool) -> Self:
        low = impacts.min(axis=0) * (1 - 1e-9) - MARGINS
        high = impacts.max(axis=0) * (1 + 1e-9) + MARGINS
        return cls(fit_gabriel(impacts, xi, seed, quick=quick), low.tolist(), high.tolist())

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
