"""Several models on the same rows, never scoring one on rows that it was fitted to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from collml.bundle import Bundle, Scores
from collml.errors import InputError
from collml.evaluation.scores import in_order, score, subsets
from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.library import builtin, load
from collml.runtime.native import lib
from collml.runtime.quantities import INPUTS
from collml.tables.own import as_runs
from collml.tables.schema import COLUMNS, Runs
from collml.training.recipes import model_of
from collml.training.recognition import recognised

FITTED_BY = {"default": "default", "valencia2019": "valencia2019", "gabriel_refit": "valencia2019"}
# Rows that make up this share of a training table are given its cross-validated scores.
NEARLY_ALL = 0.9


@dataclass
class Candidate:
    name: str
    outcomes: Callable[[Floats], Outcomes]  # of an array whose columns are `inputs`
    bundle: Bundle | None = None  # says what it was fitted to
    inputs: tuple[str, ...] = tuple(INPUTS)

    @classmethod
    def of_bundle(cls, name: str, bundle: Bundle) -> "Candidate":
        return cls(name, model_of(bundle).outcomes, bundle, (*INPUTS, *bundle.own_inputs))

    @classmethod
    def named(cls, name: str) -> "Candidate":
        """A built-in model, a bundle, or a folder from `collml compile`."""
        if name in builtin.models:
            bundle = Bundle.builtin(FITTED_BY[name]) if name in FITTED_BY else None
            if bundle and FITTED_BY[name] != name:
                bundle = replace(bundle, scores={})
            return cls(name, partial(builtin.outcomes, model=name), bundle)
        if Path(name).is_dir():
            library = load(name)
            known = tuple(INPUTS)[: lib.COLLML_IN_WATER_TARGET if library.is_frozen else None]
            bundle = Bundle.of_build(name)
            return cls(name, library.outcomes, bundle, (*known, *library.own_inputs()))
        if Path(name).exists():
            return cls.of_bundle(name, Bundle.load(name))
        raise InputError(f"{name!r} is not a file, a folder or one of {', '.join(builtin.models)}")

    @property
    def own_inputs(self) -> tuple[str, ...]:
        return tuple(name for name in self.inputs if name not in INPUTS)

    def _matches(self, runs: Runs) -> dict[str, NDArray[np.bool_]]:
        tables = self.bundle.provenance.tables if self.bundle else {}
        return {name: recognised(runs, table, self.own_inputs) for name, table in tables.items()}

    def trained_on(self, runs: Runs) -> NDArray[np.bool_]:
        return np.asarray(np.any([np.zeros(len(runs), bool), *self._matches(runs).values()], 0))

    def scores_on(self, runs: Runs) -> tuple[str, Scores]:
        """Where the scores of one table come from, and the scores."""
        direct = score(runs, self.outcomes(runs[list(self.inputs)].to_numpy(float)))
        if not self.trained_on(runs).any():
            tables = self.bundle.provenance.tables.values() if self.bundle else ()
            sure = all(table.row_hashes is not None for table in tables)
            return "unseen rows" if sure else "may be training rows", direct
        stored = self._stored_scores(runs)
        # A model fits its own rows no worse than unseen ones, so these must have other outcomes.
        if not stored or any(_mse(direct, name) > 2 * _mse(stored, name) for name in stored):
            return "not scored", {}
        return "cross-validated", stored

    def _stored_scores(self, runs: Runs) -> Scores:
        """Those of the training table that has nearly the same set-ups, under this one's names."""
        assert self.bundle
        names = [name for name, _ in subsets(runs)]
        for source, rows in self._matches(runs).items():
            found = [
                self.bundle.scores.get(name) for name, _ in subsets(runs.assign(source=source))
            ]
            share = len(runs) / max(self.bundle.provenance.tables[source].rows, 1)
            if rows.all() and NEARLY_ALL <= share <= 1 / NEARLY_ALL and len(found) == len(names):
                return {name: scores for name, scores in zip(names, found, strict=True) if scores}
        return {}


def _mse(scores: Scores, subset: str) -> float:
    return scores.get(subset, {}).get("all", {}).get("mse", 0)


def _parts(table: Runs, candidates: list[Candidate]) -> Iterator[tuple[str, Runs]]:
    """The table, in two parts if some model was trained on only some of its rows."""
    seen = np.zeros(len(table), bool)
    for candidate in candidates:
        if not (rows := candidate.trained_on(table)).all():
            seen |= rows
    if seen.any() and not seen.all():
        yield " (new rows)", table[~seen]
        yield " (training rows)", table[seen]
    else:
        yield "", table


def own_units_of(candidates: Iterable[Candidate]) -> dict[str, str]:
    """The own inputs that a table must have for these models, with their units."""
    units: dict[str, str] = {}
    for candidate in candidates:
        for name, unit in candidate.bundle.own_units.items() if candidate.bundle else ():
            if units.setdefault(name, unit) != unit:
                raise InputError(f"the models take {name} in different units; score them apart")
    return units


def compare(runs: Any, candidates: Iterable[Candidate]) -> pd.DataFrame:
    """One row for each subset, regime and model. `basis` says where its scores come from."""
    candidates = list(candidates)
    if not (isinstance(runs, pd.DataFrame) and set(COLUMNS) <= set(runs)):
        runs = as_runs(runs, own_inputs=own_units_of(candidates))
    rows: list[dict[str, object]] = []
    for _, table in runs.groupby("source", sort=False):
        usable = [
            candidate
            for candidate in candidates
            if table.reindex(columns=candidate.own_inputs).notna().all(axis=None)
        ]
        for suffix, part in _parts(table, usable):
            names = [name for name, its_rows in subsets(part) if its_rows.any()]
            for candidate in candidates:
                basis, scores = "lacks an input", Scores()
                if any(candidate is other for other in usable):
                    basis, scores = candidate.scores_on(part)
                for name in names:
                    labels = {"subset": name + suffix, "model": candidate.name, "basis": basis}
                    for regime, measures in scores.get(name, {"all": {}}).items():
                        rows.append({**measures, **labels, "regime": regime})
    frame = in_order(pd.DataFrame(rows), "subset", "regime", "model", "basis")
    return frame.sort_values(["subset", "regime"], kind="stable")


def over_all_regimes(comparison: pd.DataFrame) -> pd.DataFrame:
    return comparison[comparison.regime == "all"].drop(columns="regime")
