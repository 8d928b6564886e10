"""The edits to Swiftest. Its added calls lead to fortran/collml_swiftest.f90."""

import os
import shlex
import shutil
from pathlib import Path

from collml.errors import CollmlError
from collml.patch.source import File, Fortran

MAKEFILE = Path(__file__).with_name("swiftest.mk")


def _call(name: str, arguments: str) -> list[str]:
    return [
        "block",
        f"   use collml_swiftest, only: collml_{name}",
        f"   call collml_{name}({arguments})",
        "end block",
    ]


def _edit_io(source: Fortran) -> None:
    reader = "swiftest_io_param_reader"
    known = source.find(reader, 'if ((param%collision_model /= "MERGE")')
    source.before(
        known,
        'if (param%collision_model == "COLLML" .and. param%integrator /= INT_SYMBA) then',
        "   write(iomsg,*) 'COLLISION_MODEL COLLML needs the symba integrator'",
        "   iostat = -1",
        "   return",
        'else if (param%collision_model == "COLLML") then',
        "   continue",
    )
    source.replace(known, f"else {known.code}")
    dumper = "swiftest_io_dump_system"
    source.before(source.find(dumper, "call system_history%dump("), *_call("dump", "self, param"))
    writing = source.find("swiftest_io_netcdf_write_frame_system", "call self%cb%write_frame(")
    source.before(writing, *_call("clear_frame", "nc, param"))


def _edit_driver(source: Fortran) -> None:
    start = source.find("swiftest_driver", "nbody_system%t = t0")
    source.after(start, *_call("start", "nbody_system, param"))


def _edit_setup(source: Fortran) -> None:
    merging = source.find("symba_util_setup_initialize_system", 'case("MERGE")')
    source.replace(merging, 'case("MERGE", "COLLML")')


def _edit_check(source: Fortran) -> None:
    checked = source.find("collision_check_plpl", "lany_collision = any(lcollision")
    source.before(checked, *_call("note", "self, pl, irec, lcollision"))


def _edit_step(source: Fortran) -> None:
    resolved = source.find("symba_step_recur_system", "if (lpltp_collision) call")
    source.after(resolved, *_call("collide", "nbody_system, param, t+j*dtl, ireci"))


def _edit_discard(source: Fortran) -> None:
    leaving = source.find("symba_discard_pl", "call symba_discard_nonplpl_conservation(")
    source.before(leaving, *_call("discard", "nbody_system, param"))


EDITS = {
    "swiftest/swiftest_io.f90": _edit_io,
    "swiftest/swiftest_driver.f90": _edit_driver,
    "symba/symba_util.f90": _edit_setup,
    "collision/collision_check.f90": _edit_check,
    "symba/symba_step.f90": _edit_step,
    "symba/symba_discard.f90": _edit_discard,
}

# For Swiftest's own build. It asks the collml that is installed at the time.
CMAKE_SOURCES = """\
FIND_PROGRAM(COLLML collml REQUIRED)
FOREACH(FLAGS cflags libs)
  EXECUTE_PROCESS(COMMAND ${COLLML} config --${FLAGS} OUTPUT_VARIABLE COLLML_${FLAGS}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
ENDFOREACH()
STRING(REGEX REPLACE "^-I" "" COLLML_INCLUDE "${COLLML_cflags}")
INCLUDE_DIRECTORIES(${COLLML_INCLUDE})
LIST(APPEND STRICT_MATH_FILES ${COLLML_INCLUDE}/collml_host.f90
                              ${COLLML_INCLUDE}/collml_swiftest.f90)
LINK_LIBRARIES(${COLLML_libs})"""


def _edit_cmake(build: File) -> None:
    for number, line in enumerate(build.lines):
        if "".join(line.lower().split()).startswith("set(swiftest_src$"):
            build.put(range(number, number), CMAKE_SOURCES.splitlines())
            return
    raise build.missing("`set(SWIFTEST_src`")


def prepare(folder: Path) -> tuple[list[File], str]:
    """The edited files, not yet written, and the command that builds them."""
    files: list[File] = []
    for name in [*EDITS, "CMakeLists.txt"]:
        if not (folder / "src" / name).is_file():
            raise CollmlError(
                f"{folder} has no src/{name}. Nothing was changed. Give the top folder of "
                "Swiftest's source; the source packages of 2026.7 lack part of it"
            )
    for name, edit in EDITS.items():
        files.append(source := Fortran(folder / "src" / name))
        if not source.patched:
            edit(source)
    files.append(build := File(folder / "src/CMakeLists.txt"))
    if not build.patched:
        _edit_cmake(build)
    words = ["make", "-C", folder.resolve(), "-f", MAKEFILE, f"-j{os.cpu_count() or 1}"]
    command = shlex.join(map(str, words))
    if not shutil.which("nf-config"):
        command = (
            "# NetCDF's Fortran library is missing. Install it first: "
            f"apt install libnetcdff-dev, or conda install netcdf-fortran.\n{command}"
        )
    return files, command
