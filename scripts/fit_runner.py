"""Fit a runner's exit (csrc/physics/runner.c) to the remnant velocities of the SPH grid.

Prints the constants and their error by cross-validation, split by set-up.
"""

from typing import Any

import numpy as np
import pandas as pd
from collml.runtime.arrays import Floats
from collml.runtime.native import ffi, lib
from collml.tables.public import EARTH_MASS_KG, SOLAR_MASS_KG, read_grid_table
from collml.tables.sources import table_path
from scipy.optimize import least_squares
from sklearn.model_selection import GroupKFold

G = 6.6743e-11
AU = 1.495978707e11
SPEED_UNIT = 29785.0  # m/s
START = 5  # contact distances at which each run begins, moving along -y


def radius(mass: Any, water: Any) -> Any:
    """Of a basalt and ice body, in m; a fit to the contact distances of burger2020."""
    uncompressed = np.cbrt(3 * mass / (4 * np.pi) * (water / 917 + (1 - water) / 2700))
    return 1.103 * uncompressed * (1 + mass / (0.1611 * EARTH_MASS_KG)) ** -0.0837


def relative(table: pd.DataFrame, part: str) -> Any:
    """Second remnant less largest, in the orbital plane, mirrored to turn anticlockwise."""
    second, largest = (
        table[f"{part}_{body}"]
        * np.sin(table[f"{part}_polar_{body}"])
        * np.exp(-1j * table[f"{part}_azimuth_{body}"])
        for body in ("second", "largest")
    )
    return (second - largest).to_numpy()


def velocity_at(position: Any, velocity: Any, mass: Any, distance: float, sense: int) -> Any:
    """On the same Kepler orbit, inbound (sense -1) or outbound (+1). Vectors are complex; G = 1."""
    momentum = (position.conj() * velocity).imag
    eccentricity = -1j * momentum * velocity / mass - position / abs(position)
    cosine = (momentum**2 / (mass * distance) - 1) / abs(eccentricity)
    direction = (
        eccentricity / abs(eccentricity) * np.exp(1j * sense * np.arccos(cosine.clip(-1, 1)))
    )
    return 1j * mass / momentum * (direction + eccentricity)


def observed_exits() -> pd.DataFrame:
    """Oblique runs with an unbound runner, in units of the contact distance and total mass."""
    table = read_grid_table(table_path("grid")).query("bodies == 2 and angle_deg > 0")
    total = table.total * SOLAR_MASS_KG
    target = total / (1 + table.mass_ratio)
    contact = radius(target, table.water_target / 100)
    contact += radius(total - target, table.water_impactor / 100)
    position = relative(table, "r") * AU / contact.to_numpy()
    velocity = relative(table, "v") * SPEED_UNIT / np.sqrt(G * total / contact).to_numpy()
    # Of two equal bodies, the impactor may end up the larger.
    swapped = np.where((table.mass_ratio == 1) & (velocity.imag < 0), -1, 1)
    position, velocity = position * swapped, velocity * swapped
    mass = (table.share_largest + table.share_second).to_numpy()

    approach = 2 * (table.v_ratio.to_numpy() ** 2 - 1)
    momentum = np.sqrt(approach + 2) * np.sin(np.radians(table.angle_deg.to_numpy()))
    start_speed = np.sqrt(approach + 2 / START)
    offset = momentum / start_speed
    start = offset - 1j * np.sqrt(START**2 - offset**2)
    heading = velocity_at(start, 1j * start_speed, 1, 1, -1)
    leaving = abs(velocity) ** 2 - 2 * mass / abs(position)
    exits = table[["group", "mass_ratio", "v_ratio", "angle_deg"]].assign(
        speed=np.sqrt(leaving.clip(0) / approach),
        deflection=np.angle(velocity_at(position, velocity, mass, np.inf, 1) / heading),
        angular_momentum=(position.conj() * velocity).imag / momentum,
    )
    return exits[leaving > 0]


def errors(constants: Any, exits: pd.DataFrame) -> Floats:
    """Columns: speed ratio, deflection in radians, angular momentum ratio."""
    trial = ffi.new("collml_runner_constants *", list(constants))
    out = ffi.new("collml_runner_exit *")
    rows = []
    for run in exits.itertuples():
        impact = ffi.new("collml_impact *", [1, run.mass_ratio, run.v_ratio, run.angle_deg])
        lib.collml_train_runner_exit(trial, impact, out)
        deflection = 2 * np.arctan(out.turn * np.sin(np.radians(run.angle_deg)))
        rows.append([out.speed, deflection, out.angular_momentum])
    return np.asarray(rows - exits[["speed", "deflection", "angular_momentum"]].to_numpy())


def fit(exits: pd.DataFrame) -> Floats:
    found = least_squares(
        lambda trial: errors(trial, exits).ravel(), [1, 5, 0, 0, 0, 0], loss="soft_l1", f_scale=0.1
    )
    return np.asarray(found.x)


def main() -> None:
    exits = observed_exits()
    splits = GroupKFold(5, shuffle=True, random_state=0).split(exits, groups=exits.group)
    held_out = np.vstack([errors(fit(exits.iloc[a]), exits.iloc[b]) for a, b in splits])
    print("constants:", ", ".join(f"{constant:.3f}" for constant in fit(exits)))
    print(f"{len(exits)} runs; RMS and median error")
    for name, error in (("fit, held out", held_out), ("undisturbed", errors([0] * 6, exits))):
        size = abs(error) * [1, 180 / np.pi, 1]
        for quantity, column in zip(("speed", "degrees", "momentum"), size.T, strict=True):
            print(f"{name}, {quantity}: {np.sqrt(np.mean(column**2)):.3f} {np.median(column):.3f}")


if __name__ == "__main__":
    main()
