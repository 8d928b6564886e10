"""Times REBOUND's steps with collml attached, over those with its own search and merger."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import collml
import numpy as np
import rebound

EARTH = 3.0034896e-6  # solar masses
EARTH_RADIUS = 4.2588e-5  # au
INTEGRATORS = ("ias15", "mercurius", "trace")
SECONDS_A_TRIAL = 0.05
TRIALS = 9


def disc(integrator: str, bodies: int, tracers: int = 0) -> Any:
    """Two Earth masses between 0.5 and 2 au, stirred, at 44 steps in the shortest orbit."""
    rng, sim = np.random.default_rng(bodies), rebound.Simulation()
    sim.integrator, sim.dt = integrator, 0.05
    sim.add(m=1, r=0.005)
    for k in range(bodies + tracers):
        mass = min(2 / bodies, 0.1) * (k < bodies)
        sim.add(
            m=mass * EARTH,
            r=1.15 * EARTH_RADIUS * mass ** (1 / 3),
            a=rng.uniform(0.5, 2),
            e=rng.rayleigh(0.05),
            inc=rng.rayleigh(0.025),
            primary=sim.particles[0],
            **dict(zip(("Omega", "omega", "f"), rng.uniform(0, 2 * np.pi, 3), strict=True)),
        )
    if tracers:
        sim.N_active = 1 + bodies
    sim.move_to_com()
    return sim


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def ratio(integrator: str, bodies: int, tracers: int) -> tuple[float, float]:
    """The built-in merger's seconds a step, and ours over that. Both take the same steps."""
    ours, theirs = (disc(integrator, bodies, tracers) for _ in range(2))
    collml.rebound.attach(ours, "au_g1")
    theirs.collision, theirs.collision_resolve = "direct", "merge"
    ours.steps(2)
    steps = max(1, int(2 * SECONDS_A_TRIAL / seconds(partial(theirs.steps, 2))))
    times = np.array(
        [[seconds(partial(sim.steps, steps)) for sim in (ours, theirs)] for _ in range(TRIALS)]
    )
    return float(np.median(times[:, 1]) / steps), float(np.median(times[:, 0] / times[:, 1]))


def describing_seconds(bodies: int) -> float:
    sim = disc("mercurius", bodies)

    def describe() -> None:
        handler = collml.rebound.attach(sim, "au_g1")
        for index in range(1, sim.N):
            handler.set_body(index, core=0.2, water=0.1)

    return seconds(describe)


def main() -> None:
    print("| bodies |", " | ".join(name.upper() for name in INTEGRATORS), "|\n|---|---|---|---|")
    for bodies, tracers in (5, 0), (20, 0), (100, 0), (1000, 0), (5, 1000):
        results = [ratio(integrator, bodies, tracers) for integrator in INTEGRATORS]
        cells = [f"{ours:.2f} of {step * 1e6:,.1f} µs" for step, ours in results]
        label = f"{bodies:,}" + f" and {tracers:,} tracers" * bool(tracers)
        print(f"| {label} |", " | ".join(cells), "|", flush=True)
    print(f"\nAttaching and describing 10,000 bodies: {describing_seconds(10_000):.2f} s")


if __name__ == "__main__":
    main()
