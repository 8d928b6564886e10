"""Arguments that several training commands share."""

import argparse
import sys
from collections.abc import Collection

import pandas as pd

from collml.cli.column_option import add_column_option
from collml.errors import TableError
from collml.tables.own import read_own_table
from collml.tables.public import READERS, public_runs
from collml.tables.schema import Runs, checksum


def natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2^31 - 1")
    return int(text)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural, default=0, help="the same seed repeats the result")


def add_tables(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tables",
        nargs="*",
        metavar="TABLE",
        help="your SPH runs; - for standard input (default: the public tables)",
    )
    parser.add_argument("--public", action="store_true", help="add the public tables to yours")
    add_column_option(parser)


def read_tables(
    arguments: argparse.Namespace,
    public: tuple[str, ...] = tuple(READERS),
    own_inputs: Collection[str] = (),
) -> Runs:
    """Reports every dropped or clipped row on standard error.

    `own_inputs` may map each name to a unit. Otherwise the first table that declares one sets it.
    The result has them in `attrs["units"]`.
    """
    tables = []
    units: dict[str, str] = {}
    for path in arguments.tables:
        cleaned = read_own_table(path, own_inputs=own_inputs, columns=arguments.columns)
        own_inputs = units = cleaned.units
        for note in cleaned.notes:
            print(note, file=sys.stderr)
        tables.append(cleaned.runs)
    if arguments.public or not tables:
        tables += [table for _, table in public_runs(*public).groupby("source", sort=False)]
    seen: dict[str, str] = {}
    for table in tables:
        name, digest = table.source.iloc[0], checksum(table)
        if digest in seen:
            raise TableError(f"{seen[digest]} and {name} hold the same runs; give them once")
        seen[digest] = name
    runs = pd.concat(tables, ignore_index=True)
    runs.attrs["units"] = units
    return runs
