"""`collml patch`."""

import argparse
from pathlib import Path

from collml.errors import CollmlError
from collml.patch import mercury, swiftest

HOSTS = {"mercury": mercury.prepare, "swiftest": swiftest.prepare}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=HOSTS, type=str.lower)
    parser.add_argument("folder", metavar="DIR", type=Path, help="your copy of its source")


def run(arguments: argparse.Namespace) -> None:
    if not arguments.folder.exists():
        raise CollmlError(f"{arguments.folder} does not exist")
    files, command = HOSTS[arguments.host](arguments.folder)
    originals = {file.path: original for file in files if (original := file.write())}
    for path, original in originals.items():
        print(f"Edited {path}; the original is {original.name}.")
    if not originals:
        print(f"{arguments.folder} is patched already.")
    print(f"Build it with:\n\n{command}")
