"""`--column`, which every command that reads a table has."""

import argparse
import re
from typing import Any


class _Collect(argparse.Action):
    def __call__(
        self, parser: Any, arguments: argparse.Namespace, text: Any, option: str | None = None
    ) -> None:
        found = re.fullmatch(r"([^=:]+)(?:=(.*)|(:.+))", text, re.S)
        if not found:
            parser.error(f"--column {text}: write NAME=HEADER, NAME=HEADER:UNIT or NAME:UNIT")
        assert found
        name = found[1].strip()
        if name in arguments.columns:
            parser.error(f"--column {name} is given twice; write it once, as NAME=HEADER:UNIT")
        arguments.columns = arguments.columns | {name: found[3] or found[2]}


def add_column_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        action=_Collect,
        dest="columns",
        default={},
        metavar="NAME=HEADER:UNIT",
        help="read NAME from the column HEADER, in UNIT; either may be left out, as in "
        "m_target=M1 or angle_deg:rad. NAME= says that the table has no such column. Repeat it",
    )
