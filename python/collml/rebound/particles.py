"""REBOUND's particle array, seen through NumPy."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from collml.runtime.arrays import Floats
from collml.runtime.bodies import Body


def column(sim: Any, name: str, width: int = 1) -> Floats:
    """A writable view of one field, or of `width` adjacent ones. Adding a particle voids it."""
    kind = sim._particles._type_
    if not sim.N:
        return np.empty((0, width))
    memory = (kind * sim.N).from_address(ctypes.addressof(sim._particles.contents))
    offset, strides = getattr(kind, name).offset, (ctypes.sizeof(kind), 8)
    return np.ndarray((sim.N, width), np.float64, memory, offset, strides)


def has_test_particles(sim: Any) -> bool:
    """Whether N_active is set, so that new particles are test particles."""
    return bool(sim.N_active <= sim.N)


def energy_of(sim: Any, bodies: Sequence[tuple[Body, bool]], without: Sequence[int]) -> float:
    """The energy that `bodies`, each with whether it is active, add to the other particles.

    Differences of this are valid in the middle of a hybrid integrator's step, where
    `sim.energy()` is not.
    """
    others = np.setdiff1d(np.arange(sim.N), without)
    masses = np.r_[column(sim, "m")[others, 0], [body.mass for body, _ in bodies]]
    places = np.vstack([column(sim, "x", 3)[others], *(body.pos for body, _ in bodies)])
    active = np.r_[others < min(sim.N_active, sim.N), [flag for _, flag in bodies]].astype(bool)
    counted = active | bool(sim.testparticle_type)
    energy = 0.0
    for index, (body, _) in enumerate(bodies, start=len(others)):
        if counted[index] and body.mass > 0:
            pulling = (counted & (active | active[index]) & (masses > 0))[:index]
            distances = np.linalg.norm(places[:index][pulling] - body.pos, axis=1)
            potential = sim.G * np.sum(masses[:index][pulling] / distances)
            energy += body.mass * (0.5 * np.dot(body.vel, body.vel) - potential)
    return float(energy)


def upsets_trace(name: str) -> bool:
    """TRACE looks up "widebinary" at each step, and warns if a lost particle shared its bucket."""
    from rebound import clibrebound

    hashes = [clibrebound.reb_hash(text.encode()) for text in (name, "widebinary")]
    return bool((hashes[0] - hashes[1]) % 1024 == 0)
