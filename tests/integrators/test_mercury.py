"""collml inside the real Mercury6, taken from the amuse-mercury source package."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hosts import (
    IMPACTS,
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
from support import FORTRAN_FLAGS, config, need, run

K2, MSUN, AU_CM = 2.959872379828867e-4, 1.98892e33, 1.4959787e13  # this copy's own constants
ALGORITHMS = ["hybrid", "bs", "bs2", "radau"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    need("gfortran")
    folder = tmp_path_factory.mktemp("download")
    return source_package("amuse-mercury==2024.6.0", folder, "mercury_main.for")


@pytest.fixture(scope="module")
def mercury(original, tmp_path_factory):
    """As it is shipped, built by the printed command."""
    folder = shutil.copytree(original, tmp_path_factory.mktemp("mercury") / "a copy")
    run("bash", "-c", patch("mercury", folder))
    return folder


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text())
    assert count
    path.write_text(text)


def set_parameters(path, settings):
    for key, value in settings.items():
        edit(path, rf"({key}.*=).*", rf"\1 {value}")


def prepare(mercury, folder, big, algorithm, days=40, *, small=(), settings=None, changes=None):
    folder.mkdir(exist_ok=True)
    for name in ("files.in", "message.in", "param.in"):
        shutil.copy(mercury / name, folder)
    parameters = {
        "algorithm": algorithm,
        "start time .days": 0,
        "stop time": days,
        "output interval": abs(days),
        "timestep .days": 4,
        "allow collisions": "yes",
        "include collisional": "yes",
    }
    set_parameters(folder / "param.in", parameters | (changes or {}))
    for name, bodies, epoch in (("big.in", big, " epoch = 0\n"), ("small.in", small, "")):
        text = f")O+_06 bodies\n style = Cartesian\n{epoch}"
        for body in bodies:
            volume = 4 / 3 * np.pi * (body.radius * AU_CM) ** 3
            text += f" {body.name} m={body.mass} d={body.mass * MSUN / volume if volume else 1}\n"
            text += "".join(f" {x} {y} {z}\n" for x, y, z in (body.pos, body.vel, body.spin))
        (folder / name).write_text(text)
    if settings:
        (folder / "collml.in").write_text(settings)


def integrate(mercury, folder, *arguments, status=0, **options):
    prepare(mercury, folder, *arguments, **options)
    return run(mercury / "mercury6", cwd=folder, status=status)


def masses(folder, files=("big.dmp", "small.dmp")):
    dump = "".join((folder / name).read_text() for name in files)
    found = re.findall(r"^(\S+) +r=.* d=\S+(?: +m= *(\S+))?", dump, re.MULTILINE)
    return {name: float(mass or 0) for name, mass in found}


def errors(folder):
    """Mercury's own last report of its errors in energy and angular momentum."""
    info = (folder / "info.out").read_text()
    return [float(x) for x in re.findall(r"integrator: *(\S+)\n.*: *(\S+)", info)[-1]]


@pytest.fixture(scope="module")
def other_copy(original, tmp_path_factory):
    """Like the copies in circulation, with 0.1.0's edit, and with room for eight planets."""
    folder = shutil.copytree(original, tmp_path_factory.mktemp("mercury") / "other")
    source, main = folder / "mercury6_2.for", folder / "mercury_main.for"
    source.write_text(main.read_text() + source.read_text().replace("*4096", "*80"))
    main.unlink()
    edit(source, r"character\*8 (id|ctemp)", r"character*25 \1")
    edit(source, r"call mce_merg .*", "call mce_collml (time,jcen,i,j,\n     %  id,opt,elost)")
    edit(source, "call mxx_elim ", "CALL  MXX_ELIM")
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    edit(folder / "mercury.inc", "NMAX = 200000", "NMAX = 9")
    edit(folder / "mercury.inc", "CMAX = 2000", "CMAX = 5")
    run("bash", "-c", patch("mercury", folder).replace("-O2", "-ffpe-trap=invalid,zero,overflow"))
    return folder


def bounds(algorithm):
    """On those errors, for a few bodies whose whole energy is comparable to an impact's."""
    return [1e-4 if algorithm == "hybrid" else 1e-8, 1e-10]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_patching_keeps_the_original_and_can_be_repeated(original, tmp_path):
    folder = shutil.copytree(original, tmp_path / "src")
    command = patch("mercury", tmp_path)
    patched = contents(folder)
    assert "-O2" in command
    assert patched["mercury6_2.for.orig"] == contents(original)["mercury6_2.for"]
    assert patch("mercury", folder) == command
    assert contents(folder) == patched


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (r"stat\(j\) = -3", "stat(j) = -4", "`stat(j) = -3` in subroutine mxx_ejec"),
        (r"mdt_hkce \(time,", "mdt_hkce (gr,time,", "mdt_hkce with its usual 40 arguments"),
        ("subroutine mal_hcon", "subroutine other", "mal_hcon"),
    ],
)
def test_a_place_that_is_not_found_is_named(original, tmp_path, old, new, named):
    folder = shutil.copytree(original, tmp_path / "src")
    edit(folder / "mercury6_2.for", old, new)
    edit(folder / "mercury.inc", "CMAX = 2000", "CMAX = 50")
    before = contents(folder)
    assert named in run("collml", "patch", "mercury", folder, status=1).stderr
    assert contents(folder) == before


def test_the_adapter_is_standard_fortran(tmp_path):
    need("gfortran")
    flags = [*FORTRAN_FLAGS, "-std=f2008", *config("--mercury", "--cflags")]
    run("gfortran", "-c", *flags, cwd=tmp_path)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("v_ratio", "angle"), IMPACTS)
def test_an_impact_is_as_in_rebound(mercury, tmp_path, algorithm, v_ratio, angle):
    planets = impact(K2, v_ratio, angle)
    integrate(mercury, tmp_path, planets, algorithm, 4, settings=WET_AND_DRY)
    assert_as_in_rebound(K2, planets, tmp_path)
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13
    assert np.less(errors(tmp_path), bounds(algorithm)).all()
    assert "was hit by B" in (tmp_path / "info.out").read_text()


@pytest.mark.parametrize("algorithm", ["hybrid", "bs"])
def test_radii_follow_the_remnants(mercury, tmp_path, algorithm):
    integrate(mercury, tmp_path, impact(K2, 4, 20), algorithm, 4, settings=WET_AND_DRY)
    dump = (tmp_path / "big.dmp").read_text()
    densities = dict(re.findall(r"^(\S+) +r=.* d=(\S+)", dump, re.MULTILINE))
    for body in records(tmp_path, "collision")[-1]["after"]:
        density = body["mass"] * MSUN / (4 / 3 * np.pi * (body["radius"] * AU_CM) ** 3)
        assert float(densities[body["name"]]) == pytest.approx(density, rel=1e-5)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("earth_masses", "v_ratio"), [(1e-6, 150), (1e-4, 40), (0.1, 1.2)])
def test_sure_impacts_are_found(mercury, tmp_path, algorithm, earth_masses, v_ratio):
    found = 0
    for seed in range(20):
        folder, planets = tmp_path / str(seed), sure_impacts(K2, 5, earth_masses, v_ratio, seed)
        integrate(mercury, folder, planets, algorithm, 12, settings="model = merge")
        found += len(records(folder, "collision"))
    assert found >= 99


@pytest.mark.parametrize("algorithm", ["hybrid", "bs"])
def test_a_disc_runs_through_200_collisions_and_a_restart(mercury, tmp_path, algorithm):
    planets, settings = disc(K2)
    ours, plain, days = tmp_path / "ours", tmp_path / "plain", 2000
    integrate(mercury, ours, planets, algorithm, days, settings=settings)
    integrate(mercury, plain, planets, algorithm, days, changes={"include collisional": "no"})
    while days == 2000 or len(records(ours, "collision")) < 200:
        days += 2000
        assert days < 50000
        for folder in (ours, plain):
            set_parameters(folder / "param.dmp", {"top time": days})
            run(mercury / "mercury6", cwd=folder)
    closed = closure(ours, masses(ours))
    print(f"{len(records(ours, 'collision'))} collisions", closed, errors(ours), errors(plain))
    assert max(closed) < 1e-12
    assert np.less(errors(ours), [10 * errors(plain)[0], 1e-9]).all()
    assert not (plain / "collml.jsonl").exists()


def test_a_restart_forgets_what_followed_the_dump(mercury, tmp_path):
    planets, settings = disc(K2)
    integrate(mercury, tmp_path, planets, "hybrid", 400, settings=settings)
    set_parameters(tmp_path / "param.dmp", {"top time": 800})
    dumps = {path: path.read_bytes() for path in tmp_path.glob("*.dmp")}
    run(mercury / "mercury6", cwd=tmp_path)
    whole = records(tmp_path)
    assert any(line["time"] > 400 for line in whole)

    # The job died between the saving of the state and Mercury's dump.
    for path, data in dumps.items():
        path.with_suffix(".tmp" if path.stem == "collml" else ".dmp").write_bytes(data)
    run(mercury / "mercury6", cwd=tmp_path)
    assert records(tmp_path) == whole

    for path in tmp_path.glob("collml.?mp"):
        path.unlink()
    assert "collml.dmp is missing" in run(mercury / "mercury6", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "big.dmp").exists()


def test_a_run_from_before_collml_goes_on(mercury, tmp_path):
    changes = {"include collisional": "no"}
    integrate(mercury, tmp_path, impact(K2, 2, 60, at=2000), "bs", 1, changes=changes)
    set_parameters(tmp_path / "param.dmp", {"top time": 80, "ragmentation": "yes"})
    (tmp_path / "collml.in").write_text(WET_AND_DRY)
    run(mercury / "mercury6", cwd=tmp_path)
    assert records(tmp_path, "body")[1]["body"]["water"] == 0.2


def test_a_body_deleted_from_a_dump_is_logged(mercury, tmp_path):
    integrate(mercury, tmp_path, [planet(K2, "A", 1, 1), planet(K2, "B", 1, 2)], "hybrid")
    edit(tmp_path / "big.dmp", r"\nB .*\n.*\n.*\n.*", "")
    run(mercury / "mercury6", cwd=tmp_path)
    (removal,) = records(tmp_path, "removal")
    assert (removal["body"]["name"], removal["fate"]) == ("B", "removed")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_impact_is_resolved_once_beside_a_fall_and_an_ejection(mercury, tmp_path, algorithm):
    falling = planet(K2, "FALL", 0.1, 0.1, 0, (-1, -0.9, 0))
    leaving = planet(K2, "LEAVE", 0.1, 2.99, 0, (3, 0, 0))
    changes = {"ejection distance": 3, "periodic effects": 1}
    planets = [falling, leaving, *impact(K2, 2, 60, at=200)]
    integrate(mercury, tmp_path, planets, algorithm, 12, changes=changes)
    (event,) = records(tmp_path, "collision")
    removals = {line["body"]["name"]: line for line in records(tmp_path, "removal")}
    assert {name: line["fate"] for name, line in removals.items()} == {
        "FALL": "star",
        "LEAVE": "ejected",
    }
    assert max(event["time"], removals["FALL"]["time"]) <= 4
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13
    assert np.less(errors(tmp_path), bounds(algorithm)).all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_backward_mirrors_one_forward(mercury, tmp_path, algorithm):
    planets = impact(K2, 2, 60)
    integrate(mercury, tmp_path / "on", planets, algorithm)
    mirrored = [replace(body, vel=-body.vel) for body in planets]
    integrate(mercury, tmp_path / "back", mirrored, algorithm, -40)
    assert len(records(tmp_path / "back", "collision")) == 1
    assert masses(tmp_path / "back") == pytest.approx(masses(tmp_path / "on"), rel=1e-4)
    assert np.less(errors(tmp_path / "back"), bounds(algorithm)).all()


@pytest.mark.parametrize("algorithm", ["hybrid", "bs"])
@pytest.mark.parametrize("passive", ["yes", "no"])
def test_small_bodies_stay_small(mercury, tmp_path, algorithm, passive):
    target, impactor = impact(K2, 4, 45)
    absorber, tracer = impact(K2, 2, 30, (0.1, 1e-9), phase=2, names="CD")
    bystander, tracer = planet(K2, "S", 0.01, 2), replace(tracer, mass=0, radius=0)
    small, settings = (
        [bystander, impactor, tracer],
        f"passive_fragments = {passive}\nmin_fragment_mass = 1e-4",
    )
    integrate(mercury, tmp_path, [target, absorber], algorithm, 4, small=small, settings=settings)
    big, small = (set(masses(tmp_path, [name])) for name in ("big.dmp", "small.dmp"))
    fragments = {name for name in big | small if name.startswith("F")}
    assert fragments
    assert small == {"S", "B"} | (fragments if passive == "yes" else set())
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13
    assert errors(tmp_path)[1] < 1e-10


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_reaching_nmax_gives_fewer_fragments(other_copy, tmp_path, algorithm):
    planets = impact(K2, 6, 15) + impact(K2, 6, 15, at=60, phase=2, names="CD")
    integrate(other_copy, tmp_path, planets, algorithm, settings="min_fragment_mass = 1e-4")
    assert {event["target"] for event in records(tmp_path, "collision")} >= {"A", "C"}
    assert len(masses(tmp_path)) == 8
    assert max(closure(tmp_path, masses(tmp_path))) < 1e-13
    assert np.less(errors(tmp_path), bounds(algorithm)).all()


@pytest.mark.parametrize(
    ("algorithm", "inflation", "settings", "cause"),
    [
        ("hybrid", 1, "dust = 0.1\n\nB iron=0.5", "collml.in, line 3"),
        ("hybrid", 10, None, "inflation"),
        ("mvs", 1, None, "HYBRID"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_in_the_way(
    mercury, tmp_path, algorithm, inflation, settings, cause
):
    planets = [planet(K2, name, 1, a, inflation=inflation) for name, a in (("A", 1), ("B", 2))]
    done = integrate(mercury, tmp_path, planets, algorithm, settings=settings, status=1)
    assert cause in done.stderr
    assert {path.suffix for path in tmp_path.iterdir()} == {".in"}
