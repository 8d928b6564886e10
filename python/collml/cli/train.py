"""`collml train`."""

import argparse
import os
from pathlib import Path

import collml
from collml.cli.options import add_seed, add_tables, read_tables
from collml.evaluation.compare import Candidate, compare, over_all_regimes
from collml.evaluation.scores import as_table, as_text
from collml.evaluation.validation import train
from collml.tables.public import READERS
from collml.training.recipes import RECIPES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser)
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
    if out.is_dir() or out.resolve() in [Path(table).resolve() for table in tables]:
        raise collml.CollmlError(f"--out {out} is a folder or an input table; name a new file")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise collml.CollmlError(f"cannot write into {out.parent}")


def run(arguments: argparse.Namespace) -> None:
    _check_writable(arguments.out, arguments.tables)
    like_the_paper = arguments.recipe != "default" and not arguments.public
    runs = read_tables(arguments, ("valencia2019",) if like_the_paper else tuple(READERS))
    bundle = train(
        runs,
        arguments.recipe,
        arguments.seed,
        quick=arguments.quick,
        compiled=arguments.compiled,
        leave_tables_out=arguments.leave_tables_out,
        keep=arguments.keep,
    )
    bundle.save(arguments.out)
    ours = Candidate.of_bundle(str(arguments.out), bundle)
    print(as_text(over_all_regimes(compare(runs, [ours, *map(Candidate.named, collml.MODELS)]))))
    if left_out := bundle.further_scores.get("table_left_out"):
        print(f"\nWith each table left out of the training:\n{as_text(as_table(left_out))}")
    print(f"\nWrote {arguments.out}: {len(runs)} runs, fingerprint {bundle.fingerprint}")
