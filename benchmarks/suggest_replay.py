"""Do `collml suggest`'s choices lower the test error faster than random ones?

Each replay hides most of a real table, starts from 100 of its runs, and adds ten batches of 20 from
the hidden rest. A forest, which takes no part in choosing, is refitted and scored on held-out
groups of runs.
"""

import argparse

import joblib
import numpy as np
import pandas as pd
from collml.evaluation.scores import subsets
from collml.evaluation.suggest import choose, tree_features
from collml.evaluation.validation import in_parallel
from collml.runtime.quantities import INPUTS
from collml.tables.public import public_runs
from collml.tables.schema import Runs
from collml.training.folds import fold_numbers
from collml.training.members.forest import fit_forest, forest_margins

START, BATCH, BATCHES, POOL = 100, 20, 10, 1500


def replay(runs: Runs, seed: int, *, guided: bool) -> list[float]:
    """The test MSE after half of the batches and after all."""
    impacts, xi = runs[list(INPUTS)], runs.xi.to_numpy()
    features = tree_features(impacts)
    test = fold_numbers(runs, 4, seed) == 0
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~test))[: START + POOL]
    known, hidden = order[:START], order[START:]
    errors = []
    for batch in range(1, BATCHES + 1):
        picked = np.arange(BATCH)
        if guided:
            picked = choose(
                runs.iloc[known], impacts.iloc[hidden], impacts.iloc[order], BATCH, seed
            )
        known, hidden = np.r_[known, hidden[picked]], np.delete(hidden, picked)
        if batch in (BATCHES // 2, BATCHES):
            settings = {"max_depth": 4, "eta": 0.08, "subsample": 0.8, "colsample_bynode": 0.5}
            forest = fit_forest(features[known], np.arcsinh(xi[known]), 200, **settings)
            predicted = np.sinh(forest_margins(forest, features[test]))
            errors.append(
                np.mean((predicted.clip(-1 / runs.mass_ratio.to_numpy()[test], 1) - xi[test]) ** 2)
            )
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replays", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    runs = public_runs("valencia2019", "burger2020", "timpe2020")
    seeds = range(arguments.seed, arguments.seed + arguments.replays)
    rows = []
    for name, chosen in subsets(runs):
        tasks = [
            joblib.delayed(replay)(runs[chosen], seed, guided=guided)
            for guided in (False, True)
            for seed in seeds
        ]
        at_random, guided = np.reshape(in_parallel(tasks, name), (2, len(seeds), 2))
        wins = np.sum(guided[:, 1] < at_random[:, 1])
        rows.append([name, *np.ravel([at_random.mean(0), guided.mean(0)], order="F"), wins])
    columns = ["subset", "random 200", "suggested 200", "random 300", "suggested 300", "wins"]
    print(pd.DataFrame(rows, columns=columns).to_string(index=False, float_format="{:.4f}".format))


if __name__ == "__main__":
    main()
