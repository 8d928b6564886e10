"""Finds the header of a table as people save it, and splits the rest into rows of text."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from collml.errors import TableError

REQUIRED = ("m_target", "mass_ratio", "v_ratio", "angle_deg")
# Besides each column's own name. Case, spaces and punctuation are ignored.
OTHER_NAMES = {
    "m_target": ("Target Mass",),
    "mass_ratio": ("Impactor Mass/Target Mass",),
    "v_ratio": ("Impact Velocity",),
    "angle_deg": ("Impact Angle",),
    "m_largest": ("Mass of Remnant",),
    "core_target": ("Target Core",),
    "core_impactor": ("Impactor Core",),
}
SEPARATORS = (",", ";", "\t", "|", " ")
COMMENT_MARKS = ("#", "!")
HEADER_LINES = 200

Row = tuple[int, list[str]]  # line number, cells


@dataclass
class Header:
    separator: str
    names: list[str]  # ours for the columns that were asked for, the file's for the rest
    known: list[str]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _readings(line: str) -> Iterator[tuple[str, list[str]]]:
    line = line.lstrip("#! ")  # numpy.savetxt writes the header as a comment
    for separator in SEPARATORS:
        yield separator, next(_split([line], separator), [])
    yield " ", re.split(r"\s{2,}", line.strip())  # aligned names with spaces in them


def find_header(lines: Iterator[tuple[int, str]], wanted: Iterable[str], table: str) -> Header:
    """Consume lines up to the first that names all required columns."""
    ours = {_key(alias): name for name in wanted for alias in (name, *OTHER_NAMES.get(name, ()))}
    problem = f"no header in the first {HEADER_LINES} lines; one must name {', '.join(REQUIRED)}"
    fewest = len(REQUIRED)
    for number, line in islice(lines, HEADER_LINES):
        for separator, cells in _readings(line[: csv.field_size_limit()]):
            names = [ours.get(_key(cell), cell.strip()) for cell in cells]
            missing = [name for name in REQUIRED if name not in names]
            if not missing:
                known = [name for name in names if name in ours.values()]
                if twice := {name for name in known if known.count(name) > 1}:
                    raise TableError(f"{table}, line {number}: two columns are {min(twice)}")
                while not names[-1]:  # a separator at the end of each line
                    names.pop()
                return Header(separator, names, known)
            if len(missing) < fewest:
                fewest = len(missing)
                problem = f"line {number}: the header has no column {', '.join(missing)}"
    raise TableError(f"{table}, {problem}")


def split_rows(lines: Iterator[tuple[int, str]], header: Header, table: str) -> Iterator[Row]:
    """The rows after the header, without comments and empty rows, each as wide as the header."""
    width = len(header.names)
    start = 0  # the first line of the row that is being read; a quoted cell may span lines

    def uncommented() -> Iterator[str]:
        nonlocal start
        for number, line in lines:
            if start or not line.lstrip().startswith(COMMENT_MARKS):
                start = start or number
                yield line
            elif _could_be_row(line, header):
                raise TableError(
                    f"{table}, line {number}, column {header.names[0]}: this may be a comment or "
                    "a row; delete the line, or put its first cell in quotes"
                )

    try:
        for cells in _split(uncommented(), header.separator, strict=True):
            number, start = start, 0
            if not "".join(cells).strip():
                continue
            if len(cells) != width:
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise TableError(
                        f"{table}, line {number}: {len(cells)} cells under a header of {width}"
                    )
                del cells[width:]
            yield number, cells
    except csv.Error as error:
        raise TableError(f"{table}, line {start}: {error}; is a quote left open?") from None


def _could_be_row(comment: str, header: Header) -> bool:
    """A first column of free text may hold labels such as #12."""
    cells = next(_split([comment], header.separator))
    return (
        header.names[0] not in REQUIRED
        and len(cells) >= len(header.names)
        and all(re.match(r"[.\d]", cells[header.names.index(name)]) for name in REQUIRED)
    )
