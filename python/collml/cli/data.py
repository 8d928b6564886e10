"""`collml data fetch`."""

import argparse

from collml.tables.sources import data_folder, fetch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=["fetch"],
        help="download and check the tables, into $COLLML_DATA or the user's cache",
    )


def run(arguments: argparse.Namespace) -> None:
    fetch(data_folder())
    print(f"The SPH tables are in {data_folder()}")
