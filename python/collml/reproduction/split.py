"""Every model of the paper, on one random split of its table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from threadpoolctl import threadpool_limits

from collml.reproduction.published import CLASS_MEASURES, REGIMES, SAMPLES, TABLE_2
from collml.runtime.arrays import Floats
from collml.runtime.library import builtin
from collml.tables.schema import Runs, impacts_of, regimes_of
from collml.training.members.forest import forest_margins
from collml.training.paper.ensemble import FOREST_FAMILIES
from collml.training.paper.inputs import (
    FEATURE_NAMES,
    PaperInputs,
    fit_gabriel,
    gabriel_xi,
    with_family,
)
from collml.training.paper.nested import fit_stages, labels_of, nested_xi
from collml.training.paper.process import ExactProcess, coordinates_of
from collml.training.paper.search import search_forest

Rows = NDArray[np.int_]

FOLDS = 5
CURVE_SIZES = (100, 200, 400, 600, 800)


@dataclass
class Prediction:
    """xi for every row: out of fold on the validation rows, NaN on rows that it has neither for."""

    xi: Floats
    test: Rows


@dataclass
class Split:
    process: ExactProcess
    predictions: dict[str, Prediction] = field(default_factory=dict)
    importances: dict[str, dict[str, float]] = field(default_factory=dict)
    curve: list[dict[str, float]] = field(default_factory=list)
    classes: pd.DataFrame = field(default_factory=pd.DataFrame)


def _hold_out(rows: Rows, share: float) -> tuple[Rows, Rows]:
    """The rows are in random order already."""
    kept = len(rows) - round(share * len(rows))
    return rows[:kept], rows[kept:]


class _Experiment:
    def __init__(self, runs: Runs, seed: int, quick: bool) -> None:
        self.impacts, self.xi = impacts_of(runs), runs.xi.to_numpy()
        self.gamma = self.impacts[:, 1]
        self.seed, self.quick = seed, quick
        self.order = np.random.default_rng(seed).permutation(len(runs))
        self.folds = np.argsort(self.order) % FOLDS
        self.train, self.test = _hold_out(self.order, 0.2)
        training = self.impacts[self.train], self.xi[self.train], seed
        self.inputs = PaperInputs.fit(runs.iloc[self.train], seed, quick=quick)
        self.features = self.inputs.features(self.impacts)
        self.result = Split(ExactProcess.fit(*training, quick=quick))

    def _record(self, name: str, xi: Floats, test: Rows) -> None:
        self.result.predictions[name] = Prediction(xi.clip(-1 / self.gamma, 1), test)

    def _forest(self, family: str, target: Floats, train: Rows, test: Rows) -> tuple[Floats, Any]:
        features = with_family(self.features, family)
        search = search_forest(features[train], target[train], self.folds[train], quick=self.quick)
        predicted = np.full(len(target), np.nan)
        predicted[train] = search.validation
        predicted[test] = forest_margins(search.forest, features[test])
        return predicted, search.forest

    def forests(self) -> None:
        for family in ("basic", "gabriel", "ls12", "geometric"):
            xi, forest = self._forest(family, self.xi, self.train, self.test)
            self._record("forest_xi" if family == "basic" else f"forest_{family}", xi, self.test)
            gains = forest.get_score(importance_type="total_gain")
            self.result.importances[family] = {
                FEATURE_NAMES[int(key[1:])]: gain / sum(gains.values())
                for key, gain in gains.items()
            }
        for name, unit in (("target", 1), ("total", 1 + self.gamma)):
            largest = (1 + self.xi * self.gamma) / unit
            predicted, _ = self._forest("basic", largest, self.train, self.test)
            self._record(f"forest_over_{name}", (predicted * unit - 1) / self.gamma, self.test)

    def process_and_ensemble(self) -> None:
        train, coordinates, process = self.train, coordinates_of(self.impacts), self.result.process
        xi = process.predict(coordinates)[:, 0]
        xi[train] = cross_val_predict(
            clone(process.regressor),
            process.scaler.transform(coordinates[train]),
            self.xi[train],
            cv=PredefinedSplit(self.folds[train]),
        )
        self._record("gaussian_process", xi, self.test)
        names = [f"forest_{family}".replace("basic", "xi") for family in FOREST_FAMILIES]
        members = [xi, *(self.result.predictions[name].xi for name in names)]
        self._record("ensemble", np.mean(members, axis=0), self.test)

    def laws(self) -> None:
        self._record("ls12", builtin.outcomes(self.impacts, "ls12").xi, self.test)
        xi = gabriel_xi(self.inputs.gabriel, self.impacts)
        for fold in range(FOLDS):
            inside = self.folds[self.train] == fold
            held, kept = self.train[inside], self.train[~inside]
            constants = fit_gabriel(self.impacts[kept], self.xi[kept], self.seed, quick=self.quick)
            xi[held] = gabriel_xi(constants, self.impacts[held])
        self._record("gabriel_refit", xi, self.test)

    def nested(self, family: str) -> None:
        """The splits of section 4.2: a tenth for testing, then halves, each less its own tenth."""
        rest, test = _hold_out(self.order, 0.1)
        first_half, second_half = _hold_out(rest, 0.5)
        classifying, classifier_test = _hold_out(first_half, 0.1)
        regressing, _ = _hold_out(second_half, 0.1)
        features = with_family(self.features, family)
        stages = fit_stages(
            features, self.xi, self.folds, classifying, regressing, quick=self.quick
        )
        labels = labels_of(stages.classifier.forest, features)
        xi = np.full(len(labels), np.nan)
        for regime, (search, rows) in enumerate(
            zip(stages.regressors, stages.regressor_rows, strict=True)
        ):
            xi[rows] = np.where(labels[rows] == regime, search.validation, xi[rows])
        xi[test] = nested_xi(labels[test], [s.forest for s in stages.regressors], features[test])
        self._record(f"nested_{family}", xi, test)
        if family == "basic":
            labels[classifying] = stages.classifier.validation.argmax(axis=1)
            samples = dict(zip(SAMPLES, (classifying, classifier_test, second_half), strict=True))
            reports = [
                precision_recall_fscore_support(
                    regimes_of(self.xi[rows]),
                    labels[rows],
                    labels=range(len(REGIMES)),
                    zero_division=0,
                )
                for rows in samples.values()
            ]
            self.result.classes = pd.DataFrame(np.hstack(reports).T, TABLE_2.index, CLASS_MEASURES)

    def learning_curve(self) -> None:
        for size in (*CURVE_SIZES, len(self.order)):
            train, test = _hold_out(self.order[:size], 0.2)
            squared = (self._forest("basic", self.xi, train, test)[0] - self.xi) ** 2
            self.result.curve.append(
                {"rows": size, "validation": squared[train].mean(), "test": squared[test].mean()}
            )


def run_split(runs: Runs, seed: int, *, quick: bool) -> Split:
    with threadpool_limits(1):
        experiment = _Experiment(runs, seed, quick)
        experiment.forests()
        experiment.process_and_ensemble()
        experiment.laws()
        for family in ("basic", "ls12", "geometric"):
            experiment.nested(family)
        experiment.learning_curve()
    return experiment.result
