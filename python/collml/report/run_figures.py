"""The figures of one run."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from collml.report.run import Run
from collml.report.style import (
    COLOURS,
    FRACTIONS,
    GREY,
    Plate,
    label,
    legend,
    log_axis,
    panels,
    points,
    time_axis,
)
from collml.report.trees import merger_trees

MOST_PLANETS = 6
MATERIAL_COLOURS = {"iron": "0.3", "mantle": "#E69F00", "water": "#0072B2"}


def plates(run: Run) -> Iterator[Plate]:
    names = run.planets.name[:MOST_PLANETS].tolist()
    if names and len(run.history.events):
        yield growth(run, names)
        yield merger_trees(run, names[:4])
    if names and run.history.has_compositions and (run.starting.a > 0).any():
        yield feeding_zones(run, names)
    if len(run.solids) and np.isfinite(run.solids.core).any():
        yield composition(run)
    if run.span:
        yield debris(run)


def _steps(axes: Axes, run: Run, time: Any, values: Any, **style: Any) -> Line2D:
    """Each value holds until the next, and the last to the panel's edge."""
    edges = np.r_[time, 2 * run.span].clip(axes.get_xlim()[0])
    return axes.step(edges, np.r_[values, values[-1]], where="post", **style)[0]


def growth(run: Run, names: list[str]) -> Plate:
    history = run.history
    rich = history.has_compositions
    figure, grid = panels(1 + rich, 1 + rich, 4.6 if rich else 3, sharex=True)
    time_axis(grid[-1], run)
    lines, marked = [], None
    for name, colour in zip(names, COLOURS, strict=False):
        path = history.growth(name)
        curves = [path.mass / run.earth]
        if rich:
            curves += [path.core, path.water, run.spin(path)]
        impact = history.last_giant_impact(name)
        for axes, values in zip(grid, curves, strict=True):
            line = _steps(axes, run, run.years(path.time), values, color=colour)
            if impact is not None:
                row = np.flatnonzero(path.time == impact.time)[-1]
                marked = axes.plot(run.years(impact.time), values[row], "o", color=colour, ms=3.5)
        lines.append(line)
    titles = f"mass ({run.mass_unit})", *FRACTIONS.values(), "spin, L / M√(GMR)"
    for axes, title in zip(grid, titles, strict=False):
        axes.set_ylabel(title)
    grid[0].set_ylim(0, 1.04 * grid[0].get_ylim()[1])
    if rich:
        grid[2].set_xlabel(grid[3].get_xlabel())
    legend(figure, lines, [label(name) for name in names])
    caption = "The heaviest planets against time."
    if marked:
        caption += " A dot marks the last collision with a body of at least a tenth of its mass."
    if rich:
        caption += " A planet breaks up at a spin of about 0.3."
    return Plate("growth", "Growth", caption, figure)


def feeding_zones(run: Run, names: list[str]) -> Plate:
    history, starting = run.history, run.starting[run.starting.a > 0]
    place = dict(zip(starting.name, starting.a / run.au, strict=True))
    bins = int(np.clip(2 * math.sqrt(len(place)), 8, 30))
    low, high = min(place.values()), max(place.values())
    edges = np.linspace(0.999 * low, 1.001 * high, bins + 1)
    columns = min(len(names), 3) if len(names) != 4 else 2
    rows = math.ceil(len(names) / columns)
    figure, grid = panels(rows, columns, 0.7 + 1.5 * rows, sharex=True, sharey=True)
    disc = np.histogram(list(place.values()), edges, weights=starting.mass)[0] / starting.mass.sum()
    handles: dict[str, Any] = {}
    for axes, name in zip(grid, names, strict=False):
        base, mass = np.zeros(bins), sum(history.origins(name).values())
        for material, colour in MATERIAL_COLOURS.items():
            origins = history.origins(name, material)
            where = [place.get(origin, -1) for origin in origins]
            top = base + np.histogram(where, edges, weights=list(origins.values()))[0] / mass
            handles[material] = axes.stairs(top, edges, baseline=base, fill=True, color=colour)
            base = top
        handles["the whole disc"] = axes.stairs(disc, edges, color="0.45", ls="--", lw=0.7)
        (handles["last logged orbit"],) = axes.plot(
            run.orbit(name), 0.94, "kv", ms=4, transform=axes.get_xaxis_transform()
        )
        axes.set_title(f"{label(name)}, {mass / run.earth:.3g} {run.mass_unit}")
        axes.tick_params(labelbottom=True)
    for axes in grid[len(names) :]:
        axes.remove()
    grid[0].set_ylim(0, 1.1 * grid[0].get_ylim()[1])
    figure.supxlabel(f"starting semi-major axis ({run.length_unit})", size="medium")
    figure.supylabel("share of the planet's mass", size="medium")
    legend(figure, list(handles.values()), list(handles))
    caption = (
        "Where each planet's iron, mantle and water began. The triangle is its orbit just after "
        "the last collision in which it was the largest remnant."
    )
    return Plate("feeding-zones", "Feeding zones", caption, figure)


def composition(run: Run) -> Plate:
    figure, grid = panels(1, 2, 2.9, sharex=True)
    kinds = {
        "at the start": (run.starting, {"color": GREY, "marker": "+", "lw": 0.7}),
        "at the end": (run.solids[~run.solids.fragment], {"color": COLOURS[0], "s": 26, "lw": 0}),
        "at the end, born as a fragment": (
            run.solids[run.solids.fragment],
            {"color": COLOURS[1], "marker": "^", "s": 16, "lw": 0, "alpha": 0.8},
        ),
    }
    masses = np.r_[run.starting.mass, run.solids.mass] / run.earth
    handles = {}
    for axes, (column, title) in zip(grid, FRACTIONS.items(), strict=True):
        for name, (bodies, style) in kinds.items():
            if len(bodies):
                handles[name] = points(axes, bodies.mass / run.earth, bodies[column], **style)
        log_axis(axes, "x", masses.min() / 1.4, masses.max() * 1.4)
        axes.set(xlabel=f"mass ({run.mass_unit})", ylabel=title)
    legend(figure, list(handles.values()), list(handles))
    caption = "Iron and water against mass, for every body but the star and the giants."
    return Plate("composition", "Final compositions", caption, figure)


def debris(run: Run) -> Plate:
    figure, (mass, count) = panels(1, 2, 2.9, sharex=True)
    curves = {
        "debris": "debris made so far",
        "in_fragments": "in bodies born as fragments",
        "dust": "removed as dust",
        "ejected": "ejected",
        "star": "fallen into the star",
        "removed": "removed by the host",
    }
    timeline, lines = run.timeline, {}
    for axes in (mass, count):
        time_axis(axes, run)
    for (column, name), colour in zip(curves.items(), COLOURS, strict=False):
        if column == "debris" or timeline[column].any():
            style = {"ls": "--", "zorder": 3} if column == "debris" else {}
            lines[name] = _steps(mass, run, timeline.time, timeline[column], c=colour, **style)
    _steps(count, run, timeline.time, timeline.bodies, color="k")
    mass.set(ylabel=f"mass ({run.mass_unit})")
    count.set(ylabel="number of bodies", ylim=(0, 1.08 * timeline.bodies.max()))
    count.locator_params("y", integer=True)
    legend(figure, list(lines.values()), list(lines))
    caption = (
        "Debris and losses against time, and the number of bodies with mass. Material that is "
        "knocked off twice counts twice in the debris made."
    )
    return Plate("debris", "Debris", caption, figure)
