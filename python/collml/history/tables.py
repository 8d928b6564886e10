"""The tables that describe a whole run. docs/history.md lists their columns."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.history import budgets
from collml.history.chronicle import MEASURED, NONE, ORBIT, SPIN, Chronicle, Stage
from collml.history.flow import Floats, Flow, Rows, amounts_of

Table = np.recarray[Any, Any]

LEDGERS = ("ejected", "removed", "dust", "lost")
PROPERTIES = ("mass", "radius", "core", "water", *SPIN)
SUN_IN_EARTHS = 332946.0487


def table(**columns: Any) -> Table:
    return np.rec.fromarrays(list(columns.values()), names=list(columns))  # type: ignore[call-overload,no-any-return]


def _texts(values: Iterable[str]) -> NDArray[Any]:
    return np.array(list(values), object)


def _distinct(names: list[str]) -> list[str]:
    """The last holder of a name keeps it, and earlier ones become "name (1)", "name (2)"."""
    last = {name: index for index, name in enumerate(names)}
    taken, counts, result = set(names), Counter[str](), list(names)
    for index, name in enumerate(names):
        while last[name] != index and result[index] in taken:
            counts[name] += 1
            result[index] = f"{name} ({counts[name]})"
        taken.add(result[index])
    return result


class RunTables:
    """Tables are NumPy record arrays, and quantities are in the host's units."""

    def __init__(self, chronicle: Chronicle, notes: list[str]) -> None:
        events, self._states = chronicle.finish()
        self.events: Table = events.view(np.recarray)
        self.notes = notes
        self.settings = chronicle.settings
        self._lives = chronicle.lives
        self._names = _distinct([life.name for life in self._lives])
        self._index = {life.first_name: life.index for life in self._lives}
        self._index |= {name: index for index, name in enumerate(self._names)}
        self._last = np.array([life.last for life in self._lives], int)
        self._fates = _texts(life.fate for life in self._lives)

        latest = self.settings[-1] if self.settings else None
        self.host, self.version, self.model, self.fingerprint = (
            getattr(latest, key, "") for key in ("host", "version", "model", "fingerprint")
        )
        self.options = latest.options if latest else {}
        self.units = latest.units if latest else None
        self.central = self._names[chronicle.central.index] if chronicle.central else None

        self.imbalances = table(**budgets.imbalances(events, self._states))
        for name in ("mass", "iron", "water"):
            if (wrong := np.flatnonzero(self.imbalances[name] > budgets.TOLERANCE)).size:
                number = self.events.number[wrong[0]]
                notes.append(
                    f"{name} is not conserved in {wrong.size} collisions, first in {number}"
                )

    def __repr__(self) -> str:
        return f"<History of {len(self.events)} collisions and {len(self._lives)} bodies>"

    @property
    def year(self) -> float:
        """A year in the host's units, or NaN if the log does not tell."""
        if not self.units or not self.units.au:
            return math.nan
        sun = self.units.G * self.units.earth_mass * SUN_IN_EARTHS
        return 2 * math.pi * math.sqrt(self.units.au**3 / sun)

    @property
    def has_compositions(self) -> bool:
        """False if version 0.1.0, which logged none, wrote any of the log."""
        return self._flow.by_material

    @cached_property
    def bodies(self) -> Table:
        """Every body that the run has had, in order of appearance, as it was last logged."""
        states, last = self._states, self._states[self._last]
        first = np.array([life.first for life in self._lives], int)
        colliders = states[self._colliders]["body"].ravel()
        last_impact = np.full(len(last), math.nan)
        last_impact[colliders] = np.repeat(self.events.time, 2)  # the last of repeats is assigned
        ended = np.where(last["stage"] == Stage.LEAVING, last["time"], last_impact)
        return table(
            name=_texts(self._names),
            fragment=states["stage"][first] == Stage.FRAGMENT,
            fate=self._fates,
            born=states["time"][first],
            ended=np.where(self._fates == "present", math.nan, ended),
            collisions=np.bincount(colliders, minlength=len(last)),
            **{column: last[column] for column in PROPERTIES},
        )

    @cached_property
    def survivors(self) -> Table:
        """The rows of `bodies` still in the run, heaviest first, without the central body."""
        bodies = self.bodies[self._order]
        living = (bodies["fate"] == "present") & (bodies["name"] != self.central)
        survivors: Table = bodies[living].view(np.recarray)
        return survivors

    @cached_property
    def starting(self) -> Table:
        """Where the run's material entered it: the starting bodies, with their orbits, and then a
        row "NAME (added)" for each body that the host or the user later added material to."""
        sources = self._states[self._flow.sources]
        _, firsts = np.unique(self._origin_of_source, return_index=True)
        first, added = sources[firsts], sources["stage"][firsts] == Stage.ADDED
        mass = self._by_origin(sources["mass"])
        columns = {column: first[column] for column in ("time", *PROPERTIES)} | {"mass": mass}
        for column in ("core", "water"):
            amount = self._by_origin(sources["mass"] * sources[column])
            columns[column][added] = amount[added] / mass[added]
        lives = [self._lives[index] for index in first["body"]]
        for column in ORBIT:
            values = np.array([getattr(life.orbit, column) for life in lives], float)
            columns[column] = np.where(added, math.nan, values)
        names = []
        for life, late in zip(lives, added, strict=True):
            name = self._names[life.index] if life.name == life.first_name else life.first_name
            names.append(f"{name} (added)" if late else name)
        return table(name=_texts(_distinct(names[::-1])[::-1]), added=added, **columns)

    @cached_property
    def states(self) -> Table:
        """Every state of every body that the log holds, in its order."""
        return self._state_table(self._states)

    @cached_property
    def fates(self) -> Table:
        """For each row of `starting`, how much of its mass is now in each place."""
        groups = self._destinations
        masses = self._by_origin(self._flow.backward(list(groups.values()), slice(None)))
        return table(
            name=self.starting.name,
            mass=self.starting.mass,
            **dict(zip(groups, masses.T, strict=True)),
        )

    @cached_property
    def budgets(self) -> Table:
        """Rows for mass, iron and water: what entered the run, where it is, and the relative error.

        These are sums of logged values, not of traced ones. The central body is left out, but for
        what has fallen into it.
        """
        states = self._states
        amounts = np.column_stack([states["mass"], amounts_of(states)[:, [0, 2]]])
        central = states["body"] == self._index.get(self.central or "", -2)
        rows = {
            "starting": states["stage"] == Stage.START,
            "added": states["stage"] == Stage.ADDED,
            **self._destinations,
        }
        sums = {name: amounts[each][~central[each]].sum(axis=0) for name, each in rows.items()}
        sums["star"] = amounts[self._last[self._fates == "star"]].sum(axis=0)
        entered = sums["starting"] + sums["added"]
        missing = entered - sum(sums[name] for name in self._destinations)
        error = np.divide(np.abs(missing), entered, out=0 * missing, where=entered > 0)
        return table(quantity=_texts(("mass", "iron", "water")), **sums, error=error)

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self._states)

    @cached_property
    def _order(self) -> Rows:
        """The bodies: the living first, and the heaviest first among those."""
        return np.lexsort((-self._states["mass"][self._last], self._fates != "present"))

    @cached_property
    def _colliders(self) -> Rows:
        """The two states that enter each collision."""
        return np.flatnonzero(self._states["stage"] == Stage.BEFORE).reshape(-1, 2)

    @cached_property
    def _origin_of_source(self) -> Rows:
        """The row of `starting` for each state at which material enters."""
        sources = self._states[self._flow.sources]
        keys = sources["body"] + len(self._lives) * (sources["stage"] == Stage.ADDED)
        return np.asarray(np.unique(keys, return_inverse=True)[1])

    @cached_property
    def _destinations(self) -> dict[str, Rows]:
        """The states in which material ends, with the central body counted under "star"."""
        central = self.bodies.name == self.central
        present = self._fates == "present"
        groups = {"present": self._last[present & ~central], "star": self._last[present & central]}
        return groups | {ledger: self._ledger(ledger) for ledger in LEDGERS}

    def _ledger(self, ledger: str) -> Rows:
        if ledger in ("dust", "lost"):
            return np.flatnonzero(self._states["stage"] == Stage[ledger.upper()])
        return self._last.compress(self._fates == ledger)

    def _by_origin(self, values: Floats) -> Floats:
        totals = np.zeros((self._origin_of_source.max(initial=NONE) + 1, *values.shape[1:]))
        for origin, value in zip(self._origin_of_source.tolist(), values, strict=True):
            totals[origin] += value
        return totals

    def _state_table(self, states: NDArray[Any]) -> Table:
        return table(
            name=np.append(self.bodies.name, "")[states["body"]],
            body=states["body"],
            stage=_texts(stage.name.lower() for stage in Stage)[states["stage"]],
            event=states["event"],
            **{column: states[column] for column in MEASURED},
        )
