"""How close predictions come to SPH runs, by subset and by regime."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from collml.runtime.arrays import Outcomes
from collml.runtime.outcome import Regime
from collml.tables.schema import Runs, regimes_of

Measures: TypeAlias = dict[str, float]
Scores: TypeAlias = dict[str, dict[str, Measures]]  # subset, then "all" or the true regime

SUBSET_NAMES = {"valencia2019": "paper", "timpe2020": "spinning"}


def subsets(runs: Runs) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Name and rows. The MSE of xi depends on the mix, so only like rows compare."""
    for source in runs.source.unique():
        rows = (runs.source == source).to_numpy()
        if source == "burger2020":
            gamma, speed = runs.mass_ratio.to_numpy(), runs.v_ratio.to_numpy()
            yield "giant", rows & (gamma >= 0.1) & (speed <= 4)
            yield "wide", rows & (gamma >= 0.02)
        else:
            yield SUBSET_NAMES.get(source, source), rows


def measure(runs: Runs, outcomes: Outcomes) -> Measures:
    """A measure is left out where the table or the model lacks what it needs."""
    error = outcomes.xi - runs.xi.to_numpy()
    second = (outcomes.m_second - runs.m_second) / (runs.m_target * runs.mass_ratio)
    measures: dict[str, Any] = {
        "mse": np.mean(error**2),
        "within_0.1": np.mean(abs(error) <= 0.1),
        "within_0.25": np.mean(abs(error) <= 0.25),
        "regime_right": np.mean(outcomes.regime == regimes_of(runs.xi.to_numpy())),
        "second_mse": (second**2).mean(),
        "core_rms": ((outcomes.core_largest - runs.core_largest) ** 2).mean() ** 0.5,
        "extrapolated": np.mean(outcomes.status > 0),
    }
    if outcomes.xi_sigma.any():
        measures["within_1.96_sigma"] = np.mean(abs(error) <= 1.96 * outcomes.xi_sigma)
    rounded = {name: float(f"{value:.4g}") for name, value in measures.items() if value == value}
    return {"rows": len(runs), **rounded}


def _of_rows(outcomes: Outcomes, rows: NDArray[np.bool_]) -> Outcomes:
    return outcomes._replace(**{name: field[rows] for name, field in outcomes._asdict().items()})


def score(runs: Runs, outcomes: Outcomes) -> Scores:
    regimes = regimes_of(runs.xi.to_numpy())
    classes = {"all": regimes >= 0} | {regime.name.lower(): regimes == regime for regime in Regime}
    return {
        subset: {
            name: measure(runs[rows], _of_rows(outcomes, rows))
            for name, in_class in classes.items()
            if (rows := in_subset & in_class).any()
        }
        for subset, in_subset in subsets(runs)
        if in_subset.any()
    }
