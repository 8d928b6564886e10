import functools
import hashlib
import http.server
import threading

import numpy as np
import pytest
from collml.errors import TableError
from collml.evaluation.scores import subsets
from collml.tables.public import EARTH_MASS_KG, read_burger, read_timpe
from collml.tables.sources import Source, fetch, table_path


def test_row_counts(public):
    counts = {"valencia2019": 1029, "burger2020": 7960, "timpe2020": 2500, "grid": 858}
    assert public.source.value_counts().to_dict() == counts
    sizes = {name: rows.sum() for name, rows in subsets(public)}
    assert (sizes["giant"], sizes["wide"]) == (3066, 6712)
    assert public.xi.max() == 1
    assert (public.xi * public.mass_ratio).min() == pytest.approx(-1)


def test_timpes_speed_is_converted(tmp_path):
    names = "collision_id,gamma,b_inf,v_inf,targ_mass,proj_mass,targ_core,proj_core"
    rows = "a,1,0.5,2,0.49,0.51,0.2,0.6,0,None,0,None\n7bY6a5O4,1,1,1,1,1,1,1,1,1,1,1\n"
    (tmp_path / "t.csv").write_text(f"{names},lr_mass,lr_core,slr_mass,slr_core\n{rows}")
    (run,) = read_timpe(tmp_path / "t.csv").itertuples()
    assert (run.m_target, run.core_target, run.xi) == pytest.approx((0.51, 0.2, -0.51 / 0.49))
    assert run.v_ratio == pytest.approx(np.sqrt(3))
    assert np.sin(np.radians(run.angle_deg)) == pytest.approx(0.5 * np.sqrt(2 / 3))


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
