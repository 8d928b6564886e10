"""Writes predictions as CSV, beside the columns that they came from."""

import io
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from collml.errors import InputError, TableError
from collml.runtime.library import Library
from collml.runtime.native import lib, text
from collml.runtime.outcome import Regime
from collml.runtime.quantities import DEFAULTS, INPUTS
from collml.tables.cells import Heading
from collml.tables.claims import Claim
from collml.tables.forms import is_plain, sources_of
from collml.tables.reader import Chunk

REGIME_NAMES = pl.Series([text(lib.collml_regime_name(regime)) for regime in Regime])


def _as_text(cells: pl.Series) -> pl.Series:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    if cells.dtype != pl.String:
        return cells
    cells = cells.str.strip_chars(" ")
    risky = cells.str.contains(r"^\s*[=+\-@]")
    if risky.any():
        risky &= ~cells.str.contains(r"^\s*[-+][\d.,eEdD+\-]*\s*$")
        cells = ("'" + cells).zip_with(risky, cells)
    return cells.replace("", None)


def _unique_names(inputs: list[str], outputs: Collection[str]) -> list[str]:
    names: list[str] = []
    for name in _as_text(pl.Series(inputs)).fill_null("unnamed"):
        while name in names or name in outputs:
            name = f"input_{name}"
        names.append(name)
    return [*names, *outputs]


def write_rows(
    file: BinaryIO, inputs: list[tuple[str, pl.Series]], outcomes: Mapping[str, Any], header: bool
) -> None:
    outputs = {name: pl.Series(np.atleast_1d(values)) for name, values in outcomes.items()}
    outputs["regime"] = REGIME_NAMES.gather(outputs["regime"])
    del outputs["xi_branch_sigma"]  # for those who sample outcomes, which this command does not
    frame = pl.DataFrame({str(at): cells for at, (_, cells) in enumerate(inputs)} | outputs)
    if header:
        frame.columns = _unique_names([name for name, _ in inputs], outputs)
    # Polars could write to the file itself, but would hide a closed pipe among other errors.
    frame.write_csv(content := io.BytesIO(), include_header=header)
    file.write(content.getbuffer())


def _input_columns(chunk: Chunk, used: Mapping[str, Any]) -> list[tuple[str, pl.Series]]:
    """A column in collml's unit takes collml's name. Any other keeps its values and its unit."""
    read = {}
    for name, column in (*chunk.own_columns.items(), *chunk.columns.items()):
        if name in chunk.columns and is_plain(name, column):
            read[column.position] = name, pl.Series(used[name])
        else:
            heading = name if column.claim == Claim.MAPPED else column.heading
            values = pl.Series(chunk.given[column.position], nan_to_null=True)
            read[column.position] = Heading(heading, column.unit).label(), values

    def unread(heading: Heading, cells: pl.Series) -> tuple[str, pl.Series]:
        overruled = heading.text in INPUTS  # by --column
        return "input_" * overruled + heading.label(), _as_text(cells)

    columns = enumerate(zip(chunk.headings, chunk.block.cells, strict=True))
    return [read.get(position) or unread(*column) for position, column in columns]


def _placed(error: InputError, chunk: Chunk) -> Exception:
    """The error with the line and the cells that it is about, unless a flag is to blame."""
    name, columns = error.argument or "", chunk.columns | chunk.own_columns
    own = name in chunk.own_columns
    sources = [columns[source] for source in ([name] if own else sources_of(name, chunk.columns))]
    if not error.index or not sources:
        return error
    (row,) = error.index
    cells = chunk.block.row(row)
    place = chunk.block.place(row, sources[0].heading)
    if own or (name in columns and is_plain(name, sources[0])):
        return TableError(f"{place}: {error.rule}; got {cells[sources[0].position][:60]!r}")
    given = ", ".join(f"{column.label()} {cells[column.position][:60]!r}" for column in sources)
    value = chunk.values[name][row]
    return TableError(f"{place}: {name} {error.rule}; got {value:.6g} from {given}")


def _predict_chunk(
    chunk: Chunk, library: Library, model: str, flags: Mapping[str, float]
) -> tuple[list[tuple[str, pl.Series]], dict[str, Any]]:
    used: dict[str, Any] = {**flags, **chunk.values}
    for name, default in {**DEFAULTS, **flags}.items():
        if name in chunk.values:
            used[name] = np.where(np.isnan(used[name]), default, used[name])
    try:
        return _input_columns(chunk, used), library.predict(model=model, **used)._asdict()
    except InputError as error:
        raise _placed(error, chunk) from None


def predict_table(
    chunks: Iterable[Chunk],
    file: BinaryIO,
    library: Library,
    model: str,
    flags: Mapping[str, float],
) -> None:
    """`flags` serve the rows that do not give an optional input, or one of the model's own."""
    # Writing is half of the work, so one chunk is written while the next is predicted.
    with ThreadPoolExecutor(1) as writer:
        written = writer.submit(file.flush)
        for index, chunk in enumerate(chunks):
            rows = _predict_chunk(chunk, library, model, flags)
            written.result()
            written = writer.submit(write_rows, file, *rows, index == 0)
        written.result()
