"""suggest, plot, evaluate and reproduce."""

import io
import re

import collml
import numpy as np
import pandas as pd
import pytest
from collml.cli.main import main
from collml.learn import clean, suggest
from scipy.spatial.distance import pdist
from support import run, synthetic_table

RUNS = clean(synthetic_table(200), "made up").runs


def test_suggestions_are_in_range_spread_out_and_repeatable():
    ranges = {"m_target": (0.1, 0.1), "v_ratio": (1, 3), "angle_deg": (10, 80)}
    proposed = suggest(RUNS, 20, ranges)
    assert proposed.equals(suggest(RUNS, 20, ranges))
    assert all(proposed[name].between(*span).all() for name, span in ranges.items())
    scaled = proposed[["mass_ratio", "v_ratio", "angle_deg"]] / [0.9, 2, 70]
    assert pdist(scaled).min() > 0.03


def test_suggestions_fill_a_hole_and_follow_weights():
    assert (
        suggest(RUNS[RUNS.angle_deg > 45], 10, {"angle_deg": (0, 90)}).angle_deg < 45
    ).mean() > 0.6
    slow = np.random.default_rng(0).uniform(
        [0.1, 0.2, 1.1, 10, 0, 0], [1, 0.9, 1.4, 80, 1, 1], (300, 6)
    )
    assert (
        suggest(RUNS, 10, collisions=slow).v_ratio.median()
        < 1.5
        < suggest(RUNS, 10).v_ratio.median()
    )


@pytest.mark.parametrize(
    "ranges", [{"angle_deg": (0, 100)}, {"v_ratio": (3, 2)}, {"v_ratio": (0, 2)}, {"speed": (1, 2)}]
)
def test_a_bad_range_is_named(ranges):
    with pytest.raises(collml.InputError, match=f"^{next(iter(ranges))} "):
        suggest(RUNS, 5, ranges)


def test_plot(tmp_path):
    out = tmp_path / "maps.png"
    assert main(["plot", "--model", "ls12", "--mass-ratio", "0.5", "--out", str(out)]) == 0
    assert out.read_bytes().startswith(b"\x89PNG")
    assert main(["plot", "--mass-ratio", "2", "--out", str(out)]) == 1


def test_evaluate_on_reserved_rows(tmp_path, monkeypatch, capsys):
    """Made-up files in the reserved tables' formats."""
    row = "55b 1 0 1 1.1 10 1e23 4e23 4.5e23 -1 0 0 0 -1 0.3 0.3 0.3 -1\n"
    (tmp_path / "N-body_dataset.txt").write_text(row + row.replace("55b", "1b"))
    (tmp_path / "12D_LHS500.csv").write_text(
        "collision_id,gamma,b_inf,v_inf,targ_mass,proj_mass,targ_core,proj_core,"
        "lr_mass,lr_core,slr_mass,slr_core,targ_bulk_density,proj_bulk_density,"
        "targ_angular_momentum,proj_angular_momentum,targ_theta,proj_theta\n"
        "a,0.5,0.5,2,1,0.5,0.3,0.3,1,0.3,0,None,5,5,0,0,0,0\n"
    )
    (tmp_path / "all_in_one.csv").write_text(
        "round_m_tar,M_tar,gamma,v,v_mutual,b,m_lr,m_slr,Z_Fe_lr,Z_Fe_slr\n"
        "2.99,3,1,20,1.2,0.5,3,3,0.3,0.3\n1,1,1,20,1.8,0.5,2,0,0.3,0\n"
    )
    monkeypatch.setenv("COLLML_DATA", str(tmp_path))
    assert main(["evaluate", "--reserved", "--model", "merge", "--csv"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out)).query("regime == 'all'")
    assert dict(zip(table.subset, table.mse, strict=True)) == {
        "giant": 0.25,
        "wide": 0.25,
        "spinning": 1,
        "dou2023": 1,
    }
    assert set(table.rows) == {1}


@pytest.mark.usefixtures("paper")
def test_reproduce(tmp_path):
    run("collml", "reproduce", "--quick", "--out", tmp_path)
    table = pd.read_csv(tmp_path / "table1.csv", index_col="model")
    assert len(table) == 14
    assert table.mse_validation.drop("default").notna().all()
    assert table.mse_test["ensemble"] < 0.06 < table.mse_test["ls12"]
    assert len(pd.read_csv(tmp_path / "table2.csv")) == 12
    report = (tmp_path / "report.html").read_text()
    assert report.count('src="data:image/png') == len(list(tmp_path.glob("*.png"))) == 9
    assert "http" not in re.sub(r'src="data:[^"]*"', "", report)
