"""Times collml beside collresolve 1.3, through every interface. One thread."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import collml
import numpy as np
import pandas as pd
from collml.errors import TableError
from collml.runtime.arrays import Floats
from collml.runtime.native import ffi as collml_ffi
from collml.runtime.native import lib
from collml.runtime.quantities import OUTPUTS, REQUIRED
from collml.tables.public import EARTH_MASS_KG, public_runs
from collml.tables.schema import impacts_of
from harness import build, command_line, ffi, in_turn, timed

G = 6.6743e-11
ROWS = 12_000
MILLION = 1_000_000

Row = tuple[str, str, float, float]  # path, rival, its nanoseconds, ours


def random_inputs(count: int, rng: np.random.Generator) -> Floats:
    """Four rows of inputs; angles are isotropic."""
    logarithms = rng.uniform([-3, -2, 0], [0.3, 0, 1], (count, 3)).T
    return np.vstack([10**logarithms, np.degrees(np.arcsin(np.sqrt(rng.random(count))))]).copy()


def workloads(rng: np.random.Generator) -> dict[str, Floats]:
    loads = {"random": random_inputs(ROWS, rng)}
    try:
        loads["real"] = rng.permutation(impacts_of(public_runs()))[:ROWS, :4].T.copy()
    except TableError as error:
        print(f"random collisions only: {error}", file=sys.stderr)
    return loads


def bodies_at_contact(inputs: Floats) -> Floats:
    """Collision, body, field of `collml_body`."""
    pairs = np.zeros((inputs.shape[1], 2, 12))
    mass = np.c_[inputs[0], inputs[0] * inputs[1]] * EARTH_MASS_KG
    radius = np.cbrt(3 * mass / (4 * np.pi * 3500))
    speed = inputs[2] * np.sqrt(2 * G * mass.sum(axis=1) / radius.sum(axis=1))
    pairs[..., 0], pairs[..., 1], pairs[..., 8] = mass, radius, 0.3
    pairs[:, 1, 2] = radius.sum(axis=1)
    angle = np.radians(inputs[3])
    pairs[:, 1, 5], pairs[:, 1, 6] = -speed * np.cos(angle), speed * np.sin(angle)
    return pairs


def room_for_outcomes(count: int) -> Any:
    return ffi.from_buffer(np.empty(count * collml_ffi.sizeof("collml_outcome"), np.uint8))


def general_paths(loops: Any, inputs: Floats, rng: np.random.Generator) -> Iterator[Row]:
    """The same collisions between bodies that are wet and spin, and the paper's own model."""
    low, high = np.repeat([[0.2, 0, 0, 0], [0.4, 0.1, 0.25, 180]], 2, axis=1)
    values = ffi.from_buffer(np.c_[inputs.T, rng.uniform(low, high, (ROWS, len(low)))].copy())
    columns, results = ffi.from_buffer(inputs), ffi.from_buffer(np.empty((ROWS, len(OUTPUTS))))
    timers = {
        f"general predict, {outputs}, {calls}": partial(
            loops.time_general, wanted, rows, ROWS, values, results
        )
        for outputs, wanted in {"all outputs": len(OUTPUTS), "xi and its error": 2}.items()
        for calls, rows in {"one call": 1, "batch": ROWS}.items()
    }
    paper = collml.MODELS.index("valencia2019")
    timers["valencia2019, batch"] = partial(loops.time_batch, paper, ROWS, columns, results)
    times = in_turn({"peer": partial(loops.time_peer_predict, ROWS, columns), **timers})
    for path in timers:
        yield path, "collresolve", times["peer"], times[path]


def compiled_paths(loops: Any, inputs: Floats, *, fortran: bool) -> Iterator[Row]:
    columns, pairs = ffi.from_buffer(inputs), ffi.from_buffer(bodies_at_contact(inputs))
    out = room_for_outcomes(ROWS)
    timers = {
        "peer resolve": partial(loops.time_peer_resolve, ROWS, pairs),
        "resolve": partial(loops.time_resolve, ROWS, pairs),
        "peer predict": partial(loops.time_peer_predict, ROWS, columns),
        "batch": partial(loops.time_batch, 0, ROWS, columns, out),
        "predict": partial(loops.time_predict, 0, ROWS, columns, out),
    }
    if fortran:
        timers["Fortran 77"] = partial(loops.time_fortran77, ROWS, columns)
        timers["Fortran module"] = partial(loops.time_module, ROWS, columns)
    times = in_turn(dict(timers))
    yield "resolve", "collresolve", times["peer resolve"], times["resolve"]
    for path in ("predict", "batch"):
        yield path, "collresolve", times["peer predict"], times[path]
    for path in ("Fortran 77", "Fortran module") if fortran else ():
        yield path, "our C call", times["predict"], times[path]


def python_scalars(peer: ModuleType, inputs: Floats) -> Iterator[Row]:
    conf = peer.Conf()
    peer.conf_unit_si(conf)
    peer.conf_model(conf, peer.MODEL_C2019)
    rows, pairs = inputs.T[:3000].tolist(), bodies_at_contact(inputs)[:3000].tolist()
    theirs = [[peer.Body(*body[:8]) for body in pair] for pair in pairs]
    ours = [[collml.Body(b[0], b[1], b[2:5], b[5:8]) for b in pair] for pair in pairs]
    calls = {
        "peer": lambda: all(peer.resolve(conf, a, b, 2) for a, b in theirs),
        "Python predict": lambda: all(collml.predict(m, g, v, a) for m, g, v, a in rows),
        "Python resolve": lambda: all(collml.resolve(a, b, "si") for a, b in ours),
        "Python resolve, reading the remnants": lambda: all(
            collml.resolve(a, b, "si").remnants is not None for a, b in ours
        ),
    }
    times = in_turn({name: timed(call, len(rows)) for name, call in calls.items()})
    for path in list(calls)[1:]:
        yield path, "collresolve.resolve", times["peer"], times[path]


def python_arrays(loops: Any, inputs: Floats) -> Iterator[Row]:
    count = inputs.shape[1]

    def batch() -> float:
        out = room_for_outcomes(count)
        return float(loops.time_batch(0, count, ffi.from_buffer(inputs), out))

    times = in_turn({"C": batch, "Python": timed(lambda: collml.predict(*inputs), count)}, 9)
    yield f"Python predict, arrays of {count:,}", "our C batch", times["C"], times["Python"]

    frozen = bodies_at_contact(inputs).swapaxes(0, 1)
    pairs = np.zeros((2, count, lib.COLLML_BODY_FIELDS))
    pairs[..., : frozen.shape[-1]] = frozen
    a, b = (
        collml.Body(*(body[:, field].copy() for field in (0, 1, slice(2, 5), slice(5, 8))))
        for body in pairs
    )

    def resolve_batch() -> float:
        sizes = lib.COLLML_PARTS * lib.COLLML_BODY_FIELDS, lib.COLLML_RESULT_FIELDS
        arrays = (*pairs, *(np.empty((count, size)) for size in sizes))
        return float(loops.time_resolve_batch(count, *map(ffi.from_buffer, arrays)))

    python = timed(lambda: collml.resolve(a, b, "si"), count)
    times = in_turn({"C": resolve_batch, "Python": python}, 9)
    yield f"Python resolve, arrays of {count:,}", "our C batch", times["C"], times["Python"]


def processes(folder: Path, inputs: Floats) -> Iterator[Row]:
    def command(*words: str) -> Any:
        one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        return timed(partial(subprocess.run, [*one_core, *words], cwd=folder, check=True))

    def script(code: str) -> Any:
        return command(sys.executable, "-c", code)

    pd.DataFrame(inputs.T, columns=REQUIRED).to_csv(folder / "in.csv", index=False)
    copying = script("import pandas; pandas.read_csv('in.csv').to_csv('out.csv', index=False)")
    ours = command(*command_line("predict", "in.csv", "--out", "out.csv"))
    times = in_turn({"pandas": copying, "ours": ours}, 3)
    yield (
        "collml predict, a million rows",
        "pandas copying its input",
        times["pandas"],
        times["ours"],
    )
    ours = script("import collml; collml.predict(0.1, 0.5, 2, 45)")
    times = in_turn({"numpy": script("import numpy"), "ours": ours}, 15)
    yield "import and one prediction", "import numpy", times["numpy"], times["ours"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="only the three ratios to the peer")
    only_ratios = parser.parse_args().json
    fortran = not only_ratios and shutil.which("gfortran") is not None
    rng = np.random.default_rng()
    with tempfile.TemporaryDirectory() as folder:
        loops, peer = build(Path(folder), fortran=fortran)
        rows = []
        for name, inputs in workloads(rng).items():
            rows += [(name, *row) for row in compiled_paths(loops, inputs, fortran=fortran)]
            if not only_ratios:
                further = [*general_paths(loops, inputs, rng), *python_scalars(peer, inputs)]
                rows += [(name, *row) for row in further]
        if not only_ratios:
            million = random_inputs(MILLION, rng)
            large = [
                *python_arrays(loops, million[:, :ROWS].copy()),
                *python_arrays(loops, million),
            ]
            large += processes(Path(folder), million)
            rows += [("random", *row) for row in large]
    table = pd.DataFrame(rows, columns=["collisions", "path", "rival", "rival_ns", "our_ns"])
    table["ratio"] = table.rival_ns / table.our_ns
    if only_ratios:
        print(json.dumps(table.groupby("path", sort=False).ratio.min().round(2).to_dict()))
    else:
        print(
            table.round({"rival_ns": 0, "our_ns": 0, "ratio": 2}).to_string(
                index=False, float_format="{:.12g}".format
            )
        )
        print("\nA REBOUND step with collml attached, over one with its own merger:\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name("rebound_steps.py")], check=True)


if __name__ == "__main__":
    main()
