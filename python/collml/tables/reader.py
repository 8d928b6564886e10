"""Reads a user's table, from a file or from memory, as chunks of quantities in collml's units."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any

from collml.runtime.arrays import Floats
from collml.tables import units
from collml.tables.cells import NOT_GIVEN, Block, Heading, Sheet
from collml.tables.claims import Column, Request, takes
from collml.tables.columns import choose_columns
from collml.tables.formats.frames import read_frame
from collml.tables.formats.opening import open_file
from collml.tables.forms import quantities_of
from collml.tables.plausibility import UnitCheck

TEXT_COLUMNS = ("group",)


@dataclass
class Chunk:
    table: str
    headings: list[Heading]
    columns: dict[str, Column]  # of the quantities and their other forms
    own_columns: dict[str, Column]
    block: Block
    given: dict[int, Floats]  # the numbers as they stand, by the column's position
    values: dict[str, Floats]  # NaN where none is given


def _is_number(cell: str) -> bool:
    return bool(re.match(r"[-+\N{MINUS SIGN}]?([.,]?\d|inf)", cell, re.I))


def _are_units(cells: Sequence[str], names: dict[int, str]) -> bool:
    """A pure number's unit may be written 1, and a mass's `1e24 kg`."""
    known = [cells[position] for position in names]
    words = [cell for cell in known if cell.lower() not in (*NOT_GIVEN, "1")]
    return bool(words) and not any(_is_number(c) and " " not in c for c in words)


def _remark_gives_units(sheet: Sheet, names: dict[int, str]) -> bool:
    remark = [units.usual(units.tidy(cell)) for cell in sheet.remark]
    if len(remark) != len(sheet.headings) or not _are_units(remark, names):
        return False
    declared = {name: remark[at] for at, name in names.items() if remark[at] not in ("", "1")}
    return any(takes(name, unit) is not None for name, unit in declared.items())


def _headings(sheet: Sheet, first: Block, request: Request) -> list[Heading]:
    """Moves a row of units from the first block into the headings, and drops a ruled line."""
    claims = request.own_claims(sheet.headings) | request.claims(sheet.headings)
    names = {c.position: name for name in claims if name not in TEXT_COLUMNS for c in claims[name]}
    rows = [list(sheet.remark)] if _remark_gives_units(sheet, names) else []
    for _ in range(2):
        if len(first.labels) and _are_units(cells := first.row(0), names):
            if rows and any(map(units.tidy, cells)):
                break
            rows += [cells] if any(map(units.tidy, cells)) else []
            first.drop_first_row()
    if not rows:
        return sheet.headings
    pairs = zip(sheet.headings, map(units.tidy, rows[0]), strict=True)
    return [Heading(heading.text, unit or heading.unit) for heading, unit in pairs]


def _open(source: Any, request: Request, name: str) -> AbstractContextManager[Sheet]:
    if isinstance(source, str | os.PathLike):
        return open_file(os.fspath(source), request.missing)
    return nullcontext(read_frame(source, name))


def read_chunks(source: Any, request: Request, name: str = "table") -> Iterator[Chunk]:
    """At least one chunk, from a path, from "-" for standard input, or from a table in memory.

    A unit that only the whole table shows to be wrong is refused before the last chunk.
    """
    with _open(source, request, name) as sheet:
        block = next(sheet.blocks)
        headings = _headings(sheet, block, request)
        columns, own = choose_columns(sheet.name, headings, request)
        numeric = {name: column for name, column in columns.items() if name not in TEXT_COLUMNS}
        check = UnitCheck(sheet.name, numeric)
        for following in chain(sheet.blocks, [None]):
            given = {
                c.position: block.numbers(c.position, c.heading, in_percent=c.unit == "%")
                for c in (*numeric.values(), *own.values())
            }
            as_given = {name: given[column.position] for name, column in numeric.items()}
            values = quantities_of(as_given, numeric)
            check.watch(as_given, values)
            if following is None:
                check.conclude()
            for key, column in own.items():
                unit = request.own_inputs[key] if column.unit else ""
                numbers = given[column.position]
                values[key] = units.convert(numbers, column.unit, unit) if unit else numbers
            yield Chunk(sheet.name, headings, columns, own, block, given, values)
            block = following or block
