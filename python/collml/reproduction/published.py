"""The figures that the paper reports (ApJ, doi:10.3847/1538-4357/ab2bfb)."""

import pandas as pd

MEASURES = ["mse_validation", "mse_test", "test_within_0.25", "all_within_0.25", "all_within_0.1"]

# For the two scaling laws the paper gives one MSE, over all rows.
TABLE_1 = pd.DataFrame.from_dict(
    {
        "forest_xi": (0.0312, 0.041, 0.88, 0.91, 0.77),
        "forest_over_target": (0.038, 0.05, 0.86, 0.91, 0.74),
        "forest_over_total": (0.025, 0.05, 0.89, 0.91, 0.72),
        "forest_gabriel": (0.031, 0.042, 0.90, 0.90, 0.76),
        "forest_ls12": (0.033, 0.045, 0.85, 0.90, 0.77),
        "forest_geometric": (0.026, 0.041, 0.90, 0.92, 0.78),
        "nested_basic": (0.043, 0.051, 0.91, 0.90, 0.75),
        "nested_ls12": (0.043, 0.043, 0.89, 0.90, 0.73),
        "nested_geometric": (0.044, 0.045, 0.90, 0.90, 0.71),
        "gaussian_process": (0.045, 0.057, 0.76, 0.89, 0.51),
        "ensemble": (0.025, 0.037, 0.88, 0.92, 0.74),
        "ls12": (0.15, 0.15, None, 0.73, 0.55),
        "gabriel_refit": (0.14, 0.14, None, 0.74, 0.45),
    },
    orient="index",
    columns=MEASURES,
).rename_axis("model")

CLASS_MEASURES = ["precision", "recall", "f1", "samples"]
SAMPLES = ["classifier_validation", "classifier_test", "regression_rows"]
REGIMES = ["perfect_accretion", "partial_accretion", "hit_and_run", "erosion"]

TABLE_2 = pd.DataFrame(
    [
        (0.76, 0.72, 0.74, 67),
        (0.81, 0.84, 0.82, 110),
        (0.93, 0.92, 0.93, 155),
        (0.95, 0.99, 0.97, 84),
        (0.86, 0.75, 0.80, 16),
        (0.67, 0.73, 0.70, 11),
        (0.81, 0.87, 0.84, 15),
        (0.80, 0.80, 0.80, 5),
        (0.80, 0.60, 0.78, 88),
        (0.71, 0.81, 0.77, 108),
        (0.92, 0.96, 0.92, 178),
        (0.91, 0.92, 0.96, 89),
    ],
    index=pd.MultiIndex.from_product([SAMPLES, REGIMES], names=["sample", "regime"]),
    columns=CLASS_MEASURES,
)
