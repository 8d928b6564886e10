"""The one form in which SPH runs reach training and scoring: a DataFrame with `COLUMNS`."""

import hashlib
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from collml.runtime.arrays import IMPACT_FIELDS, Floats, pointer
from collml.runtime.native import lib
from collml.runtime.outcome import DEFAULT_CORE

Runs: TypeAlias = pd.DataFrame

# Earth masses and iron mass fractions; NaN where a table does not say. A mass of 0 means that
# there is no such body.
OPTIONAL = ("m_second", "core_largest", "core_second")
# `source` names the table. Rows of one `group` stay in one fold.
COLUMNS = ("source", "group", *IMPACT_FIELDS, "xi", *OPTIONAL)


def xi_of(table: pd.DataFrame) -> "pd.Series[float]":
    return (table.m_largest / table.m_target - 1) / table.mass_ratio


def make_runs(source: str, **columns: Any) -> Runs:
    """Runs from the four inputs, `xi` or `m_largest`, and any other `COLUMNS`.

    xi is clipped to 1: more is rounding or mass noise. Without `group`, each row is its own.
    """
    runs = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
    if "xi" not in runs:
        runs["xi"] = xi_of(runs)
    for core in ("core_target", "core_impactor"):
        runs[core] = runs.get(core, DEFAULT_CORE)
    groups = runs.get("group", runs.index)
    return runs.assign(
        source=source,
        group=[f"{source}/{group}" for group in groups],
        xi=runs.xi.clip(upper=1),
    ).reindex(columns=COLUMNS)


def impacts_of(runs: Runs) -> Floats:
    """One row a run, laid out as `collml_impact`."""
    return np.array(runs[list(IMPACT_FIELDS)], dtype=np.float64, order="C")


def regimes_of(xi: Floats) -> np.typing.NDArray[np.intc]:
    """The `Regime` of each accretion efficiency."""
    xi = np.ascontiguousarray(xi, dtype=np.float64)
    regimes = np.empty(xi.shape, np.intc)
    lib.collml_train_regimes(xi.size, pointer(xi), pointer(regimes, "int"))
    return regimes


def checksum(runs: Runs) -> str:
    """Identifies a set of cleaned rows, whatever their file was called and however ordered."""
    rows = np.c_[impacts_of(runs), runs.xi.round(6) + 0.0].astype("<f4")
    return hashlib.sha256(rows[np.lexsort(rows.T)].tobytes()).hexdigest()
