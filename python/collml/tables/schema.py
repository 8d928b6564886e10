"""The one form in which SPH runs reach training and scoring: a DataFrame with `COLUMNS`."""

import hashlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from collml.runtime.arrays import Floats, pointer
from collml.runtime.native import lib
from collml.runtime.quantities import DEFAULTS, INPUTS

Runs: TypeAlias = pd.DataFrame

# Earth masses and mass fractions; NaN where a table does not say. A mass of 0 means that there is
# no such body.
OPTIONAL = ("m_second", "core_largest", "core_second", "water_largest", "water_second")
# `source` names the table. Rows of one `group` stay in one fold, whatever their table. `weight`
# says how much a row counts in training. A user's own inputs follow, under their own names.
COLUMNS = ("source", "group", "weight", *INPUTS, "xi", *OPTIONAL)


def xi_of(table: pd.DataFrame) -> "pd.Series[float]":
    return (table.m_largest / table.m_target - 1) / table.mass_ratio


def set_up_names(runs: Runs, own_inputs: Sequence[str] = ()) -> "pd.Series[str]":
    """The same text for runs with the same inputs, in any table."""
    inputs = (runs[[*INPUTS, *own_inputs]].astype(np.float32) + 0.0).set_axis(
        range(len(INPUTS) + len(own_inputs)), axis=1
    )
    return "set-up " + pd.util.hash_pandas_object(inputs, index=False).astype(str)


def make_runs(source: str, own_inputs: Sequence[str] = (), /, **columns: Any) -> Runs:
    """Runs from the four inputs, `xi` or `m_largest`, `own_inputs` and any other `COLUMNS`.

    xi is clipped to 1: more is rounding or mass noise. A row without a `group` shares one with
    the repeats of its set-up.
    """
    runs = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
    if "xi" not in runs:
        runs["xi"] = xi_of(runs)
    runs = runs.reindex(columns=[*COLUMNS, *own_inputs]).fillna({"weight": 1.0, **DEFAULTS})
    groups = runs.group.astype("string").fillna("")
    groups = groups.mask(groups == "", set_up_names(runs, own_inputs))
    return runs.assign(source=source, group=groups.astype(str), xi=runs.xi.clip(upper=1))


def impacts_of(runs: Runs, own_inputs: Sequence[str] = ()) -> Floats:
    """One row a run, laid out as `collml_impact`, with `own_inputs` in its first free slots."""
    return np.array(runs[[*INPUTS, *own_inputs]], dtype=np.float64, order="C")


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
