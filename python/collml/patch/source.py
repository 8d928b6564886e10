"""Finding statements in Fortran source, whatever its spacing and letter case, and editing them."""

import itertools
import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from collml.errors import CollmlError
from collml.files import replacing

MARK = "Edited by `collml patch`."
CODE = re.compile(r"""(?:[^!'"]|'[^']*'|"[^"]*"|['"])*""")  # a line up to its comment
ROUTINE = re.compile(r"(?:module|recursive|pure)*subroutine(\w+)")


@dataclass
class Statement:
    lines: range
    label: str
    code: str
    routine: str = ""

    @property
    def squeezed(self) -> str:
        return "".join(self.code.lower().split())


def _fixed_form(lines: list[str]) -> Iterator[tuple[int, bool, str, str]]:
    """For each line of code: its number, whether it continues a statement, its label and code."""
    for number, line in enumerate(lines):
        if line[:1] in "cC*#" or line.strip()[:1] in "!":
            continue
        line = re.sub(r"^(\d*) *\t([1-9]?)", lambda tab: f"{tab[1]:5}{tab[2]:1}", line.rstrip())
        yield number, line[5:6] not in " 0", line[:5].strip(), _uncommented(line[6:72])


def _free_form(lines: list[str]) -> Iterator[tuple[int, bool, str, str]]:
    continues = False
    for number, line in enumerate(lines):
        if (code := _uncommented(line).strip()) and not code.startswith("#"):
            yield number, continues, "", code.strip("&")
            continues = code.endswith("&")


def _uncommented(line: str) -> str:
    return next(CODE.finditer(line))[0]


class File:
    """A text file with edits that take effect only in `write`."""

    comment = "#"

    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_bytes().decode("latin-1")  # so that every byte survives
        self.patched = MARK in text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.lines = re.split(r"(?<=\n)", text)
        self._edits: list[tuple[range, list[str]]] = []

    def missing(self, place: str) -> CollmlError:
        return CollmlError(f"{self.path}: could not find {place}. Nothing was changed")

    def put(self, lines: range, new: Iterable[str]) -> None:
        self._edits.append((lines, [line + self.newline for line in new]))

    def write(self) -> Path | None:
        """Apply the edits, if there are any, and return where the original is kept."""
        if not self._edits:
            return None
        original = _keep(self.path)
        lines = self.lines.copy()
        edits = sorted(self._edits, key=lambda edit: (edit[0].start, edit[0].stop))
        for old, new in reversed(edits):
            lines[old.start : old.stop] = new
        with replacing(self.path) as scratch:
            head = f"{self.comment} {MARK}{self.newline}"
            scratch.write_bytes((head + "".join(lines)).encode("latin-1"))
            shutil.copymode(self.path, scratch)
        return original


def _keep(path: Path) -> Path:
    """Copy a file beside itself, without overwriting an earlier, different original."""
    names = (path.with_name(f"{path.name}.orig{number or ''}") for number in itertools.count())
    copy = next(n for n in names if not n.exists() or n.read_bytes() == path.read_bytes())
    with replacing(copy) as scratch:
        shutil.copy2(path, scratch)
    return copy


class Fortran(File):
    comment = "!"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.fixed = path.suffix.lower() != ".f90"
        self.statements: list[Statement] = []
        for number, continues, label, code in (_fixed_form if self.fixed else _free_form)(
            self.lines
        ):
            if continues and self.statements:
                last = self.statements[-1]
                last.lines = range(last.lines.start, number + 1)
                last.code += code.strip()
            else:
                self.statements.append(Statement(range(number, number + 1), label, code.strip()))
        routine = ""
        for statement in self.statements:
            if begins := ROUTINE.match(statement.squeezed):
                routine = begins[1]
            statement.routine = routine

    def find_all(self, routine: str, start: str) -> list[Statement]:
        """A subroutine's statements that begin with `start`, in which * stands for any text."""
        pattern = ".*".join(map(re.escape, "".join(start.lower().split()).split("*")))
        return [
            statement
            for statement in self.statements
            if statement.routine == routine and re.match(pattern, statement.squeezed)
        ]

    def find(self, routine: str, start: str) -> Statement:
        """The first of them."""
        if found := self.find_all(routine, start):
            return found[0]
        raise self.missing(f"`{start}`" + (f" in subroutine {routine}" if routine else ""))

    def substitute(self, pattern: str, new: str) -> None:
        """Change words throughout the file, before any other edit. No line may grow."""
        self.lines = [re.sub(pattern, new, line) for line in self.lines]
        for statement in self.statements:
            statement.code = re.sub(pattern, new, statement.code)

    def before(self, statement: Statement, *code: str) -> None:
        self._insert(statement, range(statement.lines.start, statement.lines.start), code)

    def after(self, statement: Statement, *code: str) -> None:
        self._insert(statement, range(statement.lines.stop, statement.lines.stop), code)

    def replace(self, statement: Statement, code: str) -> None:
        if code != statement.code:
            self.put(statement.lines, self._laid_out(statement, code, statement.label))

    def _insert(self, beside: Statement, place: range, code: Iterable[str]) -> None:
        self.put(place, (line for each in code for line in self._laid_out(beside, each)))

    def _laid_out(self, like: Statement, code: str, label: str = "") -> list[str]:
        line = self.lines[like.lines.start].expandtabs(6)
        indent = len(line) - len(line.lstrip(" 0123456789"))
        if not self.fixed:
            *full, last = textwrap.wrap(code, 128 - indent, subsequent_indent="   ")
            return [" " * indent + line for line in (*(f"{line} &" for line in full), last)]
        # Fixed form ignores blanks, so a line may end after any comma.
        lines = textwrap.wrap(
            code.replace(",", ", "),
            72,
            initial_indent=label.rjust(4).ljust(max(indent, 6)),
            subsequent_indent="     %".ljust(indent + 2),
            break_on_hyphens=False,
        )
        return [re.sub(", +", ",", line) for line in lines]
