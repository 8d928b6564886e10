"""Helpers that several test files use. Tests run against the installed package."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import collml
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "tests/interfaces/programs"
C_FLAGS = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-O2"]
FORTRAN_FLAGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror", "-O2"]
G, EARTH = 6.6743e-11, 5.9722e24

# The environment's own commands come first, and no library path helps.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
ENVIRONMENT["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def unavailable(reason):
    """Skips, except where COLLML_TEST_ALL says that nothing may be missing."""
    (pytest.fail if os.environ.get("COLLML_TEST_ALL") else pytest.skip)(reason)


def need(program, package=None):
    if not shutil.which(program, path=ENVIRONMENT["PATH"]):
        unavailable(f"needs {program}: apt install {package or program}")


def run(*command, status=0, env=None, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env=ENVIRONMENT | (env or {}),
        timeout=800,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def config(*options):
    return shlex.split(run("collml", "config", *options).stdout)


def build_program(folder, source, *flags, compiler=None, module=False):
    """Compile against the installed package, as the docs say to."""
    fortran = Path(source).suffix != ".c"
    compiler = compiler or ("gfortran" if fortran else "cc")
    need(compiler, compiler.replace("-new", ""))
    strict = {"gfortran": FORTRAN_FLAGS, "cc": C_FLAGS}.get(compiler, [])
    sources = [*(config("--fortran-module") if module else []), source]
    program = folder / Path(source).stem
    links = config("--cflags", "--libs")
    run(compiler, *strict, *flags, *sources, *links, "-lm", "-o", program, cwd=folder)
    return program


def sphere(earth_masses, density=3500.0):
    mass = earth_masses * EARTH
    return mass, (3 * mass / (4 * np.pi * density)) ** (1 / 3)


def pair(v_ratio=2.0, angle=45.0, masses=(0.1, 0.05), at=1.0, cores=(0.3, 0.3)):
    """Two bodies in SI about their centre of mass, `at` contact distances apart.

    A negative `at` is on the way out.
    """
    (m1, r1), (m2, r2) = map(sphere, masses)
    gm, contact = G * (m1 + m2), r1 + r2
    speed = v_ratio * np.sqrt(2 * gm / contact)
    distance = abs(at) * contact
    across = speed * np.sin(np.radians(angle)) * contact / distance
    radial = np.sqrt(max(speed**2 + 2 * gm * (1 / distance - 1 / contact) - across**2, 0))
    position, velocity = np.array([distance, 0, 0]), np.array([-np.sign(at) * radial, across, 0])
    return tuple(
        collml.Body(mass, radius, lever * position, lever * velocity, core)
        for mass, radius, core, lever in (
            (m1, r1, cores[0], -m2 / (m1 + m2)),
            (m2, r2, cores[1], m1 / (m1 + m2)),
        )
    )


def random_impacts(count, seed=1):
    """Every input, over all that an integrator produces, and often at an end of its range."""
    low = [-8, -9, -1, -5, -0.1, -0.1, -0.5, -0.5, -0.3, -0.3, -10, -10]
    high = [1.5, 0.3, 2, 95, 1.1, 1.1, 1.1, 1.1, 0.6, 0.6, 190, 190]
    impacts = np.random.default_rng(seed).uniform(low, high, (count, len(low)))
    impacts[:, :3] = 10 ** impacts[:, :3]
    impacts = impacts.clip(0, [30, 1, 100, 90, 1, 1, 1, 1, 1, 1, 180, 180])
    impacts[:, 6:8] *= 1 - impacts[:, 4:6]
    return impacts


def synthetic_table(rows, seed=0):
    """Made-up runs that follow LS12, as a DataFrame."""
    import pandas as pd

    values = np.random.default_rng(seed).uniform([0.05, 0.1, 1, 0], [1, 1, 4, 89], (rows, 4))
    table = pd.DataFrame(values, columns=["m_target", "mass_ratio", "v_ratio", "angle_deg"])
    return table.assign(m_largest=collml.predict(*values.T, model="ls12").m_largest)
