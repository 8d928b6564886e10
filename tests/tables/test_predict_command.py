import csv
import io
import sys

import collml
import pytest
from collml.cli.main import main
from collml.errors import TableError
from collml.tables.formats import delimited
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run

HEADER = "m_target,mass_ratio,v_ratio,angle_deg\n"
OUTPUTS = (*collml.Outcome._fields, "water_largest", "water_second")
CLEAN = HEADER + "0.01,0.5,2.25,45\n1,0.2,1.1,10\n"
VARIANTS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned spaces": " " + CLEAN.replace(",45", "\t45 ").replace(",", "   "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title, comments, empty rows": 'Runs, "May\n\n# a\n'
    + CLEAN.replace("45\n", '45\n,,,\n # b,"\n\n'),
    "commented header": "# " + CLEAN,
    "letter case": CLEAN.upper(),
    "quotes and padding": CLEAN.replace("0.5,", ' "0.5", ').replace(",45", ", 45 "),
    "Fortran exponents": CLEAN.replace("0.01", "1.0D-02").replace("45", "+4.5d1"),
    "the paper's names": CLEAN.replace(
        HEADER, "Target Mass,Impactor Mass/Target Mass,Impact Velocity,Impact Angle\n"
    ),
    "the paper's names, aligned": CLEAN.replace(
        HEADER, "Target Mass,Impactor Mass/Target Mass,Impact Velocity,Impact Angle\n"
    ).replace(",", "   "),
    "a separator ends each line": CLEAN.replace("\n", ",\n"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(predict, name):
    clean = predict(CLEAN)
    assert float(clean[0]["xi"]) == collml.predict(0.01, 0.5, 2.25, 45).xi
    assert predict(VARIANTS[name]) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,0.5,fast,3\n", "line 2, column v_ratio: 'fast' is not a number"),
        (HEADER + "\n1,2,2,3\n", "line 3, column mass_ratio: must be above 0 and at most 1"),
        (HEADER + "1,0.5,,3\n", "line 2, column v_ratio: must be finite.*got ''"),
        (HEADER + "1,0.5,2\n", "line 2: 3 cells under a header of 4"),
        (HEADER + "1,0,5,2,3\n", "line 2: 5 cells"),
        (HEADER + '1,0.5,"1,500",3\n', "decimal or a thousands comma"),
        (HEADER + '1,0.5,2,"3\n1,1,1,1\n', "line 2: .*quote"),
        ("id," + HEADER + "#1,1,0.5,2,3\n", "line 2, column id: this may be a comment or a row"),
        ("m_target,mass_ratio,pace,angle_deg\n", "line 1: the header has no column v_ratio"),
        ("M_TARGET," + HEADER, "two columns are m_target"),
        ("1,0.5,2,3\n", "no header"),
        ("", "no header"),
        (HEADER + "1,1,1,1\n#N/A,0.5,2,3\n", "line 3, column m_target: must be"),
        (HEADER + "#DIV/0!,0.5,2,3\n", "line 2, column m_target: '#DIV/0!' is not a number"),
        (HEADER.replace(",", ";") + "0,5;1;2;3\n1.500;1;2;3\n", "line 3, .*thousands point"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "no format that collml reads"),
    ],
)
def test_a_fault_is_placed_and_named(predict, content, message):
    with pytest.raises(TableError, match=message):
        predict(content)


def test_columns_in_any_order_with_cores_and_text(predict):
    (row,) = predict(
        "id,angle_deg,xi,v_ratio,core_target,core_impactor,mass_ratio,m_target,note\n"
        "007,45,-0.50,2,0.6,,0.5,0.1,=1+1\n"
    )
    assert (row["id"], row["input_xi"], row["note"]) == ("007", "-0.50", "'=1+1")
    assert float(row["xi"]) == collml.predict(0.1, 0.5, 2, 45, core_target=0.6).xi


@settings(max_examples=60)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\0")).map("a".__add__))
def test_any_text_passes_through(predict, note):
    quoted = note.replace('"', '""')
    assert predict(f'{HEADER.strip()},note\n1,1,1,1,"{quoted}"\n')[0]["note"] == note.rstrip(" ")


def test_chunks_join_up(predict, monkeypatch):
    content = HEADER + "".join(f"0.1,0.5,2,{angle}\n" for angle in range(90))
    whole = predict(content)
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 70)
    assert predict(content) == whole
    assert predict(HEADER) == []


def test_standard_input():
    lines = run("collml", "predict", "-", input=CLEAN).stdout.splitlines()
    assert lines[0] == f"{HEADER.strip()},{','.join(OUTPUTS)}"
    assert len(lines) == 3


def test_a_failure_leaves_the_earlier_output(tmp_path, capsys):
    (tmp_path / "bad.csv").write_text(CLEAN + "1,1,1,999\n")
    (out := tmp_path / "out.csv").write_text("earlier")
    assert main(["predict", str(tmp_path / "bad.csv"), "--out", str(out)]) == 1
    assert "line 4, column angle_deg" in capsys.readouterr().err
    assert out.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_the_input_is_not_overwritten(tmp_path, capsys):
    (table := tmp_path / "table.txt").write_text(CLEAN)
    assert main(["predict", str(table), "--out", str(table)]) == 1
    assert "is the input table" in capsys.readouterr().err
    assert table.read_text() == CLEAN


def test_water_spin_and_tilt_as_columns_and_as_flags(predict, capsys):
    inputs = {
        "water_target": 0.2,
        "water_impactor": 0.1,
        "spin_target": 0.2,
        "tilt_target_deg": 120,
    }
    expected = collml.predict(1, 0.5, 2, 30, **inputs)
    assert expected.water_largest > 0
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in inputs.items()]
    alone = ["--m-target=1", "--mass-ratio=0.5", "--v-ratio=2", "--angle-deg=30"]
    assert main(["predict", *alone, *flags]) == 0
    header = f"{HEADER.strip()},{','.join(inputs)}\n"
    for row in (
        *csv.DictReader(io.StringIO(capsys.readouterr().out)),
        *predict(HEADER + "1,0.5,2,30\n", *flags),
        *predict(header + "1,0.5,2,30,0.2,0.1,0.2,120\n1,0.5,2,30,,0.1,0.2,120\n", flags[0]),
    ):
        assert (float(row["xi"]), float(row["water_largest"])) == (
            expected.xi,
            expected.water_largest,
        )
    with pytest.raises(TableError, match=r"line 2, column water_target: .*core_target"):
        predict(header + "1,0.5,2,30,0.8,0,0,0\n")
    with pytest.raises(TableError, match="--input heat: the model has no such input"):
        predict(CLEAN, "--input", "heat=3")


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "long.csv").write_text(HEADER + "1,0.5,2,30\n" * 5000)
    done = run("bash", "-c", "collml predict long.csv | head -1", cwd=tmp_path)
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


@pytest.mark.parametrize("name", ["tabs", "aligned spaces", "semicolons and decimal commas"])
def test_a_plain_table_loads_no_slow_library(name):
    code = (
        "import sys; from collml.cli.main import main;"
        "sys.modules.update(astropy=None, chardet=None, openpyxl=None, pandas=None);"
        "sys.exit(main(['predict', '-']))"
    )
    assert run(sys.executable, "-c", code, input=VARIANTS[name]).stdout.count("\n") == 3
