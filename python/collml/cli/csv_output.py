"""Writes predictions as CSV, beside the columns that they came from."""

from typing import Any, BinaryIO

import numpy as np
import polars as pl

from collml.errors import InputError, TableError
from collml.runtime.arrays import IMPACT_FIELDS, Outcomes
from collml.runtime.library import Library
from collml.runtime.native import lib, text
from collml.runtime.outcome import Outcome, Regime
from collml.tables.reader import Chunk, read_chunks

REGIME_NAMES = pl.Series([text(lib.collml_regime_name(regime)) for regime in Regime])


def _as_text(cells: pl.Series) -> pl.Series:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    cells = cells.str.strip_chars(" ")
    risky = cells.str.contains(r"^\s*[=+\-@]") & ~cells.str.contains(r"^\s*[-+][\d.,eEdD+\-]*\s*$")
    return ("'" + cells).zip_with(risky, cells).replace("", None)


def write_rows(
    file: BinaryIO, inputs: list[tuple[str, pl.Series]], outcomes: Outcomes, *, header: bool
) -> None:
    outputs = {name: pl.Series(values) for name, values in outcomes._asdict().items()}
    outputs["regime"] = REGIME_NAMES.gather(outputs["regime"])
    columns: dict[str, pl.Series] = {}
    for name, values in inputs:
        name = _as_text(pl.Series([name]))[0] or "unnamed"
        while name in columns or name in Outcome._fields:
            name = f"input_{name}"
        columns[name] = values
    file.write(pl.DataFrame(columns | outputs).write_csv(include_header=header).encode())


def _predict_chunk(
    chunk: Chunk, library: Library, model: str, cores: dict[str, float]
) -> tuple[list[tuple[str, pl.Series]], Outcomes]:
    given = {name: chunk.numbers(name) for name in chunk.header.known}
    for name in cores.keys() & given.keys():
        given[name][np.isnan(given[name])] = cores[name]
    arguments: dict[str, Any] = {**cores, **given}
    try:
        outcomes: Any = library.predict(model=model, **arguments)
    except InputError as error:
        name, rule = str(error).partition(";")[0].split(maxsplit=1)
        if not error.index or name not in given:
            raise
        (row,) = error.index
        cell = chunk.text(name)[row]
        raise TableError(f"{chunk.place(row, name)}: {rule}; got {cell!r}") from None
    inputs = [
        (name, pl.Series(given[name]) if name in given else _as_text(cells))
        for name, cells in zip(chunk.header.names, chunk.cells, strict=True)
    ]
    return inputs, outcomes


def predict_table(
    path: str, file: BinaryIO, library: Library, model: str, cores: dict[str, float]
) -> None:
    """`cores` serves the rows that give no core fraction."""
    for index, chunk in enumerate(read_chunks(path, IMPACT_FIELDS)):
        write_rows(file, *_predict_chunk(chunk, library, model, cores), header=index == 0)
