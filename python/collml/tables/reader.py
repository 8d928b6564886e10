"""Reads a user's table in chunks, so that memory stays flat."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from collml.errors import TableError
from collml.runtime.arrays import Floats
from collml.tables.layout import Header, Row, find_header, split_rows

CHUNK_ROWS = 20_000
NOT_GIVEN = ("", "na", "n/a", "#n/a", "nan", "none", "null")


@dataclass
class Chunk:
    table: str
    header: Header
    lines: Sequence[int]
    cells: list[pl.Series]  # text, one series a column

    def place(self, row: int, name: str) -> str:
        return f"{self.table}, line {self.lines[row]}, column {name}"

    def text(self, name: str) -> pl.Series:
        return self.cells[self.header.names.index(name)]

    def numbers(self, name: str) -> Floats:
        """A column's values; NaN where none is given."""
        cells = self.text(name)
        values = cells.cast(pl.Float64, strict=False)
        if values.has_nulls():
            values = self._respelled(name, cells.str.strip_chars().str.to_lowercase())
        return values.to_numpy(writable=True)

    def _respelled(self, name: str, cells: pl.Series) -> pl.Series:
        """Fortran's D exponent, a decimal comma and the typographic minus."""
        if self.header.separator != ";":
            ambiguous = cells.str.contains(r"^[-+]?[1-9]\d{0,2},\d{3}$")
            self._refuse(name, ambiguous, "may have a decimal or a thousands comma; use a point")
        plain = cells.str.replace_many(["d", ",", "\N{MINUS SIGN}"], ["e", ".", "-"])
        values = plain.cast(pl.Float64, strict=False)
        self._refuse(name, values.is_null() & ~cells.is_in(NOT_GIVEN), "is not a number")
        return values

    def _refuse(self, name: str, bad: pl.Series, cause: str) -> None:
        if bad.any():
            row = bad.arg_true()[0]
            raise TableError(f"{self.place(row, name)}: {self.text(name)[row][:60]!r} {cause}")


def _chunk(table: str, header: Header, rows: list[Row]) -> Chunk:
    columns = zip(*(cells for _, cells in rows), strict=True) if rows else [()] * len(header.names)
    series = [pl.Series(column, dtype=pl.String) for column in columns]
    return Chunk(table, header, [line for line, _ in rows], series)


def read_chunks(path: str, wanted: Sequence[str]) -> Iterator[Chunk]:
    """At least one chunk, from a file or, for "-", from standard input."""
    piped = path == "-"
    table = "standard input" if piped else path
    source = sys.stdin.fileno() if piped else path
    with open(source, encoding="utf-8-sig", closefd=not piped) as file:
        try:
            lines = enumerate(file, start=1)
            header = find_header(lines, wanted, table)
            rows = split_rows(lines, header, table)
            yield _chunk(table, header, list(islice(rows, CHUNK_ROWS)))
            while batch := list(islice(rows, CHUNK_ROWS)):
                yield _chunk(table, header, batch)
        except UnicodeDecodeError:
            raise TableError(f"{table} is not UTF-8 text; save it as CSV in UTF-8") from None
