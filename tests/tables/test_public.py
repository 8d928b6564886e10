import functools
import hashlib
import http.server
import threading

import numpy as np
import pandas as pd
import pytest
from collml.errors import TableError
from collml.evaluation.scores import subsets
from collml.tables.public import EARTH_MASS_KG, public_runs, read_burger, read_dou, read_timpe
from collml.tables.schema import make_runs
from collml.tables.sources import Source, fetch, table_path


def test_row_counts(public):
    counts = {"valencia2019": 1029, "burger2020": 7960, "timpe2020": 2500, "grid": 858}
    counts |= {"dou2023": 852, "emsenhuber2020": 15}
    assert public.source.value_counts().to_dict() == counts
    sizes = {name: rows.sum() for name, rows in subsets(public)}
    assert (sizes["giant"], sizes["wide"]) == (3066, 6712)
    assert public.xi.max() == 1
    assert (public.xi * public.mass_ratio).min() == pytest.approx(-1)


def test_twins_count_once_and_share_a_group(public):
    again = public_runs("emsenhuber2020")
    assert len(again) == 786
    assert again.group.isin(public.group).all()
    paper = public[public.source == "valencia2019"]
    assert paper.xi.equals(public_runs("valencia2019").xi)
    assert paper.m_second.count() == 757


def test_no_remnant_holds_more_water_than_the_pair(public):
    grid = public[public.source == "grid"]
    kept = grid.water_largest * (1 + grid.xi * grid.mass_ratio)
    share = kept / (grid.water_target + grid.water_impactor * grid.mass_ratio)
    assert 0.99 < share.max() < 1.001


def test_a_group_is_the_same_in_any_table():
    inputs = {"m_target": [1, 1], "mass_ratio": [1, 1], "v_ratio": [2, 2], "angle_deg": [0, 0]}
    one, other = (make_runs(name, **inputs, xi=[0, 1], group=["a", None]) for name in "xy")
    assert one.group.tolist() == other.group.tolist()
    assert one.group.nunique() == 2
    assert make_runs("x", ["heat"], **inputs, xi=[0, 1], heat=[1, 2]).group.nunique() == 2


def test_timpes_speed_and_spins_are_converted(tmp_path):
    row = {"collision_id": "a", "gamma": 1, "b_inf": 0.5, "v_inf": 2, "lr_mass": 0, "slr_mass": 0}
    row |= {"lr_core": "None", "slr_core": "None"}
    columns = ("mass", "core", "theta", "bulk_density", "angular_momentum")
    # The Earth spins with 5.86e33 J s, which is 0.0195 M sqrt(G M R).
    for body, values in ("targ", (0.98, 0.2, 30, 5, 0)), ("proj", (1, 0.6, 150, 5.5, 5.86e33)):
        row |= {f"{body}_{name}": value for name, value in zip(columns, values, strict=True)}
    pd.DataFrame([row, row | {"collision_id": "7bY6a5O4"}]).to_csv(tmp_path / "t.csv")
    (run,) = read_timpe(tmp_path / "t.csv").itertuples()
    assert (run.m_target, run.core_target, run.xi) == pytest.approx((1, 0.2, -1 / 0.98))
    assert run.v_ratio == pytest.approx(np.sqrt(3))
    assert np.sin(np.radians(run.angle_deg)) == pytest.approx(0.5 * np.sqrt(2 / 3))
    assert (run.spin_target, run.spin_impactor) == pytest.approx((0.0195, 0), abs=1e-4)
    assert run.tilt_target_deg == 30


def test_dous_speeds_are_repaired_and_its_reserved_masses_excluded(tmp_path):
    names = "round_m_tar,M_tar,gamma,b,v,v_mutual,m_lr,m_slr,Z_Fe_lr,Z_Fe_slr"
    speeds = ((1, 22.3, 2), (1, 22.3, ""), (1, 22.3, 3), (2.99, 33.2, 2))
    rows = [f"{m},{m},1,0.5,{v},{ratio},1.5,0,0.4,0" for m, v, ratio in speeds]
    (path := tmp_path / "d.csv").write_text("\n".join([names, *rows]))
    runs = read_dou(path)
    assert runs.v_ratio.tolist() == pytest.approx([2, 2, 2], rel=0.005)
    assert runs.angle_deg.tolist() == pytest.approx([30] * 3)
    assert (runs.group.nunique(), runs.core_second.count()) == (1, 0)
    assert read_dou(path, reserved=True).m_target.tolist() == [2.99]


def test_reserved_runs_are_excluded_by_rule(tmp_path):
    row = "{} 1 0 1 2 30 1e23 4e23 {} -1 0 0 0 -1 0.5 0.2 0.3 -1\n"
    (path := tmp_path / "b.txt").write_text(
        "# made up\n" + row.format("1b", 4.5e23) + row.format("55b", -1)
    )
    (run,) = read_burger(path).itertuples()
    assert (run.m_target * EARTH_MASS_KG, run.xi, run.m_second) == pytest.approx((4e23, 0.5, 0))
    assert (run.core_target, run.core_impactor) == (0.2, 0.5)
    (reserved,) = read_burger(path, reserved=True).itertuples()
    assert (reserved.group, reserved.xi) == ("burger2020/55b", pytest.approx(-4))


def test_a_missing_table_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLML_DATA", str(tmp_path))
    with pytest.raises(TableError, match="collml data fetch"):
        table_path("grid")


@pytest.fixture
def host(tmp_path):
    (tmp_path / "served/owner/commit").mkdir(parents=True)
    (tmp_path / "served/owner/commit/table.csv").write_text("rows")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


GOOD = Source("owner", "commit", "table.csv", hashlib.sha256(b"rows").hexdigest())


def test_fetch_downloads_once_and_overwrites_nothing(tmp_path, host):
    table = tmp_path / "data/table.csv"
    fetch(table.parent, {"table": GOOD}, host)
    assert table.read_text() == "rows"
    (tmp_path / "served/owner/commit/table.csv").unlink()
    fetch(table.parent, {"table": GOOD}, host)
    table.write_text("edited")
    with pytest.raises(TableError, match="differs from the published"):
        fetch(table.parent, {"table": GOOD}, host)
    assert table.read_text() == "edited"


@pytest.mark.parametrize(
    ("source", "cause"),
    [(GOOD._replace(sha256="0" * 64), "SHA256"), (GOOD._replace(path="x"), "404")],
)
def test_a_bad_download_is_not_kept(tmp_path, host, source, cause):
    with pytest.raises(TableError, match=cause):
        fetch(tmp_path / "data", {"table": source}, host)
    assert not list((tmp_path / "data").iterdir())
