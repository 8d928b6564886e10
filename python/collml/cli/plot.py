"""`collml plot`."""

import argparse
import math
from pathlib import Path

import collml
from collml.evaluation.compare import Candidate
from collml.evaluation.maps import draw_maps
from collml.files import replacing
from collml.runtime.outcome import DEFAULT_CORE

FORMATS = (".png", ".pdf", ".svg")
MAX_ROWS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", help="built-in, bundle or compiled folder")
    parser.add_argument("--m-target", type=float, default=0.1, help="Earth masses (%(default)s)")
    parser.add_argument("--mass-ratio", type=float, nargs="+", default=[0.03, 0.2, 0.7])
    parser.add_argument("--v-ratio", type=float, nargs=2, default=(1, 10), metavar=("LOW", "HIGH"))
    parser.add_argument("--core-target", type=float, default=DEFAULT_CORE)
    parser.add_argument("--core-impactor", type=float, default=DEFAULT_CORE)
    parser.add_argument(
        "--out", type=Path, default=Path("collml-maps.png"), help="PNG, PDF or SVG (%(default)s)"
    )


def run(arguments: argparse.Namespace) -> None:
    low, high = arguments.v_ratio
    if not 0 < low < high < math.inf:
        raise collml.CollmlError("--v-ratio needs a finite range with 0 < LOW < HIGH")
    if arguments.out.suffix.lower() not in FORMATS:
        raise collml.CollmlError(f"--out must end in one of {', '.join(FORMATS)}")
    if len(arguments.mass_ratio) > MAX_ROWS:
        raise collml.CollmlError(f"--mass-ratio takes at most {MAX_ROWS} values")
    cores = arguments.core_target, arguments.core_impactor
    for ratio in arguments.mass_ratio:  # refuses impossible arguments by name
        collml.predict(arguments.m_target, ratio, low, 0, "merge", *cores)
    outcomes = Candidate.named(arguments.model).outcomes
    figure = draw_maps(outcomes, arguments.m_target, arguments.mass_ratio, (low, high), cores)
    with replacing(arguments.out) as scratch:
        figure.savefig(scratch, dpi=100)
    print(f"Wrote {arguments.out}")
