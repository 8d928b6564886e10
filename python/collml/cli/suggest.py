"""`collml suggest`."""

import argparse

from collml.cli.options import add_seed, add_tables, natural, read_tables
from collml.cli.own_inputs import add_input_option, input_name, own_inputs_of
from collml.errors import CollmlError
from collml.evaluation.suggest import suggest
from collml.runtime.quantities import INPUTS
from collml.tables.own import RESULTS, read_collisions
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
    add_input_option(parser)
    parser.add_argument(
        "--range",
        nargs=3,
        action="append",
        default=[],
        metavar=("COLUMN", "LOW", "HIGH"),
        help="make COLUMN an input, and propose in this range of it",
    )
    weights = parser.add_mutually_exclusive_group()
    weights.add_argument(
        "--weighted", action="store_true", help="favour collisions common in Burger's N-body runs"
    )
    weights.add_argument("--weighted-by", metavar="TABLE", help="favour those in your own table")
    add_seed(parser)


def run(arguments: argparse.Namespace) -> None:
    ranges = {name: span for name in INPUTS if (span := getattr(arguments, name))}
    for column, low, high in arguments.range:
        try:
            ranges[input_name(column)] = float(low), float(high)
        except ValueError:
            raise CollmlError(f"--range {column} needs two numbers; got {low} {high}") from None
        arguments.input.append(input_name(column))
    own_inputs = own_inputs_of(arguments)
    runs = read_tables(arguments, own_inputs=own_inputs)
    collisions = None
    if arguments.weighted_by:
        columns = {
            name: text
            for name, text in arguments.columns.items()
            if name not in (*RESULTS, *own_inputs)
        }
        collisions = read_collisions(arguments.weighted_by, columns=columns)
    elif arguments.weighted:
        collisions = public_runs("burger2020")
    proposed = suggest(runs, arguments.n, ranges, collisions, arguments.seed, own_inputs=own_inputs)
    units = runs.attrs["units"]
    proposed = proposed.rename(columns={n: f"{n} ({unit})" for n, unit in units.items() if unit})
    print(proposed.to_csv(index=False, float_format="%.6g"), end="")
