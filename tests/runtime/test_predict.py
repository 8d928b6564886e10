import sys

import collml
import numpy as np
import pytest
from collml.codegen.check import probe_impacts
from collml.runtime.library import builtin
from hypothesis import given
from hypothesis import strategies as st
from support import run

GOOD = {"m_target": 0.1, "mass_ratio": 0.5, "v_ratio": 2.0, "angle_deg": 45.0}
IMPOSSIBLE = {
    "m_target": [0, -1, 1e31],
    "mass_ratio": [0, 1.0001],
    "v_ratio": [-1e-9],
    "angle_deg": [-1, 90.001],
    "core_target": [-0.1, 1.1],
    "core_impactor": [-0.1, 1.1],
}


def check_physical(impacts, out):
    m_target, ratio, _, _, core_target, core_impactor = impacts.T
    m_impactor = m_target * ratio
    assert np.isfinite(np.array(out, float)).all()
    assert (np.array(out[1:], float) >= 0).all()
    assert (out.xi <= 1).all()
    assert (out.xi * ratio >= -1 - 1e-15).all()
    assert (out.m_second <= out.m_largest).all()
    assert max(out.core_largest.max(), out.core_second.max(), out.p_runner.max()) <= 1
    total = m_target + m_impactor
    slack = 1e-12 * total + 1e-300
    assert (abs(out.m_largest + out.m_second + out.m_debris - total) <= slack).all()
    iron = core_target * m_target + core_impactor * m_impactor
    debris_iron = iron - out.core_largest * out.m_largest - out.core_second * out.m_second
    assert (debris_iron >= -slack).all()
    assert (debris_iron <= out.m_debris + slack).all()


@pytest.mark.parametrize("model", collml.MODELS)
def test_outcomes_are_physical_over_the_whole_range(model):
    impacts = np.random.default_rng(1).uniform(
        [-8, -9, -1, -5, -0.1, -0.1], [1.5, 0.3, 2, 95, 1.1, 1.1], (50_000, 6)
    )
    impacts[:, :3] = 10 ** impacts[:, :3]
    impacts = impacts.clip(0, [30, 1, 100, 90, 1, 1])
    check_physical(impacts, builtin.outcomes(impacts, model))


@given(
    st.sampled_from(collml.MODELS),
    st.tuples(
        st.floats(0, 1e30, exclude_min=True),
        st.floats(0, 1, exclude_min=True),
        st.floats(0, allow_infinity=False),
        st.floats(0, 90),
        st.floats(0, 1),
        st.floats(0, 1),
    ),
)
def test_outcomes_are_physical_for_any_valid_number(model, impact):
    impacts = np.array([impact])
    check_physical(impacts, builtin.outcomes(impacts, model))


@pytest.mark.parametrize("model", collml.MODELS)
@pytest.mark.parametrize("rows", [2, 17, 65, 1000])
def test_scalar_and_batch_calls_give_the_same_bits(model, rows):
    impacts = probe_impacts(1000)[-rows:]
    single = [collml.predict(*row[:4], model, *row[4:]) for row in impacts.tolist()]
    assert np.array_equal(np.array(single).T, np.array(builtin.outcomes(impacts, model)))


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_an_impossible_argument_is_named(name):
    for value in [*IMPOSSIBLE[name], np.nan, np.inf, -np.inf, "1", None, 1j]:
        with pytest.raises(collml.InputError, match=f"^{name} "):
            collml.predict(**GOOD | {name: value})


def test_an_error_in_an_array_has_its_index():
    with pytest.raises(ValueError, match=r"angle_deg .* 91.0 at index 0, 2") as caught:
        collml.predict([[0.1], [0.2]], 0.5, 2, [0, 30, 91])
    assert caught.value.index == (0, 2)


def test_other_bad_arguments():
    with pytest.raises(collml.InputError, match="model must be"):
        collml.predict(**GOOD, model="best")
    with pytest.raises(collml.InputError, match="do not broadcast"):
        collml.predict([1, 1], [1, 1, 1], 2, 3)
    with pytest.raises(collml.InputError, match="masked"):
        collml.predict(np.ma.masked_equal([1, 2], 2), 1, 2, 3)
    with pytest.raises(collml.InputError, match=r"^m_target "):
        collml.predict(10**400, 1, 2, 3)


def test_scalars_give_floats_and_arrays_broadcast():
    for one in (1, 1.0, np.float64(1), np.float32(1), np.array(1)):
        out = collml.predict(one, 0.5, 2, 45)
        assert out == collml.predict(1.0, 0.5, 2.0, 45.0)
        assert (type(out.xi), type(out.status)) == (float, int)
    assert collml.predict([[0.1], [0.2]], 0.5, [1, 2, 3], 45).xi.shape == (2, 3)
    assert collml.predict([], 0.5, 2, 45).xi.shape == (0,)


@pytest.mark.parametrize("model", ["default", "valencia2019", "gabriel_refit"])
def test_input_outside_the_data_is_flagged(model):
    assert collml.predict(0.1, 0.2, 1.5, 30, model).status == collml.Status.OK
    for outside in [(20, 0.2, 1.5, 30), (0.1, 1e-6, 1.5, 30), (0.1, 0.2, 0.5, 30), (1, 0.2, 99, 9)]:
        assert collml.predict(*outside, model).status == collml.Status.EXTRAPOLATED


def test_a_scalar_prediction_imports_neither_numpy_nor_rebound():
    script = "import collml.rebound, sys; print('rebound' in sys.modules)"
    assert run(sys.executable, "-c", script).stdout == "False\n"
    script = "import collml, sys; collml.predict(1, 1, 2, 3); print('numpy' in sys.modules)"
    assert run(sys.executable, "-c", script).stdout == "False\n"
