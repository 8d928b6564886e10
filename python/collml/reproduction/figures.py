"""The content of the paper's figures."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from collml.reproduction.published import TABLE_1
from collml.reproduction.split import Split
from collml.tables.schema import Runs
from collml.training.paper.process import ExactProcess


def _panels(count: int, columns: int) -> tuple[Figure, Any]:
    rows = -(-count // columns)
    figure = Figure((3.6 * columns, 3.1 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def _histograms(columns: dict[str, Any]) -> Figure:
    figure, panels = _panels(len(columns), 4)
    for axes, (label, values) in zip(panels, columns.items(), strict=True):
        axes.hist(np.round(values, 6), bins=30)
        axes.set(xlabel=label, ylabel="count")
    return figure


def _inputs(table: pd.DataFrame) -> dict[str, Any]:
    return {
        r"$\log_{10} M_t/M_\oplus$": np.log10(table.m_target),
        "mass ratio": table.mass_ratio,
        r"$v/v_{esc}$": table.v_ratio,
        "angle (degrees)": table.angle_deg,
    }


def _against_truth(runs: Runs, split: Split, models: Iterable[str]) -> Figure:
    models = list(models)
    figure, panels = _panels(len(models), min(3, len(models)))
    xi = runs.xi.to_numpy()
    for axes, model in zip(panels, models, strict=True):
        predicted, test = split.predictions[model].xi, split.predictions[model].test
        validation = np.setdiff1d(np.arange(len(xi)), test)
        axes.scatter(
            xi[validation], predicted[validation], 6, "tab:red", alpha=0.4, label="validation"
        )
        axes.scatter(xi[test], predicted[test], 8, "tab:blue", label="test")
        for offset, style in ((0, "-"), (0.25, ":"), (-0.25, ":")):
            axes.axline((0, offset), slope=1, color="grey", linestyle=style, linewidth=0.8)
        axes.set(title=model, xlabel=r"SPH $\xi$", ylabel=r"predicted $\xi$")
    panels[0].legend()
    return figure


def _importances(splits: list[Split]) -> Figure:
    figure, panels = _panels(len(splits[0].importances), 4)
    for axes, family in zip(panels, splits[0].importances, strict=True):
        shares = pd.DataFrame([split.importances[family] for split in splits]).fillna(0)
        axes.barh(shares.columns, shares.mean(), xerr=shares.std())
        axes.set(title=family, xlabel="share of the total gain")
    return figure


def _learning_curve(curve: pd.DataFrame) -> Figure:
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="rows used", ylabel=r"MSE of $\xi$")
    for name in ("validation", "test"):
        axes.errorbar(curve.rows, curve[name], curve[f"{name}_spread"], capsize=3, label=name)
    axes.legend()
    return figure


def _process_maps(process: ExactProcess) -> Figure:
    typical = (np.log(0.1), 0.2, 1.5, 30.0)
    labels = (r"$\ln M_t/M_\oplus$", "mass ratio", r"$v/v_{esc}$", "angle (degrees)")
    ranges = np.linspace(process.scaler.data_min_, process.scaler.data_max_, 40).T
    figure, panels = _panels(6, 3)
    for column, (across, up) in enumerate(((3, 2), (1, 2), (0, 1))):
        coordinates = np.tile(typical, (40, 40, 1))
        coordinates[..., across], coordinates[..., up] = np.meshgrid(ranges[across], ranges[up])
        values = process.predict(coordinates.reshape(-1, 4)).T.reshape(2, 40, 40)
        for row, title in enumerate((r"mean $\xi$", "standard error")):
            axes = panels[3 * row + column]
            figure.colorbar(axes.contourf(ranges[across], ranges[up], values[row], 15))
            axes.set(title=title, xlabel=labels[across], ylabel=labels[up])
    return figure


def figures(
    runs: Runs, splits: list[Split], curve: pd.DataFrame, maxima: pd.DataFrame
) -> Iterator[tuple[str, str, Figure]]:
    """File name, caption and figure."""
    first, largest = splits[0], 1 + runs.xi * runs.mass_ratio
    targets = {
        r"$M_{LR}/M_t$": largest,
        r"$M_{LR}/M_{total}$": largest / (1 + runs.mass_ratio),
        r"$\xi$": runs.xi,
    }
    yield "histograms", "The inputs and the three targets.", _histograms(_inputs(runs) | targets)
    families = {
        "forests": TABLE_1.index[:6],
        "nested": TABLE_1.index[6:9],
        "process_and_ensemble": TABLE_1.index[9:11],
        "scaling_laws": TABLE_1.index[11:],
    }
    for name, models in families.items():
        caption = f"Predicted against true on the first split: {name.replace('_', ' ')}."
        yield name, caption, _against_truth(runs, first, models)
    yield "importances", "Feature importances over all splits.", _importances(splits)
    yield "learning_curve", "The basic forest on subsets of the table.", _learning_curve(curve)
    yield (
        "process_maps",
        "The Gaussian process, on cuts through 0.1 Earth masses, mass ratio 0.2, 1.5 times the "
        "escape speed and 30 degrees.",
        _process_maps(first.process),
    )
    yield "error_maxima", "Where the process's error peaks.", _histograms(_inputs(maxima))
