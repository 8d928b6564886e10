"""A group's own SPH runs, checked row by row.

A `source` is a path, "-" for standard input, a DataFrame, an astropy Table or a dict of arrays.
`own_inputs` names further input columns, and may map each to its unit. `columns` does what
`--column` does: `{"m_target": "M1:kg", "angle_deg": ":rad"}`.
"""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from collml.errors import TableError
from collml.runtime.arrays import impact_statuses
from collml.runtime.native import lib, text
from collml.runtime.quantities import DEFAULTS, INPUTS, MATERIALS, REQUIRED
from collml.tables.cells import NOT_GIVEN
from collml.tables.claims import Request
from collml.tables.plausibility import check_remnants
from collml.tables.reader import Chunk, read_chunks
from collml.tables.schema import COLUMNS, OPTIONAL, Runs, make_runs, xi_of

MAX_ROWS = 200_000
RESULTS = ("xi", "m_largest", *OPTIONAL, "weight", "group")
# Remnants may outweigh the colliders by this share through rounding or particle noise.
MASS_TOLERANCE = 0.02


@dataclass
class Cleaned:
    runs: Runs
    notes: list[str]  # one for every row that was dropped or clipped
    units: dict[str, str]  # of the own inputs; empty where none was declared


def check_size(rows: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"{name} has more than {MAX_ROWS:,} rows, the limit; use a sample")


def _groups(cells: pl.Series) -> list[str]:
    """Group 7 is the same whether a file writes it as 7 or as 7.0."""
    names = cells.cast(pl.String).fill_null("").str.strip_chars()
    names = names.str.replace(r"^(-?\d+)\.0+$", "$1")
    return ["" if name.lower() in NOT_GIVEN else name for name in names]


def _units_of(own_inputs: Collection[str]) -> dict[str, str]:
    return dict(own_inputs) if isinstance(own_inputs, Mapping) else dict.fromkeys(own_inputs, "")


def _read(
    source: Any,
    name: str,
    results: tuple[str, ...],
    own_inputs: Collection[str],
    columns: Mapping[str, str] | None,
) -> tuple[pd.DataFrame, Chunk]:
    """The quantities that the table gives, indexed as it labels its rows, and its last chunk."""
    if built_in := [own for own in own_inputs if own in (*COLUMNS, *RESULTS)]:
        raise TableError(f"{built_in[0]} is one of collml's own columns, not a further input")
    request = Request(results, _units_of(own_inputs), columns or {})
    frames = []
    for chunk in read_chunks(source, request, name):
        frames.append(pd.DataFrame(chunk.values, index=pd.Index(list(chunk.block.labels))))
        if "group" in chunk.columns:
            frames[-1]["group"] = _groups(chunk.block.cells[chunk.columns["group"].position])
        check_size(sum(map(len, frames)), chunk.table)
    return pd.concat(frames), chunk


def read_collisions(
    source: Any, *, own_inputs: Collection[str] = (), columns: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The inputs alone, with their defaults filled in. An impossible row is an error."""
    table, chunk = _read(source, "table", (), own_inputs, columns)
    table = table.reindex(columns=[*INPUTS, *own_inputs]).fillna(DEFAULTS)
    reasons = _first_reasons(_faults_of_inputs(table, own_inputs))
    for label, reason in zip(table.index, reasons, strict=True):
        if reason:
            raise TableError(f"{chunk.block.origin} {label}: {reason}")
    return table.reset_index(drop=True)


def clean(
    source: Any,
    name: str = "table",
    own_inputs: Collection[str] = (),
    *,
    columns: Mapping[str, str] | None = None,
) -> Cleaned:
    """Reads runs, drops impossible rows and clips noisy ones. `name` is for a table in memory."""
    table, chunk = _read(source, name, RESULTS, own_inputs, columns)
    name, labels = chunk.table, table.index
    if not {"xi", "m_largest"} & set(table):
        raise TableError(
            f"{name} has neither an m_largest nor an xi column; name one, or use --column"
        )
    check_remnants(name, {key: table[key].to_numpy() for key in table}, chunk.columns)
    table = table.reindex(columns=[*INPUTS, *RESULTS, *own_inputs]).reset_index(drop=True)
    table = table.fillna(DEFAULTS)
    from_mass = table.xi.isna()
    table["xi"] = table.xi.fillna(xi_of(table))

    faults = _faults_of_inputs(table, own_inputs) | _faults_of_results(table, from_mass)
    reasons = _first_reasons(faults)
    kept = reasons == ""
    if 2 * kept.sum() <= len(table):
        first = f"; the first: {reasons[~kept].iloc[0]}" if len(table) else ""
        raise TableError(f"{name}: only {kept.sum()} of {len(table)} rows are usable{first}")
    notes = ("dropped: " + reasons).mask(kept, "")
    notes = notes.mask(kept & (table.xi > 1 + 1e-6), table.xi.map("clipped: xi {:.7g} to 1".format))
    lines = [f"{chunk.block.origin} {labels[row]}: {note}" for row, note in notes.items() if note]
    asked = _units_of(own_inputs)
    units = {own: asked[own] or column.unit for own, column in chunk.own_columns.items()}
    runs = make_runs(name, tuple(own_inputs), **table[kept])
    runs.attrs["units"] = units
    return Cleaned(runs, lines, units)


def read_own_table(
    source: Any, *, own_inputs: Collection[str] = (), columns: Mapping[str, str] | None = None
) -> Cleaned:
    """Reads a table with the four inputs and `m_largest` or `xi`."""
    return clean(source, own_inputs=own_inputs, columns=columns)


def as_runs(
    source: Any, *, own_inputs: Collection[str] = (), columns: Mapping[str, str] | None = None
) -> Runs:
    """Runs that are clean already pass through. Of other tables, each dropped row is a warning."""
    if isinstance(source, pd.DataFrame) and not columns and {*COLUMNS, *own_inputs} <= {*source}:
        return source
    cleaned = clean(source, own_inputs=own_inputs, columns=columns)
    if cleaned.notes:
        warnings.warn("\n".join(cleaned.notes), stacklevel=3)
    return cleaned.runs


def _first_reasons(faults: Mapping[str, Any]) -> "pd.Series[str]":
    return pd.Series(np.select(list(faults.values()), list(faults), ""))


def _faults_of_inputs(table: pd.DataFrame, own_inputs: Collection[str]) -> dict[str, Any]:
    """For each reason to drop a row, the rows that it applies to."""
    statuses = impact_statuses(table[list(INPUTS)].to_numpy(np.float64))
    return {
        **{f"{name} is not given": table[name].isna() for name in (*REQUIRED, *own_inputs)},
        **{f"{name} is over 1e30 in size": table[name].abs() > 1e30 for name in own_inputs},
        **{text(lib.collml_status_message(s)): statuses == s for s in set(statuses) if s < 0},
    }


def _faults_of_results(table: pd.DataFrame, from_mass: "pd.Series[bool]") -> dict[str, Any]:
    total = 1 + table.mass_ratio
    largest = 1 + table.xi * table.mass_ratio
    second = table.m_second / table.m_target
    faults = {
        "neither m_largest nor xi is given": table.xi.isna(),
        "m_largest is 0, read as a failed identification": from_mass & (table.m_largest == 0),
        "a remnant's mass is negative": (largest < -1e-9) | (second < 0),
        "the remnants outweigh the colliders (masses are in Earth masses)": (
            largest + second.fillna(0) > total * (1 + MASS_TOLERANCE)
        ),
        "m_second exceeds the largest remnant": second > largest + total * MASS_TOLERANCE,
        "weight must be finite and above 0": (table.weight <= 0) | np.isinf(table.weight),
    }
    for body in ("largest", "second"):
        fractions = table[[f"{material}_{body}" for material in MATERIALS]]
        impossible = ((fractions < 0) | (fractions > 1)).any(axis=1)
        faults[f"the {body} remnant's core and water fractions are not from 0 to 1 together"] = (
            impossible | (fractions.sum(axis=1) > 1 + MASS_TOLERANCE)
        )
    return faults
