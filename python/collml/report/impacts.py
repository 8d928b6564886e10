"""A run's impacts, over the region where its model has data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from collml.history.flow import Floats
from collml.history.records import Settings
from collml.history.tables import Table
from collml.report.style import COLOURS, MARKERS, Plate, legend, log_axis, panels, points
from collml.runtime.library import Library
from collml.runtime.outcome import Regime, Status
from collml.runtime.quantities import INPUTS

GRID, SAMPLE, MOST_DRAWN = 48, 40, 20_000
LAWS = ("merge", "ls12")  # they have no data to leave
SHADE = LinearSegmentedColormap.from_list("data", ["w", "0.72"])
REGIMES = {
    Regime.PERFECT_ACCRETION: "perfect accretion",
    Regime.PARTIAL_ACCRETION: "partial accretion",
    Regime.HIT_AND_RUN: "hit-and-run",
    Regime.EROSION: "erosion",
}


def _some(impacts: Table, count: int) -> Any:
    return impacts[np.random.default_rng(0).permutation(len(impacts))[:count]]


def _coverage(library: Library, settings: Settings, impacts: Table, **plane: Floats) -> Floats:
    """The share of the impacts that would lie within the data if moved to each point of a plane."""
    sample, model = _some(impacts, SAMPLE), settings.model
    inputs: dict[str, Any] = {
        name: np.nan_to_num(sample[name]) for name in sample.dtype.names if name in INPUTS
    }
    inputs |= {name: float(settings.options[name]) for name in library.own_inputs(model)}
    inputs |= {name: values[..., None] for name, values in plane.items()}
    room = 1 - inputs["core_impactor"]
    possible = inputs["water_impactor"] <= room + 1e-9
    inputs["water_impactor"] = np.minimum(inputs["water_impactor"], room)
    inside = library.predict(**inputs, model=model).status == Status.OK
    return np.asarray(np.mean(inside & possible, axis=-1))


def _planes(grid: list[Axes], impacts: Table, mass_unit: str) -> list[dict[str, Floats]]:
    """Sets up the panels, and returns the two inputs of each with the values that span it."""
    speeds = min(impacts.v_ratio.min() / 1.2, 0.8), max(impacts.v_ratio.max() * 1.3, 12)
    masses = impacts.m_target.min() / 5, impacts.m_target.max() * 5
    least_ratio = min(impacts.mass_ratio.min() / 1.5, 0.01)
    grid[0].set(xlim=(0, 90), xticks=range(0, 91, 30))
    grid[0].set(xlabel="impact angle (degrees)", ylabel="speed / escape speed")
    grid[1].set(xlabel=f"target's mass ({mass_unit})", ylabel="mass ratio")
    log_axis(grid[0], "y", *speeds)
    log_axis(grid[1], "x", *masses)
    log_axis(grid[1], "y", least_ratio, 1.12)
    planes = [
        {"angle_deg": np.linspace(0, 90, GRID), "v_ratio": np.geomspace(*speeds, GRID)},
        {"m_target": np.geomspace(*masses, GRID), "mass_ratio": np.geomspace(least_ratio, 1, GRID)},
    ]
    for axes in grid[2:]:
        wettest = min(max(1.1 * np.nanmax(impacts.water_impactor), 0.3), 1)
        axes.set(xlabel="impactor's iron fraction", ylabel="impactor's water fraction")
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.025 * wettest, wettest))
        fractions = np.linspace(0, 1, GRID)
        planes.append({"core_impactor": fractions, "water_impactor": wettest * fractions})
    return planes


def impact_map(
    impacts: Table, settings: Settings, library: Library | None, mass_unit: str
) -> Plate:
    """Without the `library` that the run used, the data are not drawn."""
    learned = settings.model not in LAWS
    library = library if learned else None
    figure, grid = panels(1, 2 + np.isfinite(impacts.core_impactor).any(), 3.3 if library else 2.9)
    for axes, plane in zip(grid, _planes(grid, impacts, mass_unit), strict=True):
        if library:
            mesh = dict(zip(plane, np.meshgrid(*plane.values()), strict=True))
            share = _coverage(library, settings, impacts, **mesh)
            shade = axes.contourf(*mesh.values(), share, np.linspace(0, 1, 6), cmap=SHADE)
        _scatter(axes, _some(impacts, MOST_DRAWN), *plane)

    outside = f"{impacts.extrapolated.mean():.1%}"
    keys = {
        title: Line2D([], [], ls="", ms=4, color=colour, marker=marker)
        for title, colour, marker in zip(REGIMES.values(), COLOURS, MARKERS, strict=False)
    }
    caption = f"The {len(impacts):,} impacts that the model “{settings.model}” decided"
    caption += f", of which {MOST_DRAWN:,} are drawn. " if len(impacts) > MOST_DRAWN else ". "
    if learned:
        hollow = Line2D([], [], ls="", ms=4, marker="o", c="k", mfc="w", mew=0.6)
        keys[f"extrapolated ({outside})"] = hollow
        caption += f"Open symbols are the {outside} that lay outside its data. "
    legend(figure, list(keys.values()), list(keys))
    if library:
        title = "share of the impacts that would lie within the model's data"
        figure.colorbar(shade, ax=grid, label=title, location="bottom", shrink=0.55, aspect=45)
        caption += "The grey at each point is for the same impacts, with those two inputs replaced."
    elif learned:
        caption += "The data are not drawn, because the model of that fingerprint is not at hand."
    return Plate("impacts", "Impacts" + " and the model's data" * learned, caption, figure)


def _scatter(axes: Axes, impacts: Any, x: str, y: str) -> None:
    """The commonest regime lies lowest."""
    size = float(np.clip(170 / np.sqrt(len(impacts)), 1.5, 14))
    for index, regime in enumerate(REGIMES):
        some = impacts[impacts.regime == regime.name.lower()]
        faces = np.where(some.extrapolated, "w", COLOURS[index]).tolist()
        style = {"marker": MARKERS[index], "edgecolors": COLOURS[index], "lw": size**0.5 / 7}
        layer = 2 - len(some) / len(impacts) / 2
        points(axes, some[x], some[y], s=size, facecolors=faces, zorder=layer, **style)
