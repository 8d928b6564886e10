"""`collml plot`."""

import argparse
import math
from pathlib import Path

import collml
from collml.evaluation.compare import Candidate
from collml.evaluation.maps import draw_maps
from collml.files import is_stream, replacing
from collml.runtime.quantities import DEFAULTS, INPUTS

FORMATS = (".png", ".pdf", ".svg")
MAX_ROWS = 10


def named_number(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    if not abs(float(value)) <= 1e30:
        raise ValueError(text)
    return name, float(value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", help="built-in, bundle or compiled folder")
    parser.add_argument("--m-target", type=float, default=0.1, help="Earth masses (%(default)s)")
    parser.add_argument("--mass-ratio", type=float, nargs="+", default=[0.03, 0.2, 0.7])
    parser.add_argument("--v-ratio", type=float, nargs=2, default=(1, 10), metavar=("LOW", "HIGH"))
    for name, default in DEFAULTS.items():
        option, meaning = f"--{name.replace('_', '-')}", INPUTS[name].meaning
        parser.add_argument(option, type=float, default=default, help=f"{meaning} (%(default)s)")
    parser.add_argument(
        "--input",
        type=named_number,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the value of one of the model's own inputs; repeat it",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("collml-maps.png"), help="PNG, PDF or SVG (%(default)s)"
    )


def _inputs(
    model: Candidate, own: dict[str, float], built_in: dict[str, float]
) -> dict[str, float]:
    """A value for each of the model's inputs, in order."""
    changed = {name for name in DEFAULTS if built_in[name] != DEFAULTS[name]}
    if newer := changed - set(model.inputs):
        raise collml.CollmlError(f"{model.name} is too old to take {min(newer)}; compile it again")
    if unknown := own.keys() - model.own_inputs:
        raise collml.CollmlError(f"--input {min(unknown)}: {model.name} has no such own input")
    if missing := set(model.own_inputs) - own.keys():
        raise collml.CollmlError(f"{model.name} needs --input {min(missing)}=VALUE")
    return {name: (built_in | own).get(name, math.nan) for name in model.inputs}


def run(arguments: argparse.Namespace) -> None:
    low, high = arguments.v_ratio
    if not 0 < low < high < math.inf:
        raise collml.CollmlError("--v-ratio needs a finite range with 0 < LOW < HIGH")
    suffix = arguments.out.suffix.lower() or ".png"
    if suffix not in FORMATS:
        raise collml.CollmlError(f"--out must end in one of {', '.join(FORMATS)}")
    if len(arguments.mass_ratio) > MAX_ROWS:
        raise collml.CollmlError(f"--mass-ratio takes at most {MAX_ROWS} values")
    further = {name: getattr(arguments, name) for name in DEFAULTS}
    for ratio in arguments.mass_ratio:  # refuses impossible arguments by name
        collml.predict(arguments.m_target, ratio, low, 0, "merge", **further)
    model = Candidate.named(arguments.model)
    inputs = _inputs(model, dict(arguments.input), {"m_target": arguments.m_target, **further})
    figure = draw_maps(model.outcomes, inputs, arguments.mass_ratio, (low, high))
    with replacing(arguments.out) as scratch:
        figure.savefig(scratch, format=suffix[1:], dpi=100)
    if not is_stream(arguments.out):
        print(f"Wrote {arguments.out}")
