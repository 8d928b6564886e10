"""Excel workbooks, through openpyxl. A sheet is read as the CSV that it would be saved as."""

import csv
import io
import warnings
import zipfile
from typing import Any

from openpyxl import load_workbook

from collml.errors import TableError
from collml.tables.cells import HeaderTest, Sheet
from collml.tables.formats.delimited import NoHeaderError, read_delimited

MAX_UNPACKED = 200_000_000
MAX_CELLS = 5_000_000


def _text(cell: Any, formula: object) -> str:
    if cell.value is None:  # a formula that no spreadsheet has run must not count as empty
        return str(formula or "") if cell.data_type == "n" else ""
    if cell.data_type == "n" and "%" in cell.number_format.split('"')[0].replace(r"\%", ""):
        return f"{100 * cell.value:.15g}%"
    return " ".join(str(cell.value).splitlines())


def _as_csv(values: Any, formulas: Any, name: str) -> io.StringIO:
    values.reset_dimensions()  # the stated ones are often wrong
    formulas.reset_dimensions()
    rows, width = [], 0
    for cells, sources in zip(values.rows, formulas.values, strict=True):
        rows.append(list(map(_text, cells, sources)))
        while rows[-1] and not rows[-1][-1]:
            rows[-1].pop()
        width = max(width, len(rows[-1]), 1)
        if width * len(rows) > MAX_CELLS:
            raise TableError(f"{name} has over {MAX_CELLS:,} cells, the limit; save it as CSV")
    margin = next((at for at in range(width) if any(any(row[at : at + 1]) for row in rows)), 0)
    text = io.StringIO()
    padded = ((row + [""] * (width - len(row)))[margin:] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(padded)
    text.seek(0)
    return text


def read_workbook(content: bytes, name: str, title: str | None, test: HeaderTest) -> Sheet:
    """The sheet of that title, or else the only one that has a header."""
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED:
        raise TableError(f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB; save it as CSV")
    found: dict[str, Sheet] = {}
    problems = []
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
        values = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(content), read_only=True)
        for sheet in [values[title]] if title else values.worksheets:
            label = name if title or len(values.worksheets) == 1 else f"{name}[{sheet.title}]"
            try:
                text = _as_csv(sheet, formulas[sheet.title], label)
                found[label] = read_delimited(text, label, test, "row")
            except NoHeaderError as error:
                problems.append(str(error))
    if len(found) > 1:
        raise TableError(f"{name} has several tables; choose one: {', '.join(map(repr, found))}")
    if not found:
        raise TableError("; ".join(problems[:3]))
    return found.popitem()[1]
