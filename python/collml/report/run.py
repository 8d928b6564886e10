"""One run as the figures need it: in Earth masses, years and au, with its planets picked out."""

import math
import os
from functools import cached_property
from typing import Any

import numpy as np

from collml.history import History, LogError
from collml.history.chronicle import ANGULAR_MOMENTUM, POSITION, SPIN, VELOCITY
from collml.history.flow import Floats
from collml.history.tables import Table, table

GIANT_MASS = 30.0  # Earth masses, for a log that does not give the option
PLANET_SHARE = 0.1  # of the heaviest body that is no giant


def _vectors(states: Any, columns: tuple[str, ...]) -> Floats:
    return np.column_stack([states[column] for column in columns])


class Run:
    """A unit that the log does not give stays the host's, and its label says so."""

    def __init__(self, log: str | os.PathLike[str], planet_mass: float | None = None) -> None:
        self.log = os.fspath(log)
        self.history = history = History.read(log)
        if not (history.bodies.mass[history.bodies.name != history.central] > 0).any():
            raise LogError(f"{log}: the log has no bodies to report on")
        units = history.units
        self.earth = units.earth_mass if units else 1.0
        self.au = (units and units.au) or 1.0
        self.year = 1.0 if math.isnan(history.year) else history.year
        self.mass_unit = "M⊕" if units else "host's units"
        self.length_unit, self.time_unit = (
            ("au", "yr") if units and units.au else ["host's units"] * 2
        )
        self.giant = float(history.options.get("giant_mass", GIANT_MASS if units else math.inf))
        start = history.settings[0].time
        self.start = 0.0 if math.isnan(start) else start

        self.solids = self._solid(history.survivors)
        self.starting = self._solid(history.starting[~history.starting.added])
        if planet_mass is None:
            planet_mass = PLANET_SHARE * self.solids.mass.max(initial=0) / self.earth
        self.planets: Table = self.solids[self.solids.mass / self.earth >= planet_mass]

    def _solid(self, bodies: Any) -> Table:
        mass = bodies.mass / self.earth
        solid: Table = bodies[
            (mass > 0) & (mass <= self.giant) & (bodies.name != self.history.central)
        ]
        return solid

    def years(self, time: Any) -> Floats:
        """Since the start, which is also the time of a body that 0.1.0 gave none."""
        return np.asarray(np.nan_to_num(np.abs(time - self.start)) / self.year)

    @cached_property
    def span(self) -> float:
        """A log does not say when the run stopped; this is the time of its last line."""
        return float(self.years(self.history.states.time).max())

    def spin(self, states: Any) -> Floats:
        """The size of each state's spin over M sqrt(G M R), with the true radius."""
        history = self.history
        inflation = float(history.options.get("inflation", "none").replace("none", "1"))
        gravity = history.units.G if history.units else math.nan
        unit = states.mass * np.sqrt(gravity * states.mass * states.radius / inflation)
        size = np.linalg.norm(_vectors(states, SPIN), axis=1)
        return np.asarray(size / np.where(unit > 0, unit, math.nan))

    @cached_property
    def impacts(self) -> Table:
        """The collisions that the model decided, with its inputs."""
        history = self.history
        events, before = history.events, history.states[history.states.stage == "before"]
        decided = (events.model == history.model) & (events.target != history.central)
        decided &= (events.m_impactor > 0) & (events.v_ratio > 0)
        decided &= events.m_target / self.earth <= self.giant
        events, target, impactor = events[decided], before[::2][decided], before[1::2][decided]
        light, heavy = np.sort([target.mass, impactor.mass], axis=0)
        columns = {"m_target": heavy / self.earth, "mass_ratio": light / heavy}
        columns |= {key: events[key] for key in ("v_ratio", "angle_deg", "regime", "extrapolated")}
        apart, speed = (_vectors(impactor, k) - _vectors(target, k) for k in (POSITION, VELOCITY))
        pole = np.cross(apart, speed)
        for side, body in (("target", target), ("impactor", impactor)):
            spin = _vectors(body, SPIN)
            tilt = np.arctan2(
                np.linalg.norm(np.cross(spin, pole), axis=1), (spin * pole).sum(axis=1)
            )
            columns |= {f"{key}_{side}": body[key].clip(0, 1) for key in ("core", "water")}
            columns |= {
                f"spin_{side}": self.spin(body).clip(0, 1),
                f"tilt_{side}_deg": np.degrees(tilt),
            }
        return table(**columns)

    @cached_property
    def timeline(self) -> Table:
        """Running totals, with a row for the start and for each later time in the log."""
        bodies, states = self.history.bodies, self.history.states
        stage, mass = states.stage, states.mass / self.earth
        fate = np.append(bodies.fate, "")[states.body]
        last = np.zeros(len(states), bool)
        last[len(states) - 1 - np.unique(states.body[::-1], return_index=True)[1]] = True
        entering = (stage == "start") | (stage == "remnant") | (stage == "fragment")
        leaving = (stage == "before") | (stage == "leaving")
        counted = (mass > 0) & (states.name != self.history.central)
        sign = 1.0 * entering - leaving
        gain = (sign + (stage == "added") - (stage == "lost")) * mass
        steps = {
            "bodies": sign * counted,
            "in_fragments": gain * np.append(bodies.fragment, False)[states.body],
            "debris": mass * ((stage == "fragment") | (stage == "dust")),
            "dust": mass * (stage == "dust"),
            **{name: mass * (last & (fate == name)) for name in ("ejected", "star", "removed")},
        }
        time, row = np.unique(self.years(states.time), return_inverse=True)
        totals = {name: np.bincount(row, step).cumsum() for name, step in steps.items()}
        return table(time=time, **totals)

    @cached_property
    def angular_momentum_lost(self) -> float:
        """What collisions have passed to the ledger, over that of the starting orbits."""
        events, states = self.history.events, self.history.states
        first = states[states.stage == "start"]
        orbital = np.linalg.norm(
            first.mass @ np.cross(_vectors(first, POSITION), _vectors(first, VELOCITY))
        )
        lost = np.linalg.norm([events[key].sum() for key in ANGULAR_MOMENTUM])
        return float(lost / orbital) if orbital > 0 else math.nan

    def orbit(self, name: str) -> float:
        """The semi-major axis that the log last gives for a body, which is not its final one."""
        growth, history = self.history.growth(name), self.history
        made = growth[growth.stage == "remnant"]
        events = history.events[made.event]
        known = events.a[(events.m_largest == made.mass) & (events.a > 0)]
        first = history.starting.a[history.starting.name == name]
        return float(np.r_[math.nan, first, known][-1] / self.au)
