"""Text with a separator between its cells, read a block at a time so that memory stays flat."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

import polars as pl

from collml.errors import TableError
from collml.runtime.quantities import REQUIRED
from collml.tables.cells import MAX_COLUMNS, Block, HeaderTest, Heading, Sheet

SEPARATORS = (",", ";", "\t", "|", " ")
HEADER_LINES = 200
MAX_LINE = 100_000
BLOCK_CHARACTERS = 1 << 20
# A spreadsheet's #N/A or #DIV/0! is a bad cell, not a comment.
COMMENT = re.compile(r"\s*(?!#N/A\b|#[A-Z/0]+[!?]|#{3,}[,;\t])[#!]")
NUMBER = re.compile(r"[-+.,\d\seEdD]*")


class NoHeaderError(TableError):
    """No line names the required columns."""


class Lines:
    """Counts the lines of a file, and refuses an endless one before it fills the memory."""

    def __init__(self, file: TextIO, origin: str) -> None:
        self.file, self.origin, self.count = file, origin, 0

    def __iter__(self) -> Iterator[str]:
        return iter(self.take, "")

    def take(self, characters: int = 0) -> str:
        """Whole lines: that many characters, and the rest of the last line."""
        start = self.file.read(characters)
        end = self.file.readline(MAX_LINE + 1)
        self.count += start.count("\n") + bool(end or start[-1:].strip("\n"))
        if len(end) > MAX_LINE:
            raise TableError(f"{self.origin} {self.count}: over {MAX_LINE:,} characters, the limit")
        text = start + end
        return text + "\n" if text[-1:].strip("\n") else text


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _readings(line: str) -> Iterator[tuple[str, list[str]]]:
    line = line.lstrip("#! ").rstrip("\n")  # numpy.savetxt writes the header as a comment
    for separator in SEPARATORS[:-1]:
        yield separator, next(_split([line], separator), [])
    words = re.findall(r'("[^"]*"|[^\s(\[]+)((?:\s*[(\[][^)\]]{0,60}[)\]])?\S*)', line)
    yield " ", [word.strip('"') + unit for word, unit in words]
    yield " ", re.split(r"\s{2,}", line.strip())  # aligned names with spaces in them


def _find_header(lines: Lines, name: str, test: HeaderTest) -> list[tuple[str, list[str]]]:
    """The separators and cells with which a line first names all required columns."""
    problem = (
        f"{name}: no header in the first {HEADER_LINES} lines; one must name "
        f"{', '.join(REQUIRED)}, or columns that --column maps to them"
    )
    fewest = len(REQUIRED)
    for line in islice(lines, HEADER_LINES):
        found = []
        for separator, cells in _readings(line):
            if len(cells) > MAX_COLUMNS:
                problem = f"{lines.origin} {lines.count}: over {MAX_COLUMNS:,} columns, the limit"
            elif len(cells) < 2 or all(map(NUMBER.fullmatch, cells)):
                continue
            elif not (missing := test(cells)):
                found.append((separator, cells))
                if separator != " ":  # only spaces can be read in two ways
                    break
            elif len(missing) < fewest:
                fewest = len(missing)
                problem = f"{lines.origin} {lines.count}: the header has no {missing[0]}"
        if found:
            return found
    raise NoHeaderError(problem)


@dataclass
class Rows:
    """The lines under a header."""

    lines: Lines
    separator: str
    names: Sequence[str]
    labelled: bool = True  # the first column is not a required one
    spare: int = 0  # empty cells that end the header, and so most likely each row

    def blocks(self, text: str = "") -> Iterator[Block]:
        """`text` has been taken from the lines already."""
        text += self.lines.take(BLOCK_CHARACTERS)
        yield self._block(text)
        while text := self.lines.take(BLOCK_CHARACTERS):
            yield self._block(text)

    def _block(self, text: str) -> Block:
        numbers = range(self.lines.count + 1 - text.count("\n"), self.lines.count + 1)
        labels: Sequence[int] = numbers
        cells = self._columns(text, len(numbers))
        if cells is None and '"' not in text:  # without quotes, no row spans lines
            numbered = zip(numbers, io.StringIO(text), strict=True)
            kept = {n: line for n, line in numbered if line.strip() and not self._skips(line, n)}
            labels, cells = list(kept), self._columns("".join(kept.values()), len(kept))
        if cells is None:
            rows = self._rows(text, numbers)
            columns = zip(*rows.values(), strict=True) if rows else [()] * len(self.names)
            labels, cells = list(rows), [pl.Series(column, dtype=pl.String) for column in columns]
        return Block(self.lines.origin, labels, cells, comma_is_decimal=self.separator == ";")

    def _columns(self, text: str, count: int) -> list[pl.Series] | None:
        """Parses lines that are one full row each; None if any is not.

        Polars is many times as fast as `csv`, but pads short rows and cannot place a fault.
        """
        separator, width = self.separator, len(self.names)
        quoted = '"' in text
        if separator == " " and not quoted:
            text = "\n".join(map(" ".join, map(str.split, text.split("\n"))))
        try:
            *cells, marks = pl.read_csv(
                text.replace("\n", separator + "$\n").encode(),  # the mark shows where a row ends
                has_header=False,
                separator=separator,
                schema={str(column): pl.String for column in range(width + self.spare + 1)},
            )
        except (pl.exceptions.PolarsError, OSError):
            return None
        regular = (
            (marks == "$").sum() == count
            and not cells[0].fill_null("").str.contains(r"^\s*([#!]|$)").any()
            and all(column.null_count() == count for column in cells[width:])
            and not (quoted and any(column.str.contains('"').any() for column in cells))
            and not (quoted and separator == " " and any(c.has_nulls() for c in cells))
        )
        return cells[:width] if regular else None

    def _rows(self, text: str, numbers: range) -> dict[int, list[str]]:
        """By line number, without comments and empty rows. A quoted cell may run past `text`."""
        rows, width = {}, len(self.names)
        start = 0  # the first line of the row that is being read

        def uncommented() -> Iterator[str]:
            nonlocal start
            for number, line in enumerate(chain(io.StringIO(text), self.lines), numbers.start):
                if start or not self._skips(line, number):
                    start = start or number
                    yield line
                if not start and number >= numbers.stop - 1:
                    return

        try:
            for cells in _split(uncommented(), self.separator, strict=True):
                number, start = start, 0
                if not "".join(cells).strip():
                    continue
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise TableError(
                        f"{self.lines.origin} {number}: {len(cells)} cells "
                        f"under a header of {width}"
                    )
                rows[number] = cells[:width]
        except csv.Error as error:
            raise TableError(
                f"{self.lines.origin} {start}: {error}; is a quote left open?"
            ) from None
        return rows

    def _skips(self, line: str, number: int) -> bool:
        """Whether a line is a comment. A first column of free text may hold labels such as #12."""
        if not COMMENT.match(line):
            return False
        cells = next(_split([line], self.separator))
        numeric = sum(bool(re.match(r"[.\d]", cell)) for cell in cells[1:])
        if self.labelled and len(cells) >= len(self.names) and numeric >= len(REQUIRED):
            raise TableError(
                f"{self.lines.origin} {number}, column {self.names[0]}: this may be a comment or "
                "a row; delete the line, or put its first cell in quotes"
            )
        return True


def read_delimited(file: TextIO, name: str, test: HeaderTest, row_word: str = "line") -> Sheet:
    lines = Lines(file, f"{name}, {row_word}")
    readings = _find_header(lines, name, test)
    following = lines.take()

    def under(separator: str) -> list[str]:
        return next(_split([following.lstrip("#! ")], separator), [])

    separator, cells = min(readings, key=lambda found: len(found[1]) != len(under(found[0])))
    names = [cell.strip() for cell in cells]
    while not names[-1]:
        names.pop()
    rows = Rows(lines, separator, names, not test(names[1:]), len(cells) - len(names))
    remark = under(separator) if COMMENT.match(following) else []
    return Sheet(name, list(map(Heading, names)), rows.blocks(following), remark)
