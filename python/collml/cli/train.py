"""`collml train`."""

import argparse
import os
import sys
from pathlib import Path

import collml
from collml.cli.options import add_seed, add_tables, read_tables
from collml.cli.own_inputs import add_input_option, own_inputs_of
from collml.evaluation.compare import Candidate, compare, over_all_regimes
from collml.evaluation.scores import as_table, as_text
from collml.evaluation.validation import train
from collml.files import is_stream
from collml.tables.public import READERS
from collml.training.recipes import RECIPES, check_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser)
    add_input_option(parser)
    parser.add_argument("--recipe", choices=RECIPES, default="default")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="file to write")
    add_seed(parser)
    parser.add_argument("--quick", action="store_true", help="a rough model, to try things out")
    parser.add_argument(
        "--compiled", action="store_true", help="score each fold through a compiled library"
    )
    parser.add_argument(
        "--leave-tables-out",
        action="store_true",
        help="also score each table with a model that was fitted to the others alone",
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="save the models that were fitted for the scores"
    )


def _check_writable(out: Path, tables: list[str]) -> None:
    """Before the training, not after it."""
    if is_stream(out):
        return
    if out.is_dir() or out.resolve() in [Path(table).resolve() for table in tables]:
        raise collml.CollmlError(f"--out {out} is a folder or an input table; name a new file")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise collml.CollmlError(f"cannot write into {out.parent}")


def run(arguments: argparse.Namespace) -> None:
    _check_writable(arguments.out, arguments.tables)
    own_inputs = own_inputs_of(arguments)
    check_recipe(arguments.recipe, own_inputs)
    like_the_paper = arguments.recipe != "default" and not arguments.public
    public = ("valencia2019",) if like_the_paper else tuple(READERS)
    runs = read_tables(arguments, public, own_inputs)
    bundle = train(
        runs,
        arguments.recipe,
        arguments.seed,
        quick=arguments.quick,
        compiled=arguments.compiled,
        own_inputs=own_inputs,
        leave_tables_out=arguments.leave_tables_out,
        keep=arguments.keep,
    )
    bundle.save(arguments.out)
    ours = Candidate.of_bundle(str(arguments.out), bundle)
    comparison = compare(runs, [ours, *map(Candidate.named, collml.MODELS)])
    report = [as_text(over_all_regimes(comparison))]
    if left_out := bundle.further_scores.get("table_left_out"):
        report.append(f"With each table left out of the training:\n{as_text(as_table(left_out))}")
    report.append(f"Wrote {arguments.out}: {len(runs)} runs, fingerprint {bundle.fingerprint}")
    print(*report, sep="\n\n", file=sys.stderr if is_stream(arguments.out) else sys.stdout)
