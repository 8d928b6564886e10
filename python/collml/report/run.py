"""One run as the figures need it: in Earth masses, years and au, with its planets picked out."""

import math
import os
from functools import cached_property
from typing import Any

import numpy as np

from collml.history import History, LogError
from collml.history.flow import Floats
from collml.history.tables import Table, table

GIANT_MASS = 30.0  # Earth masses, for a log that does not give the option
PLANET_SHARE = 0.1  # of the heaviest body that is no giant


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

    @cached_property
    def impacts(self) -> Table:
        """The collisions that the model decided, with its four main inputs."""
        events = self.history.events
        events = events[(events.model == self.history.model) & (events.m_impactor > 0)]
        events = events[(events.m_target / self.earth <= self.giant) & (events.v_ratio > 0)]
        events = events[events.target != self.history.central]
        masses = np.sort([events.m_impactor, events.m_target], axis=0)
        return table(
            m_target=masses[1] / self.earth,
            mass_ratio=masses[0] / masses[1],
            **{key: events[key] for key in ("v_ratio", "angle_deg", "regime", "extrapolated")},
        )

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

    def orbit(self, name: str) -> float:
        """The semi-major axis that the log last gives for a body, which is not its final one."""
        growth, history = self.history.growth(name), self.history
        made = growth[growth.stage == "remnant"]
        events = history.events[made.event]
        known = events.a[(events.m_largest == made.mass) & (events.a > 0)]
        first = history.starting.a[history.starting.name == name]
        return float(np.r_[math.nan, first, known][-1] / self.au)
