"""The public SPH tables, cleaned and converted to the schema. docs/data.md gives the reasons."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from collml.tables.schema import Runs, make_runs
from collml.tables.sources import table_path

EARTH_MASS_KG = 5.9722e24
SOLAR_MASS_KG = 1.98847e30

# With all of 12D_LHS500.csv, these runs of burger2020 and masses of dou2023 are the test set.
RESERVED_MASSES = (0.12, 2.99, 14.95)
RESERVED_RUNS = ("55b", "62b", "67b", "92b", "97b", "102b", "107b", "112b", "117b", "126b")

# Where tables overlap and disagree, a run counts this much. The paper's runs are few, Dou's are
# the best resolved, and the grid's are coarse and icy.
PAPER_WEIGHT = 2.4
DOU_WEIGHT = 1.3
GRID_WEIGHT = 0.15
# The noise in burger2020's masses, divided by the mass ratio, swamps xi below this ratio.
NOISY_MASS_RATIO = 0.02
# Two analyses of one run that differ by more in xi disagree on whether the pair stayed bound.
TWIN_TOLERANCE = 0.15


def read_valencia(path: Path) -> Runs:
    names = ["m_target", "mass_ratio", "v_ratio", "angle_deg", "m_largest"]
    table = pd.read_csv(path, header=0, names=names)
    identified = table[table.m_largest > 0]
    return make_runs("valencia2019", **identified.assign(weight=PAPER_WEIGHT))


def read_burger_table(path: Path, *, reserved: bool = False) -> pd.DataFrame:
    """The training runs, or else the reserved ones, in the file's own units."""
    bodies = ("impactor", "target", "largest", "second")
    names = ["run", "number", "time", "speed", "v_ratio", "angle_deg"]
    names += [f"{quantity}_{body}" for quantity in ("m", "water", "core") for body in bodies]
    table = pd.read_csv(path, sep=r"\s+", comment="#", names=names)
    return table[table.run.isin(RESERVED_RUNS) == reserved]


def read_burger(path: Path, *, reserved: bool = False) -> Runs:
    table = read_burger_table(path, reserved=reserved)
    # -1 marks a body that does not exist.
    return make_runs(
        "burger2020",
        group="burger2020/" + table.run,
        weight=1 / (1 + (NOISY_MASS_RATIO * table.m_target / table.m_impactor) ** 2),
        m_target=table.m_target / EARTH_MASS_KG,
        mass_ratio=table.m_impactor / table.m_target,
        v_ratio=table.v_ratio,
        angle_deg=table.angle_deg,
        core_target=table.core_target,
        core_impactor=table.core_impactor,
        water_target=table.water_target,
        water_impactor=table.water_impactor,
        m_largest=table.m_largest.clip(lower=0) / EARTH_MASS_KG,
        m_second=table.m_second.clip(lower=0) / EARTH_MASS_KG,
        core_largest=table.core_largest.where(table.m_largest > 0),
        core_second=table.core_second.where(table.m_second > 0),
        water_largest=table.water_largest.where(table.m_largest > 0),
        water_second=table.water_second.where(table.m_second > 0),
    )


def _timpe_spin(table: pd.DataFrame, body: str) -> "pd.Series[float]":
    """Angular momentum over M sqrt(G M R). The table's masses and radii are the Earth's."""
    gravity, joule_seconds, earth_density = 1.536e-6, 2.424e38, 5.49505
    mass = table[f"{body}_mass"]
    radius = (earth_density * mass / table[f"{body}_bulk_density"]) ** (1 / 3)
    unit = joule_seconds * mass * (gravity * mass * radius) ** 0.5
    return table[f"{body}_angular_momentum"] / unit


def read_timpe(path: Path) -> Runs:
    table = pd.read_csv(path, na_values="None")
    table = table[table.collision_id != "7bY6a5O4"]  # crashed, by the authors' own loader
    # Where proj_mass is the larger, the measured masses and spins are exchanged, but the input
    # cores and tilts are not.
    exchanged = table.proj_mass > table.targ_mass
    spins = _timpe_spin(table, "targ"), _timpe_spin(table, "proj")
    m_target = np.maximum(table.targ_mass, table.proj_mass)
    m_impactor = np.minimum(table.targ_mass, table.proj_mass)
    # v_inf is in units of the escape speed of the target's mass alone; v_imp is not v_ratio.
    v_ratio = np.sqrt(1 + table.v_inf**2 / (1 + table.gamma))
    return make_runs(
        "timpe2020",
        group="timpe2020/" + table.collision_id,
        m_target=m_target,
        mass_ratio=m_impactor / m_target,
        v_ratio=v_ratio,
        angle_deg=np.degrees(np.arcsin(table.b_inf * np.sqrt(1 - v_ratio**-2))),
        core_target=table.targ_core,
        core_impactor=table.proj_core,
        spin_target=np.where(exchanged, spins[1], spins[0]),
        spin_impactor=np.where(exchanged, spins[0], spins[1]),
        tilt_target_deg=table.targ_theta,
        tilt_impactor_deg=table.proj_theta,
        m_largest=table.lr_mass,
        m_second=table.slr_mass,
        core_largest=table.lr_core.where(table.lr_mass > 0),
        core_second=table.slr_core.where(table.slr_mass > 0),
    )


def read_grid_table(path: Path) -> pd.DataFrame:
    """The distinct, successful runs of SPH.table under its own columns, renamed."""
    inputs = ["v_ratio", "angle_deg", "total", "mass_ratio"]
    names = ["id", "code", *inputs, "water_target", "water_impactor", "bodies", "debris"]
    parts = ("r", "r_azimuth", "r_polar", "v", "v_azimuth", "v_polar", "share", "water")
    outputs = [f"{part}_{body}" for body in ("largest", "second") for part in parts]
    table = pd.read_csv(path, sep=r"\s+", skiprows=1, names=names + outputs)
    table = table[table.bodies >= 0].drop_duplicates(inputs + outputs)
    # Runs that differ only in water are near-copies.
    return table.assign(group=table.groupby(inputs).ngroup())


def read_grid(path: Path) -> Runs:
    table = read_grid_table(path)
    total = table.total * SOLAR_MASS_KG / EARTH_MASS_KG
    no_iron = np.zeros(len(table))
    wet_target, wet_impactor = table.water_target / 100, table.water_impactor / 100
    # The table gives each remnant's share of all the water.
    water = (wet_target + wet_impactor * table.mass_ratio) / (1 + table.mass_ratio)
    return make_runs(
        "grid",
        group="grid/" + table.group.astype(str),
        weight=np.full(len(table), GRID_WEIGHT),
        m_target=total / (1 + table.mass_ratio),
        mass_ratio=table.mass_ratio,
        v_ratio=table.v_ratio,
        angle_deg=table.angle_deg,
        core_target=no_iron,
        core_impactor=no_iron,
        water_target=wet_target,
        water_impactor=wet_impactor,
        m_largest=total * table.share_largest,
        m_second=total * table.share_second.clip(lower=0),
        **{
            f"water_{body}": (water * table[f"water_{body}"] / share.where(share > 0)).clip(0, 1)
            for body, share in (("largest", table.share_largest), ("second", table.share_second))
        },
    )


def read_dou(path: Path, *, reserved: bool = False) -> Runs:
    """The training runs, or else the reserved ones."""
    table = pd.read_csv(path)
    table = table[table.round_m_tar.round(2).isin(RESERVED_MASSES) == reserved]
    # v_mutual is missing or wrong at three masses. This fit to the other masses' escape speeds,
    # good to 0.4%, repairs it.
    escape_speed = np.exp(np.polyval([0.004645, 0.36024, 2.40948], np.log(table.M_tar)))
    repaired = table.v / escape_speed
    return make_runs(
        "dou2023",
        # Runs come in series of one mass, and 11.86 and 11.88 are one mass.
        group="dou2023/" + table.round_m_tar.map("{:.2g}".format),
        weight=np.full(len(table), DOU_WEIGHT),
        m_target=table.M_tar,
        mass_ratio=table.gamma,
        v_ratio=table.v_mutual.where(abs(table.v_mutual / repaired - 1) < 0.02, repaired),
        angle_deg=np.degrees(np.arcsin(table.b)),
        m_largest=table.m_lr,
        m_second=table.m_slr,
        core_largest=table.Z_Fe_lr.where(table.m_lr > 0),
        core_second=table.Z_Fe_slr.where(table.m_slr > 0),
    )


def read_emsenhuber_table(path: Path) -> pd.DataFrame:
    """The runs under the table's own columns, renamed. Only runners have the last three."""
    names = ["log_mass", "mass_ratio", "angle_deg", "v_ratio", "kind", "xi", "xi_second"]
    table = pd.read_csv(path, sep=r"\s+", comment="#", names=[*names, "energy", "b", "shift"])
    # These three contradict the other analyses of the same runs.
    wrong = [(-1, 0.7, 22.5, 3.5), (-1, 0.7, 37.5, 3), (-1, 0.7, 60, 1.7)]
    table = table[~pd.MultiIndex.from_frame(table[names[:4]]).isin(wrong)]
    return table.assign(m_target=10.0**table.log_mass)


def read_emsenhuber(path: Path) -> Runs:
    table = read_emsenhuber_table(path)
    second = np.minimum(1 + table.xi_second, 1 - table.xi)  # both are rounded
    m_second = second * table.m_target * table.mass_ratio
    return make_runs("emsenhuber2020", **table.assign(m_second=m_second, weight=PAPER_WEIGHT))


def merge_twins(paper: Runs, again: Runs) -> tuple[Runs, Runs]:
    """Counts each run once: the paper's rows gain the second remnants of their later analysis."""
    twins = again.set_index("group").reindex(paper.group).set_index(paper.index)
    agreed = abs(twins.xi - paper.xi) <= TWIN_TOLERANCE
    rest = again[~again.group.isin(paper.group)]
    return paper.assign(m_second=twins.m_second.where(agreed)), rest


READERS: dict[str, Callable[[Path], Runs]] = {
    "valencia2019": read_valencia,
    "burger2020": read_burger,
    "timpe2020": read_timpe,
    "grid": read_grid,
    "dou2023": read_dou,
    "emsenhuber2020": read_emsenhuber,
}


def public_runs(*names: str) -> Runs:
    """The named tables (all by default), without the reserved rows."""
    tables = {name: READERS[name](table_path(name)) for name in names or READERS}
    twins = ("valencia2019", "emsenhuber2020")
    if tables.keys() >= set(twins):
        tables.update(zip(twins, merge_twins(*map(tables.__getitem__, twins)), strict=True))
    return pd.concat(tables.values(), ignore_index=True)


def reserved_runs() -> Runs:
    """The independent test set. No model trains on it."""
    tables = [
        read_timpe(table_path("timpe2020-reserved")),
        read_burger(table_path("burger2020"), reserved=True),
        read_dou(table_path("dou2023"), reserved=True),
    ]
    return pd.concat(tables, ignore_index=True)
