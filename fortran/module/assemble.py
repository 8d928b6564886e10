"""Build step: write collml.f90 and collml.inc, with constants taken from the C headers."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# An enum with such a name lists places in an array, which Fortran counts from 1, and then the
# array's length.
INDEX_ENUM = re.compile(r"_(input|output|material|field|entry)$")

MODULE_HEAD = """\
! Checked interfaces to libcollml, in Fortran 2008. Compile this file with your program, and write
! `use collml`. collml.h documents every constant, field and status, and docs/fortran.md the calls.

module collml_constants
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  public

  private :: c_double, c_int
"""

INCLUDE_HEAD = """\
! Constants for Fortran callers that use no module; valid in fixed and
! free form. collml.h documents them, and docs/fortran.md the calls.
"""


class Group(NamedTuple):
    title: str
    constants: dict[str, int] | dict[str, float]


def with_includes(header: Path) -> str:
    """The header's text without comments, and with the project's own headers put in."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    return re.sub(r'#include "(.+)"', lambda match: with_includes(header.parent / match[1]), text)


def groups(header: Path) -> Iterator[Group]:
    text = with_includes(header)
    for tag, body in re.findall(r"enum\s*(\w*)\s*\{(.*?)\}", text, flags=re.DOTALL):
        values = {}
        for member in filter(str.strip, body.split(",")):
            name, value = member.split("=")  # a public constant states its number
            values[name.strip()] = int(value)
        if INDEX_ENUM.search(tag):
            values |= {name: values[name] + 1 for name in list(values)[:-1]}
        yield Group(f"enum {tag}" if tag else "Limits", values)
    reals = re.findall(r"#define (COLLML_\w+) \(?(-?\d+\.\d+)\)?$", text, flags=re.MULTILINE)
    yield Group("Real constants", {name: float(value) for name, value in reals})


def module_text(constants: list[Group], parts: list[Path]) -> str:
    text = MODULE_HEAD
    for group in constants:
        text += f"\n  ! {group.title}\n"
        for name, value in group.constants.items():
            if isinstance(value, int):
                text += f"  integer(c_int), parameter :: {name} = {value}\n"
            else:
                text += f"  real(c_double), parameter :: {name} = {value}_c_double\n"
    text += "end module collml_constants\n"
    text += "".join(f"\n{part.read_text()}" for part in parts)
    uses = "".join(f"  use {name}\n" for name in re.findall(r"^module (\w+)", text, re.MULTILINE))
    return f"{text}\nmodule collml\n{uses}  implicit none\n  public\nend module collml\n"


def include_text(constants: list[Group]) -> str:
    text = INCLUDE_HEAD
    for group in constants:
        text += f"!\n! {group.title}\n"
        for name, value in group.constants.items():
            kind, suffix = ("integer", "") if isinstance(value, int) else ("double precision", "d0")
            text += f"      {kind} {name}\n      parameter ({name} = {value}{suffix})\n"
    return f"{text}!\n{Path(__file__).with_name('layouts.inc').read_text()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("header", "module", "include"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", type=Path, nargs="+")
    arguments = parser.parse_args()
    constants = list(groups(arguments.header))
    arguments.module.write_text(module_text(constants, arguments.parts))
    arguments.include.write_text(include_text(constants))


if __name__ == "__main__":
    main()
