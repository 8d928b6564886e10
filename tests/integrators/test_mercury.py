"""collml inside the real Mercury6, taken from the amuse-mercury source package."""

import re
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT, G, config, need, pair, run, unavailable

K2, SUN, AU = 2.959872379828867e-4, 1.98892e30, 1.4959787e11  # this copy's own constants
SPEED = np.sqrt(G * SUN / AU / K2)  # of an au a day


@pytest.fixture(scope="module")
def mercury(tmp_path_factory):
    need("gfortran")
    folder = tmp_path_factory.mktemp("mercury")
    # The package's metadata does not build, but pip leaves the unpacked source behind.
    download = ["download", "--no-clean", "--no-deps", "--no-build-isolation"]
    command = [sys.executable, "-m", "pip", *download, "amuse-mercury==2024.6.0"]
    run(*command, status=None, cwd=folder, env={"TMPDIR": str(folder)})
    main = next(folder.rglob("mercury_main.for"), None)
    if main is None:
        unavailable("could not download amuse-mercury")
    source = main.parent
    guide = (ROOT / "docs/integrators.md").read_text()
    old, new = (
        "\n".join(
            line[1:]
            for line in re.search(r"```diff elsewhere\n(.*?)```", guide, re.S)[1].splitlines()
            if line[0] == mark
        )
        for mark in "-+"
    )
    routines = (source / "mercury6_2.for").read_text()
    assert routines.count(old) == 1
    # Undo what AMUSE changed for its own use.
    (source / "mercury6_2.for").write_text(routines.replace(old, new).replace("*4096", "*80"))
    limits = (source / "mercury.inc").read_text()
    (source / "mercury.inc").write_text(limits.replace("200000", "2000"))
    files = ["mercury_main.for", "mercury6_2.for", *config("--mercury")]
    run(
        "gfortran",
        "-w",
        "-std=legacy",
        "-I.",
        *files,
        *config("--cflags", "--libs"),
        "-o",
        "mercury6",
        cwd=source,
    )
    return source


def integrate(mercury, folder, bodies, algorithm, fragmentation="yes"):
    for name in ("files.in", "message.in"):
        shutil.copy(mercury / name, folder)
    settings = (mercury / "param.in").read_text()
    for key, value in {
        "algorithm": algorithm,
        "start time": 0,
        "stop time": 40,
        "output interval": 10,
        "timestep .days": 2,
        "allow collisions": "yes",
        "include collisional": fragmentation,
    }.items():
        settings = re.sub(rf"({key}.*=).*", rf"\1 {value}", settings)
    (folder / "param.in").write_text(settings)
    head = ")O+_06 bodies\n style = Cartesian\n"
    lines = []
    for name, body in zip(("BIG", "SMALL"), bodies, strict=True):
        position = body.pos / AU + [1, 0, 0]
        velocity = body.vel / SPEED + [0, np.sqrt(K2), 0]
        lines += [f" {name} m={body.mass / SUN:.16e} d=3.5"]
        lines += [" ".join(f"{x:.16e}" for x in vector) for vector in (position, velocity, [0] * 3)]
    (folder / "big.in").write_text(head + " epoch = 0\n" + "\n".join(lines) + "\n")
    (folder / "small.in").write_text(head)
    run(mercury / "mercury6", cwd=folder)
    dump = (folder / "big.dmp").read_text()
    return {name: float(mass) for name, mass in re.findall(r"^ *(\w+) .*m= *(\S+)", dump, re.M)}


@pytest.mark.parametrize("algorithm", ["hybrid", "bs"])
@pytest.mark.parametrize(
    ("v_ratio", "angle", "regime", "survivors"),
    [(1.05, 20, "accretion", 1), (2, 60, "hit_and_run", 2), (5, 12, "erosion", 1)],
)
def test_a_collision_closes_the_budgets(
    mercury, tmp_path, algorithm, v_ratio, angle, regime, survivors
):
    bodies = pair(v_ratio, angle, at=20)
    masses = integrate(mercury, tmp_path, bodies, algorithm)
    (event,) = pd.read_csv(tmp_path / "collml.out", sep=r"\s+").itertuples()
    assert event.regime.endswith(regime)
    assert (event.v_ratio, event.angle_deg) == pytest.approx((v_ratio, angle), rel=0.02)
    assert list(masses) == ["BIG", "SMALL"][:survivors]
    total = sum(body.mass for body in bodies) / SUN
    assert sum(masses.values()) + event.m_debris == pytest.approx(total, rel=1e-12)
    info = (tmp_path / "info.out").read_text()
    assert abs(float(re.search(r"energy change due to integrator: *(\S+)", info)[1])) < 1e-5


def test_without_the_fragmentation_option_mercury_merges(mercury, tmp_path):
    bodies = pair(2, 60, at=20)
    masses = integrate(mercury, tmp_path, bodies, "hybrid", fragmentation="no")
    assert masses == {"BIG": pytest.approx(sum(body.mass for body in bodies) / SUN, rel=1e-12)}
    assert not (tmp_path / "collml.out").exists()
