"""Several models on the same rows, never scoring one on rows that it was fitted to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from collml.bundle import Bundle
from collml.codegen.build import BUNDLE_FILE
from collml.errors import InputError
from collml.evaluation.scores import Scores, score, subsets
from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.library import builtin, load
from collml.tables.schema import Runs, checksum, impacts_of
from collml.training.recipes import model_of

FITTED_BY = {"default": "default", "valencia2019": "valencia2019", "gabriel_refit": "valencia2019"}


@dataclass
class Candidate:
    name: str
    outcomes: Callable[[Floats], Outcomes]
    fitted_to: dict[str, str]  # a table's checksum, and its name in training
    validated: Scores

    @classmethod
    def of_bundle(cls, name: str, bundle: Bundle) -> "Candidate":
        return cls(name, model_of(bundle).outcomes, _fitted_to(bundle), bundle.scores)

    @classmethod
    def named(cls, name: str) -> "Candidate":
        """A built-in model, a bundle, or a folder from `collml compile`."""
        if name in builtin.models:
            candidate = cls(name, partial(builtin.outcomes, model=name), {}, {})
            if name in FITTED_BY:
                bundle = Bundle.builtin(FITTED_BY[name])
                candidate.fitted_to = _fitted_to(bundle)
                candidate.validated = bundle.scores if FITTED_BY[name] == name else {}
            return candidate
        if Path(name).is_dir():
            outcomes, bundle = load(name).outcomes, Bundle.load(Path(name, BUNDLE_FILE))
            return cls(name, outcomes, _fitted_to(bundle), bundle.scores)
        if Path(name).exists():
            return cls.of_bundle(name, Bundle.load(name))
        raise InputError(f"{name!r} is not a file, a folder or one of {', '.join(builtin.models)}")


def _fitted_to(bundle: Bundle) -> dict[str, str]:
    return {table["sha256"]: name for name, table in bundle.provenance["tables"].items()}


def compare(runs: Runs, candidates: Iterable[Candidate]) -> pd.DataFrame:
    """One row for each subset, regime and model. `basis` says where its scores come from."""
    candidates = list(candidates)
    rows: list[dict[str, object]] = []
    for _, table in runs.groupby("source", sort=False):
        names = [name for name, _ in subsets(table)]
        for candidate in candidates:
            if source := candidate.fitted_to.get(checksum(table)):
                stored = [name for name, _ in subsets(table.assign(source=source))]
                found = [candidate.validated.get(name) for name in stored]
                basis = "cross-validated"
            else:
                scores = score(table, candidate.outcomes(impacts_of(table)))
                found, basis = [scores.get(name) for name in names], "unseen rows"
            for subset, regimes in zip(names, found, strict=False):
                labels = {"subset": subset, "model": candidate.name, "basis": basis}
                if regimes is None:
                    rows.append({**labels, "regime": "all", "basis": "not scored"})
                for regime, measures in (regimes or {}).items():
                    rows.append({**labels, "regime": regime, **measures})
    first = ["subset", "regime", "model", "basis", "rows"]
    frame = pd.DataFrame(rows).sort_values(first[:2], kind="stable")
    frame = frame.reindex(columns=[*first, *sorted(set(frame) - set(first))])
    return frame.astype({"rows": "Int64"})


def as_text(comparison: pd.DataFrame, *, by_regime: bool = False) -> str:
    if not by_regime:
        comparison = comparison[comparison.regime == "all"].drop(columns="regime")
    shown = comparison.dropna(axis="columns", how="all")
    return str(shown.to_string(index=False, na_rep="-", float_format="{:.3g}".format))
