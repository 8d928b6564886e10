"""ECSV, FITS, journal (MRT), IPAC and VOTable files, through astropy."""

import io
import re
import warnings
from typing import Any, TextIO

from astropy.io import fits
from astropy.table import Table
from astropy.table.meta import get_header_from_yaml

from collml.errors import TableError
from collml.tables.cells import Heading, Sheet
from collml.tables.formats.delimited import BLOCK_CHARACTERS, Lines, Rows
from collml.tables.formats.frames import read_frame


def _table(source: Any, format: str, **options: Any) -> Table:
    with warnings.catch_warnings(action="ignore"):  # of units that astropy does not know
        return Table.read(source, format=format, **options)


def _sheet(table: Table, name: str) -> Sheet:
    return read_frame(table, name, range(1, len(table) + 1))


def read_ecsv(file: TextIO, name: str) -> Sheet:
    """Astropy reads the header, and the rows stream like those of any other text."""
    lines, header = Lines(file, f"{name}, line"), ""
    for line in lines:
        if line.strip() and not line.startswith("#"):
            break  # the names again
        header += line
        if len(header) > BLOCK_CHARACTERS:
            raise TableError(f"{name}: its header is over {BLOCK_CHARACTERS:,} characters")
    described = get_header_from_yaml(re.findall(r"(?m)^#(?!#| %ECSV)(.*)", header))
    headings = [Heading(str(c["name"]), str(c.get("unit", ""))) for c in described["datatype"]]
    names = [heading.text for heading in headings]
    if masked := [key for key in names if f"{key}.mask" in names]:
        raise TableError(
            f"{name}, column {masked[0]}: its mask is a separate column; write the table with "
            "serialize_method='null_value'"
        )
    return Sheet(name, headings, Rows(lines, described.get("delimiter", " "), names).blocks())


def read_fits(content: bytes, name: str, part: str | None) -> Sheet:
    with warnings.catch_warnings(action="ignore"):
        units = fits.HDUList.fromstring(content)
        kinds = (fits.BinTableHDU, fits.TableHDU)
        tables = [index for index, unit in enumerate(units) if isinstance(unit, kinds)]
    if part is None and len(tables) != 1:
        cure = f"; choose one, as in '{name}[{tables[0]}]'" if tables else ""
        raise TableError(f"{name} holds {len(tables)} tables{cure}")
    chosen = tables[0] if part is None else int(part) if part.isdecimal() else part
    return _sheet(_table(units[chosen], "fits"), name)


def read_whole(text: str, name: str, kind: str) -> Sheet:
    if kind == "VOTable":
        return _sheet(_table(io.BytesIO(text.encode()), "votable", use_names_over_ids=True), name)
    if kind == "MRT":
        text = re.sub(r"(?m)^# ?", "", text)  # people comment the description out, for NumPy
    return _sheet(_table(text.splitlines(), f"ascii.{kind.lower()}", guess=False), name)
