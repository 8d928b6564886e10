"""How close predictions come to SPH runs, by subset and by regime."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from collml.bundle import Measures, Scores
from collml.runtime.arrays import Outcomes
from collml.runtime.outcome import Regime
from collml.tables.schema import Runs, regimes_of

SUBSET_NAMES = {"valencia2019": "paper", "timpe2020": "spinning"}
WET = 1e-3  # the water of a drier pair is a few SPH particles
RESAMPLES = 1000
FEWEST_GROUPS = 5  # for an interval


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


def _water_share_error(runs: Runs, outcomes: Outcomes) -> "pd.Series[float]":
    """Of the share of the pair's water that the largest remnant keeps."""
    water = runs.water_target + runs.water_impactor * runs.mass_ratio  # in target masses
    largest = 1 + runs.xi * runs.mass_ratio
    kept = largest * runs.water_largest
    if runs.water_largest.notna().any():
        kept = kept.mask(largest < 1e-9, 0)
    predicted = outcomes.m_largest * outcomes.water_largest / runs.m_target
    return (predicted - kept) / water.where(water > WET * (1 + runs.mass_ratio))


def row_terms(runs: Runs, outcomes: Outcomes) -> pd.DataFrame:
    """Each measure is the mean of its column, or the root of that. NaN marks what is unknown."""
    error = outcomes.xi - runs.xi
    second = (outcomes.m_second - runs.m_second) / (runs.m_target * runs.mass_ratio)
    covered = abs(error) <= 1.96 * outcomes.xi_sigma
    terms = {
        "within_0.1": abs(error) <= 0.1,
        "mse": error**2,
        "within_0.25": abs(error) <= 0.25,
        "regime_right": outcomes.regime == regimes_of(runs.xi.to_numpy()),
        "second_mse": second**2,
        "core_rms": (outcomes.core_largest - runs.core_largest) ** 2,
        "water_share_rms": _water_share_error(runs, outcomes) ** 2,
        "within_1.96_sigma": covered if outcomes.xi_sigma.any() else np.nan,
        "extrapolated": outcomes.status > 0,
    }
    return pd.DataFrame(terms, runs.index, dtype=float)


def measure(terms: pd.DataFrame, groups: "pd.Series[str] | None" = None) -> Measures:
    """With `groups`, adds 95% intervals from resampling them, since their rows are related."""
    terms = terms.dropna(axis="columns", how="all")
    means = {"": terms.mean().to_numpy()}
    if groups is not None and groups.nunique() >= FEWEST_GROUPS:
        by_group = terms.groupby(groups.to_numpy(), sort=False)
        sums, counts = by_group.sum().to_numpy(), by_group.count().to_numpy(float)
        rng, size = np.random.default_rng(0), len(sums)
        draws = (np.bincount(rng.integers(size, size=size), None, size) for _ in range(RESAMPLES))
        with np.errstate(invalid="ignore"):
            resampled = [(draw @ sums) / (draw @ counts) for draw in draws]
        means["_low"], means["_high"] = np.nanquantile(resampled, [0.025, 0.975], axis=0)
    measures: Measures = {"rows": len(terms)}
    for column, name in enumerate(terms):
        for suffix, values in means.items():
            value = values[column] ** (0.5 if name.endswith("_rms") else 1)
            measures[name + suffix] = float(f"{value:.4g}")
    return measures


def score(runs: Runs, outcomes: Outcomes) -> Scores:
    """A measure is left out where the table or the model lacks what it needs."""
    regimes = regimes_of(runs.xi.to_numpy())
    scores: Scores = {}
    for subset, rows in subsets(runs):
        if rows.any():
            terms = row_terms(runs[rows], of_rows(outcomes, rows))
            scores[subset] = {"all": measure(terms, runs.group[rows])}
            for regime, its_terms in terms.groupby(regimes[rows]):
                scores[subset][Regime(regime).name.lower()] = measure(its_terms)
    return scores


def of_rows(outcomes: Outcomes, rows: NDArray[np.bool_]) -> Outcomes:
    return outcomes._replace(**{name: field[rows] for name, field in outcomes._asdict().items()})


def as_text(table: pd.DataFrame) -> str:
    """A table with measures for columns. The first two measures show their intervals."""
    shown = table.dropna(axis="columns", how="all")
    for name, number in (("within_0.1", "{:.3f}"), ("mse", "{:.3g}")):
        if f"{name}_low" in shown:
            form = f"{number} [{number}, {number}]"
            cells = [
                "-"
                if pd.isna(value)
                else (number if pd.isna(low) else form).format(value, low, high)
                for value, low, high in shown[[name, f"{name}_low", f"{name}_high"]].to_numpy()
            ]
            shown = shown.assign(**{name: cells})
    shown = shown.loc[:, ~shown.columns.str.endswith(("_low", "_high"))]
    return str(shown.to_string(index=False, na_rep="-", float_format="{:.3g}".format))


def as_table(scores: Scores) -> pd.DataFrame:
    """One row a subset, over all regimes."""
    rows = [{"subset": name, **regimes["all"]} for name, regimes in scores.items()]
    return in_order(pd.DataFrame(rows), "subset")


def in_order(table: pd.DataFrame, *labels: str) -> pd.DataFrame:
    first = [*labels, "rows", "within_0.1", "mse"]
    ordered = table.reindex(columns=[*first, *sorted(set(table) - set(first))])
    return ordered.astype({"rows": "Int64"})
