"""`collml report`."""

import argparse
import sys
import warnings
from pathlib import Path

import collml
from collml.report.page import FORMATS, write_report
from collml.runtime.library import builtin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", nargs="*", metavar="LOG", help="several are grouped by their model and options"
    )
    parser.add_argument(
        "--group",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "LOG"),
        help="a group of runs to compare, in place of that grouping; repeat it for each group",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("report.html"), help="the page (%(default)s)"
    )
    parser.add_argument(
        "--format", choices=FORMATS, default="pdf", help="of the figures' own files (%(default)s)"
    )
    parser.add_argument(
        "--planet-mass",
        type=float,
        metavar="EARTH_MASSES",
        help="the least mass of a planet (a tenth of each run's heaviest)",
    )
    parser.add_argument("--library", metavar="BUILD", help="the compiled model that the runs used")


def run(arguments: argparse.Namespace) -> None:
    groups = {name: logs for name, *logs in arguments.group}
    if groups and arguments.logs:
        raise collml.CollmlError("with --group, every log must follow the name of its group")
    if len(groups) < len(arguments.group):
        raise collml.CollmlError("two groups have the same name")
    if forgotten := next((name for name in groups if Path(name).is_file()), None):
        raise collml.CollmlError(f"--group takes a name before its logs; {forgotten} is a file")
    with warnings.catch_warnings(record=True) as caught:
        folder = write_report(
            groups or arguments.logs,
            arguments.out,
            planet_mass=arguments.planet_mass,
            library=collml.load(arguments.library) if arguments.library else builtin,
            figure_format=arguments.format,
        )
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(f"collml: {message}", file=sys.stderr)
    print(f"Wrote {arguments.out}, and its figures in {folder}")
