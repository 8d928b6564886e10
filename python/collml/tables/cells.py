"""A table as every format delivers it: headings, and blocks of cells that are not yet numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import polars as pl

from collml.errors import TableError
from collml.runtime.arrays import Floats

MAX_COLUMNS = 2_000
NOT_GIVEN = ("", "na", "n/a", "#n/a", "nan", "none", "null", "--")
THOUSANDS = r"^[-+]?[1-9]\d{0,2}%s\d{3}$"

# Given a row's cells, names the required columns that it lacks as a header.
HeaderTest: TypeAlias = Callable[[Sequence[str]], list[str]]


class Heading(NamedTuple):
    text: str
    unit: str = ""  # from a units row or the file's metadata

    def label(self) -> str:
        return f"{self.text} ({self.unit})" if self.unit else self.text


@dataclass
class Block:
    """Some consecutive rows."""

    origin: str  # "runs.csv, line", which a label completes
    labels: Sequence[object]  # line numbers, or a DataFrame's index
    cells: list[pl.Series]  # text or numbers, one series a column
    comma_is_decimal: bool = False

    def row(self, row: int) -> list[str]:
        return ["" if (cell := cells[row]) is None else str(cell).strip() for cells in self.cells]

    def drop_first_row(self) -> None:
        self.labels, self.cells = self.labels[1:], [cells[1:] for cells in self.cells]

    def place(self, row: int, heading: str) -> str:
        return f"{self.origin} {self.labels[row]}, column {heading}"

    def numbers(self, column: int, heading: str, *, in_percent: bool = False) -> Floats:
        """A column's values; NaN where none is given."""
        cells = self.cells[column]
        values = cells.cast(pl.Float64, strict=False)
        if values.null_count() > cells.null_count():
            cells = cells.str.strip_chars()
            values = cells.cast(pl.Float64, strict=False)
        if values.null_count() > cells.null_count():
            values = self._respelled(cells, heading, in_percent)
        return values.to_numpy(writable=True)

    def _respelled(self, cells: pl.Series, heading: str, in_percent: bool) -> pl.Series:
        """Fortran's D exponent, a decimal comma, the typographic minus and a per cent sign."""

        def refuse(bad: pl.Series, cause: str) -> None:
            if bad.any():
                row = bad.arg_true()[0]
                raise TableError(f"{self.place(row, heading)}: {cells[row][:60]!r} {cause}")

        if not self.comma_is_decimal:
            ambiguous = cells.str.contains(THOUSANDS % ",")
            refuse(ambiguous, "may have a decimal or a thousands comma; use a point")
        if cells.str.contains(",", literal=True).any():
            ambiguous = cells.str.contains(THOUSANDS % r"\.")
            refuse(ambiguous, "may have a thousands point, as other cells have a decimal comma")
        lower = cells.str.to_lowercase().fill_null("")
        plain = lower.str.replace_many(["d", ",", "\N{MINUS SIGN}"], ["e", ".", "-"])
        values = plain.str.strip_suffix("%").str.strip_chars().cast(pl.Float64, strict=False)
        refuse(values.is_null() & ~lower.is_in(NOT_GIVEN), "is not a number")
        return values if in_percent else (values / 100).zip_with(lower.str.ends_with("%"), values)


@dataclass
class Sheet:
    """An open table. It has at least one block."""

    name: str
    headings: list[Heading]
    blocks: Iterator[Block]
    remark: Sequence[str] = ()  # the cells of a comment just under the header, perhaps its units
