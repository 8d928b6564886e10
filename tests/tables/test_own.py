import argparse

import pytest
from collml.cli.options import add_tables, read_tables
from collml.errors import TableError
from collml.tables import own
from collml.tables.own import as_runs, read_own_table
from collml.tables.schema import checksum
from collml.tables.sources import table_path
from support import synthetic_table

HEADER = "m_target,mass_ratio,v_ratio,angle_deg,m_largest,m_second\n"
GOOD = "".join(f"1,0.5,2,{angle},1.25,0.1\n" for angle in range(9))


def read(tmp_path, content):
    (tmp_path / "runs.csv").write_text(content)
    return read_own_table(tmp_path / "runs.csv")


def test_every_dropped_or_clipped_row_is_reported(tmp_path):
    faults = {
        "1,0.5,2,0,1.51,": "clipped: xi 1.02 to 1",
        "1,2,2,0,1,": "dropped: mass_ratio must be",
        "1,0.5,NaN,0,1,": "dropped: v_ratio is not given",
        "1,0.5,2,0,,": "dropped: neither",
        "1,0.5,2,0,0,": "dropped: m_largest is 0",
        "1,0.5,2,0,-1,": "dropped: a remnant's mass is negative",
        "1,0.5,2,0,1.2,0.5": "dropped: the remnants outweigh",
        "1,0.5,2,0,0.2,0.5": "dropped: m_second exceeds",
    }
    cleaned = read(tmp_path, HEADER + GOOD + "\n".join(faults))
    assert cleaned.runs.xi.tolist() == [0.5] * 9 + [1]
    for line, (note, fault) in enumerate(zip(cleaned.notes, faults.values(), strict=True), 11):
        assert f"line {line}: {fault}" in note


def test_repeats_and_named_groups_stay_together(tmp_path):
    rows = "1,1,2,5,0.1,\n1,1,2,5,0.2,\n1,1,2,6,0.1,a\n1,1,2,7,0.1,a\n1,1,2,8,0.1,\n"
    runs = read(tmp_path, "m_target,mass_ratio,v_ratio,angle_deg,xi,Group\n" + rows).runs
    assert runs.group.factorize()[0].tolist() == [0, 0, 1, 1, 2]


def test_unusable_tables_are_refused(tmp_path, monkeypatch):
    with pytest.raises(TableError, match="neither an m_largest nor an xi"):
        read(tmp_path, "m_target,mass_ratio,v_ratio,angle_deg\n1,1,1,1\n")
    with pytest.raises(TableError, match=r"column m_largest: .*Earth masses"):
        read(tmp_path, HEADER + GOOD.replace("1.25", "7e24"))
    with pytest.raises(TableError, match="only 0 of 0 rows"):
        read(tmp_path, HEADER)
    monkeypatch.setattr(own, "MAX_ROWS", 5)
    with pytest.raises(TableError, match="more than 5 rows"):
        read(tmp_path, HEADER + GOOD)


def test_the_papers_file_is_recognised_as_its_table(paper):
    assert checksum(read_own_table(table_path("valencia2019")).runs) == checksum(paper)


def test_weights_water_spin_and_own_inputs(tmp_path):
    header = "m_target,mass_ratio,v_ratio,angle_deg,xi,Weight,water_target (%),spin_target,"
    header += "water_largest,Temperature (K)\n"
    good = "1,1,2,5,0,2,10,0.2,0.05,900\n" + "1,1,2,6,0,,,,,800\n" * 4
    faults = {
        "1,1,2,5,0,0,0,0,0,900": "weight must be",
        "1,1,2,5,0,1,0,0,0,": "temperature is not given",
        "1,1,2,5,0,1,90,0,0,900": "water_target must be",
        "1,1,2,5,0,1,0,0,2,900": "the largest remnant's core and water",
    }
    (path := tmp_path / "runs.csv").write_text(header + good + "\n".join(faults))
    cleaned = read_own_table(path, own_inputs=["temperature"])
    shown = cleaned.runs[["weight", "water_target", "spin_target", "temperature"]][:2]
    assert shown.to_numpy().tolist() == [[2, 0.1, 0.2, 900], [1, 0, 0, 800]]
    assert (cleaned.runs.water_largest[0], cleaned.units) == (0.05, {"temperature": "K"})
    for note, fault in zip(cleaned.notes, faults.values(), strict=True):
        assert f"dropped: {fault}" in note
    with pytest.raises(TableError, match="no column strength"):
        read_own_table(path, own_inputs=["strength"])
    with pytest.raises(TableError, match="cannot convert K to Pa"):
        read_own_table(path, own_inputs={"temperature": "Pa"})


def test_files_share_their_groups_and_units(tmp_path):
    header = "m_target,mass_ratio,v_ratio,angle_deg,xi,group,heat"
    (tmp_path / "a.csv").write_text(f"{header} (K)\n1,1,2,5,0.1,7,300\n1,1,2,6,0.1,,273.15\n")
    (tmp_path / "b.csv").write_text(f"{header} (°C)\n1,1,2,7,0.1,7.0,27\n1,1,2,6,0.2,,0\n")
    add_tables(parser := argparse.ArgumentParser())
    arguments = parser.parse_args([str(tmp_path / "a.csv"), str(tmp_path / "b.csv")])
    runs = read_tables(arguments, own_inputs=["heat"])
    assert runs.group.factorize()[0].tolist() == [0, 1, 0, 1]
    assert runs.heat.tolist() == pytest.approx([300, 273.15, 300.15, 273.15])


def test_a_plain_frame_is_cleaned_once():
    table = synthetic_table(20).assign(m_largest=lambda table: table.m_target)
    table.loc[3, "mass_ratio"] = 2
    with pytest.warns(UserWarning, match="row 3: dropped"):
        runs = as_runs(table)
    assert len(runs) == 19
    assert as_runs(runs) is runs
