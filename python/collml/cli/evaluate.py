"""`collml evaluate`."""

import argparse

import collml
from collml.cli.options import add_tables, read_tables
from collml.evaluation.compare import Candidate, compare, over_all_regimes, own_units_of
from collml.evaluation.scores import as_text
from collml.tables.public import reserved_runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser)
    parser.add_argument(
        "--model",
        action="append",
        help="a built-in model, a bundle or a compiled folder; repeat it (default: all built-in)",
    )
    parser.add_argument("--reserved", action="store_true", help="use the reserved test rows")
    parser.add_argument("--by-regime", action="store_true", help="also split by true regime")
    parser.add_argument("--csv", action="store_true", help="print every score as CSV")


def run(arguments: argparse.Namespace) -> None:
    if arguments.reserved and (arguments.tables or arguments.public):
        raise collml.CollmlError("give tables or --reserved, not both")
    candidates = [Candidate.named(name) for name in arguments.model or collml.MODELS]
    runs = (
        reserved_runs()
        if arguments.reserved
        else read_tables(arguments, own_inputs=own_units_of(candidates))
    )
    comparison = compare(runs, candidates)
    if arguments.csv:
        print(comparison.to_csv(index=False), end="")
    else:
        print(as_text(comparison if arguments.by_regime else over_all_regimes(comparison)))
