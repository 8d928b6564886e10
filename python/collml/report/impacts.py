"""A run's impacts, over the region where its model has data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from collml.history.flow import Floats
from collml.history.tables import Table
from collml.report.style import COLOURS, MARKERS, Plate, legend, log_axis, panels, points
from collml.runtime.library import Library
from collml.runtime.outcome import Regime, Status

INPUTS = ("m_target", "mass_ratio", "v_ratio", "angle_deg")
GRID, SAMPLE, MOST_DRAWN = 72, 48, 20_000
SHADE = LinearSegmentedColormap.from_list("data", ["w", "0.8"])


def _some(impacts: Table, count: int) -> Any:
    return impacts[np.random.default_rng(0).permutation(len(impacts))[:count]]


def _coverage(library: Library, model: str, impacts: Table, **plane: Floats) -> Floats:
    """The share of the impacts that would lie within the data if moved to each point of a plane."""
    inputs: dict[str, Any] = {name: _some(impacts, SAMPLE)[name] for name in INPUTS}
    inputs |= {name: values[..., None] for name, values in plane.items()}
    return np.asarray(np.mean(library.predict(**inputs, model=model).status == Status.OK, axis=-1))


def _limits(values: Floats, low: float, high: float) -> tuple[float, float]:
    return min(values.min() / 1.3, low), max(values.max() * 1.3, high)


def impact_map(impacts: Table, model: str, library: Library | None, mass_unit: str) -> Plate:
    """Without the `library` that the run used, the data are not drawn."""
    figure, grid = panels(1, 2, 3.2)
    speeds, masses = _limits(impacts.v_ratio, 0.9, 12), impacts.m_target
    ratios = _limits(impacts.mass_ratio, 0.01, 1)[0], 1.15
    masses = _limits(masses, masses.min() / 3, masses.max() * 3)
    grid[0].set(xlim=(0, 90), xticks=range(0, 91, 15))
    grid[0].set(xlabel="impact angle (degrees)", ylabel="speed / escape speed")
    grid[1].set(xlabel=f"target's mass ({mass_unit})", ylabel="mass ratio")
    log_axis(grid[0], "y", *speeds)
    log_axis(grid[1], "x", *masses)
    log_axis(grid[1], "y", *ratios)
    planes = (
        {"angle_deg": np.linspace(0, 90, GRID), "v_ratio": np.geomspace(*speeds, GRID)},
        {"m_target": np.geomspace(*masses, GRID), "mass_ratio": np.geomspace(ratios[0], 1, GRID)},
    )
    for axes, plane in zip(grid, planes, strict=True):
        if library:
            mesh = dict(zip(plane, np.meshgrid(*plane.values()), strict=True))
            share = _coverage(library, model, impacts, **mesh)
            shade = axes.contourf(*mesh.values(), share, np.linspace(0, 1, 6), cmap=SHADE)
        _scatter(axes, _some(impacts, MOST_DRAWN), *plane)

    keys = {
        regime.name.lower().replace("_", " ").replace(" and ", "-and-"): Line2D(
            [], [], ls="", ms=4, color=COLOURS[index], marker=MARKERS[index]
        )
        for index, regime in enumerate(Regime)
    }
    outside = f"{impacts.extrapolated.mean():.1%}"
    keys[f"extrapolated ({outside})"] = Line2D([], [], ls="", ms=4, marker="o", c="k", mfc="none")
    legend(figure, list(keys.values()), list(keys))
    caption = f"The {len(impacts):,} impacts that the model “{model}” decided"
    caption += f", of which {MOST_DRAWN:,} are drawn. " if len(impacts) > MOST_DRAWN else ". "
    caption += f"Open symbols are the {outside} that lay outside its data. "
    if library:
        figure.colorbar(shade, ax=grid, label="share within the model's data", pad=0.02)
        caption += (
            "Grey shows the data: it is the share of these impacts that would lie within them if "
            "moved to that point, for dry bodies of 30% iron without spin."
        )
    else:
        caption += "The data are not drawn, because the model of that fingerprint is not at hand."
    return Plate("impacts", "Impacts and the model's data", caption, figure)


def _scatter(axes: Axes, impacts: Any, x: str, y: str) -> None:
    size = float(np.clip(300 / np.sqrt(len(impacts)), 1.5, 16))
    for index, regime in enumerate(Regime):
        some = impacts[impacts.regime == regime.name.lower()]
        faces = np.where(some.extrapolated, "none", COLOURS[index]).tolist()
        style = {"marker": MARKERS[index], "edgecolors": COLOURS[index], "lw": size**0.5 / 7}
        points(axes, some[x], some[y], s=size, facecolors=faces, alpha=0.85, **style)
