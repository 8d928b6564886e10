import json
import sys

import collml
import numpy as np
import pytest
import rebound
from support import EARTH, G, pair, run

INTEGRATORS = ["ias15", "mercurius", "trace"]
SUN, AU = 1.98841e30, 1.495978707e11
SPEED = np.sqrt(G * SUN / AU)
EARTHS = EARTH / SUN


def system(integrator):
    sim = rebound.Simulation()
    sim.integrator, sim.dt, sim.rand_seed = integrator, 0.05, 1
    sim.add(m=1, r=0.005, name="star")
    return sim


def add(sim, body, name=None, side=1):
    """An SI body, onto a circular orbit at 1 au."""
    x, y, z = np.divide(body.pos, AU) + np.array([side, 0, 0])
    vx, vy, vz = np.divide(body.vel, SPEED) + np.array([0, side, 0])
    sim.add(m=body.mass / SUN, r=body.radius / AU, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz, name=name)


def colliding(integrator, v_ratio=2.0, angle=60.0, at=20, reverse=False, **shape):
    sim = system(integrator)
    named = list(zip(pair(v_ratio, angle, at=at, **shape), ("big", "small"), strict=True))
    for body, name in named[::-1] if reverse else named:
        add(sim, body, name)
    sim.move_to_com()
    return sim


def attach(sim, **options):
    return collml.rebound.attach(sim, "au_g1", **options)


def planet_mass(sim):
    return sum(particle.m for particle in sim.particles[1:])


def momentum(sim):
    return sum(particle.m * np.array(particle.vxyz) for particle in sim.particles)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("reverse", [False, True])
def test_a_hit_and_run_is_resolved_once(integrator, reverse):
    sim = colliding(integrator, reverse=reverse)
    handler = attach(sim)
    mass, energy, radius = planet_mass(sim), sim.energy(), sim.particles["big"].r
    sim.integrate(0.2)
    (event,) = handler.events
    assert (event.target, event.impactor, event.regime) == ("big", "small", "hit_and_run")
    assert (event.v_ratio, event.angle_deg) == pytest.approx((2, 60), rel=0.01)
    assert sim.N == 3
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-14)
    assert sim.particles["big"].r == pytest.approx(radius, rel=0.02)
    assert abs(sim.energy() - energy) < 1e-3 * abs(event.energy_change)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_disruption_adds_fragments(integrator):
    sim = colliding(integrator, 5, 15)
    for a in range(2, 7):  # eight particles fill REBOUND's first allocation
        sim.add(m=1e-9, r=1e-6, a=a, f=a)
    handler = attach(sim, max_fragments=30, min_fragment_mass=0.002)
    mass, energy, before = planet_mass(sim), sim.energy(), momentum(sim)
    sim.integrate(5)
    assert handler.events[0].fragments == 30
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-13)
    assert momentum(sim) == pytest.approx(before, abs=1e-12 * mass)
    assert abs(sim.energy() - energy) < 1e-2 * abs(handler.events[0].energy_change)
    iron = sum(body.mass * body.core for body in map(handler.body, range(1, sim.N)))
    assert iron == pytest.approx(0.3 * mass, rel=1e-12)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_removed_debris_goes_into_the_ledger(integrator):
    sim = colliding(integrator, 3, 20)
    handler = attach(sim, debris="remove")
    handler.set_body("small", core=0.5)
    mass, energy = planet_mass(sim), sim.energy()
    sim.integrate(0.2)
    assert handler.removed.mass > 0.1 * mass
    assert planet_mass(sim) + handler.removed.mass == pytest.approx(mass, rel=1e-14)
    iron = sum(body.mass * body.core for body in map(handler.body, range(1, sim.N)))
    assert iron + handler.removed.iron == pytest.approx((0.03 + 0.025) * EARTHS, rel=1e-12)
    assert sim.energy() == pytest.approx(energy, rel=1e-5)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_simultaneous_hits(integrator):
    sim = system(integrator)
    big, small = pair(1.05, 0, (0.1, 0.005), at=0.99)
    add(sim, big._replace(pos=(0, 0, 0), vel=(0, 0, 0)))
    for axis in range(3):
        add(sim, small._replace(pos=np.roll(small.pos, axis), vel=np.roll(small.vel, axis)))
    for body in pair(1.05, 0, at=0.99):
        add(sim, body, side=-1)
    sim.dt = 1e-5
    handler = attach(sim)
    mass, before = planet_mass(sim), momentum(sim)
    sim.steps(1)
    assert (len(handler.events), sim.N) == (4, 3)
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-14)
    assert momentum(sim) == pytest.approx(before, abs=1e-12 * mass)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_heavy_test_particle_leaves_an_active_remnant_with_its_name(integrator):
    sim = colliding(integrator, 1.05, 10, reverse=True)
    sim.N_active, sim.testparticle_type = 2, 1
    attach(sim)
    sim.integrate(0.2)
    assert (sim.N, sim.N_active, sim.particles[1].name) == (2, 2, "big")
    assert sim.particles[1].m == pytest.approx(0.15 * EARTHS)


def test_test_particles_pass_through_each_other():
    sim = colliding("ias15", 2, 0, at=0.9)
    sim.N_active, sim.testparticle_type, sim.dt = 1, 1, 1e-6
    handler = attach(sim)
    sim.integrate(0.01)
    assert (sim.N, handler.events) == (3, [])


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_massless_particle_is_absorbed(integrator):
    sim = colliding(integrator, 2, 10)
    sim.particles["small"].m = sim.particles["small"].r = 0
    handler = attach(sim)
    sim.integrate(0.2)
    assert [event.model for event in handler.events] == ["merge"]
    assert planet_mass(sim) == pytest.approx(0.1 * EARTHS)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_the_star_and_giants_swallow_what_hits_them(integrator):
    sim = colliding(integrator, 3, 50, at=8, masses=(300, 1))
    sim.add(m=EARTHS, r=4e-5, x=-0.1, vx=3, vy=0.1)
    sim.dt = 0.002
    sim.move_to_com()
    handler = attach(sim)
    energy = sim.energy()
    sim.integrate(0.2)
    assert sorted((e.target, e.model) for e in handler.events) == [
        ("big", "merge"),
        ("star", "merge"),
    ]
    assert [p.m for p in sim.particles] == pytest.approx([1 + EARTHS, 301 * EARTHS], rel=1e-12)
    assert sim.energy() == pytest.approx(energy, rel=1e-3)


def test_mercurius_warns_of_light_bodies():
    with pytest.warns(UserWarning, match="MERCURIUS misses"):
        attach(colliding("mercurius", masses=(1e-4, 1e-4)))


@pytest.mark.parametrize(
    ("integrator", "mass", "speeds", "inflation"),
    [(integrator, 0.1, (1.1, 3), 1) for integrator in INTEGRATORS]
    + [("ias15", 1e-4, (10, 40), 1), ("trace", 1e-4, (10, 40), 1), ("ias15", 0.01, (3, 10), 5)]
    + [("mercurius", 0.003, (3, 20), 1)],
)
def test_no_integrator_steps_over_impacts(integrator, mass, speeds, inflation):
    """Isotropic impacts, set up at contact and traced back a few steps."""
    rng = np.random.default_rng(0)
    angles, found = np.degrees(np.arcsin(np.sqrt(rng.uniform(0, 0.97, 300)))), []
    for angle in angles:
        sim = system("ias15")
        speed = np.sqrt(inflation * (rng.uniform(*speeds) ** 2 - 1) + 1)
        for body in pair(speed, angle, (mass, mass)):
            scaled = body.radius * inflation, body.pos * inflation, body.vel / np.sqrt(inflation)
            add(sim, collml.Body(body.mass, *scaled))
        sim.integrate(-rng.uniform(0.1, 0.15))
        sim.integrator, sim.dt = integrator, 0.05
        handler = attach(sim, model="merge", inflation=inflation)
        sim.integrate(0.05)
        found += [event.angle_deg for event in handler.events]
    assert len(found) >= 297
    assert np.mean(found) == pytest.approx(angles.mean(), abs=0.7)


RESUME = """
import sys, warnings, collml, rebound
warnings.simplefilter("ignore")
sim = rebound.Simulationarchive(sys.argv[1])[int(sys.argv[2])]
handler = collml.rebound.attach(sim)
sim.integrate(12, exact_finish_time=0)
print(repr([handler.collisions, handler.removed, *map(handler.body, range(sim.N))]))
"""


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("debris", ["fragments", "remove"])
def test_a_restart_from_an_automatic_snapshot_repeats_the_run(integrator, debris, tmp_path):
    rng = np.random.default_rng(3)
    sim = system(integrator)
    for _ in range(40):
        sim.add(
            m=0.1 * EARTHS,
            r=4.6e-3,
            a=rng.uniform(0.95, 1.05),
            e=0.15,
            pomega=rng.uniform(0, 7),
            f=rng.uniform(0, 7),
        )
    sim.move_to_com()
    handler = attach(sim, inflation=200, seed=5, debris=debris, core=0.25, max_fragments=3)
    sim.save_to_file(str(tmp_path / "run.bin"), interval=6)
    sim.integrate(12, exact_finish_time=0)
    assert handler.events[0].time < 6 < 6.1 < handler.events[-1].time
    expected = [handler.collisions, handler.removed, *map(handler.body, range(sim.N))]
    assert run(sys.executable, "-c", RESUME, tmp_path / "run.bin", 1).stdout == f"{expected!r}\n"


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("fault", ["radius", "exception"])
def test_an_error_stops_the_run_and_changes_nothing(integrator, fault, tmp_path):
    sim = colliding(integrator, 2, 5)
    handler = attach(sim, log=tmp_path / "log")
    if fault == "radius":
        sim.particles["small"].r = 0
    else:
        (tmp_path / "log").unlink()
        (tmp_path / "log").mkdir()
    masses = [particle.m for particle in sim.particles]
    with pytest.raises(RuntimeError, match=r"collml stopped .*(radius must|directory)"):
        sim.integrate(10)
    assert sim.t < 0.2
    assert [particle.m for particle in sim.particles] == masses
    assert (handler.events, handler.error is None) == ([], False)


def test_names_that_do_not_match_the_state_are_refused():
    sim = colliding("ias15")
    attach(sim).set_body("big", core=0.5)
    sim.particles["small"].name = "big"
    with pytest.raises(collml.CollmlError, match="does not match the saved state"):
        attach(sim)


def test_units_are_never_guessed():
    with pytest.raises(collml.InputError, match="units are unknown"):
        collml.rebound.attach(system("ias15"))
    with pytest.raises(collml.InputError, match="has G"):
        collml.rebound.attach(system("ias15"), "si")
    sim = rebound.Simulation()
    sim.units = ("m", "s", "kg")
    for body in pair(at=3):
        x, y, _ = body.pos
        sim.add(m=body.mass, r=body.radius, x=x, y=y, vx=body.vel[0], vy=body.vel[1])
    handler = collml.rebound.attach(sim)
    sim.integrate(1e4)
    assert handler.events[0].xi == pytest.approx(collml.predict(0.1, 0.5, 2, 45).xi, abs=1e-3)


def test_what_is_unsupported_is_refused(monkeypatch):
    with pytest.raises(collml.CollmlError, match="whfast steps over"):
        attach(system("whfast"))
    with pytest.raises(collml.InputError, match=r"^inflation"):
        attach(system("ias15"), inflation=0)
    monkeypatch.setattr(rebound, "__version__", "4.6.0")
    with pytest.raises(collml.CollmlError, match=r"REBOUND 4\.6\.0"):
        attach(system("ias15"))


def test_events_are_logged_and_extrapolations_counted(tmp_path):
    sim = colliding("ias15", masses=(20, 10))
    handler = attach(sim, log=tmp_path / "events.jsonl")
    sim.integrate(0.2)
    assert json.loads((tmp_path / "events.jsonl").read_text()) == handler.events[0]._asdict()
    assert handler.extrapolated_share == 1


@pytest.mark.parametrize("first", [True, False])
def test_trace_keeps_the_users_step_hook_and_radii(first):
    sim, radii = colliding("trace", at=200), []
    true_radius = sim.particles[1].r

    def hook(_):
        radii.append(sim.particles[1].r)

    if first:
        sim.post_timestep_modifications = hook
    attach(sim)
    handler = attach(sim)
    if not first:
        sim.post_timestep_modifications = hook
    sim.dt = 0.002
    sim.steps(5)
    assert radii[1:] == [true_radius] * 4
    assert handler.body(1).radius == true_radius


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_reboundx_works_through_a_merger(integrator):
    import reboundx

    sim = colliding(integrator, 1.05, 10)
    extras = reboundx.Extras(sim)
    extras.add_force(extras.load_force("modify_orbits_forces"))
    for name in ("big", "small"):
        sim.particles[name].params["tau_a"] = -1000
    attach(sim)
    sim.integrate(0.5)
    before = sim.particles[1].a
    sim.integrate(10.5)
    assert (sim.N, sim.particles["big"].params["tau_a"]) == (2, -1000)
    assert sim.particles[1].a / before == pytest.approx(np.exp(-0.01), abs=1e-3)
