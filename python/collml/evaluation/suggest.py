"""Which SPH runs to make next.

A committee of trees says how uncertain xi is at each place, and a Gaussian process how far one
run's lesson reaches. Runs are chosen one by one for the most uncertainty that they remove over the
whole region of interest, so each choice lowers the worth of its neighbours.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.stats import qmc
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics.pairwise import rbf_kernel

from collml.errors import InputError
from collml.runtime.arrays import IMPACT_FIELDS, Floats, impact_statuses
from collml.runtime.native import lib, text
from collml.tables.schema import Runs, impacts_of
from collml.training.emulator.coverage import LENGTHS
from collml.training.emulator.stages import PLACE, FeatureRange
from collml.training.folds import at_most

MAX_SUGGESTIONS = 500
CANDIDATES = 2048
KNOWN_ROWS = 2000
COMMITTEE_ROWS = 20_000
NOISE = 0.1  # of a run, over the process's variance
GAMMA = 0.5  # the kernel is exp(-GAMMA distance^2), with distances in LENGTHS
LOGARITHMIC = np.array([True, True, True, False, False, False])


def _doubt(known: Floats, xi: Floats, features: Floats, seed: int) -> Floats:
    rows = at_most(len(xi), COMMITTEE_ROWS, seed)
    committee = ExtraTreesRegressor(60, max_features=0.5, bootstrap=True, random_state=seed)
    committee.fit(known[rows], xi[rows])
    return np.asarray(np.std([tree.predict(features) for tree in committee.estimators_], axis=0))


def choose(
    impacts: Floats, xi: Floats, candidates: Floats, interest: Floats, count: int, seed: int = 0
) -> NDArray[np.int_]:
    """Indices into `candidates`, best first, to lower the squared error of xi at `interest`."""
    describe = FeatureRange.unbounded().features
    known, wanted = describe(impacts).astype(float), describe(interest).astype(float)
    doubt = _doubt(known, xi, wanted, seed)
    weights = doubt**2 + 0.1 * np.mean(doubt**2) + 1e-12

    known = known[at_most(len(known), KNOWN_ROWS, seed), PLACE] / LENGTHS
    offered = describe(candidates)[:, PLACE] / LENGTHS
    both = np.vstack([offered, wanted[:, PLACE] / LENGTHS])
    factor = cholesky(rbf_kernel(known, gamma=GAMMA) + NOISE * np.eye(len(known)), lower=True)
    explained = solve_triangular(factor, rbf_kernel(known, both, gamma=GAMMA), lower=True)
    covariance = rbf_kernel(offered, both, gamma=GAMMA) - explained[:, : len(offered)].T @ explained

    chosen: list[int] = []
    for _ in range(count):
        variance = covariance.diagonal() + NOISE
        worth = covariance[:, len(offered) :] ** 2 @ weights / variance
        worth[chosen] = -1
        chosen.append(best := int(worth.argmax()))
        covariance -= np.outer(covariance[:, best] / variance[best], covariance[best])
    return np.array(chosen)


def _bounds(runs: Runs, ranges: Mapping[str, tuple[float, float]]) -> Floats:
    if unknown := set(ranges) - set(IMPACT_FIELDS):
        raise InputError(f"{min(unknown)} is not one of {', '.join(IMPACT_FIELDS)}")
    spanned = np.quantile(impacts_of(runs), [0.02, 0.98], axis=0, method="nearest").T
    bounds = np.array([ranges.get(n, span) for n, span in zip(IMPACT_FIELDS, spanned, strict=True)])
    if (status := impact_statuses(bounds.T.astype(float)).min()) < 0:
        raise InputError(text(lib.collml_status_message(status)))
    for name, (low, high) in zip(IMPACT_FIELDS, bounds, strict=True):
        if low > high or (name == "v_ratio" and low == 0):
            raise InputError(f"{name} needs a range from low to high, with speeds above 0")
    if not np.ptp(bounds, axis=1).any():
        raise InputError("the ranges hold only one collision; widen at least one")
    return np.asarray(bounds.T, float)


def suggest(
    runs: Runs,
    count: int = 20,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    collisions: Floats | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The inputs of `count` new runs, most useful first.

    `ranges` maps an input's name to its limits; the default is the span of `runs` without its
    outer 2%. With `collisions`, rows of the six inputs as they occur in N-body runs, places count
    by how often they occur; without, evenly in angle, cores and the logarithms of the rest.
    """
    if not 1 <= count <= MAX_SUGGESTIONS:
        raise InputError(f"count must be from 1 to {MAX_SUGGESTIONS}; got {count}")
    low, high = bounds = _bounds(runs, ranges or {})
    start, end = np.log(bounds, out=bounds.copy(), where=LOGARITHMIC)
    spread = start + qmc.Sobol(len(low), seed=seed).random(CANDIDATES) * (end - start)
    candidates = interest = np.exp(spread, out=spread, where=LOGARITHMIC).clip(low, high)
    if collisions is not None:
        # An input that is held fixed, such as a group's one composition, does not filter.
        inside = ((collisions >= low) & (collisions <= high) | (low == high)).all(axis=1)
        if not inside.any():
            raise InputError("none of the collisions to weight by lies within the ranges")
        interest = collisions[inside][at_most(inside.sum(), CANDIDATES, seed)].clip(low, high)
        # Common places fill a small corner of the ranges, so half the candidates start there.
        near = np.random.default_rng(seed).choice(interest, CANDIDATES // 2)
        candidates[::2] = 0.95 * near + 0.05 * candidates[::2]
    chosen = choose(impacts_of(runs), runs.xi.to_numpy(), candidates, interest, count, seed)
    return pd.DataFrame(candidates[chosen].clip(low, high), columns=IMPACT_FIELDS)
