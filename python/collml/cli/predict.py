"""`collml predict`."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

import collml
from collml.cli.column_option import add_column_option
from collml.cli.csv_output import predict_table, write_rows
from collml.files import writing
from collml.runtime.library import Library, builtin
from collml.runtime.quantities import DEFAULTS, INPUTS, REQUIRED
from collml.tables.claims import Request
from collml.tables.plausibility import HEAVIEST
from collml.tables.reader import read_chunks

ALWAYS_SHOWN = ("core_target", "core_impactor")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _own_input(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write NAME=NUMBER, not {text!r}") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", nargs="?", help="a table of collisions; - for standard input")
    add_column_option(parser)
    for name, row in INPUTS.items():
        unit = f", in {row.unit}" if row.unit else ""
        default = "" if row.default is None else f", where a table gives none ({row.default:g})"
        parser.add_argument(_flag(name), type=float, metavar="X", help=row.meaning + unit + default)
    parser.add_argument(
        "--input",
        type=_own_input,
        action="append",
        default=[],
        metavar="NAME=X",
        help="an input that your own model was trained with, where a table gives none",
    )
    parser.add_argument("--model", choices=collml.MODELS, default="default")
    parser.add_argument("--build", help="a folder made by `collml compile`")
    parser.add_argument("--out", type=Path, help="write this file instead of standard output")


def _flags(arguments: argparse.Namespace, library: Library) -> dict[str, float]:
    own = library.own_inputs(arguments.model)
    for name, _ in arguments.input:
        if name not in own:
            takes = (
                f"its own inputs are {', '.join(own)}" if own else "give --build a model that has"
            )
            raise collml.CollmlError(f"--input {name}: the model has no such input; {takes}")
    given = {name: value for name in INPUTS if (value := getattr(arguments, name)) is not None}
    return given | dict(arguments.input)


def _predict_one(file: BinaryIO, library: Library, model: str, flags: dict[str, float]) -> None:
    missing = [_flag(name) for name in REQUIRED if name not in flags]
    missing += [f"--input {name}=X" for name in library.own_inputs(model) if name not in flags]
    if missing:
        raise collml.CollmlError(f"give a table (- for standard input), or {', '.join(missing)}")
    if HEAVIEST < flags["m_target"] <= INPUTS["m_target"].high:
        raise collml.CollmlError(f"--m-target is in Earth masses; got {flags['m_target']:g}")
    shown: dict[str, Any] = {
        name: DEFAULTS.get(name) for name in (*REQUIRED, *ALWAYS_SHOWN)
    } | flags
    outcome = library.predict(model=model, **shown)
    columns = [(name, pl.Series([value])) for name, value in shown.items()]
    write_rows(file, columns, outcome._asdict(), header=True)


def _predict(arguments: argparse.Namespace, file: BinaryIO) -> None:
    library = collml.load(arguments.build) if arguments.build else builtin
    flags = _flags(arguments, library)
    if not arguments.table:
        if arguments.columns:
            raise collml.CollmlError("--column needs a table")
        return _predict_one(file, library, arguments.model, flags)
    if flags.keys() & set(REQUIRED):
        raise collml.CollmlError("give a table or one collision's options, not both")
    own = {}
    if library.own_inputs(arguments.model):
        from collml.bundle import Bundle

        own = Bundle.of_build(arguments.build).own_units
    request = Request(own_inputs=own, mapping=arguments.columns, optional=tuple(flags))
    chunks = read_chunks(arguments.table, request)
    return predict_table(chunks, file, library, arguments.model, flags)


def _check_out(out: Path, table: str | None) -> None:
    """Only a CSV file loses nothing by being replaced with its own predictions."""
    same = table and out.is_file() and os.path.isfile(table) and out.samefile(table)
    if same and out.suffix.lower() != ".csv":
        raise collml.CollmlError(f"--out {out} is the input table; name a new file")


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        _check_out(arguments.out, arguments.table)
        with writing(arguments.out) as file:
            _predict(arguments, file)
    else:
        _predict(arguments, sys.stdout.buffer)
        sys.stdout.flush()
