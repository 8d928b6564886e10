"""XGBoost forests: reproducible fitting, and storage as JSON data."""

import json
from typing import Any

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray


def fit_forest(
    features: ArrayLike,
    target: ArrayLike,
    trees: int,
    weight: ArrayLike | None = None,
    **settings: Any,
) -> xgboost.Booster:
    """One thread, so that the result does not depend on the machine's core count."""
    rows = xgboost.DMatrix(np.asarray(features, np.float32), target, weight=weight, nthread=1)
    return xgboost.train({"nthread": 1, **settings}, rows, trees)


def forest_margins(
    forest: xgboost.Booster, features: ArrayLike, trees: int = 0
) -> NDArray[np.float32]:
    """The raw sums of leaves, as the compiled forest gives them; of the first `trees`, or all."""
    rows = np.asarray(features, np.float32)
    return np.asarray(
        forest.inplace_predict(rows, iteration_range=(0, trees), predict_type="margin")
    )


def forest_to_json(forest: xgboost.Booster) -> Any:
    return json.loads(forest.save_raw("json"))


def forest_from_json(data: Any) -> xgboost.Booster:
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(json.dumps(data).encode()))
