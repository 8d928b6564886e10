"""Builds the peer and the timing loops, and times rivals in turn."""

import importlib
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import cffi
import numpy as np

HERE = Path(__file__).resolve().parent
# What Meson's release build gives the library.
FLAGS = ["-O3", "-fPIC", "-ffp-contract=off", "-fno-math-errno"]
ROUNDS = 31

Timer = Callable[[], float]  # returns nanoseconds an item

ffi = cffi.FFI()
ffi.cdef("""
    double time_predict(int, size_t, void *, void *);
    double time_batch(int, size_t, void *, void *);
    double time_general(int, size_t, size_t, void *, void *);
    double time_resolve(size_t, void *);
    double time_resolve_batch(size_t, void *, void *, void *, void *);
    double time_peer_predict(size_t, void *);
    double time_peer_resolve(size_t, void *);
    double time_module(size_t, void *);
    double time_fortran77(size_t, void *);
""")


def command_line(*arguments: str) -> list[str]:
    return [str(Path(sysconfig.get_path("scripts"), "collml")), *arguments]


def _config(*options: str) -> list[str]:
    return shlex.split(subprocess.check_output(command_line("config", *options), text=True))


def _peer_source(folder: Path) -> Path:
    """Its metadata may fail to build, but pip leaves the unpacked source behind."""
    options = ["--no-deps", "--no-clean", "--no-build-isolation", "--no-binary=:all:"]
    done = subprocess.run(
        [
            "env",
            f"TMPDIR={folder}",
            sys.executable,
            "-m",
            "pip",
            "download",
            *options,
            "collresolve==1.3",
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    for source in folder.rglob("collresolve_python.c"):
        return source.parent
    raise SystemExit(f"could not download collresolve 1.3:\n{done.stderr}")


def build(folder: Path, *, fortran: bool) -> tuple[Any, ModuleType]:
    """The timing loops, and the peer's Python module."""
    peer = _peer_source(folder)
    (folder / "cambioni2019").symlink_to(HERE / "peer")
    sources = [peer / "collresolve.c", *peer.glob("cambioni2019/*.c")]
    shared = ["-shared", *FLAGS, "-Wl,-Bsymbolic-functions", "-fno-semantic-interposition"]
    shared += [f"-I{folder}", f"-I{HERE / 'peer'}"]

    def link(compiler: str, output: str, *inputs: Any) -> None:
        subprocess.run([compiler, *shared, *inputs, "-lm", "-o", output], cwd=folder, check=True)

    ours = [HERE / "timing.c", *_config("--cflags", "--libs")]
    if fortran:
        link(
            "gfortran",
            "timing.so",
            *_config("--fortran-module"),
            HERE / "timing.f90",
            *sources,
            *ours,
        )
    else:
        link("cc", "timing.so", *sources, *ours)
    python = f"-I{sysconfig.get_path('include')}"
    link("cc", "collresolve.so", python, peer / "collresolve_python.c", *sources)
    sys.path.insert(0, str(folder))
    return ffi.dlopen(str(folder / "timing.so")), importlib.import_module("collresolve")


def timed(work: Callable[[], object], items: int = 1) -> Timer:
    def timer() -> float:
        start = time.perf_counter_ns()
        work()
        return (time.perf_counter_ns() - start) / items

    return timer


def in_turn(timers: dict[str, Timer], rounds: int = ROUNDS) -> dict[str, float]:
    """Medians over rounds in which each runs once, so that the machine's drift hits all alike."""
    times = np.array([[timer() for timer in timers.values()] for _ in range(rounds + 1)])[1:]
    if not np.isfinite(times).all():
        raise SystemExit("a timed call reported an error")
    return dict(zip(timers, np.median(times, axis=0).tolist(), strict=True))
