"""The public SPH tables, cleaned and converted to the schema. docs/data.md gives the reasons."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from collml.tables.schema import Runs, make_runs
from collml.tables.sources import table_path

EARTH_MASS_KG = 5.9722e24
SOLAR_MASS_KG = 1.98847e30

# With all of 12D_LHS500.csv, these N-body runs are the independent test set.
RESERVED_RUNS = ("55b", "62b", "67b", "92b", "97b", "102b", "107b", "112b", "117b", "126b")


def read_valencia(path: Path) -> Runs:
    names = ["m_target", "mass_ratio", "v_ratio", "angle_deg", "m_largest"]
    table = pd.read_csv(path, header=0, names=names)
    identified = table[table.m_largest > 0]
    return make_runs("valencia2019", **identified)


def read_burger(path: Path, *, reserved: bool = False) -> Runs:
    """The training runs, or else the reserved ones."""
    bodies = ("impactor", "target", "largest", "second")
    names = ["run", "number", "time", "speed", "v_ratio", "angle_deg"]
    names += [f"{quantity}_{body}" for quantity in ("m", "water", "core") for body in bodies]
    table = pd.read_csv(path, sep=r"\s+", comment="#", names=names)
    table = table[table.run.isin(RESERVED_RUNS) == reserved]
    # -1 marks a body that does not exist.
    return make_runs(
        "burger2020",
        group=table.run,
        m_target=table.m_target / EARTH_MASS_KG,
        mass_ratio=table.m_impactor / table.m_target,
        v_ratio=table.v_ratio,
        angle_deg=table.angle_deg,
        core_target=table.core_target,
        core_impactor=table.core_impactor,
        m_largest=table.m_largest.clip(lower=0) / EARTH_MASS_KG,
        m_second=table.m_second.clip(lower=0) / EARTH_MASS_KG,
        core_largest=table.core_largest.where(table.m_largest > 0),
        core_second=table.core_second.where(table.m_second > 0),
    )


def read_timpe(path: Path) -> Runs:
    table = pd.read_csv(path, na_values="None")
    table = table[table.collision_id != "7bY6a5O4"]  # crashed, by the authors' own loader
    # Where proj_mass is the larger, the measured masses are exchanged but the input cores are not.
    m_target = np.maximum(table.targ_mass, table.proj_mass)
    m_impactor = np.minimum(table.targ_mass, table.proj_mass)
    # v_inf is in units of the escape speed of the target's mass alone; v_imp is not v_ratio.
    v_ratio = np.sqrt(1 + table.v_inf**2 / (1 + table.gamma))
    return make_runs(
        "timpe2020",
        group=table.collision_id,
        m_target=m_target,
        mass_ratio=m_impactor / m_target,
        v_ratio=v_ratio,
        angle_deg=np.degrees(np.arcsin(table.b_inf * np.sqrt(1 - v_ratio**-2))),
        core_target=table.targ_core,
        core_impactor=table.proj_core,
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
    return make_runs(
        "grid",
        group=table.group,
        m_target=total / (1 + table.mass_ratio),
        mass_ratio=table.mass_ratio,
        v_ratio=table.v_ratio,
        angle_deg=table.angle_deg,
        core_target=no_iron,
        core_impactor=no_iron,
        m_largest=total * table.share_largest,
        m_second=total * table.share_second.clip(lower=0),
    )


READERS: dict[str, Callable[[Path], Runs]] = {
    "valencia2019": read_valencia,
    "burger2020": read_burger,
    "timpe2020": read_timpe,
    "grid": read_grid,
}


def public_runs(*names: str) -> Runs:
    """The named tables (all four by default), without the reserved rows."""
    tables = [READERS[name](table_path(name)) for name in names or READERS]
    return pd.concat(tables, ignore_index=True)


def reserved_runs() -> Runs:
    """The independent test set. No model trains on it."""
    tables = [
        read_timpe(table_path("timpe2020-reserved")),
        read_burger(table_path("burger2020"), reserved=True),
    ]
    return pd.concat(tables, ignore_index=True)
