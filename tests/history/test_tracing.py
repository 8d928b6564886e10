"""Origins, tracers and trees, on made-up logs whose right answers are known."""

import math
import pickle
from collections import Counter

import collml
import numpy as np
import pandas as pd
import pytest
from collml.history import history as history_module
from history.made_up import Log, amounts, body, random_log
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

MATERIALS = ("iron", "mantle", "water")
LEDGERS = ("ejected", "removed", "dust", "lost")


@pytest.fixture
def stripped(tmp_path):
    """A target takes a wet impactor's core, while both lose mantle and most water is lost."""
    log = Log(body("dry", 3, 7), body("wet", 1, 2, 1), body("idle", 1, 1))
    log.collide("dry", "wet", [body("dry", 4, 6, 0.25)], [body("chip", 0, 3)], body("", water=0.75))
    return log.read(tmp_path)


def test_materials_are_followed_apart(stripped):
    assert stripped.origins("dry", "iron") == approx({"dry": 3, "wet": 1})
    assert stripped.origins("dry", "mantle") == approx({"dry": 6})
    assert stripped.origins("dry", "water") == approx({"wet": 0.25})
    assert stripped.origins("dry") == approx({"dry": 9, "wet": 1.25})
    assert stripped.origins("chip") == approx({"dry": 1, "wet": 2})
    assert stripped.ledger_origins("dust") == approx({"wet": 0.75})
    assert stripped.origins("idle") == {"idle": 2}
    assert stripped.origins("wet") == approx({"wet": 4})  # as it was at its end


def test_tables(stripped):
    assert stripped.bodies.name.tolist() == ["dry", "wet", "idle", "chip"]
    assert stripped.bodies.fate.tolist() == ["present", "merged", "present", "present"]
    assert stripped.bodies.collisions.tolist() == [1, 1, 0, 0]
    assert stripped.bodies.ended == approx([math.nan, 1, math.nan, math.nan], nan_ok=True)
    assert stripped.survivors.name.tolist() == ["dry", "chip", "idle"]
    assert stripped.starting.a.tolist() == [1, 2, 3]
    (event,) = stripped.events
    assert (event.target, event.m_debris, event.m_dust) == ("dry", 3.75, 0.75)
    assert math.isnan(event.xi_sigma)
    growth = stripped.growth("dry")
    assert growth.mass.tolist() == [10, 10.25]
    assert growth.water == approx([0, 0.25 / 10.25])
    assert stripped.budgets.dust == approx([0.75, 0, 0.75])
    assert pd.DataFrame(stripped.states).stage.value_counts()["before"] == 2
    assert pickle.loads(pickle.dumps(stripped)).origins("chip") == stripped.origins("chip")


def test_a_runner_keeps_its_own_material(tmp_path):
    log = Log(body("a", 3, 7), body("b", 1, 3))
    log.collide("a", "b", [body("a", 3, 8), body("b", 1, 2)])
    log.collide("a", "b", [body("a", 3, 7.5), body("b", 1, 2.5)])
    history = log.read(tmp_path)
    assert history.origins("b") == approx({"a": 0.5 * 7 / 8, "b": 3 + 0.5 / 8})


def test_a_lone_remnant_is_the_heavier_body_under_either_name(tmp_path):
    log = Log(body("heavy", 0, 10), body("light", 0, 1))
    log.collide("heavy", "light", [body("light", 0, 9)], dust=body("", 0, 2))
    assert log.read(tmp_path).origins("light") == approx({"heavy": 9})


def test_tracers(stripped):
    values = {"dry": 10.0, "wet": 50.0}
    assert stripped.tracer(values)["dry"] == approx((9 * 10 + 1.25 * 50) / 10.25)
    assert stripped.tracer(values, "iron")["dry"] == approx(20)
    assert stripped.tracer(values, "iron", {"dry": 1, "wet": 3})["dry"] == approx(30)
    assert stripped.tracer({"wet": 50}, "water")["dry"] == approx(50)
    assert math.isnan(stripped.tracer({"wet": 50})["dry"])
    assert math.isnan(stripped.tracer(values, "water")["chip"])
    assert stripped.tracer(pd.Series(values)[::-1])["chip"] == approx(110 / 3)
    assert stripped.tracer(stripped.starting.a)["idle"] == 3


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda history: history.origins("nobody"), "nobody"),
        (lambda history: history.origins("dry", "gold"), "iron, mantle, water"),
        (lambda history: history.ledger_origins("gone"), "ejected"),
        (lambda history: history.tracer({"chip": 1}), "chip"),
        (lambda history: history.tracer([1, 2]), "3 rows"),
        (lambda history: history.tracer(1, concentration=-1), "concentration"),
        (lambda history: history.last_giant_impact("dry", math.nan), "mass_ratio"),
    ],
)
def test_a_bad_question_is_named(stripped, ask, cause):
    with pytest.raises(collml.InputError, match=cause):
        ask(stripped)


def test_merger_tree_and_last_giant_impact(tmp_path):
    log = Log(*(body(name, 0, mass) for name, mass in zip("abcde", (9, 3, 1, 2, 0.1), strict=True)))
    log.merge("b", "c")
    log.collide("a", "d", [body("a", 0, 9), body("d", 0, 2)])
    log.merge("a", "b")
    log.merge("a", "e")
    history = log.read(tmp_path)
    tree = history.merger_tree("a")
    assert tree[["body", "other", "merged", "depth"]].tolist() == [
        ("b", "c", True, 1),
        ("a", "d", False, 0),
        ("a", "b", True, 0),
        ("a", "e", True, 0),
    ]
    assert history.merger_tree("c").merged.tolist() == [False]
    assert history.last_giant_impact("a").number == 2
    assert history.last_giant_impact("a", 0.001).number == 3
    assert history.last_giant_impact("a", 0.5) is None


def test_a_deep_tree_needs_no_recursion(tmp_path):
    log = Log(*(body(str(index), 0, 1) for index in range(1500)))
    for index in range(1, 1500):
        log.merge(str(index - 1), str(index), name=str(index))
    history = log.read(tmp_path)
    assert history.merger_tree("1499").depth.max() == 1498
    assert history.origins("1499") == approx(dict.fromkeys(map(str, range(1500)), 1))


def test_the_star_takes_a_speck_without_losing_it(tmp_path):
    log = Log(
        body("sun", 0.3, 0.7), body("speck", 1e-18, 0, 1e-18), body("b", 0, 1e-6), central="sun"
    )
    log.merge("sun", "speck")
    log.remove("b", "star")
    history = log.read(tmp_path)
    assert history.origins("sun", "water") == {"speck": 1e-18}
    assert history.fates.star.tolist() == [1, 2e-18, 1e-6]
    assert history.origins("sun")["b"] == 1e-6
    assert history.bodies.fate.tolist() == ["present", "star", "star"]
    assert history.budgets.star.tolist() == [1e-6 + 2e-18, 1e-18, 1e-18]
    assert history.budgets.error.max() == 0
    assert not len(history.survivors)


def test_changes_at_the_start_are_the_set_up_and_later_ones_are_new_material(tmp_path):
    log = Log(body("a", 3, 7))
    log.change(body("a", 2, 7, 1))
    log.time = 5
    log.change(body("a", 2, 9, 0.5))
    history = log.read(tmp_path)
    assert history.starting.water == approx([0.1, 0])
    assert history.origins("a") == approx({"a": 9.5, "a (added)": 2})
    assert history.ledger_origins("lost", "water") == approx({"a": 0.5})


def test_names_that_are_reused_or_changed(tmp_path):
    log = Log(body("a", 0, 1), body("b", 0, 4))
    log.merge("b", "a")
    log.enter(body("a", 0, 2))
    log.write("rename", **{"from": "b", "to": "Earth"})
    history = log.read(tmp_path)
    assert history.bodies.name.tolist() == ["a (1)", "Earth", "a"]
    assert history.origins("Earth") == history.origins("b") == {"a (1)": 1, "b": 4}
    assert history.origins("a") == {"a": 2}


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), at_once=st.sampled_from([1, 3, 512]))
def test_every_gram_is_accounted_for(tmp_path_factory, seed, at_once):
    log = random_log(seed)
    history = log.read(tmp_path_factory.getbasetemp())
    starting = history.starting
    values = dict(
        zip(starting.name, np.random.default_rng(seed).random(len(starting)), strict=True)
    )
    assert set(history.survivors.name) == set(log.living)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history_module, "MOST_AT_ONCE", at_once)
        for index, material in enumerate(MATERIALS):
            total, tracer = Counter(), history.tracer(values, material)
            for name, final in log.living.items():
                origins = history.origins(name, material)
                mass = sum(origins.values())
                assert min(origins.values(), default=1) > 0
                assert mass == approx(amounts(final)[index], abs=1e-12)
                if mass > 1e-6:  # the forward pass agrees with the backward one
                    assert tracer[name] == approx(
                        sum(values[k] * origins[k] for k in origins) / mass
                    )
                total.update(origins)
            for ledger in LEDGERS:
                total.update(history.ledger_origins(ledger, material))
            assert [total[name] for name in starting.name] == approx(
                amounts(starting)[index], abs=1e-12
            )
    fates = history.fates
    assert sum(fates[place] for place in ("present", *LEDGERS)) == approx(starting.mass, rel=1e-12)
    assert history.budgets.error.max() < 1e-12
