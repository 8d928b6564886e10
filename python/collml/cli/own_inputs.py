"""The option by which `train` and `suggest` take further columns as inputs."""

import argparse
import re

from collml.runtime.quantities import INPUTS


def input_name(heading: str) -> str:
    """`envelope mass (kg)` is called envelope_mass. The table's reader takes care of its unit."""
    return re.sub(r"[\s./-]+", "_", re.split(r"[(\[]", heading)[0].strip())


def add_input_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input",
        type=input_name,
        action="append",
        default=[],
        metavar="COLUMN",
        help="a further numeric column that the outcome depends on; repeat it",
    )


def own_inputs_of(arguments: argparse.Namespace) -> tuple[str, ...]:
    """Built-in inputs are always used, so naming one changes nothing."""
    return tuple(name for name in dict.fromkeys(arguments.input) if name.lower() not in INPUTS)
