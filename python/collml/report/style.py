"""What the figures share: a journal's full width, and colours that suit colour-blind readers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from collml.report.run import Run

WIDTH = 7.1  # inches
MOST_VECTOR_POINTS = 3000  # more are drawn as an image, to keep the files small
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C6D31")
MARKERS = "os^Dv<>p"
GREY = "0.6"
FRACTIONS = {"core": "iron mass fraction", "water": "water mass fraction"}

STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 5),
    "figure.constrained_layout.w_pad": 0.07,
    "figure.constrained_layout.h_pad": 0.05,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "svg.hashsalt": "collml",
    # Names are users' text, never formulae.
    "text.parse_math": False,
    **{f"{axis}tick.direction": "in" for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "xtick.top": True,
    "ytick.right": True,
    "xtick.major.pad": 4.5,
}


class Plate(NamedTuple):
    name: str  # of its file
    title: str
    caption: str
    figure: Figure


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure((WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).ravel())


def label(name: str, longest: int = 24) -> str:
    text = "".join(letter if letter.isprintable() else "?" for letter in name)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Above the panels, where it hides nothing."""
    columns = max(min(len(labels), 130 // (sum(map(len, labels)) // len(labels) + 9)), 1)
    figure.legend(handles, labels, loc="outside upper center", ncols=columns)


def _plain(value: float, _position: Any) -> str:
    if 1e-3 <= value < 1e5:
        return f"{value:g}"
    digit, power = f"{value:.0e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"10{raised}" if digit == "1" else f"{digit}\N{MULTIPLICATION SIGN}10{raised}"


def log_axis(axes: Axes, which: str, low: float, high: float) -> None:
    """A logarithmic axis over these limits, labelled with plain numbers."""
    high = max(high, 2.6 * low)  # which holds a tick
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 150 * low else (1,), numticks=7))
    axis.set_major_formatter(FuncFormatter(_plain))
    axis.set_minor_formatter(NullFormatter())


def time_axis(axes: Axes, run: Run) -> None:
    """Logarithmic if a good part of the run's events came early."""
    times = run.timeline.time[run.timeline.time > 0]
    if len(times) and times[len(times) // 4] < run.span / 15:
        log_axis(axes, "x", times[len(times) // 500] / 1.5, run.span * 1.3)
    else:
        axes.set_xlim(0, run.span * 1.05 or 1)
    axes.set_xlabel(f"time ({run.time_unit})")


def points(axes: Axes, x: Any, y: Any, **options: Any) -> Any:
    return axes.scatter(x, y, rasterized=len(x) > MOST_VECTOR_POINTS, **options)
