"""`collml reproduce`."""

import argparse
from pathlib import Path

from collml.cli.options import add_seed
from collml.reproduction.report import reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder to write")
    parser.add_argument("--quick", action="store_true", help="two splits and small models")
    add_seed(parser)


def run(arguments: argparse.Namespace) -> None:
    table = reproduce(arguments.out, arguments.seed, quick=arguments.quick)
    shown = table[["model", "mse_test", "mse_test_spread", "paper_mse_test", "verdict"]]
    print(shown.to_string(index=False, na_rep="-", float_format="{:.4f}".format))
    print(f"\nThe report is {arguments.out / 'report.html'}")
