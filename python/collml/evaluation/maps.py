"""Maps of a model's outcomes over angle and speed."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.colors import LogNorm, Normalize, TwoSlopeNorm
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.quantities import DEFAULTS, REQUIRED

POINTS = 240


def draw_maps(
    outcomes: Callable[[Floats], Outcomes],
    inputs: Mapping[str, float],
    mass_ratios: Sequence[float],
    speeds: tuple[float, float],
) -> Figure:
    """One row a mass ratio. Hatching marks extrapolated collisions.

    `inputs` has the columns of `outcomes` in order; those along the axes are replaced.
    """
    m_target = inputs["m_target"]
    wettest = max(inputs.get("water_target", 0), inputs.get("water_impactor", 0))
    count = 6 if wettest else 5
    angle, speed = np.meshgrid(np.linspace(0, 90, POINTS), np.geomspace(*speeds, POINTS))
    figure = Figure((3.2 * count, 0.6 + 2.9 * len(mass_ratios)), layout="constrained")
    grid = figure.subplots(len(mass_ratios), count, sharex=True, sharey=True, squeeze=False)
    for row, ratio in zip(grid, mass_ratios, strict=True):
        varied: dict[str, ArrayLike] = {
            "mass_ratio": ratio,
            "v_ratio": speed.ravel(),
            "angle_deg": angle.ravel(),
        }
        columns = np.broadcast_arrays(*{**inputs, **varied}.values())
        out = outcomes(np.column_stack(columns))
        panels = {
            r"accretion efficiency $\xi$": (out.xi, "RdBu", TwoSlopeNorm(0, -2, 1)),
            r"standard error of $\xi$": (out.xi_sigma, "magma", LogNorm(0.005, 1)),
            "chance of a runner": (out.p_runner, "viridis", Normalize(0, 1)),
            "second remnant / impactor": (
                out.m_second / m_target / ratio,
                "viridis",
                Normalize(0, 1),
            ),
            "largest remnant's core fraction": (out.core_largest, "cividis", Normalize(0, 1)),
        }
        if wettest:
            panels["its water fraction"] = (out.water_largest, "GnBu", Normalize(0, wettest))
        outside = out.status.reshape(angle.shape)
        for axes, (title, (values, colours, norm)) in zip(row, panels.items(), strict=True):
            mesh = axes.pcolormesh(
                angle, speed, values.reshape(angle.shape), cmap=colours, norm=norm, rasterized=True
            )
            axes.contourf(angle, speed, outside, [0.5, 1.5], colors="none", hatches=["//"])
            axes.set(yscale="log", xlim=(0, 90), ylim=speeds)
            if axes in grid[0]:
                axes.set_title(title)
            if axes in grid[-1]:
                axes.set_xlabel("angle (degrees)")
                ticks = (-2, -1, 0, 0.5, 1) if axes is row[0] else None
                figure.colorbar(mesh, ax=axes, location="bottom", ticks=ticks)
        row[0].set_ylabel(f"mass ratio {ratio:g}\nspeed / escape speed")
    grid[0, 0].yaxis.set_major_formatter("{x:g}")
    unusual = "".join(
        f", {name} = {value:g}"
        for name, value in inputs.items()
        if name not in REQUIRED and value != DEFAULTS.get(name)
    )
    title = f"Target of {m_target:g} Earth masses{unusual}; hatched: outside the model's data"
    figure.suptitle(title)
    return figure
