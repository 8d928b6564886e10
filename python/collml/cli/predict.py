"""`collml predict`."""

import argparse
import sys
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

import collml
from collml.cli.csv_output import predict_table, write_rows
from collml.files import replacing
from collml.runtime.library import builtin
from collml.runtime.outcome import DEFAULT_CORE

INPUTS = {
    "m_target": "mass of the larger body, Earth masses",
    "mass_ratio": "impactor over target",
    "v_ratio": "speed at contact over the mutual escape speed",
    "angle_deg": "0 head-on, 90 grazing",
}
CORES = ("core_target", "core_impactor")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", nargs="?", help="a table of collisions; - for standard input")
    for name, meaning in INPUTS.items():
        parser.add_argument(_flag(name), type=float, help=meaning)
    for name in CORES:
        parser.add_argument(
            _flag(name),
            type=float,
            default=DEFAULT_CORE,
            help="iron mass fraction, where a table gives none (%(default)s)",
        )
    parser.add_argument("--model", choices=collml.MODELS, default="default")
    parser.add_argument("--build", help="a folder made by `collml compile`")
    parser.add_argument("--out", type=Path, help="write this file instead of standard output")


def _predict(arguments: argparse.Namespace, file: BinaryIO) -> None:
    library = collml.load(arguments.build) if arguments.build else builtin
    cores = {name: getattr(arguments, name) for name in CORES}
    inputs = {name: getattr(arguments, name) for name in INPUTS}
    missing = [_flag(name) for name, value in inputs.items() if value is None]
    if arguments.table and len(missing) < len(INPUTS):
        raise collml.CollmlError("give a table or one collision's options, not both")
    if arguments.table:
        predict_table(arguments.table, file, library, arguments.model, cores)
    elif missing:
        raise collml.CollmlError(f"give a table (- for standard input), or {', '.join(missing)}")
    else:
        outcome = library.predict(**inputs, model=arguments.model, **cores)
        columns = [(name, pl.Series([value])) for name, value in (inputs | cores).items()]
        write_rows(file, columns, collml.Outcome(*map(np.atleast_1d, outcome)), header=True)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        with replacing(arguments.out) as scratch, scratch.open("wb") as file:
            _predict(arguments, file)
    else:
        _predict(arguments, sys.stdout.buffer)
        sys.stdout.flush()
