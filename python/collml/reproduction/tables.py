"""Our Tables 1 and 2 beside the paper's, and a test of each of its conclusions."""

import numpy as np
import pandas as pd

from collml.bundle import Bundle
from collml.reproduction.published import MEASURES, TABLE_1, TABLE_2
from collml.reproduction.split import Prediction, Split
from collml.runtime.arrays import Floats

# Each says that the best of the first models has a lower test MSE than the best of the second.
CLAIMS = {
    "xi is the best training target": (["forest_xi"], ["forest_over_target", "forest_over_total"]),
    "forests beat the nested model": (["forest_xi"], ["nested_basic"]),
    "forests beat the Gaussian process": (["forest_xi"], ["gaussian_process"]),
    "Gabriel features do not help": (["forest_xi"], ["forest_gabriel"]),
    "LS12 features do not help": (["forest_xi"], ["forest_ls12"]),
    "geometric features help a little": (["forest_geometric"], ["forest_xi"]),
    "the ensemble beats its members": (
        ["ensemble"],
        ["forest_xi", "forest_gabriel", "forest_geometric", "gaussian_process"],
    ),
    "learning beats the scaling laws": (["ensemble"], ["ls12", "gabriel_refit"]),
}


def _measures(prediction: Prediction, xi: Floats) -> list[float]:
    error = pd.Series(abs(prediction.xi - xi)).dropna()
    test, validation = error[prediction.test], error.drop(prediction.test)
    columns = (validation**2, test**2, test <= 0.25, error <= 0.25, error <= 0.1)
    return [column.mean() for column in columns]


def by_split(splits: list[Split], xi: Floats) -> pd.DataFrame:
    rows = [
        [number, model, *_measures(split.predictions[model], xi)]
        for number, split in enumerate(splits)
        for model in TABLE_1.index
    ]
    return pd.DataFrame(rows, columns=["split", "model", *MEASURES])


def table_1(scores: pd.DataFrame) -> pd.DataFrame:
    """Means and standard deviations over the splits."""
    groups = scores.drop(columns="split").groupby("model", sort=False)
    table = groups.mean().join([groups.std().add_suffix("_spread"), TABLE_1.add_prefix("paper_")])
    excess = (table.mse_test - table.paper_mse_test) / table.mse_test_spread
    table["verdict"] = np.select([excess > 1, excess < -1], ["above", "below"], "within the spread")
    stored = Bundle.builtin("default").scores["paper"]["all"]
    table.loc["default", ["mse_test", "test_within_0.25", "all_within_0.25", "all_within_0.1"]] = [
        stored[name] for name in ("mse", "within_0.25", "within_0.25", "within_0.1")
    ]
    table.loc["default", "verdict"] = "not in the paper"
    columns = [c for name in MEASURES for c in (name, f"{name}_spread", f"paper_{name}")]
    return table[[*columns, "verdict"]].reset_index()


def table_2(splits: list[Split]) -> pd.DataFrame:
    ours = sum(split.classes for split in splits) / len(splits)
    table = TABLE_2.add_prefix("paper_").join(ours)
    return table[[c for name in TABLE_2 for c in (name, f"paper_{name}")]].reset_index()


def conclusions(scores: pd.DataFrame) -> pd.DataFrame:
    """Differences are paired by split. The splits share rows, so the verdicts are a guide."""
    mse = scores.pivot(index="split", columns="model", values="mse_test")
    rows = []
    for claim, sides in CLAIMS.items():
        first, second = (mse[side].mean().idxmin() for side in sides)
        lead = mse[second] - mse[first]
        verdict = "holds" if lead.mean() > 0 else "does not hold"
        if abs(lead.mean()) < 2 * lead.sem():
            verdict = "no clear difference"
        rows.append((claim, first, mse[first].mean(), second, mse[second].mean(), verdict))
    return pd.DataFrame(rows, columns=["claim", "model", "mse", "rival", "rival_mse", "verdict"])
