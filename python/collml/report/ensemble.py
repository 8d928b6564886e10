"""What is kept of each run of an ensemble, and how groups of runs are compared."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from collml.history.flow import Floats
from collml.history.records import Settings
from collml.history.tables import Table
from collml.report.run import Run

LEVEL = 0.05
ROUNDING = 1e-9
MOST_GROUPS_IN_PAIRS = 4
# These differ between the runs of one experiment.
INCIDENTAL_OPTIONS = {"seed", "min_fragment_mass", "next_fragment", "fingerprint", "model"}
MEASURES = {
    "mass": "heaviest planet ({mass})",
    "half_time": "its half-growth time ({time})",
    "core_spread": "scatter in bodies' iron fractions",
    "water": "share of all water in planets",
    "planets": "number of planets",
    "bodies": "number of bodies left",
    "collisions": "number of collisions",
    "debris": "debris made ({mass})",
    "core": "iron fraction of the planets",
    "last_impact": "last giant impact ({time})",
}


@dataclass
class Summary:
    """A run without its history, so that hundreds fit in memory."""

    log: str
    settings: Settings
    notes: list[str]
    units: dict[str, str]
    measures: dict[str, float]
    errors: dict[str, float]
    planets: Table  # mass in Earth masses
    others: Table
    impacts: Table
    timeline: Table


Groups = Mapping[str, Sequence[Summary]]


def worst_errors(run: Run) -> dict[str, float]:
    """Of the run's budgets, and of the single collisions' momenta."""
    budgets, momenta = run.history.budgets, run.history.imbalances.momentum
    errors = dict(zip(budgets.quantity, budgets.error, strict=True))
    return errors | {"momentum": float(np.fmax.reduce(momenta, initial=math.nan))}


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan


def _half_time(run: Run, name: str) -> float:
    growth = run.history.growth(name)
    return float(run.years(growth.time[np.argmax(growth.mass >= growth.mass[-1] / 2)]))


def summarize(run: Run) -> Summary:
    history, planets, starting = run.history, run.planets, run.starting
    impact = history.last_giant_impact(planets.name[0]) if len(planets) else None
    measures = {
        "planets": len(planets),
        "mass": run.solids.mass.max(initial=0) / run.earth,
        "core": _ratio(planets.mass @ planets.core, planets.mass.sum()),
        "water": _ratio(planets.mass @ planets.water, starting.mass @ starting.water),
        "last_impact": math.nan if impact is None else float(run.years(impact.time)),
        "collisions": len(history.events),
        "debris": history.events.m_debris.sum() / run.earth,
        "bodies": len(run.solids),
        "core_spread": run.solids.core.std().round(12) if len(run.solids) else math.nan,
        "half_time": _half_time(run, planets.name[0]) if len(planets) else math.nan,
    }
    solids: Any = run.solids.copy()
    solids.mass /= run.earth
    return Summary(
        log=run.log,
        settings=history.settings[-1],
        notes=history.notes,
        units={"mass": run.mass_unit, "time": run.time_unit},
        measures=measures,
        errors=worst_errors(run),
        planets=solids[: len(planets)],
        others=solids[len(planets) :],
        impacts=run.impacts,
        timeline=run.timeline,
    )


def group_by_settings(runs: Sequence[Summary]) -> dict[str, list[Summary]]:
    """Runs with the same host, model and options form a group, named by what sets it apart."""
    described = []
    for each in (run.settings for run in runs):
        options = {key: text for key, text in each.options.items() if key not in INCIDENTAL_OPTIONS}
        described.append({"host": each.host} | options)
    keys = dict.fromkeys(key for options in described for key in options)
    differing = [key for key in keys if len({options.get(key) for options in described}) > 1]
    versions = defaultdict(set)
    for run in runs:
        versions[run.settings.model].add(run.settings.fingerprint)
    groups = defaultdict(list)
    for run, options in zip(runs, described, strict=True):
        model = run.settings.model
        parts = [f"{model} {run.settings.fingerprint}" if len(versions[model]) > 1 else model]
        parts += [f"{key}={options[key]}" for key in differing if key in options]
        groups[", ".join(parts)].append(run)
    return dict(groups)


class Estimate(NamedTuple):
    """A mean over runs, and half the width of its 95% interval by Student's t."""

    values: Floats
    mean: float
    margin: float

    def __str__(self) -> str:
        if not self.margin > 0:
            return f"{self.mean:.3g}" if len(self.values) else "\N{EN DASH}"
        decimals = max(1 - math.floor(math.log10(self.margin)), 0)
        return f"{self.mean:,.{decimals}f} ± {self.margin:,.{decimals}f}"


def estimate(runs: Sequence[Summary], measure: str) -> Estimate:
    values = np.array([run.measures[measure] for run in runs], float)
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return Estimate(values, values[0] if len(values) else math.nan, math.nan)
    spread = values.std(ddof=1) * (np.ptp(values) > ROUNDING * np.abs(values).max())
    quantile = stats.t.ppf(1 - LEVEL / 2, len(values) - 1)
    return Estimate(values, values.mean(), quantile * spread / math.sqrt(len(values)))


class Difference(NamedTuple):
    measure: str
    pair: tuple[str, str]
    change: float  # the second group's mean less the first's
    p: float  # corrected for the number of comparisons

    @property
    def clear(self) -> bool:
        return self.p < LEVEL


def _welch(a: Estimate, b: Estimate) -> float:
    if math.isnan(a.margin + b.margin):
        return math.nan
    if a.margin + b.margin == 0:  # neither scatters, so there is nothing to test against
        return math.nan
    moments = [value for x in (a.values, b.values) for value in (x.mean(), x.std(ddof=1), len(x))]
    return float(stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue)


def differences(groups: Groups) -> list[Difference]:
    """Welch's test of each measure between groups, with Holm's correction over all the tests.

    With many groups, each is compared with the first only.
    """
    pairs = list(combinations(groups, 2))
    pairs = pairs[: len(groups) - 1] if len(groups) > MOST_GROUPS_IN_PAIRS else pairs
    tests = []
    for measure in MEASURES:
        for pair in pairs:
            a, b = (estimate(groups[name], measure) for name in pair)
            tests.append(Difference(measure, pair, b.mean - a.mean, _welch(a, b)))
    made = [index for index, test in enumerate(tests) if not math.isnan(test.p)]
    floor = 0.0
    for rank, index in enumerate(sorted(made, key=lambda index: tests[index].p)):
        floor = max(floor, min(tests[index].p * (len(made) - rank), 1))
        tests[index] = tests[index]._replace(p=floor)
    return tests
