"""Grow planets from a compact disc of embryos with perfect merging, LS12 and collml.

Needs collml[train] and REBOUND. With --stress, one long run with many fragments checks the budgets.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any

import collml
import numpy as np
import rebound
from matplotlib.figure import Figure

EARTH = 3.0034896e-6  # solar masses
EARTH_RADIUS = 4.26e-5  # au
INFLATION = 10
MODELS = {"merge": "perfect merging", "ls12": "LS12", "default": "collml"}


def disc(embryos: int, seed: int, inflation: float = INFLATION) -> Any:
    """Three Earth masses between 0.1 and 0.13 au, where collisions are fast and frequent."""
    rng = np.random.default_rng(seed)
    sim = rebound.Simulation()
    sim.units = ("au", "yr", "msun")
    sim.integrator, sim.dt, sim.rand_seed = "trace", 0.001, seed
    sim.add(m=1, r=0.005)
    for mass in rng.uniform(1, 5, embryos) / embryos:
        sim.add(
            m=mass * EARTH,
            r=inflation * 1.15 * EARTH_RADIUS * mass ** (1 / 3),
            a=rng.uniform(0.1, 0.13),
            e=rng.rayleigh(0.05),
            inc=rng.rayleigh(0.02),
            **dict(zip(("Omega", "omega", "f"), rng.uniform(0, 2 * np.pi, 3), strict=True)),
        )
    sim.move_to_com()
    return sim


def grow(model: str, seed: int, years: float) -> list[tuple[float, float]]:
    """The final masses, in Earth masses, and core fractions."""
    sim = disc(30, seed)
    handler = collml.rebound.attach(
        sim, model=model, inflation=INFLATION, max_fragments=4, min_fragment_mass=0.02
    )
    sim.integrate(years, exact_finish_time=0)
    print(f"{MODELS[model]}, seed {seed}: {handler.collisions} collisions, {sim.N - 1} bodies")
    return [(body.mass / EARTH, body.core) for body in map(handler.body, range(1, sim.N))]


def compare(years: float, seeds: int, out: str) -> None:
    runs = list(product(MODELS, range(seeds), [years]))
    with ProcessPoolExecutor() as pool:
        planets = list(pool.map(grow, *zip(*runs, strict=True)))
    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(MODELS), sharex=True, sharey=True, squeeze=False)[0]
    for index, (axes, title) in enumerate(zip(panels, MODELS.values(), strict=True)):
        mass, core = np.vstack(planets[index * seeds : (index + 1) * seeds]).T
        axes.scatter(mass, core, 10 + 60 * mass, f"C{index}", alpha=0.6)
        axes.set(title=title, xscale="log", xlabel="final mass (Earth masses)")
    panels[0].set_ylabel("core mass fraction")
    figure.savefig(out, dpi=110)


def budgets(sim: Any, handler: collml.rebound.Handler) -> Any:
    """Mass, iron, energy and the three components of angular momentum, spin included."""
    bodies = [handler.body(index) for index in range(sim.N)]
    spin = np.sum([body.spin for body in bodies], axis=0)
    mass, iron = np.sum([(body.mass, body.mass * body.core) for body in bodies[1:]], axis=0)
    return np.r_[mass, iron, sim.energy(), spin + np.array(sim.angular_momentum())]


def stress(collisions: int) -> None:
    inflation = 60  # for many collisions in a short time
    sim = disc(100, seed=0, inflation=inflation)
    sim.integrator = "ias15"
    handler = collml.rebound.attach(sim, inflation=inflation, seed=0, min_fragment_mass=0.002)
    before = budgets(sim, handler)
    while handler.collisions < collisions:
        sim.integrate(sim.t + 0.01, exact_finish_time=0)
    change = budgets(sim, handler) - before
    print(f"{handler.collisions} collisions in {sim.t:.1f} years leave {sim.N - 1} bodies")
    print(f"extrapolated: {handler.extrapolated_share:.1%}")
    for name, part in {
        "mass": [0],
        "iron": [1],
        "energy": [2],
        "angular momentum": [3, 4, 5],
    }.items():
        error = np.linalg.norm(change[part]) / np.linalg.norm(before[part])
        print(f"relative change of {name}: {error:.1e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=float, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", default="disc.png")
    parser.add_argument("--stress", type=int, metavar="COLLISIONS")
    arguments = parser.parse_args()
    if arguments.stress:
        stress(arguments.stress)
    else:
        compare(arguments.years, arguments.seeds, arguments.out)
