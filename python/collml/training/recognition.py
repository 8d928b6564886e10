"""Recognises the rows that a model was trained on, without storing them.

A bundle keeps short one-way hashes of each run's rounded inputs, and nothing of its outcome. One
hash is of the four required inputs. Each other input that is not at its default adds a hash of
itself with those four, so that a copy of the table with fewer columns is recognised too.
"""

import hashlib
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from collml.bundle import TrainingTable
from collml.runtime.arrays import Floats
from collml.runtime.quantities import DEFAULTS, REQUIRED
from collml.tables.schema import Runs

Hashes = NDArray[np.uint64]

STEP = 2e-3  # inputs are rounded to steps of this relative size
SLACK = 5e-4  # and are still recognised after being written with four digits
SMALLEST = 1e-30  # the steps are even below this
CHECKSUM_COLUMNS = [*REQUIRED, "core_target", "core_impactor", "xi"]


def _steps(values: Floats, shift: float = 0) -> Hashes:
    steps = np.rint((np.arcsinh(values / SMALLEST) + shift) / STEP)
    return np.asarray(steps.astype(np.int64).view(np.uint64))


def _mixed(hashes: Hashes, steps: Hashes | int) -> Hashes:
    """The finaliser of SplitMix64. It is written out because stored hashes must never change."""
    mixed = hashes + np.uint64(0x9E3779B97F4A7C15) + np.asarray(steps, np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed)


def _set_ups(runs: Runs, shifts: Sequence[float]) -> Hashes:
    hashes = np.zeros(len(runs), np.uint64)
    for name, shift in zip(REQUIRED, shifts, strict=True):
        hashes = _mixed(hashes, _steps(runs[name].to_numpy(float), shift))
    return hashes


def _with_input(set_ups: Hashes, runs: Runs, name: str, shift: float = 0) -> Hashes:
    named = _mixed(set_ups, int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]))
    return _mixed(named, _steps(runs[name].to_numpy(float), shift))


def _given(runs: Runs, own_inputs: Sequence[str], margin: float) -> dict[str, NDArray[np.bool_]]:
    """The rows in which each further input is not at its default."""
    return {
        **{name: abs(runs[name].to_numpy() - value) > margin for name, value in DEFAULTS.items()},
        **{name: np.ones(len(runs), bool) for name in own_inputs},
    }


def _checksum(runs: Runs) -> str:
    """Identifies a whole table, whatever its name and order. Format 1 stored the same."""
    rows = (runs.assign(xi=runs.xi.round(6) + 0.0)[CHECKSUM_COLUMNS]).to_numpy("<f4")
    return hashlib.sha256(rows[np.lexsort(rows.T)].tobytes()).hexdigest()


def training_table(runs: Runs, own_inputs: Sequence[str]) -> TrainingTable:
    set_ups = _set_ups(runs, [0] * len(REQUIRED))
    given = _given(runs, own_inputs, SLACK).items()
    hashes = np.concatenate([set_ups, *(_with_input(set_ups, runs, n)[rows] for n, rows in given)])
    return TrainingTable(len(runs), _checksum(runs), np.unique(hashes.astype("<u4")).tobytes())


def recognised(runs: Runs, table: TrainingTable, own_inputs: Sequence[str]) -> NDArray[np.bool_]:
    """The rows whose set-up is in the training table."""
    if table.row_hashes is None:
        return np.full(len(runs), _checksum(runs) == table.sha256)
    stored = pd.Index(np.frombuffer(table.row_hashes, "<u4", len(table.row_hashes) // 4)).unique()

    def known(hashes: Hashes) -> NDArray[np.bool_]:
        return np.asarray(stored.get_indexer(hashes.astype("<u4")) >= 0)

    seen = np.zeros(len(runs), bool)
    for shifts in product((-SLACK, SLACK), repeat=len(REQUIRED)):
        set_ups = _set_ups(runs, shifts)
        rows = np.flatnonzero(known(set_ups) & ~seen)
        if not len(rows):
            continue
        likely, set_ups, same = runs.iloc[rows], set_ups[rows], np.ones(len(rows), bool)
        for name, given in _given(likely, own_inputs, 2 * SLACK).items():
            below, above = (known(_with_input(set_ups, likely, name, s)) for s in (-SLACK, SLACK))
            same &= below | above | ~given
        seen[rows[same]] = True
    return seen
