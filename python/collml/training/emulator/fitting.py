"""Fits the three small, fast members."""

import numpy as np
import xgboost

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.native import lib
from collml.training.emulator.coverage import familiarity
from collml.training.emulator.lessons import Lessons, fit_network
from collml.training.emulator.sampling import Sampler
from collml.training.emulator.stages import PLACE, FeatureRange
from collml.training.members.forest import fit_forest
from collml.training.members.network import Network
from collml.training.members.optimizer import Matrix
from collml.training.members.radial_basis import RadialBasis

BASIS_POINTS = 48
COVERAGE = 0.963  # a little over 0.95, since the errors that it is fitted to run a little low
Z_95 = 1.96


def fit_student(
    features: Matrix, lessons: Lessons, rng: np.random.Generator, steps: int
) -> Network:
    hidden = [lib.COLLML_WIDTH] * 3
    return fit_network(features, lessons, hidden, rng, steps=steps, batch=1024, decay=0.01)


def fit_process(sampler: Sampler, rng: np.random.Generator, *, quick: bool) -> RadialBasis:
    """Learns where the runs are. Away from them it falls to its prior, which is 0."""
    describe = FeatureRange.unbounded().features
    impacts, _ = sampler.scatter(10_000 if quick else 150_000, (0.02, 0.3, 0.6, 1.2, 2.5), rng)
    places = describe(impacts)[:, PLACE].astype(float)
    known = familiarity(describe(sampler.runs.impacts)[:, PLACE], places)
    return RadialBasis.fit(
        places,
        known[:, None],
        prior=np.zeros(1),
        seeds=places[known > 0.5][:10_000],
        points=BASIS_POINTS,
        steps=200 if quick else 3000,
        ridge=1.0,
        rng=rng,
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
        8,
        weight / weight.mean(),
        objective="reg:quantileerror",
        quantile_alpha=COVERAGE,
        max_depth=4,
        eta=0.6,
        min_child_weight=100,
    )
