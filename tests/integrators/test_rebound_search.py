"""Every impact is found, and none is invented."""

import numpy as np
import pytest
from simulations import (
    EARTHS,
    INTEGRATORS,
    add,
    attach,
    colliding,
    inflated,
    places,
    radius,
    system,
)
from support import pair

each_integrator = pytest.mark.parametrize("integrator", INTEGRATORS)


def traced_back(integrator, rng, masses, v_ratio, angle, inflation=1, forces=None, graze=1):
    """A pair set up at contact, turned at random, and taken back a few steps by IAS15."""
    past = system("ias15", -1e-7)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    speed = np.sqrt(inflation * (v_ratio**2 - 1) + 1)
    for body in pair(speed, angle, masses):
        turned = body._replace(pos=turn @ body.pos, vel=turn @ body.vel, radius=body.radius / graze)
        add(past, inflated(turned, inflation))
    past.add(m=1e-3, r=5e-4, a=2.5, f=rng.uniform(0, 7))
    if forces:
        past.additional_forces = forces
    past.integrate(-rng.uniform(0.12, 0.25))
    sim = system(integrator, 0.1)
    sim.t, sim.particles[0].xyz, sim.particles[0].vxyz = past.t, *places(past)[0][2:]
    for index in 1, 3, 2:  # the impactor last, where it can be a test particle
        sim.add(past.particles[index].copy())
    if forces:
        sim.additional_forces = forces
    return sim


@each_integrator
@pytest.mark.parametrize(
    ("masses", "speeds", "inflation"),
    [
        ((0.1, 0.1), (1.1, 3), 1),
        ((10, 5), (1.05, 2), 1),
        ((1e-4, 1e-4), (10, 40), 1),
        ((1e-6, 1e-6), (30, 200), 1),
        ((1e-3, 0), (2, 20), 1),
        ((0.01, 0.01), (3, 10), 10),
    ],
)
def test_no_integrator_steps_over_impacts(integrator, masses, speeds, inflation):
    rng, errors = np.random.default_rng(0), []
    for angle in np.degrees(np.arcsin(np.sqrt(rng.uniform(0, 0.95, 100)))):
        sim = traced_back(integrator, rng, masses, rng.uniform(*speeds), angle, inflation)
        if not masses[1]:
            sim.N_active = 3
        handler = attach(sim, model="merge", inflation=inflation)
        sim.integrate(0.1, exact_finish_time=0)
        errors += [abs(event.angle_deg - angle) for event in handler.events]
    assert len(errors) >= 99
    assert np.median(errors) < 1.5


@each_integrator
def test_a_near_miss_is_no_impact_and_a_hybrid_does_not_feel_it(integrator):
    for seed in range(20):
        sims = [
            traced_back(integrator, np.random.default_rng(seed), (0.1, 0.1), 2, 90, graze=1.03)
            for _ in range(2)
        ]
        handler = attach(sims[0])
        for sim in sims:
            sim.integrate(0.1)
        assert handler.events == []
        ours, theirs = ([p.xyz for p in sim.particles] for sim in sims)
        tolerance = 1e-8 if integrator == "ias15" else 0
        assert np.abs(np.subtract(ours, theirs)).max() <= tolerance


def test_impacts_are_found_under_a_strong_force_of_the_users():
    def push(pointer):
        for p in pointer.contents.particles[1:]:
            p.az += 0.02 * (p.m < 1e-3 * EARTHS)

    rng, found = np.random.default_rng(1), 0
    for _ in range(10):
        sim = traced_back("ias15", rng, (2e-3, 1e-4), 15, 45, forces=push)
        handler = attach(sim, model="merge")
        sim.integrate(0.05)
        found += handler.collisions
    assert found == 10


@pytest.mark.parametrize("integrator", INTEGRATORS[1:])
@pytest.mark.parametrize(("star", "a", "inflation"), [(0.09, 0.02, 1), (1, 0.1, 10)])
def test_close_to_the_star_the_hybrids_agree_with_ias15(integrator, star, a, inflation):
    def conjunction(name, gap):
        sim, hill = system(name), (EARTHS / (3 * star)) ** (1 / 3)
        sim.particles[0].m, sim.particles[0].r = star, 0.005 * star
        for distance, phase in (a, 0), (a * (1 + gap * hill), 12 * hill):
            size = inflation * radius(0.5)
            sim.add(m=0.5 * EARTHS, r=size, a=distance, f=phase, primary=sim.particles[0])
        sim.move_to_com()
        sim.dt = sim.particles[1].P / 100
        handler = attach(sim, inflation=inflation, model="merge")
        sim.integrate(250 * sim.dt)
        return handler.events[0].angle_deg if handler.events else np.nan

    gaps = np.linspace(1.2, 3, 50)
    truth, ours = (np.array([conjunction(n, gap) for gap in gaps]) for n in ("ias15", integrator))
    assert 5 < np.isfinite(truth).sum() < 45
    assert np.sum(np.isnan(truth) != np.isnan(ours)) <= 1
    assert np.nanmedian(abs(ours - truth)) < 1.5


@each_integrator
def test_two_moons_collide_beside_their_planet(integrator):
    sim, distance = system(integrator), 1e-3
    sim.add(m=1e-3, r=4e-4, a=5, name="giant")
    for phase, inclination in (1, 0), (1, np.pi):
        orbit = {"a": distance, "f": phase, "inc": inclination, "primary": sim.particles[1]}
        sim.add(m=1e-3 * EARTHS, r=radius(1e-3), **orbit)
    handler = attach(sim, model="merge")
    sim.steps(1 if integrator != "ias15" else 200)
    assert handler.events[0].m_target == handler.events[0].m_impactor


def test_a_late_clock_still_reaches_contact():
    sim = colliding("mercurius")
    sim.t = 1e10
    handler = attach(sim)
    sim.steps(3)
    assert [event.angle_deg for event in handler.events] == pytest.approx([60], abs=1)
