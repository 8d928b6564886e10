"""The figures of an ensemble, with one colour a group."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from collml.report.ensemble import MEASURES, Difference, Groups, Summary, estimate
from collml.report.style import (
    COLOURS,
    FRACTIONS,
    MARKERS,
    WIDTH,
    Plate,
    label,
    legend,
    log_axis,
    panels,
    points,
)

DASHES = ("-", "--", "-")  # so that equal curves both show


def _styled(groups: Groups) -> Iterator[tuple[Sequence[Summary], str, str]]:
    return zip(groups.values(), COLOURS, MARKERS, strict=False)


def _units(groups: Groups) -> dict[str, str]:
    return next(iter(groups.values()))[0].units


def _legend(figure: Figure, groups: Groups) -> None:
    keys = [Line2D([], [], ls="", ms=4.5, c=c, marker=marker) for _, c, marker in _styled(groups)]
    counts = [f"{len(runs)} run{'s' * (len(runs) > 1)}" for runs in groups.values()]
    legend(
        figure, keys, [f"{label(name, 60)} ({n})" for name, n in zip(groups, counts, strict=True)]
    )


def _measure(axes: Axes, groups: Groups, measure: str, tests: Sequence[Difference]) -> None:
    """Each run as a point, beside its group's mean with a 95% interval."""
    for index, (runs, colour, marker) in enumerate(_styled(groups)):
        values, mean, margin = estimate(runs, measure)
        across = index - 0.12 + np.random.default_rng(0).uniform(-0.14, 0.14, len(values))
        points(axes, across, values, s=7, color=colour, marker=marker, alpha=0.55, lw=0)
        axes.errorbar(
            index + 0.2,
            mean,
            margin,
            c="k",
            mfc=colour,
            marker=marker,
            ms=4,
            lw=0.9,
            mew=0.5,
            capsize=2,
        )
    axes.set(xticks=[], xlim=(-0.55, len(groups) - 0.5))
    axes.set_ylabel(MEASURES[measure].format(**_units(groups)))
    axes.locator_params("y", nbins=6, integer=measure in ("planets", "bodies", "collisions"))
    names, (low, high) = list(groups), axes.get_ylim()
    clear = [test.pair for test in tests if test.measure == measure and test.clear]
    for level, pair in enumerate(clear):
        left, right = (names.index(name) + 0.04 for name in pair)
        top, tick = high + 0.06 * level * (high - low), 0.02 * (high - low)
        axes.plot([left, left, right, right], [top, top + tick, top + tick, top], "k", lw=0.6)
        axes.set_ylim(low, top + 4 * tick)


def _fraction(axes: Axes, groups: Groups, column: str) -> None:
    """The final bodies' `core` or `water` against mass; those that are no planets are faint."""
    masses = []
    for runs, colour, marker in _styled(groups):
        for kind, size, alpha, layer in (("others", 6, 0.5, 1), ("planets", 17, 0.75, 2)):
            bodies = np.concatenate([getattr(run, kind) for run in runs])
            style = {"color": colour, "marker": marker, "alpha": alpha, "zorder": layer}
            points(axes, bodies["mass"], bodies[column], s=size, lw=0, **style)
            masses += bodies["mass"].tolist()
    log_axis(axes, "x", min(masses) / 1.3, max(masses) * 1.3)
    axes.set(xlabel=f"final mass ({_units(groups)['mass']})", ylabel=FRACTIONS[column])


def _two_rows(*heights: float) -> tuple[Figure, SubFigure, SubFigure]:
    figure = Figure((WIDTH, sum(heights)), layout="constrained")
    above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=heights).ravel()
    return figure, above, below


def _overview(groups: Groups, tests: Sequence[Difference]) -> Plate:
    figure, above, below = _two_rows(2.7, 2.2)
    for axes, column in zip(above.subplots(1, 2), FRACTIONS, strict=True):
        _fraction(axes, groups, column)
    for axes, measure in zip(below.subplots(1, 4), list(MEASURES)[:4], strict=True):
        _measure(axes, groups, measure, tests)
    _legend(figure, groups)
    caption = (
        "Above, the final bodies of all runs; small points are too light to count as planets. "
        "Below, each point is one run, and beside them is their mean with its 95% interval. A "
        "bracket joins groups that differ by more than chance explains."
    )
    return Plate("overview", "Overview", caption, figure)


def _distributions(groups: Groups, tests: Sequence[Difference]) -> Plate:
    figure, above, below = _two_rows(2.2, 3.7)
    titles = {"mass": f"final mass ({_units(groups)['mass']})"} | FRACTIONS
    grid = above.subplots(1, 3, sharey=True)
    for axes, (column, title) in zip(grid, titles.items(), strict=True):
        for index, (runs, colour, _) in enumerate(_styled(groups)):
            values = np.concatenate([run.planets[column] for run in runs])
            if np.isfinite(values).any():
                axes.ecdf(values[np.isfinite(values)].round(12), color=colour, ls=DASHES[index % 3])
        axes.set(xlabel=title, ylim=(0, 1.02))
    grid[0].set_ylabel("share of planets below")
    for axes, measure in zip(below.subplots(2, 3).ravel(), list(MEASURES)[4:], strict=True):
        _measure(axes, groups, measure, tests)
    _legend(figure, groups)
    caption = "Above, the planets' cumulative distributions. Below, more measures of each run."
    return Plate("distributions", "Distributions", caption, figure)


def _timelines(groups: Groups) -> Plate:
    figure, grid = panels(1, 3, 2.6)
    units = _units(groups)
    times = np.concatenate([run.timeline.time for runs in groups.values() for run in runs])
    when = np.geomspace(np.quantile(times[times > 0], 0.02) / 2, times.max() * 1.1, 200)
    titles = {
        "bodies": "number of bodies",
        "debris": f"debris made so far ({units['mass']})",
        "in_fragments": f"in bodies born as fragments ({units['mass']})",
    }
    for axes, (column, title) in zip(grid, titles.items(), strict=True):
        for runs, colour, _ in _styled(groups):
            lines: list[Any] = [run.timeline for run in runs]
            curves = [line[column][np.searchsorted(line.time, when, "right") - 1] for line in lines]
            low, middle, high = np.percentile(curves, [16, 50, 84], axis=0)
            axes.fill_between(when, low, high, color=colour, alpha=0.2, lw=0)
            axes.plot(when, middle, color=colour)
        log_axis(axes, "x", when[0], when[-1])
        axes.set(xlabel=f"time ({units['time']})", ylabel=title)
    grid[0].set_ylim(0)
    _legend(figure, groups)
    caption = (
        "The median over runs against time, in a band that holds 68% of them. A run keeps its last "
        "values after its last collision."
    )
    return Plate("debris", "Debris", caption, figure)


def plates(groups: Groups, tests: Sequence[Difference]) -> Iterator[Plate]:
    runs = [run for members in groups.values() for run in members]
    if any(len(run.planets) + len(run.others) for run in runs):
        yield _overview(groups, tests)
        yield _distributions(groups, tests)
    if any(run.timeline.time.any() for run in runs):
        yield _timelines(groups)
