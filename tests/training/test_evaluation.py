"""Scores, and keeping a model's training rows out of them."""

import runpy

import numpy as np
import pandas as pd
import pytest
from collml.bundle import Bundle
from collml.evaluation.scores import measure, score
from collml.evaluation.validation import fold_rows
from collml.learn import Candidate, clean, compare, train
from collml.runtime.library import builtin
from collml.runtime.quantities import DEFAULTS, INPUTS
from collml.training.folds import fold_numbers
from collml.training.recipes import model_of
from collml.training.recognition import recognised, training_table
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, synthetic_table

TABLE, FRESH = synthetic_table(200), synthetic_table(60, seed=1)


@pytest.fixture(scope="module")
def model():
    return Candidate.of_bundle("ours", train(TABLE, "nested", quick=True))


def overall(table, *models):
    return compare(table, models).query("regime == 'all'").set_index(["subset", "model"])


@pytest.mark.parametrize(
    "changed",
    [TABLE[1:], TABLE[::-1], TABLE.map(lambda value: float(f"{value:.4g}"))],
    ids=["one row fewer", "reversed", "rounded"],
)
def test_a_changed_training_table_is_still_recognised(model, changed):
    (row,) = overall(clean(changed).runs, model).itertuples()
    assert (row.basis, row.mse) == ("cross-validated", model.bundle.scores["table"]["all"]["mse"])


def test_other_outcomes_of_the_same_set_ups_do_not_borrow_the_stored_scores(model):
    assert overall(TABLE.assign(m_largest=TABLE.m_target), model).basis.tolist() == ["not scored"]


def test_only_new_rows_are_scored_and_the_same_for_every_model(model):
    models = model, Candidate.named("merge")
    alone = overall(FRESH, *models).loc["table"]
    mixed = overall(pd.concat([TABLE[:50], FRESH]), *models)
    assert alone.basis.tolist() == ["unseen rows"] * 2
    assert mixed.loc["table (new rows)"].mse.equals(alone.mse)
    assert mixed.loc["table (training rows)"].basis.tolist() == ["not scored", "unseen rows"]


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from([*DEFAULTS, "heat"]))
def test_rows_are_recognised_with_fewer_columns_but_not_with_other_values(seed, name):
    further = np.random.default_rng(seed).uniform(0.05, 0.2, (200, len(DEFAULTS) + 1))
    runs = TABLE.assign(xi=0.0, **dict(zip([*DEFAULTS, "heat"], further.T, strict=True)))
    table = training_table(runs, ["heat"])
    assert recognised(runs.assign(**DEFAULTS), table, ["heat"]).all()
    assert not recognised(runs.assign(**{name: runs[name] * 1.1}), table, ["heat"]).any()


def test_stored_hashes_never_change():
    row = dict(zip(INPUTS, [0.5, 0.25, 2, 30], strict=False))
    runs = pd.DataFrame([row | DEFAULTS | {"water_target": 0.1, "heat": -3, "xi": 1}])
    assert training_table(runs, ["heat"]).row_hashes.hex() == "61e0e9a4ed4d48ae2dd2aecd"


def test_no_built_in_model_is_scored_on_its_own_rows(paper):
    models = map(Candidate.named, ["default", "valencia2019", "gabriel_refit", "ls12"])
    table = overall(paper[1:].assign(source="renamed"), *models)
    assert table.basis.tolist() == ["cross-validated"] * 2 + ["not scored", "unseen rows"]


def test_a_group_or_a_set_up_in_two_files_stays_in_one_fold():
    named = TABLE.assign(group=np.arange(200) % 40)
    tables = [named[:100], named[100:], FRESH, FRESH[::-2]]
    runs = pd.concat(clean(table, f"file {i}").runs for i, table in enumerate(tables))
    runs["fold"] = fold_numbers(runs, 5, seed=0)
    assert runs.group.nunique() == 40 + len(FRESH)
    assert runs.groupby("group").fold.nunique().max() == 1
    assert set(runs.groupby("fold").group.nunique()) == {20}


def test_folds_keep_groups_whole_and_tables_even(public):
    folds = public.assign(fold=fold_numbers(public, 5, seed=3))
    assert folds.groupby("group").fold.nunique().max() == 1
    groups = folds.groupby(["source", "fold"]).group.nunique().unstack()
    assert (groups.max(axis=1) - groups.min(axis=1)).max() <= 1


def test_scores_come_from_models_that_did_not_see_the_rows(tmp_path):
    runs = pd.concat([clean(TABLE, "one").runs, clean(FRESH, "two").runs], ignore_index=True)
    bundle = train(runs, "nested", quick=True, leave_tables_out=True, keep=tmp_path)

    def squared_errors(name, rows):
        kept = Bundle.load(tmp_path / f"{name}.json")
        assert not Candidate.of_bundle(name, kept).trained_on(runs[rows]).any()
        return (
            model_of(kept).outcomes(runs[rows][list(INPUTS)].to_numpy()).xi - runs.xi[rows]
        ) ** 2

    errors = pd.concat(squared_errors(*fold) for fold in fold_rows(runs, 0).items())
    assert bundle.scores["two"]["all"]["mse"] == pytest.approx(
        errors.sort_index()[200:].mean(), 1e-3
    )
    left_out = bundle.further_scores["table_left_out"]["two"]["all"]["mse"]
    assert left_out == pytest.approx(
        squared_errors("without-1-two", runs.source == "two").mean(), 1e-3
    )
    assert bundle.further_scores["last_three_folds"]["one"]["all"]["rows"] == 120


def test_intervals_have_the_width_of_the_groups_not_the_rows():
    values = np.random.default_rng(0).normal(5, 1, 100)
    groups = pd.Series(np.arange(100).repeat(50))
    found = measure(pd.DataFrame({"mse": values.repeat(50)}), groups)
    assert found["mse_high"] - found["mse_low"] == pytest.approx(2 * 1.96 * values.std() / 10, 0.1)


def test_the_water_share_counts_wet_pairs_and_lost_remnants():
    runs = clean(TABLE[:3].assign(m_target=1.0, mass_ratio=1.0, m_largest=1.0)).runs
    runs = runs.assign(xi=[0, -1, 0], water_target=[0.2, 0.2, 1e-5], water_largest=[0.1, np.nan, 0])
    merged = builtin.outcomes(runs[list(INPUTS)].to_numpy(), "merge")
    found = score(runs, merged)["table"]["all"]["water_share_rms"]
    assert found == pytest.approx(np.sqrt((0.5**2 + 1) / 2), 1e-3)


def test_a_replay_carries_predicted_compositions_forward():
    script = runpy.run_path(ROOT / "benchmarks/collision_replay.py")
    bodies = ("target", "impactor", "largest", "second")
    columns = [f"{quantity}_{body}" for quantity in ("m", "core", "water") for body in bodies]
    # The first remnant truly has 90% iron, which the second collision must not be told.
    later = [4, 4, 8, -1, 0.9, 0.1, 0.5, -1, 0, 0, 0, -1]
    first = [3, 1, 4, -1, 0.2, 0.6, 0.9, -1, 0, 0.4, 0, -1]
    collisions = pd.DataFrame([later, first], columns=columns)
    collisions = collisions.assign(number=[2, 1], v_ratio=1, angle_deg=0)
    (final,) = script["replay"](collisions, script["mixing"]).itertuples()
    assert (final.mass, final.core, final.water, final.true_core) == pytest.approx(
        (8, 0.2, 0.05, 0.5)
    )
