"""One set of collisions, the same bits from every interface of the installed package."""

import io
import itertools
import re
from pathlib import Path

import collml
import numpy as np
import pandas as pd
import pytest
from collml.runtime.native import ffi, lib
from collml.tables.sources import table_path
from support import PROGRAMS, build_program, config, need, run

INCLUDE = Path(collml.__file__).parent / "include"
FLANG = "flang-new-19"
TRAPS = "-ffpe-trap=invalid,zero,overflow"
EXACT = collml.Outcome._fields[:8]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    return [
        build_program(folder, PROGRAMS / "table.c"),
        build_program(folder, PROGRAMS / "table77.f", TRAPS),
        build_program(folder, PROGRAMS / "table90.f90", TRAPS, "-std=f2008", module=True),
    ]


def assert_agrees_with_python(program, inputs, model):
    text = "".join(" ".join(map(repr, row)) + "\n" for row in inputs.tolist())
    found = np.loadtxt(io.StringIO(run(program, model, input=text).stdout))
    out = collml.predict(*inputs.T, model)
    assert np.array_equal(found, np.c_[out.xi, out.xi_sigma, out.status])


@pytest.mark.parametrize("model", ["default", "valencia2019"])
def test_the_papers_table(programs, paper, model):
    inputs = paper[["m_target", "mass_ratio", "v_ratio", "angle_deg"]].to_numpy()
    assert len(inputs) == 1029
    for program in programs:
        assert_agrees_with_python(program, inputs, model)
    printed = run("collml", "predict", table_path("valencia2019"), "--model", model).stdout
    table = pd.read_csv(io.StringIO(printed), converters=dict.fromkeys(EXACT, float))
    table = table[table["Mass of Remnant"] > 0]
    out = collml.predict(*inputs.T, model)
    for name in (*EXACT, "status"):
        assert np.array_equal(table[name], getattr(out, name))


@pytest.mark.parametrize("model", collml.MODELS)
def test_edges_never_trap_in_fortran(programs, model):
    edges = [[1e-8, 0.1, 30], [1e-9, 0.5, 1], [0, 0.5, 1, 100], [0, 45, 90]]
    for program in programs[1:]:
        assert_agrees_with_python(program, np.array(list(itertools.product(*edges))), model)


@pytest.mark.parametrize("compiler", ["gfortran", FLANG])
def test_the_whole_interface_from_both_kinds_of_fortran(tmp_path, compiler):
    fixed = run(build_program(tmp_path, PROGRAMS / "whole77.f", compiler=compiler)).stdout
    modern = build_program(tmp_path, PROGRAMS / "whole90.f90", compiler=compiler, module=True)
    assert run(modern).stdout == fixed

    batch = collml.predict(0.1, 0.5, 2, 70, "default", 0.4, 0.4)
    law = collml.predict(0.1, 0.5, 2, 20, "ls12", 0.4, 0.4)
    a = collml.Body(3e23, 2e6, (5e6, 0, 0), (-1.2e4, 6e3, 0))
    hit = collml.resolve(a, collml.Body(6e23, 3e6, (0, 0, 0), (0, 0, 0)), "si", min_mass=1e20)
    lines = fixed.splitlines()
    assert np.loadtxt(lines[:5]).tolist() == [
        [batch.core_second, batch.regime, batch.status],
        [law.m_debris, law.regime, law.status],
        [hit.remnants[0].vel[0], 1, hit.regime],
        [hit.energy_loss, len(hit.remnants), hit.status],
        [collml.fragment(hit, 5)[4].pos[0], 5, 0],
    ]
    assert lines[5] == f"mass_ratio|{'erosion':30}|"
    assert " ".join(lines[6:]).split() == ["ls12", collml.fingerprint(), collml.__version__]


def test_eight_byte_integers_do_not_compile_against_the_module(tmp_path):
    need("gfortran")
    command = ["gfortran", "-fdefault-integer-8", "-c", *config("--fortran-module")]
    run(*command, cwd=tmp_path)
    assert "INTEGER(8)" in run(*command, PROGRAMS / "table90.f90", status=1, cwd=tmp_path).stderr


def fortran_constants(file):
    found = re.findall(r"(COLLML_\w+) = (-?\d+)\b(?!\.)", (INCLUDE / file).read_text())
    return {name: int(value) for name, value in found}


@pytest.mark.parametrize("file", ["collml.inc", "collml.f90"])
def test_fortran_constants_are_those_of_c_with_indices_from_one(file):
    found = fortran_constants(file)
    for name in ("BAD_WATER", "MODEL_MERGE", "REGIME_NONE", "INPUTS", "BODY_FIELDS", "MAX_OWN"):
        assert found[f"COLLML_{name}"] == getattr(lib, f"COLLML_{name}")
    for name in ("IN_M_TARGET", "IN_DRAW", "IN_OWN", "OUT_WATER_SECOND", "BODY_WATER"):
        assert found[f"COLLML_{name}"] == getattr(lib, f"COLLML_{name}") + 1


@pytest.mark.parametrize(
    ("prefix", "struct"),
    [("OUT", "outcome"), ("SET", "settings"), ("BODY", "body"), ("HIT", "hit")],
)
def test_fortran_77_indices_match_the_structs(prefix, struct):
    expected, index = {}, 1
    for name, field in ffi.typeof(f"collml_{struct}").fields:
        if prefix != "OUT" or field.type.cname == "double":
            names = {"LARGEST": 0, "RUNNER": 12} if name == "remnants" else {name.upper(): 0}
            expected |= {key: index + offset for key, offset in names.items()}
            index += max(ffi.sizeof(field.type) // 8, 1)
    found = fortran_constants("collml.inc")
    for name, value in (expected | {"SIZE": index - 1}).items():
        assert found[f"COLLML_{prefix}_{name}"] == value


@pytest.mark.parametrize("compiler", ["gfortran", FLANG])
def test_the_general_predict_gives_the_same_bits_in_every_language(tmp_path, compiler):
    angles = np.arange(1.0, 71.0)
    inputs = {"water_impactor": 0.2, "spin_target": 0.1, "tilt_target_deg": 30, "draw": 0.25}
    out = collml.predict(0.1, 0.5, 2, angles, **inputs)
    rows = np.c_[out.water_second, out.xi, out.regime, out.status]
    for source in ("general.c", "general77.f", "general90.f90"):
        options = {} if source.endswith(".c") else {"compiler": compiler}
        program = build_program(tmp_path, PROGRAMS / source, module="90" in source, **options)
        *numbers, names = run(program).stdout.splitlines()
        assert np.array_equal(np.loadtxt(numbers), rows[[0, 69]]), source
        assert names.split() == ["tilt_target_deg", "water_second"]


def test_the_header_compiles_as_cpp(tmp_path):
    need("c++", "g++")
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-xc++"]
    program = build_program(tmp_path, PROGRAMS / "table.c", *flags, compiler="c++")
    assert_agrees_with_python(program, np.array([[0.1, 0.5, 2, 45]] * 2), "default")


def test_the_library_is_self_contained():
    library = Path(collml.__file__).parent / "lib/libcollml.so"
    dynamic = run("readelf", "-d", library).stdout
    assert set(re.findall(r"NEEDED.*\[(lib\w+)", dynamic)) <= {"libc", "libm"}
    assert "[libcollml.so.0]" in dynamic
    exported = run("nm", "-D", "--defined-only", "-j", library).stdout.split()
    assert {name.split("_")[0] for name in exported} == {"collml"}
    imported = run("nm", "-D", "--undefined-only", "-j", library).stdout
    assert not re.search(r"^(v?printf|puts|perror|std(out|err)|_?exit|abort)\b", imported, re.M)
