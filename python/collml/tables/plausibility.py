"""Recognises, from its values, a column whose undeclared unit cannot be collml's."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from collml.errors import TableError
from collml.runtime.arrays import Floats
from collml.runtime.quantities import INPUTS, MATERIALS
from collml.tables.claims import Column
from collml.tables.forms import escape_speed
from collml.tables.names import UNITS

MANY = 5
HEAVIEST = 1e6  # Earth masses, or three Suns
FASTEST = 300.0  # km/s; bodies meet at 200 only at the surface of a star
EARTH_RADIUS = 6371.0  # km

Values = Mapping[str, Floats]


class Verdict(NamedTuple):
    """On some rows. Doubt is of the whole table, so any rows that are `cleared` end it."""

    cleared: bool = False
    doubt: str = ""
    likely_unit: str = ""


def _angles(name: str, values: Values) -> Verdict:
    angles, limit = values[name], np.radians(INPUTS[name].high) * 1.01
    if np.any(angles > limit):
        return Verdict(cleared=True)
    # Head-on runs are often listed at 0, 0.1 or 1 degree.
    if np.sum(angles >= 0) >= MANY and np.any((angles > 0.15) & (angles != 1)):
        return Verdict(False, f"no angle is above {limit / 1.01:.2f}, as if in radians", "rad")
    return Verdict()


def _follow_escape(speed: Floats, escape: Floats) -> bool:
    """Whether speeds, none of them below the escape speed in km/s, seem to depend on it."""
    telling = speed[escape > 4]  # at a few km/s, both readings are ordinary
    if telling.size < MANY or np.unique(telling).size < 3:
        return False
    narrowing = np.var(np.log(speed / escape)) / np.var(np.log(speed))
    starts_at_escape = np.min(speed / escape) < 1.8 and narrowing < 1.2
    only_light_are_slow = np.sum(speed < 0.7 * np.median(escape)) >= 2 * MANY
    return bool(starts_at_escape or only_light_are_slow or narrowing < 0.7)


def _accrete_too_fast(values: Values) -> bool:
    """No run of comparable planets gains much above three escape speeds."""
    mass, ratio = values["m_target"], values["mass_ratio"]
    xi = values.get("xi", (values.get("m_largest", np.nan) / mass - 1) / ratio)
    fast = (values["v_ratio"] > 3) & (ratio >= 0.1) & (mass >= 0.01)
    return bool(np.sum(fast & (xi > 0.3) & (xi < 1.1)) >= max(MANY, fast.sum() / 20))


def _speeds(values: Values) -> Verdict:
    """In km/s, no speed is much below the pair's escape speed, which a ratio often is."""
    mass, ratio, speed = values["m_target"], values["mass_ratio"], values["v_ratio"]
    radii = EARTH_RADIUS * (mass**0.29 + (mass * ratio) ** 0.29)  # of rock, to about 15%
    escape = escape_speed(mass * (1 + ratio), radii)
    known = np.isfinite(np.log(speed * escape))
    speed, escape = speed[known], escape[known]
    if np.any(speed < 0.7 * escape):
        return Verdict(cleared=True)
    if speed.size and np.min(speed * escape) > FASTEST and np.min(speed) > 100:
        return Verdict(False, "too fast for multiples of the escape speed, as if in m/s", "m/s")
    if _follow_escape(speed, escape) or (np.all(speed > 1.5) and _accrete_too_fast(values)):
        cause = "the values look like speeds in km/s, not multiples of the escape speed"
        return Verdict(False, cause, "km/s")
    return Verdict()


CHECKS: dict[str, Callable[[Values], Verdict]] = {
    "v_ratio": _speeds,
    **{name: partial(_angles, name) for name, row in INPUTS.items() if row.unit == "deg"},
}


def _refusal(table: str, name: str, column: Column, cause: str, unit: str) -> TableError:
    ours = "v_esc" if name == "v_ratio" else UNITS[name]
    otherwise = f" (or {name}:{ours} if they are right)" if ours else ""
    if name == "v_ratio":
        otherwise += ". A speed also needs the columns r_target and r_impactor"
    return TableError(
        f"{table}, column {column.heading}: {cause}. State the unit in the header, as in "
        f"'{column.heading} ({unit})', or with --column {name}:{unit}{otherwise}"
    )


class UnitCheck:
    """Watches the blocks of one table."""

    def __init__(self, table: str, columns: Mapping[str, Column]) -> None:
        self.table = table
        self.columns = {name: column for name, column in columns.items() if not column.unit}
        self.open = {name: Verdict() for name in CHECKS if name in self.columns}

    @np.errstate(all="ignore")
    def watch(self, given: Values, values: Values) -> None:
        """`given` are the columns as they stand, and `values` the quantities from them."""
        for name, column in self.columns.items():
            numbers = given[name][np.isfinite(given[name])] if name in given else np.empty(0)
            if name.startswith("m_") and np.any(numbers > HEAVIEST):
                cause = f"{numbers.max():.4g} is too much for Earth masses"
                raise _refusal(self.table, name, column, cause, "kg")
            if name.startswith(tuple(MATERIALS)) and np.sum(numbers > 1) > max(numbers.size / 4, 1):
                cause = "many mass fractions are above 1, as if in per cent"
                raise _refusal(self.table, name, column, cause, "%")
        for name in list(self.open):
            verdict = CHECKS[name](values)
            if verdict.cleared:
                del self.open[name]
            elif verdict.doubt:
                self.open[name] = verdict

    def conclude(self) -> None:
        for name, verdict in self.open.items():
            if verdict.doubt:
                column = self.columns[name]
                raise _refusal(self.table, name, column, verdict.doubt, verdict.likely_unit)


@np.errstate(all="ignore")
def check_remnants(table: str, values: Values, columns: Mapping[str, Column]) -> None:
    """For a whole table of runs. Zero stands for no remnant in any unit."""
    target = values["m_target"]
    total = target * (1 + values["mass_ratio"])
    for name, least in (("m_largest", 1e-2), ("m_second", 1e-4)):
        if name not in columns or columns[name].unit:
            continue
        mass = values[name]
        known = (mass > 0) & (total > 0)
        slow = known & (values["v_ratio"] <= 1.5) & (name == "m_largest")
        heavy = known & (mass > 1.1 * total)
        odd = slow & (heavy | (mass < 0.75 * target))
        if heavy.sum() >= max(MANY, known.sum() / 10):
            cause = f"{heavy.sum()} of {known.sum()} remnants outweigh their colliders"
        elif known.sum() >= MANY and np.all(mass[known] < least * total[known]):
            cause = f"no remnant has {least:g} of its colliders' mass"
        elif odd.sum() >= max(MANY, slow.sum() / 3):
            cause = f"{odd.sum()} of {slow.sum()} slow collisions leave an impossible mass"
        else:
            continue
        likely = "solMass" if np.nanmax(mass / total) < 1e-4 else "m_total"
        raise _refusal(table, name, columns[name], f"{cause}, if these are Earth masses", likely)
