"""collml inside the real Swiftest, built from its source package."""

import re
import shutil

import numpy as np
import pytest
from hosts import (
    AU,
    IMPACTS,
    STAR_RADIUS,
    SUN,
    WET_AND_DRY,
    assert_as_in_rebound,
    closure,
    disc,
    impact,
    patch,
    planet,
    records,
    source_package,
    sure_impacts,
)
from support import ENVIRONMENT, need, run
from support import G as G_SI

DAY = 86400
G = G_SI * SUN * DAY**2 / AU**3
MOMENT = 0.4


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return source_package("swiftest==2025.10.1", tmp_path_factory.mktemp("download"), "COPYING")


def copy_of(original, folder):
    shutil.copytree(original / "src", folder / "src")
    return folder


@pytest.fixture(scope="module")
def swiftest(original, tmp_path_factory):
    need("gfortran")
    need("make")
    need("nf-config", "libnetcdff-dev")
    folder = copy_of(original, tmp_path_factory.mktemp("swiftest") / "a copy")
    run("bash", "-c", f"{patch('swiftest', folder)} FFLAGS=-Og")
    return folder / "bin/swiftest"


@pytest.fixture(autouse=True)
def without_large_files(tmp_path):
    """Even the shortest run's data.nc takes a hundred megabytes."""
    yield
    for path in tmp_path.rglob("data.nc"):
        path.unlink()


def integrate(swiftest, folder, planets, days, settings=None, status=0, method="symba", **changes):
    folder.mkdir(exist_ok=True)
    parameters = {
        "T0": 0,
        "TSTART": 0,
        "TSTOP": days,
        "DT": 4,
        "ISTEP_OUT": days // 4,
        "DUMP_CADENCE": 1,
        "IN_TYPE": "ASCII",
        "IN_FORM": "XV",
        "CB_IN": "cb.in",
        "PL_IN": "pl.in",
        "TP_IN": "tp.in",
        "BIN_OUT": "data.nc",
        "OUT_TYPE": "NETCDF_DOUBLE",
        "OUT_FORM": "XV",
        "OUT_STAT": "REPLACE",
        "CHK_CLOSE": "YES",
        "CHK_RMAX": 1000,
        "MU2KG": SUN,
        "TU2S": DAY,
        "DU2M": AU,
        "GMTINY": 0,
        "ENERGY": "YES",
        "ROTATION": "YES",
        "COLLISION_MODEL": "COLLML",
    } | changes
    lines = [len(planets)]
    for body in planets:
        rotation = np.degrees(body.spin / (MOMENT * body.mass * body.radius**2))
        vectors = [body.pos, body.vel, [MOMENT] * 3, rotation]
        lines += [
            f"{body.name} {G * body.mass}",
            body.radius,
            *(f"{x} {y} {z}" for x, y, z in vectors),
        ]
    files = {
        "param.in": [f"{key} {value}" for key, value in parameters.items()],
        "cb.in": ["Sun", G, STAR_RADIUS, 0, 0, "0.07 0.07 0.07", "0 0 0"],
        "pl.in": lines,
        "tp.in": [1, "dust", "1.05 0 0", f"0 {np.sqrt(G)} 0"],
    } | ({"collml.in": [settings]} if settings else {})
    for name, content in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in content))
    return run(swiftest, method, "param.in", "classic", cwd=folder, status=status)


def restart(swiftest, folder, days, parameters="param.restart.in"):
    text = re.sub(r"(?m)^ *TSTOP .*", f"TSTOP {days}", (folder / parameters).read_text())
    (folder / "again.in").write_text(text)
    return run(swiftest, "symba", "again.in", "classic", cwd=folder)


def errors(done):
    """Swiftest's own last report of its errors in energy and angular momentum."""
    momentum, energy = re.findall(r"DL/L0 = *(\S+);.*DE_total/\|E0\| = *(\S+);", done.stdout)[-1]
    return abs(float(energy)), float(momentum)


def variable(path, name):
    need("ncdump", "netcdf-bin")
    data = run("ncdump", "-p", "17,17", "-v", name, path).stdout.partition("\ndata:")[2]
    return [word.strip(' "{}\n') for word in re.search(r"(?s)=(.*);", data)[1].split(",")]


def masses(folder):
    names = variable(folder / "data.nc", "name")
    last = zip(names, variable(folder / "data.nc", "Gmass")[-len(names) :], strict=True)
    return {name: float(gm) / G for name, gm in last if name != "Sun" and gm[0] in "123456789"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_patching_keeps_the_originals_and_can_be_repeated(original, tmp_path):
    before = contents(copy_of(original, tmp_path))
    command = patch("swiftest", tmp_path)
    after = contents(tmp_path)
    assert after != before
    assert all(
        after.get(path.with_name(f"{path.name}.orig"), after[path]) == data
        for path, data in before.items()
    )
    assert patch("swiftest", tmp_path) == command
    assert contents(tmp_path) == after


def test_a_place_that_is_not_found_is_named(original, tmp_path):
    step = copy_of(original, tmp_path) / "src/symba/symba_step.f90"
    step.write_text(step.read_text().replace("if (lpltp_collision)", "if (.true.)"))
    before = contents(tmp_path)
    message = run("collml", "patch", "swiftest", tmp_path, status=1).stderr
    assert "in subroutine symba_step_recur_system" in message
    assert contents(tmp_path) == before


def test_a_missing_netcdf_is_named(original, tmp_path):
    need("make")
    collml, make = (shutil.which(name, path=ENVIRONMENT["PATH"]) for name in ("collml", "make"))
    bare = {"PATH": str(tmp_path)}
    printed = run(collml, "patch", "swiftest", copy_of(original, tmp_path), env=bare).stdout
    assert "libnetcdff-dev" in printed
    command = printed.splitlines()[-1].replace("make", make, 1)
    assert "libnetcdff-dev" in run("/bin/sh", "-c", command, env=bare, status=2).stderr


@pytest.mark.parametrize(("v_ratio", "angle"), IMPACTS)
def test_an_impact_is_as_in_rebound(swiftest, tmp_path, v_ratio, angle):
    planets = impact(G, v_ratio, angle)
    done = integrate(swiftest, tmp_path, planets, 4, WET_AND_DRY, DT=0.5)
    assert_as_in_rebound(G, planets, tmp_path)
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13
    assert np.less(errors(done), [1e-4, 1e-10]).all()


def test_a_runner_keeps_its_id(swiftest, tmp_path):
    integrate(
        swiftest, tmp_path, impact(G, 3, 50), 4, "min_fragment_mass = 1e-5\nmax_fragments = 2"
    )
    (event,) = records(tmp_path, "collision")
    assert event["m_second"] > 0 < event["fragments"]
    names, ids = (variable(tmp_path / "data.nc", name) for name in ("name", "id"))
    assert dict(zip(names, ids, strict=True)).items() >= {"A": "1", "B": "2"}.items()
    assert set(masses(tmp_path)) == {body["name"] for body in event["after"]}
    assert variable(tmp_path / "collisions.nc", "regime") == ["Hit and Run"]


@pytest.mark.parametrize(("earth_masses", "v_ratio"), [(1e-6, 150), (1e-4, 40), (0.1, 1.2)])
def test_sure_impacts_are_found(swiftest, tmp_path, earth_masses, v_ratio):
    planets = sure_impacts(G, 100, earth_masses, v_ratio)
    integrate(swiftest, tmp_path, planets, 12, "model = merge")
    pairs = [(line["target"], line["impactor"]) for line in records(tmp_path, "collision")]
    assert sum(a[1:] == b[1:] for a, b in pairs) >= 99


def test_a_disc_runs_through_100_collisions_and_a_restart(swiftest, tmp_path):
    planets, settings = disc(G)
    models, days = ("COLLML", "MERGE"), 2000
    ours, plain = folders = [tmp_path / model for model in models]
    for folder, model in zip(folders, models, strict=True):
        integrate(swiftest, folder, planets, days, settings, COLLISION_MODEL=model, GMTINY=G * 2e-8)
    while days == 2000 or len(records(ours, "collision")) < 100:
        days += 2000
        assert days < 20000
        reported, merging = (errors(restart(swiftest, folder, days)) for folder in folders)
    closed = closure(ours, masses(ours))
    print(f"{len(records(ours, 'collision'))} collisions", closed, reported, merging)
    assert max(closed) < 1e-12
    assert np.less(reported, [10 * merging[0], 1e-9]).all()
    assert not (plain / "collml.jsonl").exists()


def test_a_restart_from_an_earlier_dump_forgets_what_followed(swiftest, tmp_path):
    planets, settings = disc(G)
    integrate(swiftest, tmp_path, planets, 800, settings, ISTEP_OUT=100)
    assert any(line["time"] > 400 for line in records(tmp_path))
    restart(swiftest, tmp_path, 800, f"param.{100:020}.in")
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-12
    restart(swiftest, tmp_path, 1200)
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-12


def test_falls_and_ejections_are_logged(swiftest, tmp_path):
    falling, leaving = (
        planet(G, "FALL", 0.1, 0.6, 0, (-2, 0, 0)),
        planet(G, "LEAVE", 0.1, 2.99, 0, (3, 0, 0)),
    )
    planets = [falling, leaving, *impact(G, 2, 60, phase=2)]
    integrate(swiftest, tmp_path, planets, 12, CHK_RMAX=3, CHK_RMIN=0.5)
    fates = {line["body"]["name"]: line["fate"] for line in records(tmp_path, "removal")}
    assert fates == {"FALL": "star", "LEAVE": "ejected"}
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13


@pytest.mark.parametrize("model", ["MERGE", "BOUNCE", "FRAGGLE"])
def test_the_other_models_still_act(swiftest, tmp_path, model):
    planets = impact(G, 1.05, 10)
    integrate(swiftest, tmp_path, planets, 4, COLLISION_MODEL=model, MIN_GMFRAG=G * 1e-8)
    assert "Collision between massive bodies" in (tmp_path / "collisions.log").read_text()
    assert not list(tmp_path.glob("collml*"))


@pytest.mark.parametrize(
    ("method", "inflation", "settings", "cause"),
    [
        ("symba", 1, "dust = 0.1\nC core=0.5", "collml.in, line 2"),
        ("symba", 10, None, "inflation"),
        ("helio", 1, None, "needs the symba"),
    ],
)
def test_a_mistake_is_named(swiftest, tmp_path, method, inflation, settings, cause):
    planets = [planet(G, name, 1, a, inflation=inflation) for name, a in (("A", 1), ("B", 2))]
    done = integrate(swiftest, tmp_path, planets, 4, settings, None, method)
    assert done.returncode != 0
    assert cause in done.stdout + done.stderr
