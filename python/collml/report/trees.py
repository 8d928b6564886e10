"""Merger trees, drawn with time across and one line a body."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D

from collml.report.run import Run
from collml.report.style import Plate, label, legend, panels, points, time_axis

MOST_BRANCHES = 20
WIDEST = 5.0  # points
SHADES = ListedColormap(colormaps["viridis"](np.linspace(0, 0.92, 128))).with_extremes(bad="0.5")
KINDS: dict[str, dict[str, Any]] = {
    "merger": {"marker": "o", "facecolors": "k", "s": 8, "lw": 0},
    "collision that both survived": {"marker": "o", "facecolors": "w", "s": 9, "lw": 0.5},
    "merger with a body not drawn": {"marker": "|", "facecolors": "k", "s": 22, "lw": 0.5},
}


def _heaviest_branches(name: str, tree: Any) -> dict[str, list[Any]]:
    """For each body drawn, the mergers that bring other drawn bodies into it, in order."""
    mergers = defaultdict(list)
    for row in tree[tree.merged]:
        mergers[row.body].append(row)
    drawn: dict[str, list[Any]] = {name: []}
    candidates = list(mergers[name])
    while candidates and len(drawn) < MOST_BRANCHES:
        row = candidates.pop(int(np.argmax([each.m_other for each in candidates])))
        drawn[row.body].append(row)
        drawn[row.other] = []
        candidates += mergers[row.other]
    return {body: sorted(rows, key=lambda row: row.event) for body, rows in drawn.items()}


def _stacked(name: str, branches: dict[str, list[Any]], side: int = 0) -> list[str]:
    """The bodies from bottom to top. Later mergers lie further out, so that no lines cross."""
    order = [name]
    for index, row in enumerate(branches[name]):
        direction = side or (1 if index % 2 else -1)
        branch = _stacked(row.other, branches, direction)
        order = order + branch if direction > 0 else branch + order
    return order


def _draw(
    axes: Axes, run: Run, name: str, tree: Any, colours: ScalarMappable, homes: Any
) -> set[str]:
    branches = _heaviest_branches(name, tree)
    height = {body: index for index, body in enumerate(_stacked(name, branches))}
    joins = {row.other: row for rows in branches.values() for row in rows}
    left, right = axes.get_xlim()
    heaviest = run.planets.mass[0]
    for body, y in height.items():
        path, join = run.history.growth(body), joins.get(body)
        times = np.r_[run.years(path.time), run.years(join.time) if join else right].clip(left)
        segments = [[(a, y), (b, y)] for a, b in pairwise(times)]
        widths = np.maximum(WIDEST * np.sqrt(path.mass / heaviest), 0.4).tolist()
        if join:
            segments.append([(times[-1], y), (times[-1], height[join.body])])
            widths.append(0.7)
        colour = colours.to_rgba(np.array([homes.get(body, np.nan)]))
        axes.add_collection(LineCollection(segments, colors=colour, linewidths=widths), False)
    rows: Any = tree[[body in height for body in tree.body]]
    shown = np.array([other in height for other in rows.other], np.bool_)
    chosen = rows.merged & shown, ~rows.merged, rows.merged & ~shown
    for style, some in zip(KINDS.values(), chosen, strict=True):
        levels = [height[body] for body in rows.body[some]]
        edge = {} if style["marker"] == "|" else {"edgecolors": "k"}
        points(axes, run.years(rows.time[some]), levels, zorder=3, **style, **edge)
    axes.set(ylim=(-1, len(height)), title=label(name))
    axes.set_yticks(list(height.values()), [label(body) for body in height], size=6)
    axes.tick_params(axis="y", length=0)
    return {kind for kind, some in zip(KINDS, chosen, strict=True) if some.any()}


def merger_trees(run: Run, names: list[str]) -> Plate:
    columns = min(len(names), 2)
    rows = -(-len(names) // columns)
    figure, grid = panels(rows, columns, 0.6 + 2.5 * rows)
    starting = run.starting[run.starting.a > 0]
    trees = {name: run.history.merger_tree(name) for name in names}
    drawn = {body for name in names for body in _heaviest_branches(name, trees[name])}
    homes = {body.name: body.a / run.au for body in starting if body.name in drawn}
    limits = min(homes.values(), default=0), max(homes.values(), default=1)
    colours = ScalarMappable(Normalize(*limits), SHADES)
    used: set[str] = set()
    for axes, name in zip(grid, names, strict=False):
        time_axis(axes, run)
        used |= _draw(axes, run, name, trees[name], colours, homes)
    for axes in grid[len(names) :]:
        axes.remove()
    if kinds := [kind for kind in KINDS if kind in used]:
        keys = [
            Line2D(
                [], [], ls="", c="k", ms=4, mew=0.6, marker=style["marker"], mfc=style["facecolors"]
            )
            for style in map(KINDS.__getitem__, kinds)
        ]
        legend(figure, keys, kinds)
    caption = (
        f"The bodies that ended in each planet, up to the {MOST_BRANCHES} heaviest. A line's width "
        "goes as the square root of the body's mass."
    )
    if homes:
        title = f"starting semi-major axis ({run.length_unit})"
        figure.colorbar(colours, ax=grid[: len(names)], label=title, aspect=25 * rows, pad=0.02)
        caption += " Grey bodies were born as fragments."
    return Plate("merger-trees", "Merger trees", caption, figure)
