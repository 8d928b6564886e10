"""What the tests of Mercury6 and Swiftest share. Units are solar masses, au and days."""

import json
import sys
from dataclasses import dataclass, field

import collml
import numpy as np
import pytest
import rebound
from scipy.spatial.transform import Rotation
from support import EARTH, pair, run, sphere, unavailable
from support import G as G_SI

SUN, AU = 1.988409870698051e30, 1.495978707e11
STAR_RADIUS = 0.005

IMPACTS = [(1.05, 20), (2, 60), (5, 12)]  # a merger, a hit-and-run and an erosion
WET_AND_DRY = "A core=0.2 water=0.2\nB core=0.5"


@dataclass
class Planet:
    name: str
    mass: float
    radius: float
    pos: np.ndarray
    vel: np.ndarray
    spin: np.ndarray = field(default_factory=lambda: np.zeros(3))


def source_package(requirement, folder, file):
    """The unpacked folder that holds `file`. The metadata need not build: pip leaves the source."""
    download = ["download", "--no-clean", "--no-deps", "--no-build-isolation"]
    only_source = ["--no-binary", requirement.partition("=")[0]]
    command = [sys.executable, "-m", "pip", *download, *only_source, requirement]
    run(*command, status=None, cwd=folder, env={"TMPDIR": str(folder)})
    found = next(folder.rglob(file), None)
    return found.parent if found else unavailable(f"could not download {requirement}")


def patch(host, folder):
    """Patch it, and return the command that is printed."""
    return run("collml", "patch", host, folder).stdout.splitlines()[-1]


def planet(G, name, earth_masses, a, phase=0.0, kick=(0, 0, 0), inflation=1.0, density=3500.0):
    """On a circular orbit, but for a kick in units of its speed."""
    mass, radius = sphere(earth_masses, density)
    out = np.array([np.cos(phase), np.sin(phase), 0])
    velocity = np.sqrt(G / a) * (np.cross([0, 0, 1], out) + kick)
    return Planet(name, mass / SUN, inflation * radius / AU, a * out, velocity)


def impact(G, v_ratio, angle, masses=(0.1, 0.05), at=20, phase=0.0, turn=None, names="AB"):
    """Two planets that are about to meet at 1 au, from a direction that `turn` rotates."""
    speed = np.sqrt(G_SI * SUN / AU / G)
    turn = np.eye(3) if turn is None else turn
    centre = planet(G, "", 1, 1, phase)
    return [
        Planet(
            name,
            body.mass / SUN,
            body.radius / AU,
            centre.pos + turn @ body.pos / AU,
            centre.vel + turn @ body.vel / speed,
        )
        for name, body in zip(names, pair(v_ratio, angle, masses, at), strict=True)
    ]


def simulation(G, planets):
    sim = rebound.Simulation()
    sim.G = G
    sim.add(m=1, r=STAR_RADIUS)
    for body in planets:
        sim.add(m=body.mass, r=body.radius, name=body.name)
        sim.particles[-1].xyz, sim.particles[-1].vxyz = body.pos, body.vel
    return sim


def sure_impacts(G, count, earth_masses, v_ratio, seed=0):
    """Pairs A<k> and B<k> around one orbit, which hit from all directions within 12 days.

    They are aimed by integrating back from just before contact.
    """
    random = np.random.default_rng(seed)
    planets = [
        body
        for k in range(count)
        for body in impact(
            G,
            v_ratio,
            np.degrees(np.arcsin(np.sqrt(random.uniform(0, 0.9)))),
            (earth_masses, earth_masses),
            2,
            2 * np.pi * k / count,
            Rotation.random(random_state=random).as_matrix(),
            (f"A{k}", f"B{k}"),
        )
    ]
    sim = simulation(G, planets)
    sim.dt = -1e-4
    if v_ratio > 10:  # such pairs hardly deflect each other, and IAS15 would crawl
        sim.N_active = 1
    sim.integrate(-random.uniform(5, 11))
    for body, particle in zip(planets, sim.particles[1:], strict=True):
        relative = particle - sim.particles[0]
        body.pos, body.vel = np.array(relative.xyz), np.array(relative.vxyz)
    return planets


def disc(G, count=90, inflation=300, seed=0, stirring=0.1):
    """A Jupiter and a flat ring of stirred embryos that collide often, and their collml.in."""
    random = np.random.default_rng(seed)
    planets = [planet(G, "JUPITER", 318, 5.2, inflation=inflation, density=1330)]
    settings = [f"inflation = {inflation}", "max_fragments = 3", "dust = 0.2"]
    for k in range(count):
        kick = random.normal(0, stirring, 3) * [1, 1, 0.005]
        mass, a, phase, core, water = random.uniform(
            [0.02, 0.9, 0, 0.1, 0], [0.1, 1.1, 7, 0.5, 0.2]
        )
        planets.append(planet(G, f"E{k}", mass, a, phase, kick, inflation))
        settings.append(f"E{k} core={core} water={water}")
    return planets, "\n".join(settings)


def records(folder, kind=None):
    lines = map(json.loads, (folder / "collml.jsonl").read_text().splitlines())
    return [line for line in lines if kind in (None, line["record"])]


def amounts(bodies):
    """Mass, iron and water."""
    return sum((b["mass"] * np.array([1, b["core"], b["water"]]) for b in bodies), np.zeros(3))


def closure(folder, masses):
    """The relative errors in mass, iron and water, of the host's final masses by name.

    Every collision must begin with the bodies that the log last left, as it would not if a restart
    lost a composition or logged an event twice.
    """
    log = records(folder)
    star = log[0]["central"]
    alive, entered, left, numbers = {}, [], [], []
    for line in log:
        assert line["record"] != "change"
        if line["record"] == "body" and line["body"]["name"] != star:
            entered.append(line["body"])
            alive[line["body"]["name"]] = line["body"]
        elif line["record"] == "removal":
            left.append(alive.pop(line["body"]["name"]))
        elif line["record"] == "collision":
            numbers.append(line["number"])
            for body in line["before"]:
                last = alive.pop(body["name"])
                assert all(body[key] == last[key] for key in ("mass", "core", "water", "spin"))
            alive |= {body["name"]: body for body in line["after"]}
            left.append(line["dust"])
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    assert set(alive) == set(masses)
    final = [body | {"mass": masses[name]} for name, body in alive.items()]
    assert [body["mass"] for body in alive.values()] == pytest.approx(
        [body["mass"] for body in final], rel=1e-13, abs=0
    )
    # A giant's mass would hide errors in the rest.
    scale = amounts(body for body in entered if body["mass"] < 30 * EARTH / SUN)
    return np.abs(amounts(final + left) - amounts(entered)) / np.where(scale > 0, scale, 1)


def assert_as_in_rebound(G, planets, folder):
    """The log in `folder`, of a run with WET_AND_DRY, against REBOUND's of the same planets."""
    sim = simulation(G, planets)
    units = collml.Units(G=G, earth_mass=EARTH / SUN)
    (folder / "rebound").mkdir()
    handler = collml.rebound.attach(sim, units, log=folder / "rebound/collml.jsonl")
    handler.set_body("A", core=0.2, water=0.2)
    handler.set_body("B", core=0.5)
    sim.integrate(4)

    ours, theirs = (records(place) for place in (folder, folder / "rebound"))
    for kind in ("run", "body", "collision"):
        one, other = (
            next(line for line in log if line["record"] == kind) for log in (ours, theirs)
        )
        assert list(one) == list(other)
    for key in ("target", "impactor", "regime", "fragments"):
        assert one[key] == other[key]
    for key in ("v_ratio", "angle_deg"):
        assert one[key] == pytest.approx(other[key], rel=3e-3)
    for body, twin in zip(one["after"], other["after"], strict=True):
        for key in ("mass", "radius", "core", "water"):
            assert body[key] == pytest.approx(twin[key], rel=0.02, abs=0), key
    assert len(collml.History.read(folder / "collml.jsonl").events) == len(
        records(folder, "collision")
    )
