"""What a collision does to a REBOUND simulation."""

import json

import collml
import numpy as np
import pytest
import rebound
from simulations import (
    EARTHS,
    INTEGRATORS,
    add,
    attach,
    colliding,
    disc,
    momentum,
    planet_mass,
    radius,
    system,
)
from support import pair

each_integrator = pytest.mark.parametrize("integrator", INTEGRATORS)


@each_integrator
@pytest.mark.parametrize("reverse", [False, True])
def test_a_hit_and_run_is_resolved_once(integrator, reverse):
    sim = colliding(integrator, reverse=reverse)
    handler = attach(sim, min_fragment_mass=0.02)
    mass, energy, size = planet_mass(sim), sim.energy(), sim.particles["big"].r
    sim.integrate(0.2)
    (event,) = handler.events
    assert (event.target, event.impactor, event.regime) == ("big", "small", "hit_and_run")
    assert (event.v_ratio, event.angle_deg) == pytest.approx((2, 60), rel=0.01)
    assert sim.N == 3
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-14)
    assert sim.particles["big"].r == pytest.approx(size, rel=0.02)
    assert abs(sim.energy() - energy) < 1e-3 * abs(event.energy_change)


@each_integrator
def test_a_disruption_adds_fragments(integrator):
    sim = colliding(integrator, 5, 15)
    for a in range(2, 7):  # eight particles fill REBOUND's first allocation
        sim.add(m=1e-9, r=3e-6, a=a, f=a)
    handler = attach(sim, max_fragments=30, min_fragment_mass=0.002)
    mass, energy, before = planet_mass(sim), sim.energy(), momentum(sim)
    sim.integrate(5)
    assert handler.events[0].fragments == 30
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-13)
    assert momentum(sim) == pytest.approx(before, abs=1e-12 * mass)
    assert abs(sim.energy() - energy) < 1e-2 * abs(handler.events[0].energy_change)
    iron = sum(body.mass * body.core for body in map(handler.body, range(1, sim.N)))
    assert iron == pytest.approx(0.3 * mass, rel=1e-12)


@each_integrator
def test_removed_debris_goes_into_the_ledger(integrator):
    sim = colliding(integrator, 3, 20)
    handler = attach(sim, debris="remove")
    handler.set_body("small", core=0.5, water=0.2)
    mass, energy = planet_mass(sim), sim.energy()
    sim.integrate(0.2)
    assert handler.removed.mass > 0.1 * mass
    assert planet_mass(sim) + handler.removed.mass == pytest.approx(mass, rel=1e-14)
    bodies = [handler.body(index) for index in range(1, sim.N)]
    iron = sum(body.mass * body.core for body in bodies) + handler.removed.iron
    water = sum(body.mass * body.water for body in bodies) + handler.removed.water
    assert (iron, water) == pytest.approx((0.055 * EARTHS, 0.01 * EARTHS), rel=1e-12)
    assert sim.energy() == pytest.approx(energy, rel=1e-5)


@each_integrator
def test_simultaneous_hits(integrator):
    sim = system(integrator, 1e-5)
    big, small = pair(1.05, 0, (0.1, 0.005), at=0.99)
    add(sim, big._replace(pos=(0, 0, 0), vel=(0, 0, 0)))
    for axis in range(3):
        add(sim, small._replace(pos=np.roll(small.pos, axis), vel=np.roll(small.vel, axis)))
    for body in pair(1.05, 0, at=0.99):
        add(sim, body, side=-1)
    handler = attach(sim, min_fragment_mass=0.01)
    mass, before = planet_mass(sim), momentum(sim)
    sim.steps(1)
    assert (len(handler.events), sim.N) == (4, 3)
    assert planet_mass(sim) == pytest.approx(mass, rel=1e-14)
    assert momentum(sim) == pytest.approx(before, abs=1e-12 * mass)


@each_integrator
@pytest.mark.parametrize("kind", [0, 1])
def test_a_heavy_test_particle_leaves_an_active_remnant_with_its_name(integrator, kind):
    sim = colliding(integrator, 1.05, 10, at=3, reverse=True)
    sim.N_active, sim.testparticle_type, sim.testparticle_hidewarnings = 2, kind, 1
    attach(sim, min_fragment_mass=0.02)
    sim.integrate(0.2)
    assert (sim.N, sim.N_active, sim.particles[1].name) == (2, 2, "big")
    assert sim.particles[1].m == pytest.approx(0.15 * EARTHS)


def test_test_particles_pass_through_each_other():
    sim = colliding("ias15", 2, 0, at=0.9)
    sim.N_active, sim.testparticle_type, sim.dt = 1, 1, 1e-6
    handler = attach(sim)
    sim.integrate(0.01)
    assert (sim.N, handler.events) == (3, [])


@each_integrator
def test_a_massless_particle_is_absorbed(integrator):
    sim = colliding(integrator, 2, 10)
    small = sim.particles["small"]
    small.m, small.r, small.name = 0, 0, None
    handler = attach(sim)
    sim.integrate(0.2)
    assert [event.model for event in handler.events] == ["merge"]
    assert (sim.N, planet_mass(sim)) == (2, pytest.approx(0.1 * EARTHS))


@each_integrator
@pytest.mark.parametrize("inflation", [1, 5])
def test_the_star_and_giants_swallow_what_hits_them(integrator, inflation):
    sim = colliding(integrator, 3, 50, at=8, masses=(300, 1), inflation=inflation)
    sim.add(m=EARTHS, r=inflation * radius(1), x=-0.1, vx=3, vy=0.1)
    sim.dt = 0.002
    sim.move_to_com()
    handler = attach(sim, inflation=inflation)
    energy = sim.energy()
    sim.integrate(0.2)
    hits = sorted((event.target, event.model) for event in handler.events)
    assert hits == [("big", "merge"), ("star", "merge")]
    assert [p.m for p in sim.particles] == pytest.approx([1 + EARTHS, 301 * EARTHS], rel=1e-12)
    assert handler.ledger("star").mass == pytest.approx(EARTHS)
    assert sim.energy() == pytest.approx(energy, rel=1e-3)


@each_integrator
@pytest.mark.parametrize("bystander", ["tracer", "dusty tracer", "planets"])
def test_bystanders_change_no_outcome(integrator, bystander):
    def masses(extra):
        sim = colliding(integrator, 4, 10, masses=(0.02, 0.02))
        for a in (2, 3, 4) if extra == "planets" else ():
            sim.add(m=EARTHS, r=radius(1), a=a)
        if "tracer" in extra:
            sim.N_active, sim.testparticle_hidewarnings = sim.N, 1
            sim.add(m=1e-20 * (extra != "tracer"), a=5)
        handler = attach(sim)
        sim.integrate(0.05)
        assert sim.N_active >= sim.N - 1  # fragments pull, as they would without a tracer
        return [body.mass for body in handler.events[0].after.values()]

    alone = masses("")
    assert len(alone) > 3
    assert masses(bystander) == pytest.approx(alone, rel=1e-3)


def test_inflation_leaves_spin_alone_and_the_ledger_takes_the_difference():
    spins = []
    for inflation in 1, 10:
        sim = colliding("ias15", 1.02, 30, at=1.2, masses=(0.9, 0.1), inflation=inflation)
        handler = attach(sim, inflation=inflation)
        before = np.array(handler.ledger("present").angular_momentum)
        sim.integrate(0.05)
        spins.append(np.linalg.norm(handler.events[0].after["big"].spin))
        accounts = [handler.ledger(name).angular_momentum for name in ("present", "collisions")]
        assert np.sum(accounts, axis=0) == pytest.approx(before, abs=1e-12 * before[2])
    assert spins[1] == pytest.approx(spins[0], rel=0.1)


@pytest.mark.parametrize("integrator", ["ias15", "mercurius"])
def test_an_impact_run_backward_is_the_mirror_image(integrator):
    ends = []
    for sign in 1, -1:
        sim = colliding(integrator, 2.5, 40)
        for p in sim.particles:
            p.vxyz = [sign * v for v in p.vxyz]
        handler = attach(sim)
        sim.integrate(sign * 0.2)
        assert len(handler.events) == 1
        ends.append([p.xyz for p in sim.particles])
    assert np.array(ends[1]) == pytest.approx(np.array(ends[0]), abs=1e-4)


def test_a_grinding_cascade_is_bounded():
    sim = disc("trace", count=40)
    handler = attach(sim, inflation=300, min_fragment_mass=1e-9, max_bodies=60)
    mass = planet_mass(sim)
    sim.integrate(100)
    assert handler.collisions > 30
    assert 50 < sim.N <= 61
    assert planet_mass(sim) + handler.ledger("star").mass == pytest.approx(mass, rel=1e-12)


def test_sim_units_are_used_and_never_guessed():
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
    expected = collml.predict(0.1, 0.5, 2, 45, draw=0.5).xi
    assert handler.events[0].xi == pytest.approx(expected, abs=1e-3)


def test_events_are_logged_and_extrapolations_counted(tmp_path):
    sim = colliding("ias15", masses=(300, 100))
    handler = attach(sim, log=tmp_path / "events.jsonl", giant_mass=1000)
    sim.integrate(0.2)
    lines = (tmp_path / "events.jsonl").read_text().splitlines()
    assert [json.loads(line)["record"] for line in lines[:5]] == ["run", *["body"] * 3, "collision"]
    assert collml.rebound.Event.from_line(lines[4]) == handler.events[0]
    assert handler.extrapolated_share == 1
