"""`collml config`."""

import argparse
import contextlib
import hashlib
import os
import shlex
from pathlib import Path

import collml
from collml.runtime.native import PACKAGE

OPTIONS = {
    "cflags": "compiler flags, for C and Fortran",
    "libs": "linker flags, with the run path",
    "fortran-module": "path of the Fortran module's source",
    "mercury": "path of the Mercury6 routine's source",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for option, meaning in OPTIONS.items():
        parser.add_argument(
            f"--{option}", dest="wanted", action="append_const", const=option, help=meaning
        )
    parser.add_argument("--build", help="use this folder from `collml compile`")


def shell_safe(folder: Path) -> Path:
    """`folder`, or a link to it if a shell would split its path in `$(collml config ...)`.

    Commas and colons would likewise split a run path.
    """
    if shlex.quote(str(folder)) == str(folder) and not set(str(folder)) & set(",:"):
        return folder
    links = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "collml")
    link = links / hashlib.sha256(bytes(folder)).hexdigest()[:16]
    links.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(folder, target_is_directory=True)
    return link


def run(arguments: argparse.Namespace) -> None:
    if not arguments.wanted:
        raise collml.CollmlError(f"give at least one of --{', --'.join(OPTIONS)}")
    if arguments.build:
        collml.load(arguments.build)
    prefix = shell_safe(Path(arguments.build or PACKAGE).resolve())
    answers = {
        "cflags": f"-I{prefix}/include",
        "libs": f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib -lcollml",
        "fortran-module": f"{prefix}/include/collml.f90",
        "mercury": f"{prefix}/include/collml_mercury.f90",
    }
    print(*(answers[option] for option in arguments.wanted))
