"""REBOUND set-ups, in solar masses and au with G = 1. Masses are given in Earth masses."""

import collml
import numpy as np
import rebound
from support import EARTH, G, pair, sphere

INTEGRATORS = ["ias15", "mercurius", "trace"]
SUN, AU = 1.98841e30, 1.495978707e11
SPEED = np.sqrt(G * SUN / AU)
EARTHS = EARTH / SUN


def radius(mass):
    return sphere(mass)[1] / AU


def system(integrator, dt=0.05):
    sim = rebound.Simulation()
    sim.integrator, sim.dt, sim.rand_seed = integrator, dt, 1
    sim.add(m=1, r=0.005, name="star")
    return sim


def add(sim, body, name=None, side=1):
    """An SI body, onto a circular orbit at 1 au."""
    x, y, z = np.divide(body.pos, AU) + np.array([side, 0, 0])
    vx, vy, vz = np.divide(body.vel, SPEED) + np.array([0, side, 0])
    sim.add(m=body.mass / SUN, r=body.radius / AU, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz, name=name)


def inflated(body, inflation):
    scaled = body.radius * inflation, body.pos * inflation, body.vel / np.sqrt(inflation)
    return collml.Body(body.mass, *scaled)


def colliding(integrator, v_ratio=2.0, angle=60.0, at=20, reverse=False, inflation=1, **shape):
    """A star, and "big" and "small" on course for this impact."""
    sim = system(integrator)
    bodies = pair(np.sqrt(inflation * (v_ratio**2 - 1) + 1), angle, at=at, **shape)
    named = list(zip(bodies, ("big", "small"), strict=True))
    for body, name in named[::-1] if reverse else named:
        add(sim, inflated(body, inflation), name)
    sim.move_to_com()
    return sim


def disc(integrator, seed=0, count=30, inflation=300, named=True):
    """Embryos that collide many times an orbit."""
    rng, sim = np.random.default_rng(seed), system(integrator)
    for k in range(count):
        angles = dict(zip(("Omega", "omega", "f"), rng.uniform(0, 2 * np.pi, 3), strict=True))
        sim.add(
            m=0.1 * EARTHS,
            r=inflation * radius(0.1),
            a=rng.uniform(0.97, 1.03),
            e=rng.uniform(0.1, 0.3),
            inc=0.003,
            name=f"b{k}" if named else None,
            **angles,
        )
    sim.move_to_com()
    return sim


def attach(sim, **options):
    return collml.rebound.attach(sim, "au_g1", **options)


def planet_mass(sim):
    return sum(particle.m for particle in sim.particles[1:])


def momentum(sim):
    return sum(particle.m * np.array(particle.vxyz) for particle in sim.particles)


def places(sim):
    return [(p.m, p.r, p.xyz, p.vxyz) for p in sim.particles]
