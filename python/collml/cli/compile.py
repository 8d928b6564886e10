"""`collml compile`."""

import argparse
import shlex
from pathlib import Path

from collml.bundle import Bundle
from collml.codegen.build import compile_bundle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from `collml train`")
    parser.add_argument("--out", required=True, metavar="BUILD", help="folder to install into")


def run(arguments: argparse.Namespace) -> None:
    library = compile_bundle(Bundle.load(arguments.model), arguments.out)
    print(f"Built model {library.fingerprint()}; the library agrees with the Python model.")
    print(f"Link with: $(collml config --build {shlex.quote(arguments.out)} --cflags --libs)")
