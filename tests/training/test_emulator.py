"""The learner behind the default recipe, and the accuracy of what it made."""

import dataclasses

import collml
import numpy as np
import pytest
from collisions import any_collisions, fast_sweeps
from collml.bundle import Bundle
from collml.evaluation.scores import score
from collml.learn import clean
from collml.runtime.library import builtin
from collml.runtime.quantities import INPUTS
from collml.tables.schema import impacts_of
from collml.training.emulator.constants import Law
from collml.training.emulator.law import fit_law
from collml.training.emulator.model import Emulator
from collml.training.emulator.native import COORDINATES, XI
from collml.training.emulator.training_set import TrainingSet
from collml.training.folds import fold_numbers
from collml.training.members.network import predict
from collml.training.members.optimizer import Descent
from collml.training.members.sparse_process import fit_process, kernel
from collml.training.recipes import model_of
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from support import synthetic_table

MASSES_ONLY = ["m_target", "mass_ratio", "v_ratio", "angle_deg", "m_largest"]


def as_impacts(inputs):
    columns = np.broadcast_arrays(*(inputs[name] for name in INPUTS))
    return np.stack(columns, axis=-1).reshape(-1, len(INPUTS))


@pytest.fixture(scope="module")
def runs():
    return clean(synthetic_table(300)[MASSES_ONLY], "masses only").runs


@pytest.fixture(scope="module")
def own(runs):
    return Emulator.fit(runs, quick=True)


@pytest.fixture(scope="module")
def shipped():
    return model_of(Bundle.builtin("default"))


def test_the_library_does_as_well_on_its_runs_as_cross_validation_says(public):
    """It has seen these runs, so doing worse means that the code has drifted from the weights."""
    found = score(public, builtin.outcomes(impacts_of(public)))
    stored = Bundle.builtin("default").scores
    for subset in ("giant", "wide", "spinning", "paper", "dou2023", "grid"):
        ours, expected = found[subset]["all"], stored[subset]["all"]
        assert ours["within_0.1"] > expected["within_0.1"] - 0.015, subset
        assert ours["within_1.96_sigma"] > 0.94, subset
        for name in {"mse", "second_mse", "core_rms", "water_share_rms"} & set(expected):
            assert ours[name] < 1.15 * expected[name] + 1e-6, (subset, name)


def test_the_learner_is_accurate_on_runs_that_it_has_not_seen(public):
    """The limits are for a quick fit, which has about twice the error of a full one."""
    public = public[public.source.isin(["burger2020", "timpe2020"])].reset_index(drop=True)
    held = fold_numbers(public, 5, 0) == 0
    model = Emulator.fit(public[~held].reset_index(drop=True), quick=True)
    scores = score(public[held], model.outcomes(impacts_of(public[held])))
    giant, wide, spinning = (scores[name]["all"] for name in ("giant", "wide", "spinning"))
    assert giant["within_0.1"] > 0.93
    assert wide["core_rms"] < 0.025
    assert wide["water_share_rms"] < 0.05
    assert spinning["within_0.1"] > 0.7
    assert min(giant["within_1.96_sigma"], spinning["within_1.96_sigma"]) > 0.9
    assert model.errors.between_codes > 0


def test_what_no_table_taught_follows_mixing_and_the_law(own):
    assert own.outputs == ["xi"]
    inputs = any_collisions(5000, np.random.default_rng(0))
    inputs |= {"core_target": 0.3, "core_impactor": 0.3, "water_target": 0.1, "water_impactor": 0.1}
    out = own.outcomes(as_impacts(inputs))
    for body in ("largest", "second"):
        exists = getattr(out, f"m_{body}") > 1e-6 * inputs["m_target"]
        assert getattr(out, f"core_{body}")[exists] == pytest.approx(0.3, abs=1e-6)
        assert getattr(out, f"water_{body}")[exists] == pytest.approx(0.1, abs=1e-6)
    assert (out.status == collml.Status.EXTRAPOLATED).all()  # the table was dry

    graze = np.array([[0.1, 0.5, 2, 70.0]])
    assert own.outcomes(graze).m_second == pytest.approx(0.05 * own.stages().law(graze)[0, 4], 0.02)


def test_any_trained_model_falls_with_speed(own):
    sweeps = fast_sweeps(any_collisions(1000, np.random.default_rng(0)))
    xi = own.outcomes(as_impacts(sweeps)).xi.reshape(1000, -1)
    assert (np.diff(xi) <= 1e-4 * (1 + abs(xi[:, 1:]))).all()


def test_the_law_recovers_the_constants_that_made_a_table(runs):
    true = Law(ejecta=0.5, ejecta_energy_power=1.1)
    blank = Emulator.blank({})
    table = TrainingSet.of(runs.assign(m_second=0.0), blank)
    table.xi = dataclasses.replace(blank, law=true).stages().law(table.impacts)[:, XI.start]
    fitted = fit_law(blank, table)
    assert (fitted.ejecta, fitted.ejecta_energy_power) == pytest.approx((0.5, 1.1), rel=0.15)


def test_the_sparse_process_has_the_variance_of_the_exact_one():
    rng = np.random.default_rng(0)
    seen, asked = rng.uniform(0, 2, (200, 2)), rng.uniform(-1, 3, (500, 2))
    points, factor = fit_process(seen, np.full(200, 0.5), 32, Descent(100, 256, 0.05), rng)
    exact = GaussianProcessRegressor(RBF(0.5**0.5), alpha=0.5, optimizer=None).fit(seen, seen[:, 0])
    variance = 1 - ((kernel(asked, points) @ factor) ** 2).sum(axis=1)
    assert variance == pytest.approx(exact.predict(asked, return_std=True)[1] ** 2, abs=0.03)


def test_c_evaluates_the_members_as_training_did(shipped):
    impacts = as_impacts(any_collisions(2000, np.random.default_rng(0)))
    _, novelty = shipped.stages().emulate(impacts, 0)
    at = Emulator.blank({}).stages().features(impacts)[:, COORDINATES] * shipped.scales
    points, factor = shipped.process
    explained = ((kernel(at.astype(float), points) @ factor) ** 2).sum(axis=1)
    assert novelty == pytest.approx(1 - explained, abs=1e-3)

    impacts[:, 1:4] = np.random.default_rng(1).uniform([0.1, 3, 1], [1, 8, 70], (2000, 3))
    xi = np.sinh(predict(shipped.fast, shipped.stages().features(impacts))[:, XI.start])
    assert shipped.outcomes(impacts).xi == pytest.approx(xi.clip(-1 / impacts[:, 1], 1), abs=1e-3)


def test_every_constant_is_in_the_fingerprint(shipped):
    bundle = Bundle.builtin("default")
    law = bundle.parameters["law"] | {"ejecta": 2 * shipped.law.ejecta}
    changed = dataclasses.replace(bundle, parameters=bundle.parameters | {"law": law})
    assert changed.fingerprint != bundle.fingerprint
    impact = np.array([[1, 0.5, 0.5, 0.0]])
    assert (
        Emulator.from_parameters(changed.parameters).outcomes(impact).xi
        < builtin.outcomes(impact).xi
    )
