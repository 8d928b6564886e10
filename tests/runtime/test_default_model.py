import collml
import numpy as np
import pytest
from collml.runtime.native import ffi, lib

MASSES = np.geomspace(1e-8, 30, 25)[:, None]
RATIOS = np.geomspace(1e-9, 1, 37)


def relative_sigma(out):
    """Over the outcome's size, which the debris sets."""
    return out.xi_sigma / np.hypot(
        0.15, (1 - out.xi) * out.m_debris / (out.m_debris + out.m_second)
    )


@pytest.mark.parametrize("v_ratio", [0, 0.5, 0.9, 1])
def test_slow_head_on_impacts_merge(v_ratio):
    out = collml.predict(MASSES, RATIOS, v_ratio, 0)
    assert out.xi.min() > 0.8  # the SPH runs lose 9% of the impactor at an Earth mass
    assert np.median(out.xi) > 0.95
    assert out.p_runner.max() == 0


def test_very_fast_head_on_impacts_destroy():
    out = collml.predict(MASSES, np.geomspace(0.05, 1, 10), 100, 0)
    assert (out.m_largest < 0.02 * MASSES).all()


@pytest.mark.parametrize("v_ratio", [1.5, 4, 100])
def test_a_fast_graze_changes_nothing(v_ratio):
    out = collml.predict(MASSES, RATIOS, v_ratio, 90, core_target=0.6, core_impactor=0.2)
    assert not out.xi.any()
    assert not out.m_debris.any()
    assert np.array_equal(out.m_second, MASSES * RATIOS)
    assert out.core_largest == pytest.approx(0.6)
    assert out.core_second == pytest.approx(0.2)


def test_the_core_fraction_does_not_identify_a_table():
    inputs = np.random.default_rng(0).uniform([-2, 0.1, 1, 0], [0, 1, 4, 90], (20_000, 4)).T
    inputs[0] = 10 ** inputs[0]
    low, middle, high = (collml.predict(*inputs, "default", c, c).xi for c in (0.29, 0.3, 0.31))
    assert np.mean(abs(high - low)) < 0.01
    assert np.mean(abs(middle - (low + high) / 2)) < 0.001


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("m_target", np.geomspace(0.3, 3000, 2000)),
        ("m_target", np.geomspace(0.3, 1e-8, 2000)),
        ("mass_ratio", np.geomspace(0.3, 1e-9, 2000)),
        ("v_ratio", np.geomspace(2, 100, 2000)),
    ],
)
def test_leaving_the_data_is_smooth_flagged_and_less_certain(name, path):
    out = collml.predict(
        **{"m_target": 0.3, "mass_ratio": 0.3, "v_ratio": 2, "angle_deg": 10, name: path}
    )
    assert abs(np.diff(np.arcsinh(out.xi))).max() < 0.05
    assert (out.status[0], out.status[-1]) == (collml.Status.OK, collml.Status.EXTRAPOLATED)
    sigma = relative_sigma(out)
    assert sigma[-1] > 1.3 * sigma[0]


def test_the_range_test_is_not_a_bounding_box():
    """Each number occurs in the tables, but no Earth-mass body was hit at 40 escape speeds."""
    assert collml.predict(1, 0.5, 2, 40).status == collml.Status.OK
    assert collml.predict(0.008, 0.5, 20, 40).status == collml.Status.OK
    assert collml.predict(1, 0.5, 40, 40).status == collml.Status.EXTRAPOLATED


def test_the_expected_outcome_is_the_mean_of_the_committed_ones():
    speeds = np.linspace(1, 1.6, 600)
    chances = collml.predict(0.1, 0.5, speeds, 45).p_runner
    speed = speeds[np.argmin(abs(chances - 0.4))]
    expected = collml.predict(0.1, 0.5, speed, 45)
    runner, merger = ffi.new("collml_outcome *"), ffi.new("collml_outcome *")
    for draw, out in ((0.0, runner), (0.5, merger)):
        assert lib.collml_predict_committed(0, 0.1, 0.5, speed, 45, 0.3, 0.3, draw, out) == 0
    assert merger.m_second < 0.005 <= runner.m_second
    mean = expected.p_runner * runner.xi + (1 - expected.p_runner) * merger.xi
    assert expected.xi == pytest.approx(mean, abs=1e-6)
    assert expected.regime == merger.regime


@pytest.mark.parametrize(
    "unlike_any_run",
    [
        {"water_target": 0.5, "water_impactor": 0.5},
        {"core_target": 0.7, "core_impactor": 0.7, "water_target": 0.2, "water_impactor": 0.2},
        {"spin_target": 0.7},
    ],
)
def test_other_bodies_are_flagged_and_less_certain(unlike_any_run):
    usual, other = (collml.predict(0.1, 0.5, 2.5, 20, **more) for more in ({}, unlike_any_run))
    assert (usual.status, other.status) == (collml.Status.OK, collml.Status.EXTRAPOLATED)
    assert relative_sigma(other) > 1.3 * relative_sigma(usual)


def test_prograde_spin_lets_a_runner_escape_sooner():
    speeds = np.linspace(1.1, 2.5, 100)
    spins = {"spin_target": 0.2, "spin_impactor": 0.2}
    prograde, retrograde = (
        collml.predict(0.5, 0.6, speeds, 30, **spins, tilt_target_deg=t, tilt_impactor_deg=t).xi
        for t in (0, 180)
    )
    assert prograde.mean() < retrograde.mean() - 0.05
