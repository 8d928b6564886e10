"""The run layer, without an integrator."""

import json

import collml
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EARTH, pair, sphere

STAR = collml.Body(2e30, 7e8, (1.5e11, 0, 0), (0, 3e4, 0))
fractions = st.floats(0, 0.5)


def started(*impact, **options):
    """A star, and "big" and "small" at contact."""
    run = collml.Run("si", **options)
    run.put(0, "star", STAR)
    for name, body in zip(("big", "small"), pair(*impact), strict=True):
        run.put(0, name, body)
    run.start(0)
    return run


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@settings(max_examples=100)
@given(
    v_ratio=st.floats(1.01, 8),
    angle=st.floats(0, 88),
    ratio=st.floats(0.01, 1),
    dust=st.sampled_from([0, 0.3, 1]),
    room=st.integers(0, 12),
    composition=st.tuples(fractions, fractions),
    seed=st.none() | st.integers(),
)
def test_the_books_close_and_the_floor_leaves_the_largest_alone(
    v_ratio, angle, ratio, dust, room, composition, seed
):
    run = collml.Run("si", dust=dust, seed=seed)
    for name, body in zip("ab", pair(v_ratio, angle, (0.2, 0.2 * ratio)), strict=True):
        run.put(0, name, body)
    run.describe("b", core=composition[0], water=composition[1])
    run.start(0)
    event = run.collide(0, "a", "b", room)
    floor = 0.02 * ratio * EARTH
    assert abs(event.m_largest - event.predicted.m_largest) <= floor * (1 + 1e-9)
    assert len(event.after) <= 2 + room
    assert dust == 1 or min(body.mass for body in event.after.values()) >= floor * (1 - 1e-9)
    assert sorted(run.names) == sorted(event.after)
    added, *rest = (run.ledger(name) for name in ("added", "present", "dust", "collisions"))
    scales = {"momentum": 1e4 * added.mass, "angular_momentum": 1e11 * added.mass}
    for entry in "mass", "iron", "water", *scales:
        total = np.sum([getattr(account, entry) for account in rest], axis=0)
        tolerance = 1e-12 * scales.get(entry, added.mass)
        assert total == pytest.approx(getattr(added, entry), abs=tolerance)


def test_a_shattered_target_survives_at_the_floor():
    event = started(20, 0, (0.1, 0.1)).collide(0, "big", "small")
    assert event.predicted.m_largest < 0.001 * EARTH
    assert event.m_largest == event.after[event.target].mass == pytest.approx(0.01 * EARTH)


@pytest.mark.parametrize("floor", [1e-20, 1e-12])
def test_a_vanishing_floor_leaves_no_speck_of_a_shattered_target(floor):
    event = started(20, 0, (0.1, 0.1), min_fragment_mass=floor).collide(0, "big", "small")
    assert min(body.mass for body in event.after.values()) > 1e-7 * EARTH


def test_a_bodys_own_water_and_spin_reach_the_model():
    def xi(**description):
        run = started(2.5, 30)
        run.describe("big", **description)
        return run.collide(0, "big", "small").xi

    mass, size = sphere(0.1)
    unit = mass * np.sqrt(6.6743e-11 * mass * size)
    assert xi(water=0.04, spin=(0, 0, -0.2 * unit)) == pytest.approx(
        collml.predict(
            0.1, 0.5, 2.5, 30, water_target=0.04, spin_target=0.2, tilt_target_deg=180, draw=0.5
        ).xi,
        abs=1e-4,
    )


@pytest.mark.parametrize("inflation", [1, 10])
def test_a_growing_planet_keeps_its_ratio_to_the_relation(inflation):
    def size(earth_masses):
        return 1.05 * inflation * 6.371e6 * collml.radius(earth_masses)

    run = collml.Run("si", model="merge", inflation=inflation)
    run.put(0, "planet", collml.Body(0.2 * EARTH, size(0.2), (0, 0, 0), (0, 0, 0)))
    for k in range(48):
        planet = run.body("planet")
        pos = np.add(planet.pos, (planet.radius + size(0.1), 0, 0))
        run.put(k, "embryo", collml.Body(0.1 * EARTH, size(0.1), pos, planet.vel))
        run.start(k)
        run.collide(k, "planet", "embryo")
    assert run.body("planet").radius == pytest.approx(size(5), rel=1e-3)


def test_a_new_body_brings_its_composition_and_spin():
    run = collml.Run("si", core=0.25)
    run.put(0, "wet", STAR._replace(water=0.1, spin=(0, 0, 5)))
    run.put(1, "wet", STAR)
    assert run.body("wet") == STAR._replace(core=0.25, water=0.1, spin=(0, 0, 5))
    with pytest.raises(collml.InputError, match="water must"):
        run.put(1, "impossible", STAR._replace(water=0.9))
    assert run.names == ["wet"]


def test_a_seed_scatters_outcomes_and_repeats_them():
    def xi(seed):
        return started(2.5, 20, seed=seed).collide(0, "big", "small").xi

    assert len({xi(seed) for seed in range(20)}) == 20
    assert (xi(3), xi(None)) == (xi(3), xi(None))


def test_the_log_tells_of_every_change(tmp_path):
    run = started(1.02, 10, log=tmp_path / "log", min_fragment_mass=0.05)
    run.describe("small", water=0.1)
    run.put(1, "big", run.body("big")._replace(mass=0.2 * EARTH))
    event = run.collide(1, "small", "big")
    run.set_options(max_fragments=3)
    run.remove(2, "big", "star")
    run.put(3, "star", STAR._replace(mass=STAR.mass + event.m_largest))
    run.start(3)
    lines = records(tmp_path / "log")
    kinds = ["run", *["body"] * 3, "change", "change", "collision", "run", "removal"]
    assert [line["record"] for line in lines] == kinds
    assert (lines[0]["central"], lines[0]["fingerprint"]) == ("star", collml.fingerprint())
    assert lines[2]["orbit"]["a"] == pytest.approx(1.5e11, rel=0.2)
    assert event.place == pytest.approx((-1.5e11, 0, 0), abs=1e7)
    assert run.ledger("star").water == pytest.approx(0.005 * EARTH)
    assert run.ledger("added").mass == pytest.approx(run.ledger("present").mass, rel=1e-15)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
@settings(max_examples=50)
def test_any_name_survives_the_log_and_the_state(tmp_path_factory, name):
    log = tmp_path_factory.mktemp("names") / "log"
    run = collml.Run("si", log=log)
    run.put(0, name, STAR)
    run.start(0)
    assert json.loads(log.read_bytes().split(b"\n")[1])["body"]["name"] == name
    restored = collml.Run("si")
    restored.restore(run.state())
    assert (restored.names, restored.state()) == ([name], run.state())


def test_a_new_run_moves_an_old_log_aside(tmp_path):
    texts = []
    for angle in 10, 20, 30:
        started(2, angle, log=tmp_path / "log").collide(0, "big", "small")
        texts.append((tmp_path / "log").read_text())
    assert [(tmp_path / name).read_text() for name in ("log.old1", "log.old2", "log")] == texts
    assert len(set(texts)) == 3


def test_two_runs_cannot_share_a_log(tmp_path):
    first = started(2, 10, log=tmp_path / "log")
    started(2.5, 10, log=tmp_path / "log").collide(0, "big", "small")
    state = first.state()
    with pytest.raises(collml.CollmlError, match="give each run its own"):
        first.collide(0, "big", "small")
    assert first.state() == state


@given(st.data())
def test_a_damaged_state_is_refused_and_changes_nothing(data):
    run = started(4, 10, seed=1)
    run.collide(0, "big", "small")
    state = run.state()
    at = data.draw(st.integers(0, len(state) - 1))
    other = data.draw(st.sampled_from("01f %\n").filter(lambda c: c != state[at]))
    for damaged in state[:at], state[:at] + other + state[at + 1 :]:
        with pytest.raises(collml.CollmlError, match=r"damaged|newer"):
            run.restore(damaged)
    assert run.state() == state


def test_a_state_is_refused_in_other_units_or_with_another_model():
    run = started(2, 60)
    run.collide(0, "big", "small")
    with pytest.raises(collml.CollmlError, match="other units"):
        collml.Run("cgs").restore(run.state())
    run.set_options(fingerprint="0123")
    with pytest.raises(collml.CollmlError, match="used model 0123"):
        run.start(1)
    run.set_options(model="default")
    run.start(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dust": 2}, "dust must be from 0 to 1"),
        ({"max_fragments": 2.5}, "max_fragments must be a whole number"),
        ({"giant_mass": float("nan")}, "giant_mass must be above 0"),
        ({"giant_mass": "1,5"}, "giant_mass must be above 0"),
        ({"debris": "keep"}, "debris must be fragments or remove"),
        ({"model": "x" * 100}, "model must be"),
        ({"sead": 1}, "no option 'sead'; there are model, .*seed"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(collml.InputError, match=message):
        collml.Run("si", **options)


def test_bad_calls_are_refused():
    run = started(2, 45)
    state = run.state()
    calls = {
        "no body named 'x'": lambda: run.collide(0, "big", "x"),
        "with itself": lambda: run.collide(0, "big", "big"),
        "sum to at most 1": lambda: run.describe("big", water=0.8),
        "spin must be finite": lambda: run.describe("big", spin=(0, np.inf, 0)),
        "no material 'gold'": lambda: run.describe("big", gold=0.1),
        "body 'new': mass": lambda: run.put(0, "new", STAR._replace(mass=-1)),
        "no fate": lambda: run.remove(0, "big", "eaten"),
    }
    for message, call in calls.items():
        with pytest.raises(collml.InputError, match=message):
            call()
    assert run.state() == state
