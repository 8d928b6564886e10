"""Runs the reproduction and writes its tables, figures and report."""

import base64
import io
from importlib.resources import files
from pathlib import Path

import jinja2
import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

import collml
from collml.evaluation.validation import in_parallel
from collml.files import replacing
from collml.reproduction import tables
from collml.reproduction.figures import figures
from collml.reproduction.maxima import error_maxima, findings
from collml.reproduction.split import run_split
from collml.tables.public import public_runs


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def reproduce(out: Path, seed: int = 0, *, quick: bool = False) -> pd.DataFrame:
    """Returns Table 1. `quick` uses two splits and small models, to check that things run."""
    runs = public_runs("valencia2019")
    out.mkdir(parents=True, exist_ok=True)
    seeds = range(seed, seed + (2 if quick else 10))
    tasks = [joblib.delayed(run_split)(runs, each, quick=quick) for each in seeds]
    splits = in_parallel(tasks, "fitting every model to each split")
    with threadpool_limits(1):
        maxima = error_maxima(splits[0].process, 30 if quick else 500, seed)

    scores = tables.by_split(splits, runs.xi.to_numpy())
    sizes = pd.DataFrame([point for split in splits for point in split.curve]).groupby("rows")
    results = {
        "table1": tables.table_1(scores),
        "table1_by_split": scores,
        "table2": tables.table_2(splits),
        "conclusions": tables.conclusions(scores),
        "learning_curve": sizes.mean().join(sizes.std().add_suffix("_spread")).reset_index(),
        "error_maxima": maxima,
        "error_regions": findings(maxima),
    }
    images = []
    for name, caption, figure in figures(runs, splits, results["learning_curve"], maxima):
        figure.savefig(png := io.BytesIO(), format="png", dpi=100)
        _write(out / f"{name}.png", png.getvalue())
        images.append((caption, base64.b64encode(png.getvalue()).decode()))
    for name, table in results.items():
        _write(out / f"{name}.csv", table.to_csv(index=False, float_format="%.5g").encode())
    template = jinja2.Template(
        files(__package__).joinpath("report.html").read_text(), autoescape=True
    )
    page = template.render(
        version=collml.__version__, quick=quick, splits=len(splits), images=images, **results
    )
    _write(out / "report.html", page.encode())
    return results["table1"]
