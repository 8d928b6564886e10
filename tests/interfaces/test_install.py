"""Each way of installing, used from outside the checkout."""

import shutil
import sys

import collml
import pytest
from support import PROGRAMS, ROOT, need, run

EXPECTED = collml.predict(0.1, 0.5, 2, 45).xi
ROW = "0.1 0.5 2 45\n"


@pytest.fixture
def checkout(tmp_path):
    """A git repository of the working tree, which the test may delete."""
    need("git")
    listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).stdout.splitlines()
    copy = tmp_path / "checkout"
    for name in listed:
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *step, cwd=copy)
    return copy


# `pip install .` made the package that all other tests use.
@pytest.mark.parametrize("way", ["manylinux wheel", "git URL"])
def test_a_fresh_environment_with_a_space_in_its_path(checkout, tmp_path, way):
    need("gfortran")
    source = f"git+file://{checkout}"
    if way != "git URL":
        run(checkout / "scripts/wheel", tmp_path)
        (source,) = tmp_path.glob("*-abi3-*manylinux_2_17*.whl")
    environment = tmp_path / "my env"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install"]
    if way == "git URL":
        run(*pip, "--no-compile", source)
    else:
        run(*pip, "--no-compile", "--only-binary=:all:", source, env={"CC": "false"})
    shutil.rmtree(checkout)
    script = f"""
        set -e
        PATH="{environment}/bin:$PATH"
        cc {PROGRAMS}/table.c $(collml config --cflags --libs) -o c
        gfortran {PROGRAMS}/table77.f $(collml config --cflags --libs) -o f77
        gfortran $(collml config --fortran-module) {PROGRAMS}/table90.f90 \
            $(collml config --libs) -o f90
        for program in c f77 f90; do echo 0.1 0.5 2 45 | ./$program default; done
        python -c 'import collml; print(collml.predict(0.1, 0.5, 2, 45).xi)'
        collml predict --m-target 0.1 --mass-ratio 0.5 --v-ratio 2 --angle-deg 45 |
            python -c 'import csv, sys; print(next(csv.DictReader(sys.stdin))["xi"])'
        ! collml train --out model
    """
    done = run("bash", "-c", script, cwd=tmp_path, env={"XDG_DATA_HOME": str(tmp_path)})
    assert [float(line.split()[0]) for line in done.stdout.splitlines()] == [EXPECTED] * 5
    assert "[train] extra" in done.stderr


CMAKE_PROJECT = f"""
cmake_minimum_required(VERSION 3.15)
project(host C Fortran)
find_package(collml 0.1 REQUIRED)
add_executable(modern ${{collml_FORTRAN_MODULE}} {PROGRAMS}/table90.f90)
target_link_libraries(modern collml::collml)
add_executable(static {PROGRAMS}/table.c)
target_link_libraries(static collml::static)
"""


def test_a_relocated_system_install_serves_pkg_config_and_cmake(tmp_path):
    for program in ("pkg-config", "cmake", "gfortran"):
        need(program)
    run(
        "meson",
        "setup",
        tmp_path / "build",
        ROOT,
        f"--prefix={tmp_path}/first",
        "--libdir=lib",
        "-Dwerror=true",
    )
    run("meson", "install", "-C", tmp_path / "build")
    shutil.rmtree(tmp_path / "build")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")

    search = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "collml", env=search).stdout.split()
    run("cc", PROGRAMS / "table.c", *flags, "-o", tmp_path / "shared")
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    for program in ("shared", "modern", "static"):
        assert float(run(tmp_path / program, "default", input=ROW).stdout.split()[0]) == EXPECTED
