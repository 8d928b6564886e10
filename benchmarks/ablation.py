"""What each member of the `default` recipe adds, from the models that `collml train` kept."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
from collml.bundle import Bundle
from collml.evaluation.scores import subsets
from collml.evaluation.validation import fold_rows, held_out_outcomes, table_rows
from collml.runtime.native import lib
from collml.tables.public import public_runs
from collml.tables.schema import impacts_of
from collml.training.emulator.model import Emulator


def law_alone(model: Emulator) -> Emulator:
    """Every impact is then slower than the runs, which hands it to the law."""
    explored = model.explored.copy()
    explored[:, lib.COLLML_F_LOG_SPEED] = 100
    return replace(model, explored=explored)


VARIANTS: dict[str, Callable[[Emulator], Emulator]] = {
    "all members": lambda model: model,
    "no forest": lambda model: replace(model, forest=None),
    "no process": lambda model: replace(model, errors=replace(model.errors, unexplored=0)),
    "codes agree": lambda model: replace(model, errors=replace(model.errors, between_codes=0)),
    "the law alone": law_alone,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of `collml train --leave-tables-out --keep`")
    folder, runs = parser.parse_args().folder, public_runs()
    for method, held in {"five folds": fold_rows(runs, 0), "left out": table_rows(runs)}.items():
        bundles = [Bundle.load(folder / f"{name}.json") for name in held]
        models = [Emulator.from_parameters(bundle.parameters) for bundle in bundles]
        means: dict[tuple[str, str], pd.Series[float]] = {}
        for name, variant in VARIANTS.items():
            parts = zip(held.values(), (variant(model).outcomes for model in models), strict=True)
            out = held_out_outcomes(impacts_of(runs), list(parts))
            error = abs(out.xi - runs.xi)
            terms = pd.DataFrame({"MSE": error**2, "covered": error <= 1.96 * out.xi_sigma})
            means |= {(name, subset): terms[rows].mean() for subset, rows in subsets(runs)}
        for measure, values in pd.DataFrame(means).T.items():
            table = values.unstack(sort=False).to_string(float_format="{:.4f}".format)
            print(f"\n{method}: {measure}\n{table}")


if __name__ == "__main__":
    main()
