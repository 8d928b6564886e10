"""What was built with 0.1.0 keeps working. release_0_1 has its header and constants."""

import re
from pathlib import Path

import collml
import numpy as np
import pytest
from collml.runtime.native import LIBRARY_FILE, PACKAGE
from simulations import attach, colliding
from support import PROGRAMS, build_program, config, pair, run

RELEASE = Path(__file__).with_name("release_0_1")


@pytest.mark.parametrize("source", ["parallel.c", "whole77.f"])
def test_a_program_built_with_the_first_headers_gives_the_same_answers(tmp_path, source):
    current = run(build_program(tmp_path, PROGRAMS / source)).stdout
    assert run(build_program(tmp_path, PROGRAMS / source, f"-I{RELEASE}")).stdout == current


@pytest.mark.parametrize("file", ["collml.h", "collml.inc"])
def test_every_constant_keeps_its_number(file):
    def constants(*paths):
        return {
            pair
            for path in paths
            for pair in re.findall(r"(COLLML_\w+) = (-?\d+)", path.read_text())
        }

    assert constants(RELEASE / file) <= constants(*Path(PACKAGE).glob(f"include/**/*{file[6:]}"))


def test_every_function_is_still_exported():
    declared = re.findall(r"\b(collml_\w+)\(", (RELEASE / "collml.h").read_text())
    exported = run("nm", "-D", "--defined-only", "-j", Path(PACKAGE, LIBRARY_FILE)).stdout.split()
    assert set(declared) <= set(exported)


def folder_claiming(version, folder):
    """A library that gives this version, and takes all else from the installed one."""
    (folder / "lib").mkdir()
    code = f'const char *collml_version(void) {{ return "{version}"; }}'
    options = ["-shared", "-fPIC", "-Wl,--no-as-needed", *config("--libs")]
    run("cc", "-xc", "-", *options, "-o", folder / LIBRARY_FILE, input=code)
    return folder


def test_a_folder_of_the_first_release_is_served_through_the_frozen_entry_points(tmp_path):
    library = collml.load(folder_claiming("0.1.0", tmp_path))
    assert library.predict(0.1, 0.5, 2, 45, water_target=0) == collml.predict(0.1, 0.5, 2, 45)
    arguments = 0.1, 0.5, [[1], [3]], [10, 50, 80], "ls12", 0.5
    assert np.array_equal(library.predict(*arguments), collml.predict(*arguments))
    assert library.resolve(*pair(), "si").remnants == collml.resolve(*pair(), "si").remnants
    with pytest.raises(collml.InputError, match=r"^water_target .* compile its model again"):
        library.predict(0.1, 0.5, 2, 45, water_target=0.1)


def test_a_folder_of_the_first_release_lends_a_run_its_model(tmp_path):
    events = []
    for options in {}, {"library": collml.load(folder_claiming("0.1.0", tmp_path))}:
        sim = colliding("trace", 3, 20)
        handler = attach(sim, **options)
        handler.set_body("small", core=0.5)
        sim.integrate(0.1)
        events.append(handler.events[0])
    ours, borrowed = (event.after["big"] for event in events)
    assert (borrowed.mass, borrowed.core) == pytest.approx((ours.mass, ours.core), rel=1e-6)


def test_a_folder_of_a_later_release_is_refused(tmp_path):
    with pytest.raises(collml.BuildError, match="upgrade collml"):
        collml.load(folder_claiming("7.0.0", tmp_path))


@pytest.mark.parametrize("fault", ["missing", "text", "cut short", "another library"])
def test_load_checks_what_it_opens(tmp_path, fault):
    path = tmp_path / LIBRARY_FILE
    path.parent.mkdir()
    if fault == "text":
        path.write_text("not a library")
    elif fault == "cut short":
        path.write_bytes(Path(PACKAGE, LIBRARY_FILE).read_bytes()[:50_000])
    elif fault == "another library":
        run("cc", "-xc", "-", "-shared", "-o", path, input="int other;")
    with pytest.raises(collml.BuildError, match="collml compile"):
        collml.load(tmp_path)
