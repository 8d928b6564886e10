"""Declared units are converted, and undeclared ones that cannot be right are refused."""

import collml
import numpy as np
import pandas as pd
import pytest
from collml.errors import TableError
from collml.runtime.quantities import INPUTS
from collml.tables.formats import delimited
from collml.tables.own import clean, read_collisions
from support import EARTH, G, synthetic_table

SUN = 1.98841e30


def renamed(table, name, heading, factor=1):
    return table.assign(**{name: table[name] * factor}).rename(columns={name: heading})


def radius(mass):
    """In metres, from Earth masses."""
    return np.cbrt(3 * mass * EARTH / (4 * np.pi * 4500))


def contact(table):
    return radius(table.m_target) + radius(table.m_target * table.mass_ratio)


def escape(table):
    return np.sqrt(2 * G * EARTH * table.m_target * (1 + table.mass_ratio) / contact(table))


def with_radii(table):
    impactor = table.m_target * table.mass_ratio
    return table.assign(
        **{"r_target (km)": radius(table.m_target) / 1e3, "Impactor Radius [m]": radius(impactor)}
    )


@pytest.mark.parametrize(
    ("name", "heading", "factor"),
    [
        ("m_target", "m_target (kg)", EARTH),
        ("m_target", "M_TARGET [KG]", EARTH),
        ("m_target", "m_target_kg", EARTH),
        ("m_target", "m_target / g", EARTH * 1e3),
        ("m_target", "Target mass in kg", EARTH),
        ("m_target", "m_target (1e24 kg)", EARTH / 1e24),
        ("m_target", "m_target (10^24 kg)", EARTH / 1e24),
        ("m_target", "mtar[MSUN]", EARTH / SUN),
        ("m_target", "Target Mass (M⊕)", 1),
        ("m_target", "m_target (M_E)", 1),
        ("m_target", r"$M_{target}$ [$M_\oplus$]", 1),
        ("angle_deg", "angle_rad", np.pi / 180),
        ("angle_deg", "angle_deg (radians)", np.pi / 180),
        ("angle_deg", "Impact Angle (°)", 1),
        ("angle_deg", "theta [deg]", 1),
        ("core_target", "core_target (%)", 100),
        ("core_target", "core_target %", 100),
        ("core_target", "core_target%", 100),
        ("core_target", "core_target_pct", 100),
        ("core_target", "core_target (mass fraction)", 1),
        ("core_target", "Target Core", 1),
        ("v_ratio", "v/v_esc", 1),
        ("v_ratio", "Impact Velocity (v_esc)", 1),
        ("mass_ratio", "mass_ratio [-]", 1),
    ],
)
def test_a_unit_in_the_header(assert_same, collisions, name, heading, factor):
    assert_same(renamed(collisions, name, heading, factor))


@pytest.mark.parametrize(
    "row", ["kg,,,rad,%,", "[kg],[1],[v_esc],[rad],[%],[-]", "# kg,-,-,rad,%,-", "kg,1,1,rad,%,1\n"]
)
@pytest.mark.parametrize("rule", ["", "----,----,---,---,---,---\n"])
def test_a_row_of_units(assert_same, collisions, row, rule):
    header, body = (
        (collisions * [EARTH, 1, 1, np.pi / 180, 100, 1]).to_csv(index=False).split("\n", 1)
    )
    assert_same(f"{header}\n{row}\n{rule}{body}")


def test_units_in_a_header_that_spaces_separate(assert_same, collisions):
    body = (collisions * [EARTH, 1, 1, 1, 1, 1]).to_csv(index=False, header=False, sep=" ")
    assert_same("# m_target [kg] mass_ratio v_ratio angle (deg) core_target core_impactor\n" + body)
    aligned = "m_target (kg)  mass_ratio  v_ratio  impact angle (deg)  core_target  core_impactor\n"
    assert_same(aligned + body)


def test_cells_in_per_cent(assert_same, collisions):
    table = collisions.assign(core_target=[f"{100 * core:g}%" for core in collisions.core_target])
    assert_same(table)
    assert_same(table.rename(columns={"core_target": "core_target (%)"}))


def test_other_forms(assert_same, collisions):
    c, sine = collisions, np.sin(np.radians(collisions.angle_deg))
    assert_same(renamed(c, "mass_ratio", "m_impactor", c.m_target))
    assert_same(renamed(c, "mass_ratio", "m_proj (kg)", c.m_target * EARTH))
    assert_same(renamed(c, "m_target", "mtot [solMass]", (1 + c.mass_ratio) * EARTH / SUN))
    assert_same(c.drop(columns="angle_deg").assign(b=sine))
    assert_same(with_radii(c).drop(columns="angle_deg").assign(b_km=sine * contact(c) / 1e3))
    assert_same(renamed(with_radii(c), "v_ratio", "v_impact (km s-1)", escape(c) / 1e3))
    assert_same(renamed(with_radii(c), "v_ratio", "v_ratio (m/s)", escape(c)))
    assert_same(
        renamed(c, "v_ratio", "v_kms", escape(c) / 1e3).assign(**{"v_esc (m/s)": escape(c)})
    )


def test_our_names_win_over_other_forms(assert_same, collisions):
    assert_same(collisions.assign(b=7, m_impactor=1e24, theta="x", v=-1, m_target_err=0.1))


def test_a_rounded_limit_is_the_limit():
    table = {"m_target": [1], "m_impactor (kg)": [5.9722e24], "v_ratio": [2], "angle_rad": [1.571]}
    assert read_collisions(table).iloc[0, :4].tolist() == [1, 1, 2, 90]


def test_the_option_maps_columns_and_units(predict, assert_same, collisions):
    table = renamed(renamed(collisions, "m_target", "M1", EARTH), "angle_deg", "angle", np.pi / 180)
    options = ["--column", "m_target=M1:kg", "--column", "angle_deg:rad"]
    assert_same(table, *options)
    rows = predict(table, *options)
    assert float(rows[0]["m_target (kg)"]) == table.M1[0]
    assert_same(pd.DataFrame(rows))  # the output states its units
    assert_same(collisions.assign(water_target=0.2, cmf=1), "--column", "water_target=")
    fast = renamed(with_radii(collisions), "v_ratio", "V1", escape(collisions))
    assert_same(fast, "--column", "v_impact=V1:m/s")
    with pytest.raises(TableError, match="no column for --column core_target=cmf"):
        predict(collisions, "--column", "core_target=cmf")
    with pytest.raises(TableError, match="--column mass: the names are m_target"):
        predict(collisions, "--column", "mass=M1")


@pytest.mark.parametrize(
    ("name", "heading", "factor", "message"),
    [
        ("m_target", "m_target", EARTH, "column m_target: .*--column m_target:kg"),
        ("mass_ratio", "m_impactor", EARTH, "column m_impactor: .*--column m_impactor:kg"),
        ("angle_deg", "angle_deg", np.pi / 180, "column angle_deg: .*radians.*angle_deg:rad"),
        ("v_ratio", "v_ratio", escape, "column v_ratio: .*m/s"),
        ("v_ratio", "v_ratio", lambda c: escape(c) / 1e3, "column v_ratio: .*km/s"),
        ("core_target", "core_target", 100, "column core_target: .*per cent"),
        ("v_ratio", "Impact Velocity", 1, "column Impact Velocity: its unit is not stated"),
        ("angle_deg", "Impact Angle", 1, "column Impact Angle: its unit is not stated"),
        ("m_target", "Target Mass", 1, "column Target Mass: its unit is not stated"),
        ("v_ratio", "v_ratio (km/s)", 1, "needs the columns r_target and r_impactor"),
        ("m_target", "m_target (km)", 1, "cannot convert 'km' to earthMass"),
        ("m_target", "m_target (0 kg)", 1, "cannot convert '0 kg'"),
        ("m_target", "m_target (code units)", 1, "cannot convert 'code units'"),
        ("mass_ratio", "m_impactor", 9, "line 2, column m_impactor: mass_ratio must .* from"),
        ("angle_deg", "b", 1, "line 2, column b: angle_deg must .* from b"),
        ("mass_ratio", "m_impactor (Msun)", 1e-7, "column m_target: its unit is not stated"),
    ],
)
def test_a_wrong_or_unknown_unit_is_refused(predict, collisions, name, heading, factor, message):
    factor = factor(collisions) if callable(factor) else factor
    with pytest.raises(TableError, match=message):
        predict(renamed(collisions, name, heading, factor))


def test_a_radius_needs_its_unit_and_a_size(predict, collisions):
    table = renamed(with_radii(collisions), "v_ratio", "v (km/s)")
    with pytest.raises(TableError, match="column r_target: its unit is not stated"):
        predict(table.rename(columns={"r_target (km)": "r_target"}))
    with pytest.raises(TableError, match=r"line 2, .*r_target \(km\) '0'"):
        predict(table.assign(**{"r_target (km)": 0}))


@pytest.mark.parametrize(
    "heading",
    ["core_fraction_target", "cmf_t", "TargetIronFraction", "core_targt", "coretraget", "cmf"],
)
def test_a_near_miss_is_refused(predict, assert_same, collisions, heading):
    table = renamed(collisions, "core_target", heading)
    with pytest.raises(TableError, match=f"column {heading}: is this core_target"):
        predict(table)
    assert_same(table, "--column", f"core_target={heading}")
    assert len(predict(table, "--column", "core_target=")) == len(table)


def test_other_columns_are_no_near_miss(predict, collisions):
    names = "id code score time title omega rho_target n_impactor r_target target core_largest"
    table = collisions.iloc[:, :4].assign(**dict.fromkeys(names.split(), 1))
    assert len(predict(table)) == len(table)


@pytest.mark.parametrize(
    "columns",
    [
        {"angle_deg": 0},
        {"angle_deg": 0.1},
        {"v_ratio": 6},
        {"v_ratio": np.linspace(3, 10, 30)},
        {"v_ratio": np.linspace(10, 30, 30)},
        {"v_ratio": np.linspace(1000, 5000, 30), "m_target": 1e-12},
        {"m_target": 318},
    ],
)
def test_unusual_collisions_are_not_taken_for_other_units(predict, collisions, columns):
    assert len(predict(collisions.assign(**columns))) == len(collisions)


def test_a_declared_unit_is_believed(predict, collisions):
    small = collisions.assign(angle_deg=collisions.angle_deg / 90)
    assert len(predict(small, "--column", "angle_deg:deg")) == len(small)


def test_angles_are_judged_over_the_whole_table(predict, collisions, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 300)
    assert len(predict(collisions.assign(angle_deg=np.geomspace(0.2, 5, 30)))) == 30
    with pytest.raises(TableError, match="radians"):
        predict(collisions.assign(angle_deg=np.geomspace(0.2, 1.5, 30)))


@pytest.mark.parametrize("scale", [1e-2, 1, 5])
@pytest.mark.parametrize("unit", ["kg", "solMass", "m_total", "m_target"])
def test_remnants_in_another_unit(unit, scale):
    table = synthetic_table(200)
    table[["m_target", "m_largest"]] *= scale
    factors = {"kg": EARTH, "solMass": EARTH / SUN, "m_target": 1 / table.m_target}
    factor = factors.get(unit, 1 / (table.m_target * (1 + table.mass_ratio)))
    with pytest.raises(TableError, match=r"column m_largest: .*--column m_largest:"):
        clean(renamed(table, "m_largest", "m_largest", factor))
    declared = clean(renamed(table, "m_largest", f"m_largest ({unit})", factor))
    np.testing.assert_allclose(declared.runs.xi, clean(table).runs.xi, atol=2e-4)


def test_real_runs_pass_and_their_speeds_in_km_s_do_not(public):
    for source, runs in public.groupby("source"):
        table = runs[[*INPUTS, "m_second"]].assign(
            m_largest=runs.m_target * (1 + runs.xi * runs.mass_ratio)
        )
        assert len(clean(table, source).runs) > len(table) / 2
        if len(table) > 100:
            with pytest.raises(TableError, match="km/s"):
                clean(renamed(table, "v_ratio", "v_ratio", escape(table) / 1e3), source)


def test_outcomes_betray_speeds_in_km_s():
    table = synthetic_table(300).assign(m_target=0.03)
    table = table.assign(m_largest=collml.predict(*table.T.to_numpy()[:4], model="ls12").m_largest)
    assert len(clean(table).runs) > 290
    with pytest.raises(TableError, match="km/s"):
        clean(renamed(table, "v_ratio", "v_ratio", escape(table) / 1e3))


def test_other_columns_keep_their_units_as_written(predict):
    (row,) = predict("m_target,mass_ratio,v_ratio,angle_deg,step\nMe,,,degrees,ms\n1,1,2,30,5\n")
    assert list(row)[:5] == ["m_target", "mass_ratio", "v_ratio", "angle_deg", "step (ms)"]
