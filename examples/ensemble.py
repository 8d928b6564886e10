"""Grows planets from a disc with wet outer embryos, many times under each of three models.

    python ensemble.py runs                                # on this machine's cores
    python ensemble.py runs --scheduler tcp://HOST:8786    # on a Dask cluster

Run it again after a kill, or with more seeds or years, and it goes on from where it was. It needs
collml[train,rebound]. On a cluster, every worker must see the folder.
"""

import argparse
import fcntl
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import collml
import numpy as np
import rebound
from collml.report import write_report

MODELS = {"merge": "perfect merging", "ls12": "LS12", "default": "collml"}

EARTH_MASS = 3.0034896e-6  # solar masses
STAR_MASS, STAR_RADIUS = 0.1, 6e-4  # a red dwarf; close orbits keep the example short
INNER_EDGE, SNOW_LINE, OUTER_EDGE = 0.04, 0.05, 0.06  # au
EMBRYOS, DISC_MASS, WATER = 24, 3.0, 0.1  # Earth masses in all; mass fraction beyond the snow line
ECCENTRICITY = 0.08  # typical, at the start
INFLATION = 5  # of the radii, for more collisions a year
STEP, YEARS_A_SNAPSHOT = 0.001, 10


def new_run(model: str, seed: int, log: Path) -> Any:
    """The same seed gives every model the same disc."""
    rng = np.random.default_rng(seed)
    sim = rebound.Simulation()
    sim.units = ("au", "yr", "msun")
    sim.integrator, sim.dt, sim.rand_seed = "mercurius", STEP, seed
    sim.add(m=STAR_MASS, r=STAR_RADIUS, name="star")
    masses = rng.uniform(1, 5, EMBRYOS)
    masses *= DISC_MASS / masses.sum()
    places = np.sort(rng.uniform(INNER_EDGE, OUTER_EDGE, EMBRYOS))
    waters = np.where(places > SNOW_LINE, WATER, 0.0)
    for index, (mass, a, water) in enumerate(zip(masses, places, waters, strict=True)):
        sim.add(
            name=f"embryo {index}",
            m=mass * EARTH_MASS,
            r=INFLATION * collml.radius(mass * EARTH_MASS, water=water, units="au_year"),
            a=a,
            e=rng.rayleigh(ECCENTRICITY),
            inc=rng.rayleigh(ECCENTRICITY / 2),
            **dict(zip(("Omega", "omega", "M"), rng.uniform(0, 2 * np.pi, 3), strict=True)),
        )
    sim.move_to_com()
    handler = collml.rebound.attach(
        sim, log=log, model=model, seed=seed, inflation=INFLATION, min_fragment_mass=0.02
    )
    for index, water in enumerate(waters):
        handler.set_body(f"embryo {index}", water=water)
    return sim


def grow(model: str, seed: int, years: float, log: Path) -> Path:
    """One run, from its last snapshot if it has one. collml cuts the log back to that snapshot."""
    snapshot, unfinished = log.with_suffix(".bin"), log.with_suffix(".part")
    with log.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a worker of the killed job may still be at this run
        if snapshot.exists():
            with warnings.catch_warnings(action="ignore"):  # of the hooks, which attach puts back
                sim = rebound.Simulation(str(snapshot))
            collml.rebound.attach(sim, log=log)
        else:
            sim = new_run(model, seed, log)
        while sim.t < years:
            next_snapshot = (sim.t // YEARS_A_SNAPSHOT + 1) * YEARS_A_SNAPSHOT
            sim.integrate(min(next_snapshot, years), exact_finish_time=0)
            sim.save_to_file(str(unfinished), delete_file=True)
            unfinished.replace(snapshot)  # in one step, so that a kill cannot damage it
    return log


def run_ensemble(
    executor: Executor, folder: Path, seeds: int, years: float
) -> dict[str, list[Path]]:
    """Returns the logs of each model. A run that fails does not stop the others."""
    folder.mkdir(parents=True, exist_ok=True)
    logs = {
        model: [folder.resolve() / f"{model}-{seed}.jsonl" for seed in range(seeds)]
        for model in MODELS
    }
    jobs = {
        executor.submit(grow, model, seed, years, logs[model][seed]): f"{model}, seed {seed}"
        for seed in range(seeds)
        for model in MODELS
    }
    for done, job in enumerate(as_completed(jobs), 1):
        print(f"{done} of {len(jobs)}: {jobs[job]}: {job.exception() or 'done'}", flush=True)
    if failures := sum(job.exception() is not None for job in jobs):
        raise SystemExit(f"{failures} runs failed")
    return {MODELS[model]: logs[model] for model in MODELS}


@contextmanager
def executor_at(scheduler: str | None, workers: int | None) -> Iterator[Executor]:
    if scheduler:
        from distributed import Client

        with Client(scheduler) as client:  # type: ignore[no-untyped-call]
            yield client.get_executor(pure=False)
    else:
        with ProcessPoolExecutor(workers) as pool:
            yield pool


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="for the logs, snapshots and report")
    parser.add_argument("--seeds", type=int, default=24, help="runs of each model (%(default)s)")
    parser.add_argument("--years", type=float, default=200, help="of each run (%(default)s)")
    parser.add_argument("--workers", type=int, help="processes on this machine (one a core)")
    parser.add_argument("--scheduler", help="the address of a Dask cluster")
    arguments = parser.parse_args()
    with executor_at(arguments.scheduler, arguments.workers) as executor:
        groups = run_ensemble(executor, arguments.folder, arguments.seeds, arguments.years)
    page = arguments.folder / "report.html"
    figures = write_report(groups, page, planet_mass=0.3, figure_format="png")
    print(f"Wrote {page}, and its figures in {figures}")
