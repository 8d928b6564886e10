"""Arguments that several training commands share."""

import argparse
import sys

import pandas as pd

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


def read_tables(arguments: argparse.Namespace, public: tuple[str, ...] = tuple(READERS)) -> Runs:
    """Reports every dropped or clipped row on standard error."""
    tables = []
    for path in arguments.tables:
        cleaned = read_own_table(path)
        for note in cleaned.notes:
            print(note, file=sys.stderr)
        tables.append(cleaned.runs)
    if arguments.public or not tables:
        tables += map(public_runs, public)
    seen: dict[str, str] = {}
    for table in tables:
        name, digest = table.source.iloc[0], checksum(table)
        if digest in seen:
            raise TableError(f"{seen[digest]} and {name} hold the same runs; give them once")
        seen[digest] = name
    return pd.concat(tables, ignore_index=True)
