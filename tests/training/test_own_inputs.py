"""A user's own input, from a table to a program."""

import io

import collml
import numpy as np
import pandas as pd
import pytest
from collml.cli.main import main
from collml.learn import Bundle, CollisionRegressor, train
from support import run, synthetic_table

HOST = r"""
#include <collml.h>
#include <stdio.h>

int main(void) {
    const int inputs[] = {COLLML_IN_M_TARGET, COLLML_IN_MASS_RATIO, COLLML_IN_V_RATIO,
                          COLLML_IN_ANGLE_DEG, COLLML_IN_OWN};
    const int output = COLLML_OUT_XI;
    const double values[] = {0.5, 0.5, 2, 20, 900};
    double xi;
    const int status =
        collml_predict_general(COLLML_MODEL_DEFAULT, 5, inputs, values, 1, &output, &xi);
    printf("%d %.17g\n", status, xi);
}
"""


def warm_runs(rows, seed=0):
    """Made-up runs in which a hot pair keeps less."""
    table = synthetic_table(rows, seed)
    heat = np.random.default_rng(seed + 100).uniform(300, 2000, rows)
    lost = 0.6 * (heat - 300) / 1700 * table.mass_ratio * table.m_target
    largest = np.maximum(table.m_largest - lost, 0.01 * table.m_target)
    return table.assign(m_largest=largest, **{"Temperature (K)": heat})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    warm_runs(400).to_csv(folder / "runs.csv", index=False)
    options = ["--input", "temperature", "--quick", "--out", "model.json"]
    assert "cross-validated" in run("collml", "train", "runs.csv", *options, cwd=folder).stdout
    run("collml", "compile", "model.json", "--out", "build", cwd=folder)
    return folder


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0
    return pd.read_csv(io.StringIO(capsys.readouterr().out))


def test_the_model_learns_it_and_tests_its_range(folder):
    library = collml.load(folder / "build")
    out = library.predict(0.5, 0.5, 2, 20, temperature=[400, 1900, 9000, -5000])
    assert out.xi[0] - out.xi[1] == pytest.approx(0.6 * 1500 / 1700, abs=0.2)
    assert out.status.tolist() == [0, 0, 1, 1]
    with pytest.raises(collml.InputError, match="temperature must be given"):
        library.predict(0.5, 0.5, 2, 20)
    assert Bundle.of_build(folder / "build").own_units == {"temperature": "K"}


def test_c_takes_it_by_index(folder):
    (folder / "host.c").write_text(HOST)
    flags = run("collml", "config", "--build", folder / "build", "--cflags", "--libs").stdout
    run("cc", "host.c", *flags.split(), "-o", "host", cwd=folder)
    expected = collml.load(folder / "build").predict(0.5, 0.5, 2, 20, temperature=900).xi
    assert list(map(float, run(folder / "host").stdout.split())) == [0, expected]


def test_evaluate_converts_its_unit(folder, capsys):
    fresh = warm_runs(100, seed=1)
    fresh["temperature (mK)"] = 1000 * fresh.pop("Temperature (K)")
    fresh.to_csv(folder / "fresh.csv", index=False)
    models = [f"--model={name}" for name in (folder / "model.json", folder / "build", "ls12")]
    table = printed(capsys, "evaluate", folder / "fresh.csv", *models, "--csv")
    ours, compiled, law = table.query("regime == 'all'").mse
    assert ours == pytest.approx(compiled, 0.01)
    assert ours < 0.5 * law


def test_suggest_ranges_over_it(folder, capsys):
    table = printed(capsys, "suggest", folder / "runs.csv", "--range", "temperature", 3000, 5000)
    heat = table["temperature (K)"]
    assert heat.between(3000, 5000).all()
    assert np.ptp(heat) > 600


def test_plot_needs_its_value(folder, capsys):
    plot = ["plot", f"--model={folder}/build", "--mass-ratio", "0.5", f"--out={folder}/maps.png"]
    assert main(plot) == 1
    assert "--input temperature=" in capsys.readouterr().err
    assert main([*plot, "--input", "temperature=900", "--water-target", "0.1"]) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--recipe", "paper"], "use the default recipe"),
        (["--public"], "gives no temperature"),
        (["--input", "pressure"], "pressure"),
        (["--input", "xi"], "already in use"),
    ],
)
@pytest.mark.usefixtures("public")
def test_what_cannot_take_it_says_so(folder, capsys, options, message):
    command = ["train", f"{folder}/runs.csv", "--input", "temperature", f"--out={folder}/other"]
    assert main([*command, *options]) == 1
    assert message in capsys.readouterr().err


def test_python_ignores_no_column_silently():
    table = warm_runs(60)
    with pytest.raises(collml.InputError, match="own_inputs"):
        CollisionRegressor().fit(table.drop(columns="m_largest"), np.linspace(0, 1, 60))
    with pytest.raises(ValueError, match="pressure"):
        train(table, own_inputs=["pressure"])


def test_predict_reads_it_by_name(folder, capsys):
    header = "m_target,mass_ratio,v_ratio,angle_deg,Temperature (mK)"
    (folder / "one.csv").write_text(f"{header}\n0.5,0.5,2,20,4e5\n0.5,0.5,2,20,\n")
    options = ["--build", folder / "build", "--input", "temperature=1900"]
    table = printed(capsys, "predict", folder / "one.csv", *options)
    expected = collml.load(folder / "build").predict(0.5, 0.5, 2, 20, temperature=[400, 1900])
    assert table.xi.tolist() == pytest.approx(expected.xi)
