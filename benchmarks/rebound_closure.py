"""Runs a disc of 100 embryos through 1,000 collisions and ten restarts under each integrator, and
prints how far its totals have moved."""

import pickle
import time
import warnings
from typing import Any

import collml
import numpy as np
import rebound

EARTH = 3.0034896e-6  # solar masses
EARTH_RADIUS = 4.2588e-5  # au
INFLATION = 50
RESTARTS, COLLISIONS = 10, 1000


def disc(integrator: str) -> Any:
    rng, sim = np.random.default_rng(0), rebound.Simulation()
    sim.integrator, sim.dt = integrator, 0.005
    sim.add(m=1, r=0.005)
    for _ in range(100):
        sim.add(
            m=0.02 * EARTH,
            r=INFLATION * EARTH_RADIUS * collml.radius(0.02),
            a=rng.uniform(0.1, 0.12),
            e=rng.rayleigh(0.05),
            inc=rng.rayleigh(0.005),
            primary=sim.particles[0],
            **dict(zip(("Omega", "omega", "f"), rng.uniform(0, 2 * np.pi, 3), strict=True)),
        )
    sim.move_to_com()
    return sim


def totals(sim: Any) -> Any:
    """Mass, iron and water of all but the star, and angular momentum with the ledger's."""
    handler = collml.rebound.attach(sim)
    _, *planets = bodies = collml.rebound.bodies(sim).values()
    fallen = handler.ledger("star")
    materials = [(body.mass, body.mass * body.core, body.mass * body.water) for body in planets]
    booked = sum(handler.ledger(account).angular_momentum[2] for account in ("collisions", "dust"))
    spin = sum(body.spin[2] for body in bodies) + booked
    masses = np.sum([*materials, (fallen.mass, fallen.iron, fallen.water)], axis=0)
    return np.r_[masses, sim.angular_momentum()[2] + spin, sim.energy()]


def main() -> None:
    warnings.filterwarnings("ignore", "You have to reset function pointers")
    print("| | collisions | most bodies | mass | iron | water | angular momentum | energy | time |")
    print("|---" * 9 + "|")
    for integrator in ("ias15", "mercurius", "trace"):
        sim, started, most = disc(integrator), time.process_time(), 0
        handler = collml.rebound.attach(sim, "au_g1", inflation=INFLATION, seed=1)
        for index in range(1, sim.N):
            handler.set_body(index, core=0.2 + 0.002 * index, water=0.0005 * index)
        before = totals(sim)
        for part in range(1, RESTARTS + 2):
            while handler.collisions < COLLISIONS * part / (RESTARTS + 1) and sim.N > 5:
                sim.steps(20)
                most = max(most, sim.N)
            if part <= RESTARTS:
                sim = pickle.loads(pickle.dumps(sim))
                handler = collml.rebound.attach(sim)
        errors = " | ".join(f"{error:.0e}" for error in abs(totals(sim) / before - 1))
        seconds = time.process_time() - started
        counts = f"{integrator.upper()} | {handler.collisions:,} | {most}"
        print(f"| {counts} | {errors} | {seconds:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
