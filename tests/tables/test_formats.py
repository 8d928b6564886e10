"""Every format gives the outcomes of the plain table, and a damaged or huge file one line."""

import bz2
import gzip
import io
import lzma
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import MaskedColumn, QTable, Table
from collml.errors import TableError
from collml.tables.claims import Request
from collml.tables.formats import delimited, opening
from collml.tables.own import read_collisions
from collml.tables.sources import table_path
from hypothesis import given
from hypothesis import strategies as st
from support import run

FORMATS = ["ascii.ecsv", "ascii.mrt", "ascii.ipac", "fits", "votable"]


@pytest.fixture
def in_si(collisions):
    table = QTable.from_pandas(collisions)
    table["m_target"] = (table["m_target"] * units.M_earth).to("kg")
    table["angle_deg"] = (table["angle_deg"] * units.deg).to("rad")
    table["note"] = "two words"
    return table


def saved(table, tmp_path, format, **options):
    table.write(path := tmp_path / "table.dat", format=format, overwrite=True, **options)
    return path.read_bytes()


@pytest.mark.parametrize("format", FORMATS)
def test_astronomical_formats_with_their_units(assert_same, in_si, tmp_path, format):
    content = saved(in_si, tmp_path, format)
    assert_same(content)
    assert_same(gzip.compress(content))


@pytest.mark.parametrize("format", FORMATS)
def test_a_masked_cell_is_not_given(predict, collisions, tmp_path, format):
    table = Table.from_pandas(collisions)
    table["core_target"] = MaskedColumn(table["core_target"], mask=np.arange(30) == 1)
    rows = predict(saved(table, tmp_path, format))
    assert [float(row["core_target"]) for row in rows[:2]] == [collisions.core_target[0], 0.3]


def test_more_forms_of_them(predict, assert_same, collisions, in_si, tmp_path):
    assert_same(saved(in_si, tmp_path, "ascii.ecsv", delimiter=","))
    assert_same(saved(Table.from_pandas(collisions), tmp_path, "ascii.fixed_width"))
    assert_same(saved(Table.from_pandas(collisions), tmp_path, "ascii.fixed_width_two_line"))
    single = Table.from_pandas(collisions.astype(np.float32))
    assert predict(saved(single, tmp_path, "fits")) == predict(collisions)


def test_a_journal_table_with_logarithms(predict, public):
    names = {"m_target": "logM", "mass_ratio": "Ratio", "v_ratio": "Vel"}
    options = [f"--column={name}={header}" for name, header in names.items()]
    assert predict(table_path("emsenhuber2020"), *options)[0]["m_target (dex(geoMass))"] == "-2.0"
    masses = read_collisions(table_path("emsenhuber2020"), columns=names).m_target
    assert sorted(set(masses.round(6))) == [0.01, 0.1, 1]


def test_one_of_several_fits_tables_is_chosen(predict, assert_same, in_si, tmp_path):
    parts = [fits.PrimaryHDU(), fits.table_to_hdu(in_si[:2]), fits.table_to_hdu(in_si)]
    fits.HDUList(parts).writeto(path := tmp_path / "two.fits")
    with pytest.raises(TableError, match=r"holds 2 tables; choose one"):
        predict(path)
    assert_same(Path(f"{path}[2]"))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_text(assert_same, collisions, compress):
    assert_same(compress(collisions.to_csv(index=False).encode("utf-16")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("plain_rows", [0, 3000])
def test_encodings(predict, collisions, encoding, plain_rows):
    table = collisions.iloc[[0] * (plain_rows + 1)].assign(note=["-"] * plain_rows + ["Genève, 5°"])
    assert predict(table.to_csv(index=False).encode(encoding))[-1]["note"] == "Genève, 5°"


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the runs"])
    for title, table in sheets:
        sheet = book.create_sheet(title)
        for row in [["Runs of May"], [], list(table), *table.to_numpy().tolist()]:
            sheet.append([None, *row])
    return book


def test_workbooks(predict, assert_same, collisions, tmp_path):
    path = tmp_path / "runs.xlsx"
    book = workbook(("May", collisions.rename(columns={"core_target": "core_target\n(%)"})))
    for cell in book["May"]["F"]:
        cell.number_format = "0%"  # shown as 60%, stored as 0.6
    book.save(path)
    assert_same(path)

    book["May"]["G5"] = "=1/4"
    book.save(path)
    with pytest.raises(TableError, match="row 5, column core_impactor: '=1/4' is not a number"):
        predict(path)

    workbook(("May", collisions[:2]), ("June", collisions)).save(path)
    with pytest.raises(TableError, match=r"several tables.*\[May\].*\[June\]"):
        predict(path)
    assert_same(Path(f"{path}[June]"))


def test_tables_in_memory(collisions, in_si):
    labelled = collisions.assign(angle_deg=np.radians(collisions.angle_deg))
    labelled.attrs["units"] = {"angle_deg": units.rad}
    expected = read_collisions(collisions)
    assert expected[list(collisions)].equals(collisions)
    for table in (
        in_si,
        Table(in_si),
        dict(in_si.columns),
        labelled,
        collisions.astype(str).rename(columns=str.upper),
        collisions.convert_dtypes(),
        collisions.to_records(),
        pl.DataFrame(collisions.to_dict("list")),
    ):
        pd.testing.assert_frame_equal(read_collisions(table), expected)


def test_faults_in_memory(collisions):
    with pytest.raises(TableError, match="indexes differ"):
        read_collisions({**collisions, "v_ratio": collisions.v_ratio[::-1]})
    with pytest.raises(TableError, match="row b, column v_ratio: 'fast'"):
        read_collisions(collisions[:2].assign(v_ratio=[2, "fast"]).set_axis(["a", "b"]))
    with pytest.raises(TableError, match="one length"):
        read_collisions({**collisions, "v_ratio": [1, 2]})
    with pytest.raises(TableError, match="got ndarray"):
        read_collisions(collisions.to_numpy())


@pytest.mark.parametrize("format", ["fits", "votable", "ascii.mrt", "gzip", "xlsx"])
def test_a_file_that_was_cut_short(predict, collisions, in_si, tmp_path, format):
    if format == "gzip":
        content = gzip.compress(collisions.to_csv().encode())
    elif format == "xlsx":
        workbook(("May", collisions)).save(file := io.BytesIO())
        content = file.getvalue()
    else:
        content = saved(in_si, tmp_path, format)
    with pytest.raises(TableError, match=r"table\.csv"):
        predict(content[: 6000 if format == "fits" else 300])


def test_a_format_that_is_read_whole_has_a_limit(predict, in_si, tmp_path, monkeypatch):
    monkeypatch.setitem(opening.LIMITS_MB, "FITS", 0)
    with pytest.raises(TableError, match="over 0 MB"):
        predict(saved(in_si, tmp_path, "fits"))


@pytest.mark.parametrize(
    ("start", "filling", "said"),
    [
        ("", "1,", "line 1: over 100,000 characters"),
        ("m_target,mass_ratio,v_ratio,angle_deg\n1,1,1,1\n", "9", "line 3: over 100,000"),
        ("# %ECSV 1.0\n# ---\n# datatype: ", "[", "line 3: over 100,000"),
        ('m_target,mass_ratio,v_ratio,angle_deg\n1,1,1,"', "a\n", "is a quote left open"),
    ],
)
def test_an_endless_line_is_refused_within_a_gigabyte(tmp_path, start, filling, said):
    with gzip.open(tmp_path / "huge.gz", "wt", compresslevel=1) as file:
        file.write(start + filling * (10**8 // len(filling)))
    limit = "ulimit -v 1000000; " * (sys.platform == "linux")
    done = run("bash", "-c", limit + "collml predict huge.gz", cwd=tmp_path, status=1)
    assert said in done.stderr
    assert done.stderr.count("\n") == 1


CELLS = st.sampled_from(
    ["1", "2.5", "", " 3", "a b", '"a,b"', ' "4"', '"x\ny"', "#", '5"', '""', "$"]
)


@given(
    st.lists(st.lists(CELLS, min_size=4, max_size=6), min_size=1, max_size=3),
    st.sampled_from(delimited.SEPARATORS),
)
def test_the_quick_parser_agrees_with_the_careful_one(rows, separator):
    header = ["m_target", "mass_ratio", "v_ratio", "angle_deg", "note"]
    text = "".join(separator.join(row) + "\n" for row in [header, *rows])

    def read():
        try:
            sheet = delimited.read_delimited(io.StringIO(text), "table", Request().missing)
            return [(n, b.row(at)) for b in sheet.blocks for at, n in enumerate(b.labels)]
        except TableError as error:
            return str(error)

    quick = read()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited.Rows, "_columns", lambda *_: None)
        assert read() == quick
