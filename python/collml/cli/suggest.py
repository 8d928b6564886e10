"""`collml suggest`."""

import argparse

from collml.cli.options import add_seed, add_tables, natural, read_tables
from collml.evaluation.suggest import suggest
from collml.runtime.quantities import INPUTS
from collml.tables.own import read_collisions
from collml.tables.public import public_runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser)
    parser.add_argument("-n", type=natural, default=20, help="runs to propose (%(default)s)")
    for name in INPUTS:
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=float,
            nargs=2,
            metavar=("LOW", "HIGH"),
            help="range to propose in (default: that of the runs)",
        )
    weights = parser.add_mutually_exclusive_group()
    weights.add_argument(
        "--weighted", action="store_true", help="favour collisions common in Burger's N-body runs"
    )
    weights.add_argument("--weighted-by", metavar="TABLE", help="favour those in your own table")
    add_seed(parser)


def run(arguments: argparse.Namespace) -> None:
    collisions = None
    if arguments.weighted_by:
        collisions = read_collisions(arguments.weighted_by)
    elif arguments.weighted:
        collisions = public_runs("burger2020")
    ranges = {name: span for name in INPUTS if (span := getattr(arguments, name))}
    proposed = suggest(read_tables(arguments), arguments.n, ranges, collisions, arguments.seed)
    print(proposed.to_csv(index=False, float_format="%.6g"), end="")
