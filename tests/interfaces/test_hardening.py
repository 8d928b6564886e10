"""The library under sanitizers, under threads, and on each kind of vector unit."""

import platform
import re

import collml
import numpy as np
import pytest
from support import PROGRAMS, ROOT, build_program, need, random_impacts, run


def static_program(folder, source, compiler, *flags, options=()):
    need(compiler)
    build = folder / "build"
    run("meson", "setup", build, ROOT, "-Dwerror=true", *options, env={"CC": compiler})
    run("meson", "compile", "-C", build, "collml:static_library")
    program = folder / source.stem
    inputs = [f"-I{ROOT}/csrc/include", source, build / "csrc/libcollml.a", "-lm"]
    run(compiler, "-O1", *flags, *inputs, "-o", program)
    return program


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    return run(build_program(tmp_path_factory.mktemp("serial"), PROGRAMS / "parallel.c")).stdout


def test_extreme_calls_under_sanitizers():
    need("clang")
    assert "300000 calls" in run(ROOT / "scripts/fuzz", 300_000).stdout


def test_extreme_calls_raise_no_trap_in_the_shipped_library(tmp_path):
    _, _, usable, *_ = run(
        build_program(tmp_path, PROGRAMS / "fuzz.c"), 500_000, 7, cwd=tmp_path
    ).stdout.split()
    assert int(usable) > 250_000


def test_openmp_threads_match_a_serial_run(tmp_path, serial):
    assert run(build_program(tmp_path, PROGRAMS / "parallel.c", "-fopenmp")).stdout == serial


def test_mpi_ranks_match_a_serial_run(tmp_path, serial):
    need("mpiexec", "mpich libmpich-dev")
    program = build_program(tmp_path, PROGRAMS / "parallel.c", "-DWITH_MPI", compiler="mpicc")
    assert run("mpiexec", "-n", 4, program).stdout == serial


def test_clang_with_avx2_and_thread_sanitizer_gives_the_same_bits(tmp_path, serial):
    options = ["-Db_sanitize=thread", "-Db_lundef=false", "-Dvector=avx2", "-Doptimization=1"]
    options += ["-Dc_args=-DUNROLL="]
    flags = ["-fsanitize=thread", "-DWITH_THREADS", "-pthread"]
    program = static_program(tmp_path, PROGRAMS / "parallel.c", "clang", *flags, options=options)
    # ThreadSanitizer cannot map its shadow memory under some kernels' address randomisation.
    done = run("setarch", platform.machine(), "-R", program)
    assert (done.stdout, done.stderr) == (serial, "")


def test_the_portable_build_agrees_to_rounding(tmp_path):
    program = static_program(tmp_path, PROGRAMS / "table.c", "cc", options=["-Dvector=portable"])
    inputs = random_impacts(2000)[:, :4]
    text = "".join(" ".join(map(repr, row)) + "\n" for row in inputs.tolist())
    xi = np.loadtxt(run(program, "default", input=text).stdout.splitlines())[:, 0]
    assert xi == pytest.approx(collml.predict(*inputs.T).xi, rel=1e-4, abs=1e-4)
    writable = run("nm", tmp_path / "build/csrc/libcollml.a").stdout
    assert not re.search(r" [bBcC] ", writable)
