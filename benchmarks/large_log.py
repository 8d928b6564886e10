"""Times `collml.History` on a large log, which the run layer writes from random impacts.

python benchmarks/large_log.py [--bodies 10000] [--collisions 100000]
"""

import argparse
import math
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import collml

G, EARTH_MASS, EARTH_RADIUS = 6.6743e-11, 5.9722e24, 6.371e6
STILL = (0.0, 0.0, 0.0)


def write_log(log: Path, bodies: int, collisions: int) -> None:
    """Any body may hit any other, so every survivor comes to hold some of most starting bodies."""
    rng = random.Random(0)
    run = collml.Run("si", log=log, seed=0, max_fragments=3, max_bodies=bodies)
    living = {}
    for index in range(bodies):
        mass, name = rng.uniform(1e-3, 5e-3), f"body {index}"
        radius = EARTH_RADIUS * collml.radius(mass)
        living[name] = collml.Body(mass * EARTH_MASS, radius, (1e9 * index, 0, 0), STILL)
        run.put(0, name, living[name])
        run.describe(name, water=0.1 * (index % 2))
    run.start(0)
    names = list(living)
    while run.collisions < collisions:
        pair = []
        for _ in range(2):
            index = rng.randrange(len(names))
            names[index], names[-1] = names[-1], names[index]
            pair.append(names.pop())
        a, b = map(living.pop, pair)
        distance, angle = a.radius + b.radius, math.asin(math.sqrt(rng.random()))
        # Faster impacts, which make fragments, keep the bodies from running out.
        fastest = 1.5 if len(names) > bodies / 10 else 4
        speed = rng.uniform(1, fastest) * math.sqrt(2 * G * (a.mass + b.mass) / distance)
        velocity = -speed * math.cos(angle), speed * math.sin(angle), 0
        now = run.collisions + 1
        run.put(now, pair[0], a._replace(pos=STILL, vel=STILL))
        run.put(now, pair[1], b._replace(pos=(distance, 0, 0), vel=velocity))
        event = run.collide(now, pair[0], pair[1], confirmed=True)
        assert event
        living |= event.after
        names += event.after


@contextmanager
def timed(task: str) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{task:34}{time.process_time() - start:7.2f} s{peak:7.0f} MB at most so far", flush=True)


def measure(log: Path, most_traced: int) -> None:
    with timed(f"read {log.stat().st_size / 1e6:.0f} MB"):
        history = collml.History.read(log)
    names = history.survivors.name[:most_traced]
    with timed("origins of one body"):
        history.origins(names[0])
    with timed("a tracer, for all bodies"):
        history.tracer(history.starting.water)
    with timed("fates of all starting bodies"):
        fates = history.fates
    with timed(f"origins of {len(names)} of {len(history.survivors)} survivors"):
        entries = sum(len(history.origins(name)) for name in names)
    error = abs((fates.present + fates.dust) / fates.mass - 1).max()
    print(f"{entries:,} origins; each starting body's mass is accounted for to {error:.0e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bodies", type=int, default=10_000)
    parser.add_argument("--collisions", type=int, default=100_000)
    parser.add_argument("--traced", type=int, default=2000, help="most survivors to trace")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "run.jsonl")
        with ProcessPoolExecutor(1) as writer:  # so that its memory is not counted
            writer.submit(write_log, log, arguments.bodies, arguments.collisions).result()
        measure(log, arguments.traced)
