"""Chooses the figures and tables, and writes the page and the figures' files."""

import base64
import io
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import numpy as np

from collml.errors import InputError
from collml.files import replacing
from collml.history.budgets import TOLERANCE
from collml.report import ensemble, ensemble_figures, run_figures
from collml.report.ensemble import Groups, Summary, summarize
from collml.report.impacts import LAWS, impact_map
from collml.report.run import Run
from collml.report.style import COLOURS, STYLE, Plate
from collml.runtime.library import Library, builtin

FORMATS = ("pdf", "png", "svg")
MOST_LISTED = 30
BUNDLE = slice(8)  # the part of a fingerprint that depends on the training
HOSTS = {"rebound": "REBOUND", "mercury": "Mercury6", "swiftest": "Swiftest"}
Log = str | os.PathLike[str]


def write_report(
    logs: Sequence[Log] | Mapping[str, Sequence[Log]],
    out: Log,
    *,
    planet_mass: float | None = None,
    library: Library = builtin,
    figure_format: str = "pdf",
) -> Path:
    """Writes the page to `out`, and returns the folder beside it that has the figures as files.

    `logs` is a list, which is grouped by the runs' settings, or a list for each named group.
    A planet has at least `planet_mass` Earth masses; by default, a tenth of its run's heaviest.
    `library` is the one that the runs used, from which the model's data are drawn.
    """
    out = Path(out)
    named = dict(logs) if isinstance(logs, Mapping) else {"": logs}
    every = [log for members in named.values() for log in members]
    _check(named, every, out, planet_mass, figure_format)
    with matplotlib.rc_context(STYLE):
        if len(every) == 1:
            run = Run(every[0], planet_mass)
            groups: Groups = {"": [summarize(run)]}
            template, content = "run.html", _tables_of(run)
            plates = run_figures.plates(run)
        else:
            groups = {
                name: [summarize(Run(log, planet_mass)) for log in members]
                for name, members in named.items()
            }
            groups = groups if isinstance(logs, Mapping) else ensemble.group_by_settings(groups[""])
            template, content = "ensemble.html", _comparison_of(groups)
            plates = ensemble_figures.plates(groups, content["differences"])
        folder = out.with_name(f"{out.stem}-figures")
        figures = list(_saved([*plates, *_impact_maps(groups, library)], folder, figure_format))
    runs = [run for members in groups.values() for run in members]
    errors = {name: np.fmax.reduce([run.errors[name] for run in runs]) for name in runs[0].errors}
    page = _templates().get_template(template)
    text = page.render(
        content,
        version=builtin.version,
        runs=runs,
        units=runs[0].units,
        figures=figures,
        errors=errors,
        tolerance=TOLERANCE,
        laws=LAWS,
        planet_mass=planet_mass,
    )
    with replacing(out) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")
    return folder


def _check(
    named: Mapping[str, Sequence[Log]],
    logs: list[Log],
    out: Path,
    planet_mass: float | None,
    figure_format: str,
) -> None:
    if not logs or not all(named.values()):
        raise InputError("a report, and each of its groups, needs at least one log")
    paths = [Path(log).resolve() for log in logs]
    if len(set(paths)) < len(paths):
        raise InputError(f"{max(paths, key=paths.count)} is given twice, and would count twice")
    # A forgotten name, as in `--out *.jsonl`, must not cost a log.
    if out.suffix.lower() not in (".html", ".htm") or out.resolve() in paths:
        raise InputError(f"the page's name must end in .html and be no log's; got {out}")
    if planet_mass is not None and not 0 <= planet_mass < math.inf:
        raise InputError(f"the least mass of a planet must be 0 or more; got {planet_mass}")
    if figure_format not in FORMATS:
        raise InputError(f"figure_format must be one of {', '.join(FORMATS)}")


def _tables_of(run: Run) -> dict[str, Any]:
    history = run.history
    planets = [
        {"body": body, "a": run.orbit(body.name), "impact": history.last_giant_impact(body.name)}
        for body in run.planets[:MOST_LISTED]
    ]
    fates = history.fates[history.fates.mass > 0]
    traced = sum(fates[place] for place in fates.dtype.names[2:])
    origin_error = np.abs(traced / fates.mass - 1).max(initial=0)
    return {"run": run, "history": history, "planets": planets, "origin_error": origin_error}


def _comparison_of(groups: Groups) -> dict[str, Any]:
    runs = [run for members in groups.values() for run in members]
    if len(groups) > len(COLOURS):
        raise InputError(
            f"these runs form {len(groups)} groups, and a report compares at most {len(COLOURS)}; "
            "name fewer groups yourself (--group)"
        )
    if other := next((run for run in runs if run.units != runs[0].units), None):
        raise InputError(
            f"{runs[0].log} and {other.log} cannot be compared, since one does not give its units"
        )
    return {
        "groups": groups,
        "measures": {key: text.format(**runs[0].units) for key, text in ensemble.MEASURES.items()},
        "estimate": ensemble.estimate,
        "differences": ensemble.differences(groups),
    }


def _impact_maps(groups: Groups, library: Library) -> Iterator[Plate]:
    """One for each model. The laws have no data, so they give way to models that do."""
    by_model: dict[tuple[str, str], list[Summary]] = {}
    for run in (run for members in groups.values() for run in members if len(run.impacts)):
        by_model.setdefault((run.settings.model, run.settings.fingerprint), []).append(run)
    chosen = {key: runs for key, runs in by_model.items() if key[0] not in LAWS} or by_model
    for index, ((model, fingerprint), runs) in enumerate(chosen.items(), 1):
        impacts = np.concatenate([run.impacts for run in runs]).view(np.recarray)
        known = (
            model in library.models and library.fingerprint(model)[BUNDLE] == fingerprint[BUNDLE]
        )
        plate = impact_map(
            impacts, runs[0].settings, library if known else None, runs[0].units["mass"]
        )
        if len(chosen) > 1:
            plate = plate._replace(name=f"impacts-{index}", title=f"{plate.title}: {model}")
        yield plate


def _saved(plates: Iterable[Plate], folder: Path, suffix: str) -> Iterator[dict[str, str]]:
    for plate in plates:
        path = folder / f"{plate.name}.{suffix}"
        with replacing(path) as scratch:
            plate.figure.savefig(scratch)
        plate.figure.set_layout_engine("none")
        plate.figure.savefig(
            drawing := io.BytesIO(), format="svg", dpi=200, metadata={"Date": None}
        )
        yield {
            "title": plate.title,
            "caption": plate.caption,
            "file": f"{folder.name}/{path.name}",
            "svg": base64.b64encode(drawing.getvalue()).decode(),
        }


def _number(value: float, form: str = ".3g") -> str:
    if not math.isfinite(value):
        return "\N{EN DASH}"
    whole = form.endswith(".3g") and 999.5 <= abs(value) < 1e6
    return format(value + 0, form.replace(".3g", ",.0f") if whole else form).replace(
        "-", "\N{MINUS SIGN}"
    )


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (files(__package__) / name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["number"] = _number
    environment.filters["host"] = lambda name: HOSTS.get(name, name)
    return environment
