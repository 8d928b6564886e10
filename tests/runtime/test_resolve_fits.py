"""The library's exit laws against the SPH runs. These runs were fitted, so the bounds only guard
against a broken law; scripts/fit_exits.py gives the held-out scores."""

import importlib

import collml
import numpy as np
import pytest
from collml.runtime.arrays import pointer
from collml.runtime.native import lib
from support import ROOT


@pytest.fixture(scope="module")
def script(public):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "scripts")
        return importlib.import_module("fit_exits")


@pytest.fixture(scope="module")
def laws(script):
    laws = np.zeros(1, script.LAWS)
    lib.collml_train_fitted_laws(pointer(laws, "collml_laws"))
    return laws


def test_spins(script, laws):
    scores = script.spin_scores(script.observed.spins(), laws, own_masses=True)
    assert script.rms(scores.largest) < 0.025
    assert np.mean(abs(np.log(scores.factor.dropna())) < np.log(1.5)) > 0.9


def test_runners(script, laws):
    runs = script.observed.runners().query("source == 'emsenhuber2020'")
    scores = script.runner_scores(runs, laws, own_masses=True)
    assert script.rms(scores.speed[scores.intact]) < 0.06
    assert script.rms(scores.degrees) < 5


def test_debris(script, laws):
    try:
        runs = script.observed.debris()
    except FileNotFoundError:
        pytest.skip("debris_summary.csv is not among the tables that `collml data fetch` gets")
    scores = script.debris_scores(runs, laws, own_masses=True)
    assert abs(scores.speed_p50 / scores.speed_p50_sph - 1).median() < 0.15
    assert abs(scores.dispersion / scores.dispersion_sph - 1).median() < 0.15
    assert abs(scores.beaming - scores.beaming_sph).median() < 0.08


def test_the_relation_is_the_scripts_fit(script):
    pairs = script.observed.radii()
    shipped = collml.radius(pairs.m_target, pairs.core_target, pairs.water_target)
    impactors = pairs.m_target * pairs.mass_ratio
    shipped += collml.radius(impactors, pairs.core_impactor, pairs.water_impactor)
    assert shipped == pytest.approx(
        script.contact_distances(script.fit_radii(pairs), pairs), rel=1e-4
    )
