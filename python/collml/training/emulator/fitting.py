"""Fits the small, fast members in turn, each to what the ones before it left."""

import numpy as np
import xgboost

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.native import lib
from collml.training.emulator.coverage import familiarity
from collml.training.emulator.lessons import Lessons, branch_shares, fit_network, lowest_xi
from collml.training.emulator.sampling import Sampler
from collml.training.emulator.stages import PLACE, XI, FeatureRange
from collml.training.members.forest import fit_forest
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix
from collml.training.members.radial_basis import RadialBasis

STEPS = 20_000
BASIS_POINTS = 48
COVERAGE = 0.95
Z_95 = 1.96


def fit_student(
    features: Matrix, lessons: Lessons, rng: np.random.Generator, effort: float
) -> Network:
    hidden = [lib.COLLML_WIDTH] * 3
    steps = max(int(STEPS * effort), 400)
    return fit_network(features, lessons, hidden, rng, steps=steps, batch=1024, decay=0.003)


def xi_residual(outputs: Matrix, lessons: Lessons) -> Floats:
    """What an addition to the arcsinh of xi, on both branches, should make up for."""
    learned = outputs[:, XI].clip(np.arcsinh(lowest_xi(lessons.impacts)), np.arcsinh(1))
    missing = np.arcsinh(lessons.targets[:, 0]) - learned
    return np.asarray((missing * branch_shares(lessons.runner)).sum(axis=1), float)


def fit_process(
    sampler: Sampler,
    features: Matrix,
    residual: Floats,
    rng: np.random.Generator,
    *,
    quick: bool,
) -> RadialBasis:
    """Learns where the runs are, and the smooth part of the residual among them."""
    describe = FeatureRange.unbounded().features
    near = slice(min(len(features), 50_000))
    far = describe(sampler.scatter(2 * near.stop, (0.7, 1.5, 3), rng)[0])
    places = np.vstack([features[near], far])[:, PLACE].astype(float)
    known = familiarity(describe(sampler.runs.impacts)[:, PLACE], places)
    return RadialBasis.fit(
        places,
        np.c_[np.r_[residual[near], np.zeros(len(far))], known],
        prior=np.zeros(2),
        seeds=places[known > 0.5][:10_000],
        points=BASIS_POINTS,
        steps=200 if quick else 3000,
        ridge=1.0,
        rng=rng,
    )


def fit_correction(features: Matrix, residual: Floats, weight: Matrix) -> xgboost.Booster:
    return fit_forest(
        features, residual, 8, weight, max_depth=4, eta=0.7, min_child_weight=50, base_score=0
    )


def fit_sigma(
    features: Matrix, error: Floats, outcomes: Outcomes, weight: Floats
) -> xgboost.Booster:
    """The log of the error within a branch that, with the rest of `xi_sigma`, covers 95% of runs.

    `outcomes` carry that rest, and `error` is as for runs that the model had not seen.
    """
    needed = ((error / Z_95) ** 2 - outcomes.xi_sigma**2) / (1 + outcomes.xi**2)
    return fit_forest(
        features,
        np.log(needed.clip(0.002**2)) / 2,
        6,
        weight / weight.mean(),
        objective="reg:quantileerror",
        quantile_alpha=COVERAGE,
        max_depth=3,
        eta=0.6,
        min_child_weight=100,
    )
