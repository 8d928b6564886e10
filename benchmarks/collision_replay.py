"""Does a model give planets the right iron and water after a whole history of collisions?

Each N-body run of Burger et al. 2020 is replayed with its real masses, speeds and angles, but a
remnant carries the composition that the model gave it into its next collision. A run is replayed by
the fold's model that was not trained on it.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from collml.bundle import Bundle
from collml.evaluation.compare import Candidate
from collml.evaluation.scores import measure
from collml.evaluation.validation import FOLDS, Predictor, predictors
from collml.runtime.arrays import Floats
from collml.runtime.quantities import MATERIALS
from collml.tables.public import EARTH_MASS_KG, public_runs, read_burger_table
from collml.tables.sources import table_path

FLOORS = (0.5, 0.1, 0)  # Earth masses; the final bodies above each are scored
REMNANTS = ("largest", "second")

# From the four inputs and the fractions (material, collider) to those (material, remnant).
Rule = Callable[[Floats, Floats], Floats]


def mixing(impact: Floats, fractions: Floats) -> Floats:
    mean = np.average(fractions, axis=1, weights=[1, impact[1]])
    return np.column_stack([mean, mean])


def rule_of(predict: Predictor) -> Rule:
    def rule(impact: Floats, fractions: Floats) -> Floats:
        out = predict(np.r_[impact, fractions.ravel()][None])
        found = np.array([[getattr(out, f"{m}_{body}")[0] for body in REMNANTS] for m in MATERIALS])
        # A remnant that the model did not expect is as the body that it came from.
        return np.where([out.m_largest[0] > 0, out.m_second[0] > 0], found, fractions)

    return rule


def replay(collisions: pd.DataFrame, rule: Rule) -> pd.DataFrame:
    """The remnants that never collide again: mass, and true and predicted fractions."""
    bodies: dict[float, list[tuple[Floats, list[float]]]] = {}  # a mass identifies its remnant
    for row in collisions.sort_values("number").to_dict("records"):
        fractions = [
            bodies[mass].pop()[0]
            if bodies.get(mass := row[f"m_{body}"])
            else [row[f"{material}_{body}"] for material in MATERIALS]
            for body in ("target", "impactor")
        ]
        masses = row["m_target"] / EARTH_MASS_KG, row["m_impactor"] / row["m_target"]
        impact = np.array([*masses, row["v_ratio"], row["angle_deg"]])
        for body, predicted in zip(REMNANTS, rule(impact, np.transpose(fractions)).T, strict=True):
            if row[f"m_{body}"] > 0:
                true = [row[f"{material}_{body}"] for material in MATERIALS]
                bodies.setdefault(row[f"m_{body}"], []).append((predicted, true))
    rows = [[mass, *ours, *true] for mass, found in bodies.items() for ours, true in found]
    return pd.DataFrame(rows, columns=["mass", *MATERIALS, *(f"true_{m}" for m in MATERIALS)])


def errors(finals: pd.DataFrame) -> dict[str, str]:
    """RMS errors of the fractions, with intervals from resampling the runs."""
    terms = {f"{m}_rms": (finals[m] - finals[f"true_{m}"]) ** 2 for m in MATERIALS}
    found = measure(pd.DataFrame(terms), finals.run)
    bias = (finals.core - finals.true_core).mean()
    return {"bodies": str(len(finals)), "core_bias": f"{bias:+.4f}"} | {
        name: f"{found[name]:.2g} [{found[name + '_low']:.2g}, {found[name + '_high']:.2g}]"
        for name in terms
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folds", type=Path, help="the folder of `collml train --keep`")
    folder = parser.parse_args().folds
    table, runs = read_burger_table(table_path("burger2020")), public_runs("burger2020")
    finals = []
    with predictors(compiled=True) as predictor:
        for fold in range(FOLDS):
            bundle = Bundle.load(folder / f"fold-{fold}.json")
            seen = pd.Series(Candidate.of_bundle("fold", bundle).trained_on(runs), table.index)
            # A few rows of an unseen run can share their rounded inputs with a training row.
            unseen = table[seen.groupby(table.run).transform("mean") < 0.5]
            rules = {
                "model": rule_of(predictor(bundle)),
                "ls12": rule_of(Candidate.named("ls12").outcomes),
                "mixing": mixing,
            }
            finals += [
                replay(collisions, rule).assign(run=run, rule=name)
                for run, collisions in unseen.groupby("run")
                for name, rule in rules.items()
            ]
    bodies = pd.concat(finals, ignore_index=True)
    rows = [
        {"heavier than": floor, "rule": rule, **errors(its)}
        for floor in FLOORS
        for rule, its in bodies[bodies.mass > floor * EARTH_MASS_KG].groupby("rule", sort=False)
    ]
    print(f"{bodies.run.nunique()} runs\n{pd.DataFrame(rows).to_string(index=False)}")


if __name__ == "__main__":
    main()
