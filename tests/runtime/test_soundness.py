"""What the default model guarantees, over the whole domain."""

import collml
import numpy as np
import pytest
from collisions import any_collisions, fast_sweeps

ROWS = 100_000
BODIES = {"core": "core_{}", "water": "water_{}", "spin": "spin_{}", "tilt": "tilt_{}_deg"}


@pytest.fixture(scope="module", params=[False, True], ids=["expected", "committed"])
def inputs(request):
    rng = np.random.default_rng(0)
    return any_collisions(ROWS, rng) | ({"draw": rng.random(ROWS)} if request.param else {})


def amounts(inputs, out, material):
    """In the pair, the largest remnant and the second."""
    pair = inputs[f"{material}_target"] + inputs[f"{material}_impactor"] * inputs["mass_ratio"]
    largest, second = (getattr(out, f"{material}_{body}") for body in ("largest", "second"))
    return pair * inputs["m_target"], out.m_largest * largest, out.m_second * second


def test_mass_iron_and_water_add_up(inputs):
    out = collml.predict(**inputs)
    total = inputs["m_target"] * (1 + inputs["mass_ratio"])
    np.testing.assert_allclose(out.m_largest + out.m_second + out.m_debris, total, rtol=1e-12)
    iron, water = (np.subtract.reduce(amounts(inputs, out, name)) for name in ("core", "water"))
    assert (np.minimum(iron, water) >= -1e-12 * total).all()
    assert (iron + water <= out.m_debris + 1e-12 * total).all()
    assert (out.core_largest + out.water_largest <= 1 + 1e-12).all()
    assert (out.core_second + out.water_second <= 1 + 1e-12).all()
    dry = inputs["water_target"] + inputs["water_impactor"] == 0
    assert dry.any()
    assert not (out.water_largest + out.water_second)[dry].any()


def test_outer_layers_go_first(inputs):
    out = collml.predict(**inputs)
    rounding = 1e-9 * inputs["m_target"]
    cores, waters = (
        np.sort([inputs[f"{m}_target"], inputs[f"{m}_impactor"]], 0) for m in ("core", "water")
    )
    iron, water = (np.subtract.reduce(amounts(inputs, out, name)) for name in ("core", "water"))
    assert (iron <= cores[1] * out.m_debris + rounding).all()
    assert (water >= waters[0] * out.m_debris - rounding).all()
    runner = out.m_second >= 0.1 * inputs["m_target"] * inputs["mass_ratio"]
    assert (out.core_second >= cores[0] - 1e-6)[runner].all()


def test_a_runner_that_keeps_its_mass_keeps_its_iron(inputs):
    out = collml.predict(**inputs)
    whole = out.m_second > 0.97 * inputs["m_target"] * inputs["mass_ratio"]
    whole &= inputs["mass_ratio"] < 1
    assert whole.sum() > 1000
    assert (out.core_second >= 0.97 * inputs["core_impactor"] - 1e-6)[whole].all()


def test_erosion_dries_and_strips():
    out = collml.predict(0.1, 0.5, 4, 25, water_target=0.05, water_impactor=0.05)
    assert out.water_largest < 0.04
    assert out.core_largest > 0.33


def test_above_three_escape_speeds_faster_never_leaves_more(inputs):
    xi = collml.predict(**fast_sweeps({name: values[:3000] for name, values in inputs.items()})).xi
    assert (np.diff(xi) <= 1e-4 * (1 + abs(xi[:, 1:]))).all()


def test_equal_masses_are_interchangeable(inputs):
    inputs = inputs | {"mass_ratio": 1.0}
    exchanged = inputs | {
        name.format(one): inputs[name.format(other)]
        for name in BODIES.values()
        for one, other in (("target", "impactor"), ("impactor", "target"))
    }
    np.testing.assert_equal(
        collml.predict(**inputs)._asdict(), collml.predict(**exchanged)._asdict()
    )


def test_nearly_equal_masses_nearly_so(inputs):
    equal, nearly = (collml.predict(**inputs | {"mass_ratio": ratio}).xi for ratio in (1, 1 - 1e-5))
    assert np.quantile(abs(equal - nearly), 0.999) < 1e-3


def hyodo_genda(speed, angle_deg):
    phi = 90 - angle_deg
    w = speed * np.sin(np.radians(phi))
    target = np.exp(np.polyval([1.52e-5, -3.21e-3, 0.141, -4.02], phi))
    target *= w ** (3 * np.polyval([4.12e-5, 2.71e-3, 0.513], phi))
    impactor = np.exp(np.polyval([3.34e-5, -5.13e-3, 0.128, -0.871], phi))
    impactor *= w ** (3 * np.polyval([-7.06e-5, 1.54e-2, -0.193], phi))
    crater = 0.9 / (4 * np.pi) * (1.5 * w) ** 1.65
    return 1 - np.minimum(target, crater) - np.where(phi < 15, 1, impactor.clip(max=1))


def test_small_impactors_follow_hyodo_and_genda():
    rng = np.random.default_rng(1)
    ratio, speed = 10 ** rng.uniform([-9, 0.05], [-2.75, 1.4], (ROWS, 2)).T
    inputs = any_collisions(ROWS, rng) | {"mass_ratio": ratio, "v_ratio": speed}
    law = hyodo_genda(speed, inputs["angle_deg"].clip(max=89.999))
    np.testing.assert_allclose(collml.predict(**inputs).xi, law, rtol=1e-3, atol=0.1)


def test_the_passage_to_small_impactors_is_smooth():
    inputs = {name: v[:, None] for name, v in any_collisions(500, np.random.default_rng(2)).items()}
    out = collml.predict(**inputs | {"mass_ratio": np.geomspace(0.05, 5e-4, 500)})
    assert abs(np.diff(np.arcsinh(out.xi))).max() < 0.15


def test_a_bound_planetesimal_stays():
    assert collml.predict(1, 1e-5, [[0.5], [1]], np.linspace(0, 90, 91)).xi.min() > 0.8
