import sys

import collml
import numpy as np
import pandas as pd
import pytest
from astropy import units
from astropy.table import Column, MaskedColumn
from astropy.utils.masked import Masked
from collml.runtime.arrays import pointer
from collml.runtime.library import builtin
from collml.runtime.native import lib
from collml.runtime.quantities import INPUTS, MATERIALS, OUTPUTS
from hypothesis import given
from hypothesis import strategies as st
from support import random_impacts, run

GOOD = {"m_target": 0.1, "mass_ratio": 0.5, "v_ratio": 2.0, "angle_deg": 45.0}
IMPOSSIBLE = {
    "m_target": [0, -1, 1e31],
    "mass_ratio": [0, 1.0001],
    "v_ratio": [-1e-9],
    "angle_deg": [-1, 90.001],
    "core_target": [-0.1, 1.1],
    "core_impactor": [-0.1, 1.1],
    "water_target": [-0.1, 0.71],
    "water_impactor": [-0.1, 0.71],
    "spin_target": [-0.1, 1e33],
    "spin_impactor": [-0.1, 1.1],
    "tilt_target_deg": [-1, 181],
    "tilt_impactor_deg": [-1, 181],
    "draw": [-0.1, 1],
}


def check_physical(inputs, out):
    m_target, ratio = inputs["m_target"], inputs["mass_ratio"]
    m_impactor = m_target * ratio
    for name, values in out._asdict().items():
        assert np.isfinite(values).all()
        assert name == "xi" or (values >= 0).all()
    assert (out.xi <= 1).all()
    assert (out.xi * ratio >= -1 - 1e-15).all()
    assert (out.m_second <= out.m_largest).all()
    assert (out.p_runner <= 1).all()
    assert (out.core_largest + out.water_largest <= 1 + 1e-15).all()
    assert (out.core_second + out.water_second <= 1 + 1e-15).all()
    total = m_target + m_impactor
    slack = 1e-12 * total + 1e-300
    assert (abs(out.m_largest + out.m_second + out.m_debris - total) <= slack).all()
    debris_rock = out.m_debris
    for name in MATERIALS:
        supply = inputs[f"{name}_target"] * m_target + inputs[f"{name}_impactor"] * m_impactor
        largest, second = getattr(out, f"{name}_largest"), getattr(out, f"{name}_second")
        in_debris = supply - largest * out.m_largest - second * out.m_second
        assert (in_debris >= -slack).all()
        debris_rock = debris_rock - in_debris
    assert (debris_rock >= -slack).all()
    dry = inputs["water_target"] + inputs["water_impactor"] == 0
    assert not (out.water_largest + out.water_second)[dry].any()


@pytest.mark.parametrize("model", collml.MODELS)
@pytest.mark.parametrize("committed", [False, True])
def test_outcomes_are_physical_over_the_whole_range(model, committed):
    inputs = dict(zip(INPUTS, random_impacts(50_000).T, strict=True))
    draw = {"draw": np.random.default_rng(2).random(50_000)} if committed else {}
    check_physical(inputs, collml.predict(model=model, **inputs, **draw))


@given(
    st.sampled_from(collml.MODELS),
    st.fixed_dictionaries({name: st.floats(row.low, row.high) for name, row in INPUTS.items()}),
)
def test_outcomes_are_physical_for_any_valid_number(model, impact):
    for body in ("target", "impactor"):
        impact[f"water_{body}"] *= 1 - impact[f"core_{body}"]
    inputs = {name: np.array([value]) for name, value in impact.items()}
    check_physical(inputs, collml.predict(model=model, **inputs))


@pytest.mark.parametrize("model", collml.MODELS)
@pytest.mark.parametrize("rows", [2, 17, 65, 2100])
def test_scalar_and_batch_calls_give_the_same_bits(model, rows):
    impacts = random_impacts(rows)
    batch = builtin.outcomes(impacts, model)._asdict()
    for index, row in enumerate(impacts.tolist()):
        single = collml.predict(model=model, **dict(zip(INPUTS, row, strict=True)))
        assert single._asdict() == {name: values[index] for name, values in batch.items()}


def general(model, inputs, values, outputs):
    """collml_predict_general_batch, as C calls it."""
    values = np.ascontiguousarray(values, float)
    results, statuses = np.zeros((len(values), len(outputs))), np.zeros(len(values), np.intc)
    status = lib.collml_predict_general_batch(
        builtin.model_id(model),
        len(values),
        *(len(inputs), inputs, pointer(values)),
        *(len(outputs), outputs, pointer(results)),
        pointer(statuses, "int"),
    )
    return status, results, statuses


@pytest.mark.parametrize("model", collml.MODELS)
@pytest.mark.parametrize("rows", [1, 200])
def test_an_output_is_the_same_whichever_others_are_wanted(model, rows):
    impacts, inputs = random_impacts(rows), list(range(len(INPUTS)))
    _, everything, statuses = general(model, inputs, impacts, list(range(len(OUTPUTS))))
    for outputs in [[1, 0], *([output] for output in range(len(OUTPUTS)))]:
        _, results, again = general(model, inputs[::-1], impacts[:, ::-1], outputs)
        assert np.array_equal(results, everything[:, outputs])
        assert np.array_equal(again, statuses)


def test_a_bad_row_is_nan_and_stops_no_other():
    values = random_impacts(130)[:, :4]
    _, good, _ = general("default", [0, 1, 2, 3], values, [0, lib.COLLML_OUT_REGIME])
    bad = [0, 5, 6, 63, 64, 129]
    values[bad, 3] = 91
    status, results, statuses = general("default", [0, 1, 2, 3], values, [0, lib.COLLML_OUT_REGIME])
    good[bad] = np.nan
    assert status == lib.COLLML_BAD_ANGLE_DEG
    assert np.flatnonzero(statuses < 0).tolist() == bad
    assert np.array_equal(results, good, equal_nan=True)


@pytest.mark.parametrize(
    ("inputs", "outputs", "error"),
    [
        ([0, 1, 2, 4], [0], "ANGLE_DEG"),
        ([0, 1, 2, 2], [0], "INPUT"),
        ([0, 1, 2, -1], [0], "INPUT"),
        ([0, 1, 2, lib.COLLML_INPUTS], [0], "INPUT"),
        ([0, 1, 2, lib.COLLML_IN_OWN], [0], "INPUT"),
        ([0, 1, 2, 3], [0, 0], "OUTPUT"),
        ([0, 1, 2, 3], [lib.COLLML_OUTPUTS], "OUTPUT"),
    ],
)
def test_a_wrong_list_of_indices_is_refused(inputs, outputs, error):
    status, results, statuses = general("default", inputs, [[0.1, 0.5, 2, 0.5]], outputs)
    assert status == statuses[0] == getattr(lib, f"COLLML_BAD_{error}")
    assert np.isnan(results).all()


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_an_impossible_argument_is_named(name):
    for value in [*IMPOSSIBLE[name], np.nan, np.inf, -np.inf, "1", None, 1j]:
        with pytest.raises(collml.InputError, match=f"^{name} ") as caught:
            collml.predict(**GOOD | {name: value})
        assert caught.value.argument == name


def test_an_error_in_an_array_has_its_index():
    with pytest.raises(ValueError, match=r"angle_deg .* 91.0 at index 0, 2") as caught:
        collml.predict([[0.1], [0.2]], 0.5, 2, [0, 30, 91])
    assert caught.value.index == (0, 2)


def test_other_bad_arguments():
    with pytest.raises(collml.InputError, match="model must be"):
        collml.predict(**GOOD, model="best")
    with pytest.raises(collml.InputError, match=r"^water is not an input .* water_target"):
        collml.predict(**GOOD, water=0.1)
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
    for outside in [
        (900, 0.2, 1.5, 30),
        (0.1, 1e-6, 1.5, 30),
        (0.1, 0.2, 0.5, 30),
        (1, 0.2, 99, 9),
    ]:
        assert collml.predict(*outside, model).status == collml.Status.EXTRAPOLATED


def test_an_outcome_unpacks_to_ten_fields_and_holds_the_rest_by_name():
    out = collml.predict(**GOOD, water_target=0.2)
    xi, _, _, _, _, _, _, p_runner, regime, status = out
    assert (xi, p_runner, regime, status) == (out.xi, out.p_runner, out.regime, out.status)
    assert set(out._asdict()) == {*OUTPUTS, "status"}
    assert out._replace(xi=0).water_largest == out.water_largest > 0
    with pytest.raises(AttributeError):
        out.water_largest = 0


def test_quantities_are_converted():
    expected = collml.predict(0.1, 0.5, 2, 60, water_target=0.1).m_largest
    mass, angle = (0.1 * units.M_earth).to("kg"), (60 * units.deg).to("rad")
    for form in (lambda q: q, lambda q: [q, q], lambda q: q * [1, 1], lambda q: Column(q * [1, 1])):
        water = form(10 * units.percent)
        out = collml.predict(form(mass), 0.5, 2, form(angle), water_target=water)
        assert out.m_largest == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("v_ratio", 2 * units.km / units.s),
        ("m_target", 0.1 * units.m),
        ("angle_deg", [[1, 2] * units.kg]),
        ("angle_deg", MaskedColumn([1, 2], mask=[0, 1], unit="deg")),
        ("angle_deg", Masked([1, 2] * units.deg, mask=[0, 1])),
    ],
)
def test_a_quantity_that_cannot_be_converted_is_refused(name, value):
    with pytest.raises(collml.InputError, match=f"^{name} "):
        collml.predict(**GOOD | {name: value})


def test_series_must_share_their_index():
    speeds, angles = pd.Series([1.0, 3.0], ["unit", "b"]), pd.Series([10.0, 80.0], ["unit", "b"])
    expected = collml.predict(0.1, 0.5, [1, 3], [10, 80]).xi
    assert np.array_equal(collml.predict(0.1, 0.5, speeds, angles).xi, expected)
    with pytest.raises(collml.InputError, match="angle_deg and v_ratio have different indexes"):
        collml.predict(0.1, 0.5, speeds, angles[::-1])


def test_a_scalar_prediction_imports_neither_numpy_nor_rebound():
    script = "import collml.rebound, sys; print('rebound' in sys.modules)"
    assert run(sys.executable, "-c", script).stdout == "False\n"
    script = "import collml, sys; collml.predict(1, 1, 2, 3); print('numpy' in sys.modules)"
    assert run(sys.executable, "-c", script).stdout == "False\n"
