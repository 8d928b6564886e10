"""Tables in memory: a pandas or polars DataFrame, an astropy Table, or a mapping of arrays."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from collml.errors import TableError
from collml.tables.cells import Block, Heading, Sheet

BLOCK_ROWS = 20_000


def _named_columns(table: Any) -> list[tuple[Any, Any]]:
    if hasattr(table, "colnames"):
        return [(name, table[name]) for name in table.colnames]
    if isinstance(table, pl.DataFrame):
        return list(table.to_dict().items())
    if isinstance(table, np.ndarray) and table.dtype.names:
        return [(name, table[name]) for name in table.dtype.names]
    if hasattr(table, "items"):
        return list(table.items())
    raise TableError(f"a table is a path, a DataFrame or a Table; got {type(table).__name__}")


def _cells(column: Any) -> pl.Series:
    values = np.asarray(column)
    missing = np.asarray(column.isna() if hasattr(column, "isna") else np.ma.getmask(column))
    if values.ndim > 1:
        return pl.Series([str(row.tolist()) for row in values], dtype=pl.String)
    if values.dtype.kind in "iu":
        cells = pl.Series(values.astype(values.dtype.newbyteorder("=")))  # FITS is big-endian
    elif values.dtype.kind == "f" and values.itemsize < 8:  # so that 0.6 stays 0.6
        cells = pl.Series(values.astype(np.float32), nan_to_null=True).cast(pl.String)
    elif values.dtype.kind == "f":
        cells = pl.Series(values.astype(np.float64), nan_to_null=True)
    elif values.dtype.kind == "S":
        cells = pl.Series(np.char.decode(values, "utf-8", "replace"), dtype=pl.String)
    else:
        cells = pl.Series([None if cell is None else str(cell) for cell in values], dtype=pl.String)
    return cells.scatter(np.flatnonzero(missing), None)


def read_frame(table: Any, name: str, labels: Sequence[object] | None = None) -> Sheet:
    """Rows are named by `labels`, else by a DataFrame's index, else by their number from 0."""
    columns = _named_columns(table)
    lengths = {np.shape(column)[:1] for _, column in columns}
    if len(lengths) != 1 or lengths == {()}:
        raise TableError(f"{name} must have columns, and all of one length")
    indexes = [column.index for _, column in columns if hasattr(column, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise TableError(f"{name} has Series whose indexes differ; align them first")
    ((rows,),) = lengths
    labels = labels or (indexes[0] if indexes else range(rows))
    units = getattr(table, "attrs", {}).get("units", {})

    def blocks() -> Iterator[Block]:
        for start in range(0, max(rows, 1), BLOCK_ROWS):
            part = slice(start, start + BLOCK_ROWS)
            cells = [_cells(getattr(column, "iloc", column)[part]) for _, column in columns]
            yield Block(f"{name}, row", labels[part], cells)

    def unit(key: Any, column: Any) -> str:
        declared = None if hasattr(column, "iloc") else getattr(column, "unit", None)
        return str(units.get(key, "") if declared is None else declared)

    return Sheet(name, [Heading(str(key), unit(key, column)) for key, column in columns], blocks())
