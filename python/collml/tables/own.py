"""A group's own SPH runs, checked row by row."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from collml.errors import TableError
from collml.runtime.arrays import IMPACT_FIELDS, Floats, impact_statuses
from collml.runtime.native import lib, text
from collml.runtime.outcome import DEFAULT_CORE
from collml.tables.layout import REQUIRED
from collml.tables.reader import read_chunks
from collml.tables.schema import OPTIONAL, Runs, impacts_of, make_runs, xi_of

MAX_ROWS = 200_000
NUMERIC = (*IMPACT_FIELDS, "xi", "m_largest", *OPTIONAL)
DEFAULT_CORES = {"core_target": DEFAULT_CORE, "core_impactor": DEFAULT_CORE}
# Remnants may outweigh the colliders by this share through rounding or particle noise.
MASS_TOLERANCE = 0.02


@dataclass
class Cleaned:
    runs: Runs
    notes: list[str]  # one for every row that was dropped or clipped


def _read(path: str | Path, wanted: tuple[str, ...]) -> tuple[pd.DataFrame, str]:
    """The wanted columns, indexed by line, and the table's name."""
    frames = []
    for chunk in read_chunks(str(path), wanted):
        columns = {
            name: chunk.text(name).str.strip_chars().to_list()
            if name == "group"
            else chunk.numbers(name)
            for name in chunk.header.known
        }
        frames.append(pd.DataFrame(columns, index=chunk.lines))
        check_size(sum(map(len, frames)), chunk.table)
    return pd.concat(frames), chunk.table


def read_own_table(path: str | Path) -> Cleaned:
    """Read a table with the four inputs and `m_largest` or `xi`; "-" is standard input."""
    return clean(*_read(path, (*NUMERIC, "group")), "line")


def read_collisions(path: str | Path) -> Floats:
    """The inputs alone, as rows of `collml_impact`."""
    table, name = _read(path, IMPACT_FIELDS)
    impacts = impacts_of(table.reindex(columns=IMPACT_FIELDS).fillna(DEFAULT_CORES))
    for line, status in zip(table.index, impact_statuses(impacts), strict=True):
        if status < 0:
            raise TableError(f"{name}, line {line}: {text(lib.collml_status_message(status))}")
    return impacts


def check_size(rows: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"{name} has more than {MAX_ROWS:,} rows, the limit; use a sample")


def clean(table: pd.DataFrame, name: str, row_word: str = "row") -> Cleaned:
    """Drop impossible rows and clip noisy ones. Notes name a row by its index."""
    if not {"xi", "m_largest"} & set(table):
        raise TableError(f"{name} has neither an m_largest nor an xi column")
    check_size(len(table), name)
    labels = table.index
    table = table.reindex(columns=[*NUMERIC, "group"]).reset_index(drop=True)
    table = table.fillna(DEFAULT_CORES)
    from_mass = table.xi.isna()
    table["xi"] = table.xi.fillna(xi_of(table))

    reasons = _reasons_to_drop(table, from_mass)
    kept = reasons == ""
    notes = ("dropped: " + reasons).mask(kept, "")
    notes = notes.mask(kept & (table.xi > 1 + 1e-9), table.xi.map("clipped: xi {:.4g} to 1".format))
    lines = [f"{name}, {row_word} {labels[row]}: {note}" for row, note in notes.items() if note]
    if 2 * kept.sum() <= len(table):
        first = f"; the first: {reasons[~kept].iloc[0]}" if len(table) else ""
        raise TableError(f"{name}: only {kept.sum()} of {len(table)} rows are usable{first}")

    table = table[kept]
    # Repeats of one set-up must not lie on both sides of a split.
    repeats = "set-up " + table.groupby(list(IMPACT_FIELDS), sort=False).ngroup().astype(str)
    groups = table.group.astype("string").fillna("")
    return Cleaned(make_runs(name, **table.assign(group=groups.mask(groups == "", repeats))), lines)


def _reasons_to_drop(table: pd.DataFrame, from_mass: "pd.Series[bool]") -> "pd.Series[str]":
    statuses = impact_statuses(impacts_of(table))
    total = 1 + table.mass_ratio
    largest = 1 + table.xi * table.mass_ratio
    second = table.m_second / table.m_target
    cores = table[["core_largest", "core_second"]]
    tests = {
        **{f"{name} is not given": table[name].isna() for name in REQUIRED},
        **{text(lib.collml_status_message(s)): statuses == s for s in set(statuses) if s < 0},
        "neither m_largest nor xi is given": table.xi.isna(),
        "m_largest is 0, read as a failed identification": from_mass & (table.m_largest == 0),
        "a remnant's mass is negative": (largest < -1e-9) | (second < 0),
        "the remnants outweigh the colliders (masses are in Earth masses)": (
            largest + second.fillna(0) > total * (1 + MASS_TOLERANCE)
        ),
        "m_second exceeds the largest remnant": second > largest + total * MASS_TOLERANCE,
        "a remnant's core fraction is not from 0 to 1": ((cores < 0) | (cores > 1)).any(axis=1),
    }
    return pd.Series(np.select(list(tests.values()), list(tests), ""))
