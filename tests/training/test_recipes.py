import collml
import numpy as np
import pandas as pd
import pytest
from collml.bundle import Bundle
from collml.errors import TableError
from collml.learn import CollisionRegressor, clean, compile_bundle, train
from collml.tables.schema import impacts_of
from collml.training.paper.process import ExactProcess, coordinates_of
from collml.training.recipes import RECIPES, fit_bundle, model_of
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from support import PROGRAMS, run, synthetic_table

RUNS = clean(synthetic_table(300), "made up").runs
UNSEEN = clean(synthetic_table(300, seed=1), "unseen").runs


@pytest.fixture(scope="module")
def bundles():
    return {recipe: fit_bundle(RUNS, recipe, quick=True) for recipe in RECIPES}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_learns_and_repeats(bundles, recipe, tmp_path):
    bundles[recipe].save(tmp_path / "first")
    fit_bundle(RUNS, recipe, quick=True).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    error = model_of(Bundle.load(tmp_path / "first")).outcomes(impacts_of(UNSEEN)).xi - UNSEEN.xi
    assert np.mean(error**2) < 0.4 * UNSEEN.xi.var()


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_smallest_table_with_constant_columns(recipe):
    table = synthetic_table(50).assign(m_target=1.0, mass_ratio=0.5, v_ratio=2.0)
    table["m_largest"] = collml.predict(1, 0.5, 2, table.angle_deg, "ls12").m_largest
    runs = clean(table, "line").runs
    out = model_of(fit_bundle(runs, recipe, quick=True)).outcomes(impacts_of(runs))
    assert np.mean((out.xi - runs.xi) ** 2) < 0.5 * runs.xi.var()


@pytest.mark.parametrize("recipe", RECIPES)
def test_rows_count_by_their_weights(recipe):
    def mse(weight):
        runs = pd.concat([RUNS, UNSEEN.assign(xi=-1.0, weight=weight, source="made up")])
        model = model_of(fit_bundle(runs, recipe, quick=True))
        return np.mean((model.outcomes(impacts_of(UNSEEN)).xi - UNSEEN.xi) ** 2)

    assert mse(1e-3) < 0.4 * mse(1.0)


def test_what_cannot_be_learned_is_refused():
    with pytest.raises(TableError, match="at least 50 usable rows"):
        train(RUNS[:49])
    with pytest.raises(TableError, match="at least 10 groups"):
        train(RUNS.assign(group="one"))
    with pytest.raises(TableError, match="nothing to learn"):
        train(RUNS.assign(xi=1.0))


def test_two_commands_give_a_drop_in_library(bundles, tmp_path):
    synthetic_table(100).to_csv(tmp_path / "runs.csv", index=False)
    options = ["--recipe", "nested", "--quick", "--compiled", "--out", "model"]
    trained = run("collml", "train", "runs.csv", *options, cwd=tmp_path)
    assert "cross-validated" in trained.stdout
    assert "ls12" in trained.stdout
    run("collml", "compile", "model", "--out", "build", cwd=tmp_path)
    flags = run(
        "collml", "config", "--build", tmp_path / "build", "--cflags", "--libs"
    ).stdout.split()
    run("cc", PROGRAMS / "table.c", *flags, "-o", tmp_path / "host")

    def hosts_xi():
        return float(run(tmp_path / "host", "default", input="0.1 0.5 2 30").stdout.split()[0])

    first = collml.load(tmp_path / "build").predict(0.1, 0.5, 2, 30).xi
    assert hosts_xi() == first != collml.predict(0.1, 0.5, 2, 30).xi
    # Compiling again serves the new model, to this process too, and spares the user's files.
    (tmp_path / "build/notes").write_text("mine")
    second = compile_bundle(bundles["paper"], tmp_path / "build").predict(0.1, 0.5, 2, 30).xi
    assert hosts_xi() == second != first
    assert (tmp_path / "build/notes").read_text() == "mine"


def test_the_exported_process_is_the_exact_one_without_its_rows(paper):
    exact = ExactProcess.fit(impacts_of(paper), paper.xi.to_numpy(), 0, quick=False)
    exported = model_of(Bundle.builtin("valencia2019")).process
    rows = coordinates_of(impacts_of(paper))
    anywhere = exact.scaler.inverse_transform(np.random.default_rng(0).random((2000, 4)))
    for coordinates in (rows, anywhere):
        assert (
            np.sqrt(np.mean((exported.predict(coordinates) - exact.predict(coordinates)) ** 2, 0))
            < 0.01
        ).all()
    points = (-exported.shift / exported.scale).T
    assert np.linalg.norm(points[:, None] - rows, axis=2).min() > 1e-3


def test_the_estimator_follows_scikit_learn():
    inputs = RUNS[["angle_deg", "m_target", "mass_ratio", "v_ratio"]]
    regressor = CollisionRegressor("nested", quick=True)
    with pytest.raises(NotFittedError):
        regressor.predict(inputs)
    assert cross_val_score(regressor, inputs, RUNS.xi, cv=2).min() > 0.4
    by_name = clone(regressor).fit(inputs, RUNS.xi).predict(inputs)
    xi, sigma = regressor.fit(impacts_of(RUNS)[:, :4], RUNS.xi).predict(
        impacts_of(RUNS)[:, :4], True
    )
    assert np.array_equal(xi, by_name)
    assert sigma.min() > 0
    with pytest.raises(collml.InputError, match="mass_ratio"):
        regressor.predict([[1, 2, 1, 1]])
    with pytest.raises(TableError, match="radians"):
        regressor.fit(impacts_of(RUNS)[:, :4] * [1, 1, 1, np.pi / 180], RUNS.xi)
