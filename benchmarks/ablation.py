"""What each member of the `default` recipe adds, by the cross-validation of `collml train`."""

from typing import Any

import joblib
import numpy as np
import pandas as pd
from collml.bundle import Bundle
from collml.evaluation.scores import subsets
from collml.evaluation.validation import FOLDS, in_parallel
from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.native import lib
from collml.tables.public import public_runs
from collml.tables.schema import Runs, impacts_of
from collml.training.emulator.model import Emulator
from collml.training.folds import fold_numbers
from collml.training.recipes import fit_bundle


def variants(model: Emulator, impacts: Floats) -> dict[str, Outcomes]:
    outputs = model.member_outputs(impacts)

    def changed(columns: Any, values: Any) -> Outcomes:
        altered = outputs.copy()
        altered[:, columns] = values
        return model.range.assemble(impacts, altered)

    log_sigma = outputs[:, lib.COLLML_LOG_SIGMA]
    return {
        "all members": model.range.assemble(impacts, outputs),
        "a constant for the forest": changed(
            lib.COLLML_LOG_SIGMA, np.log(np.exp(log_sigma).mean())
        ),
        "no process: network everywhere": changed(lib.COLLML_FAMILIARITY, 1),
        "no network: law everywhere": changed(lib.COLLML_FAMILIARITY, 0),
    }


def report(runs: Runs, folds: Any, bundles: list[Bundle]) -> None:
    frames = []
    for fold, bundle in enumerate(bundles):
        held = runs[folds == fold]
        model = Emulator.from_parameters(bundle.parameters)
        for name, out in variants(model, impacts_of(held)).items():
            error = out.xi - held.xi.to_numpy()
            half_width = 1.96 * out.xi_sigma
            measures = pd.DataFrame(
                {
                    "MSE": error**2,
                    "flagged": out.status > 0,
                    "covered": abs(error) <= half_width,
                    # Gneiting & Raftery 2007: width plus misses; lower is better.
                    "interval score": 2 * half_width + 40 * (abs(error) - half_width).clip(0),
                }
            )
            frames += [measures[rows].assign(subset=s, variant=name) for s, rows in subsets(held)]
    means = pd.concat(frames).groupby(["variant", "subset"], sort=False).mean()
    for measure in means:
        print(
            f"\n{measure}\n{means[measure].unstack(sort=False).to_string(float_format='{:.4f}'.format)}"
        )


def main() -> None:
    runs = public_runs()
    folds = fold_numbers(runs, FOLDS, seed=0)
    tasks = [joblib.delayed(fit_bundle)(runs[folds != fold], "default") for fold in range(FOLDS)]
    report(runs, folds, in_parallel(tasks, "fitting five folds"))


if __name__ == "__main__":
    main()
