"""What the SPH tables say of spins, runners, debris and radii, for fit_exits.py.

Masses are in Earth masses and radii in Earth radii, with G = 1. Orbits lie in the x-y plane and
turn anticlockwise; vectors in that plane are complex numbers.
"""

from typing import Any

import numpy as np
import pandas as pd
from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.tables.public import (
    EARTH_MASS_KG,
    RESERVED_MASSES,
    RESERVED_RUNS,
    SOLAR_MASS_KG,
    read_emsenhuber_table,
    read_grid_table,
    read_timpe,
)
from collml.tables.sources import data_folder, table_path

EARTH_RADIUS_M = 6.371e6
SPEED_M_S = (6.6743e-11 * EARTH_MASS_KG / EARTH_RADIUS_M) ** 0.5
AU = 1.495978707e11 / EARTH_RADIUS_M

GRID_SPEED = 29785.0 / SPEED_M_S
GRID_START = 5  # contact distances at which each run begins
GRID_RESERVED_MASS = 1.470e23 / EARTH_MASS_KG  # the debris of these runs is for testing alone
TIMPE_DENSITY = 5.49505  # the Earth's, in g/cm^3
TIMPE_SPIN = 2.424e38 * 1.536e-6**0.5  # this unit of angular momentum, in J s


def icy_radius(mass: Any, water: Any) -> Any:
    """Of a basalt and ice body of the grid; a fit to the contact distances of burger2020."""
    volume = 5514 * mass * (water / 917 + (1 - water) / 2700)
    return 1.103 * np.cbrt(volume) * (1 + mass / 0.1611) ** -0.0837


def rocky_radius(mass: Any) -> Any:
    """Of a body of Reufer 2011, which is 30% iron."""
    return np.cbrt(5514 * mass / np.vectorize(lib.collml_train_bulk_density)(mass))


def pairs_at_contact(runs: pd.DataFrame) -> Floats:
    """The targets and the impactors, as arrays of `enum collml_body_field`."""
    pairs = np.zeros((2, len(runs), lib.COLLML_BODY_FIELDS))
    masses = runs.m_target, runs.m_target * runs.mass_ratio
    for bodies, mass, name in zip(pairs, masses, ("target", "impactor"), strict=True):
        radius = runs[f"r_{name}"]
        bodies[:, lib.COLLML_BODY_MASS] = mass
        bodies[:, lib.COLLML_BODY_RADIUS] = radius
        bodies[:, lib.COLLML_BODY_CORE] = runs.get(f"core_{name}", 0)
        bodies[:, lib.COLLML_BODY_WATER] = runs.get(f"water_{name}", 0)
        if f"spin_{name}" in runs:
            tilt, turn = np.radians([runs[f"tilt_{name}_deg"], runs[f"azimuth_{name}"]])
            axis = np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)
            size = (runs[f"spin_{name}"] * np.sqrt(mass**3 * radius)).to_numpy()
            bodies[:, lib.COLLML_BODY_SPIN :][:, :3] = (size * axis).T
    angle = np.radians(runs.angle_deg)
    contact = runs.r_target + runs.r_impactor
    pairs[1, :, lib.COLLML_BODY_POS] = contact * np.sin(angle)
    pairs[1, :, lib.COLLML_BODY_POS + 1] = -contact * np.cos(angle)
    pairs[1, :, lib.COLLML_BODY_VEL + 1] = runs.v_ratio * escape_speed(runs)
    return pairs


def escape_speed(runs: pd.DataFrame) -> Floats:
    total = runs.m_target * (1 + runs.mass_ratio)
    return np.asarray(np.sqrt(2 * total / (runs.r_target + runs.r_impactor)))


def _timpe() -> pd.DataFrame:
    runs = read_timpe(table_path("timpe2020"))
    table = pd.read_csv(table_path("timpe2020"), na_values="None")
    table = (
        table.set_index("timpe2020/" + table.collision_id).loc[runs.group].reset_index(drop=True)
    )
    radii = [
        np.cbrt(TIMPE_DENSITY * table[f"{body}_mass"] / table[f"{body}_bulk_density"])
        for body in ("targ", "proj")
    ]
    exchanged = table.proj_mass > table.targ_mass
    return runs.reset_index(drop=True).assign(
        r_target=np.where(exchanged, radii[1], radii[0]),
        r_impactor=np.where(exchanged, radii[0], radii[1]),
        azimuth_target=table.targ_phi,
        azimuth_impactor=table.proj_phi,
        m_largest=table.lr_mass,
        m_second=table.slr_mass,
        spin_largest=table.lr_angular_momentum / TIMPE_SPIN,
        spin_second=table.slr_angular_momentum / TIMPE_SPIN,
    )


def spins() -> pd.DataFrame:
    """The runs of timpe2020 that left a remnant, with the size of each remnant's spin."""
    return _timpe().query("m_largest > 0").reset_index(drop=True)


def _grid() -> pd.DataFrame:
    table = read_grid_table(table_path("grid"))
    total = table.total * SOLAR_MASS_KG / EARTH_MASS_KG
    target = total / (1 + table.mass_ratio)
    return table.assign(
        group="grid/" + table.group.astype(str),
        total=total,
        m_target=target,
        water_target=table.water_target / 100,
        water_impactor=table.water_impactor / 100,
        r_target=icy_radius(target, table.water_target / 100),
        r_impactor=icy_radius(total - target, table.water_impactor / 100),
        m_largest=total * table.share_largest,
        m_second=total * table.share_second.clip(lower=0),
    )


def _in_plane(table: pd.DataFrame, part: str, body: str) -> Any:
    """The grid's orbits turn clockwise, so they are mirrored."""
    size = table[f"{part}_{body}"] * np.sin(table[f"{part}_polar_{body}"])
    return (size * np.exp(-1j * table[f"{part}_azimuth_{body}"])).to_numpy()


def velocity_at(position: Any, velocity: Any, mass: Any, distance: float, sense: int) -> Any:
    """On the same Kepler orbit, inbound (sense -1) or outbound (+1). Vectors are complex; G = 1."""
    momentum = (position.conj() * velocity).imag
    eccentricity = -1j * momentum * velocity / mass - position / abs(position)
    cosine = (momentum**2 / (mass * distance) - 1) / abs(eccentricity)
    direction = (
        eccentricity / abs(eccentricity) * np.exp(1j * sense * np.arccos(cosine.clip(-1, 1)))
    )
    return 1j * mass / momentum * (direction + eccentricity)


def exit_of(position: Any, velocity: Any, mass: Any, heading: Any = 1j) -> dict[str, Floats]:
    """A runner's speed at infinity, its turn from `heading`, and its specific angular momentum."""
    return {
        "speed": np.sqrt((abs(velocity) ** 2 - 2 * mass / abs(position)).clip(0)),
        "deflection": np.angle(velocity_at(position, velocity, mass, np.inf, 1) / heading),
        "momentum": (position.conj() * velocity).imag,
    }


def _grid_heading(table: pd.DataFrame) -> Any:
    """The direction of motion at contact. Each run starts out along y."""
    contact = (table.r_target + table.r_impactor).to_numpy()
    speed = table.v_ratio.to_numpy() * escape_speed(table)
    start_speed = np.sqrt(speed**2 - escape_speed(table) ** 2 * (1 - 1 / GRID_START))
    offset = speed / start_speed * np.sin(np.radians(table.angle_deg.clip(1e-3).to_numpy()))
    start = contact * (offset - 1j * np.sqrt(GRID_START**2 - offset**2))
    heading = velocity_at(start, 1j * start_speed, table.total.to_numpy(), contact, -1)
    return heading / abs(heading)


def _grid_runners() -> pd.DataFrame:
    table = _grid().query("bodies == 2 and angle_deg > 0 and v_ratio > 1")
    position, velocity = (
        unit * (_in_plane(table, part, "second") - _in_plane(table, part, "largest"))
        for part, unit in (("r", AU), ("v", GRID_SPEED))
    )
    # Of two equal bodies, the impactor may end up the larger.
    swapped = np.where((table.mass_ratio == 1) & (velocity.imag < 0), -1, 1)
    mass = (table.m_largest + table.m_second).to_numpy()
    exits = exit_of(position * swapped, velocity * swapped, mass, _grid_heading(table))
    return table.assign(source="grid", **exits).query("speed > 0")


def _emsenhuber_runners() -> pd.DataFrame:
    table = read_emsenhuber_table(table_path("emsenhuber2020")).query("energy > 0 and v_ratio > 1")
    impactor = table.m_target * table.mass_ratio
    table = table.assign(
        source="emsenhuber2020",
        # The runs of one pair of masses at one angle are a series in speed.
        group=table.groupby(["log_mass", "mass_ratio", "angle_deg"]).ngroup().astype(str),
        core_target=0.3,
        core_impactor=0.3,
        r_target=rocky_radius(table.m_target),
        r_impactor=rocky_radius(impactor),
        m_largest=table.m_target + table.xi * impactor,
        m_second=(1 + table.xi_second) * impactor,
    ).query("xi_second >= -0.89")
    # The table gives the orbit in the remnants' own contact distance and escape speed.
    contact = rocky_radius(table.m_largest) + rocky_radius(table.m_second)
    escape = np.sqrt(2 * (table.m_largest + table.m_second) / contact)
    excess, sine = table.v_ratio**2 - 1, np.sin(np.radians(table.angle_deg))
    latus = 2 * (table.v_ratio * sine) ** 2
    before = np.sqrt(1 + 2 * latus * excess)
    after = np.sqrt(1 + 4 * table.b**2 * table.energy * (1 + table.energy))
    to_pericentre = np.arccos(((latus - 1) / before).clip(-1, 1))
    turned = to_pericentre + table["shift"] + np.arccos(-1 / after)
    return table.assign(
        speed=escape * np.sqrt(table.energy),
        deflection=(turned - np.pi + np.radians(table.angle_deg)).where(table.angle_deg > 1),
        momentum=table.b * contact * escape * np.sqrt(1 + table.energy),
    )


def runners() -> pd.DataFrame:
    """Oblique runs with an unbound runner, and its `exit_of`."""
    both = pd.concat([_emsenhuber_runners(), _grid_runners()], ignore_index=True)
    materials = [f"{name}_{body}" for name in ("core", "water") for body in ("target", "impactor")]
    return both.fillna(dict.fromkeys(materials, 0))


def debris() -> pd.DataFrame:
    """Runs of the grid with the summary of their debris, and its mean velocity from the recoil."""
    summary = pd.read_csv(data_folder() / "debris_summary.csv", index_col="id")
    table = _grid().set_index("id")
    table = table.join(summary[summary.columns.difference(table.columns)], how="inner")
    table = table[abs(table.total / GRID_RESERVED_MASS - 1) > 0.01]
    recoil = table.share_largest * _in_plane(table, "v", "largest")
    recoil += (table.bodies == 2) * table.share_second * _in_plane(table, "v", "second")
    mean = -(recoil / table.debris).to_numpy() * GRID_SPEED / escape_speed(table)
    mean /= _grid_heading(table)
    return table.assign(forward=mean.real, outward=-mean.imag).reset_index()


def radii() -> pd.DataFrame:
    """Pairs of bodies, with the sum of their radii as `contact`."""
    timpe = _timpe()
    timpe = timpe[np.maximum(timpe.spin_target, timpe.spin_impactor) < 0.1]  # nearly spheres
    timpe = timpe.assign(source="timpe2020", contact=timpe.r_target + timpe.r_impactor)

    dou = pd.read_csv(table_path("dou2023"))
    # The speeds at 4.99 and 5.78 Earth masses are inconsistent.
    dou = dou[~dou.round_m_tar.round(2).isin([*RESERVED_MASSES, 4.99, 5.78])]
    escape = dou.v / dou.v_mutual * 1e3 / SPEED_M_S
    dou = dou.assign(m_target=dou.M_tar, contact=4 * dou.M_tar / escape**2)
    dou = dou.groupby("round_m_tar")[["m_target", "contact"]].median().dropna()
    dou = dou.assign(source="dou2023", mass_ratio=1, core_target=0.3, core_impactor=0.3)

    reufer = pd.DataFrame({"m_target": np.geomspace(1e-3, 1, 19)})
    reufer = reufer.assign(source="valencia2019", mass_ratio=1, core_target=0.3, core_impactor=0.3)
    reufer["contact"] = 2 * rocky_radius(reufer.m_target)

    names = {0: "run", 3: "speed", 4: "v_ratio", 6: "m_impactor", 7: "m_target"}
    names |= {10: "water_impactor", 11: "water_target", 14: "core_impactor", 15: "core_target"}
    burger = pd.read_csv(table_path("burger2020"), sep=r"\s+", comment="#", header=None)
    burger = burger[list(names)].rename(columns=names)
    burger = burger[~burger.run.isin(RESERVED_RUNS)]
    total = (burger.m_target + burger.m_impactor) / EARTH_MASS_KG
    burger = burger.assign(
        source="burger2020",
        contact=2 * total * (burger.v_ratio * SPEED_M_S / burger.speed) ** 2,
        mass_ratio=burger.m_impactor / burger.m_target,
        m_target=burger.m_target / EARTH_MASS_KG,
    )
    pairs = pd.concat([timpe, dou, reufer, burger], ignore_index=True)
    return pairs.fillna({"water_target": 0, "water_impactor": 0})
