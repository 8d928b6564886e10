"""Which SPH runs to make next.

A committee of trees says how uncertain xi is at each impact, and a Gaussian process how far one
run's information reaches. Runs are chosen one by one for the most uncertainty that they remove
over the whole region of interest, so each choice lowers the worth of its neighbours.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.stats import qmc
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics.pairwise import rbf_kernel

from collml.bundle import check_own_inputs
from collml.errors import InputError
from collml.runtime.arguments import as_floats
from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.runtime.quantities import DEFAULTS, INPUTS, MATERIALS
from collml.tables.own import as_runs, read_collisions
from collml.tables.schema import Runs
from collml.training.emulator.model import Emulator
from collml.training.folds import at_most
from collml.training.probes import Ranges, is_logarithmic, spread_over, within_budget
from collml.training.recipes import check_given

MAX_SUGGESTIONS = 500
CANDIDATES = 2048
KNOWN_ROWS = 2000
COMMITTEE_ROWS = 20_000
NOISE = 0.1  # of a run, over the process's variance
GAMMA = 0.5  # the kernel is exp(-GAMMA distance^2), with distances in the steps below
SLOWEST = 1e-6  # keeps the logarithm of a speed finite
LATER_INPUTS = list(INPUTS)[lib.COLLML_IN_WATER_TARGET :]  # water and spin

# Steps that change an outcome about equally. The first three are in natural logarithms.
STEPS = {"m_target": 1.6, "mass_ratio": 1.0, "v_ratio": 0.35, "angle_deg": 18.0}
STEPS |= {"core_target": 0.35, "core_impactor": 0.6, "water_target": 0.35, "water_impactor": 0.6}
SPIN_STEP = 0.4
OWN_STEP = 0.4  # of the input's whole range, since nothing more is known of it


def _coordinates(impacts: pd.DataFrame) -> Floats:
    """The impacts in a space where a unit of distance changes an outcome about equally."""
    scaled = {}
    for name, values in impacts.items():
        if name == "v_ratio":
            values = values.clip(lower=SLOWEST)
        if is_logarithmic(name, values.min(), values.max()):
            values = np.log(values)
        if name in STEPS:
            scaled[name] = values / STEPS[name]
        elif name not in INPUTS:
            scaled[name] = (values - values.min()) / (OWN_STEP * np.ptp(values) or 1)
    for body in ("target", "impactor"):
        spin, tilt = impacts[f"spin_{body}"] / SPIN_STEP, np.radians(impacts[f"tilt_{body}_deg"])
        scaled[f"{body} along"], scaled[f"{body} across"] = spin * np.cos(tilt), spin * np.sin(tilt)
    return np.column_stack(list(scaled.values()))


def tree_features(impacts: pd.DataFrame) -> Floats:
    """The default recipe's physical features and the own inputs, where they vary."""
    physical = Emulator.blank({}).stages().features(impacts[list(INPUTS)].to_numpy())
    own = impacts.drop(columns=list(INPUTS)).rank()  # trees see only the order
    features = np.column_stack([physical, own])
    return np.asarray(features[:, np.ptp(features, axis=0) > 0], float)


def _doubt(known: Floats, xi: Floats, features: Floats, seed: int) -> Floats:
    rows = at_most(len(xi), COMMITTEE_ROWS, seed)
    committee = ExtraTreesRegressor(60, max_features=0.5, bootstrap=True, random_state=seed)
    committee.fit(known[rows], xi[rows])
    return np.asarray(np.std([tree.predict(features) for tree in committee.estimators_], axis=0))


def choose(
    runs: Runs, candidates: pd.DataFrame, interest: pd.DataFrame, count: int, seed: int = 0
) -> NDArray[np.int_]:
    """Row numbers of `candidates`, best first, to lower the squared error of xi at `interest`."""
    impacts = pd.concat([table[candidates.columns] for table in (runs, candidates, interest)])
    starts = [len(runs), len(runs) + len(candidates)]
    known, _, wanted = np.split(tree_features(impacts), starts)
    doubt = _doubt(known, runs.xi.to_numpy(), wanted, seed)
    weights = doubt**2 + 0.1 * np.mean(doubt**2) + 1e-12

    known, offered, wanted = np.split(_coordinates(impacts), starts)
    known, both = known[at_most(len(known), KNOWN_ROWS, seed)], np.vstack([offered, wanted])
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


def _all_ranges(runs: Runs, given: Ranges, names: Sequence[str]) -> Ranges:
    if unknown := set(given) - set(names):
        raise InputError(f"{min(unknown)} is not one of {', '.join(names)}")
    spanned = runs[list(names)].quantile([0.02, 0.98], interpolation="nearest")
    units = {name: row.unit for name, row in INPUTS.items()} | runs.attrs.get("units", {})
    ranges = {}
    for name in names:
        low, high = (
            float(as_floats(name, end, units.get(name))) for end in given.get(name, spanned[name])
        )
        ranges[name] = low, high
        if row := INPUTS.get(name):
            for value in (low, high):
                if not row.low <= value <= row.high:
                    raise InputError.of(name, row.rule, value)
        if not -np.inf < low <= high < np.inf or (name == "v_ratio" and low == 0):
            raise InputError(f"{name} needs a finite range from low to high, with speeds above 0")
    for body in ("target", "impactor"):
        fractions = [f"{material}_{body}" for material in MATERIALS]
        if sum(ranges[name][0] for name in fractions) > 1:
            raise InputError(f"{' and '.join(fractions)} must be able to sum to at most 1")
    if all(low == high for low, high in ranges.values()):
        raise InputError("the ranges hold only one collision; widen at least one")
    return ranges


def _as_frame(collisions: Any, names: list[str]) -> pd.DataFrame:
    if isinstance(collisions, np.ndarray):
        return pd.DataFrame(collisions, columns=names[: collisions.shape[1]])
    if isinstance(collisions, pd.DataFrame) and set(INPUTS) <= set(collisions):
        return collisions
    return read_collisions(collisions)


def suggest(
    runs: Any,
    count: int = 20,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    collisions: Any = None,
    seed: int = 0,
    *,
    own_inputs: Sequence[str] = (),
) -> pd.DataFrame:
    """The inputs of `count` new runs, most useful first.

    `ranges` maps an input's name to its limits; the default is the span of `runs` without its
    outer 2%. With `collisions`, the inputs as they occur in N-body runs, impacts count by how often
    they occur; without, evenly over the ranges. Water and spin are left out of the result where
    all proposals have none.
    """
    if not 1 <= count <= MAX_SUGGESTIONS:
        raise InputError(f"count must be from 1 to {MAX_SUGGESTIONS}; got {count}")
    check_own_inputs(own_inputs)
    runs = as_runs(runs, own_inputs=own_inputs)
    check_given(runs, own_inputs)
    names = [*INPUTS, *own_inputs]
    given = dict(ranges or {})
    if collisions is not None:
        collisions = _as_frame(collisions, names)
        # Collisions without spin, say, ask for runs without it.
        later = collisions.reindex(columns=LATER_INPUTS)
        given = {n: (v.iloc[0],) * 2 for n, v in later.items() if v.nunique() == 1} | given
    ranges = _all_ranges(runs, given, names)
    low, high = np.array(list(ranges.values()), float).T
    shares = qmc.Sobol(len(names), seed=seed).random(CANDIDATES)
    candidates = interest = spread_over(ranges, shares)
    if collisions is not None:
        # An input that they do not give or vary is spread evenly, and one that is held fixed, such
        # as a group's one composition, does not filter.
        values = collisions.reindex(columns=names).to_numpy(float)
        free = (
            np.isnan(values)
            | (low == high)
            | (np.ptp(values, axis=0) == 0) & np.isin(names, LATER_INPUTS)
        )
        inside = np.flatnonzero(((values >= low) & (values <= high) | free).all(axis=1))
        if not len(inside):
            raise InputError("none of the collisions to weight by lies within the ranges")
        rows = inside[at_most(len(inside), CANDIDATES, seed)]
        interest = within_budget(np.where(free[rows], candidates[: len(rows)], values[rows]), low)
        # Common impacts fill a small corner of the ranges, so half the candidates start there.
        near = np.random.default_rng(seed).choice(interest, CANDIDATES // 2)
        candidates[::2] = (0.95 * near + 0.05 * candidates[::2]).clip(low, high)
    offered = pd.DataFrame(candidates, columns=names)
    chosen = choose(runs, offered, pd.DataFrame(interest, columns=names), count, seed)
    unused = [name for name in LATER_INPUTS if ranges[name][0] == ranges[name][1] == DEFAULTS[name]]
    return offered.iloc[chosen].drop(columns=unused).reset_index(drop=True)
