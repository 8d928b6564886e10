"""`History`: reading a log, and the questions that can be asked about one body."""

import math
import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from collml.errors import InputError
from collml.history.chronicle import NONE, Chronicle, Stage
from collml.history.flow import MATERIALS, Floats, Rows
from collml.history.reading import records_of
from collml.history.records import LogError, LogWarning
from collml.history.tables import LEDGERS, RunTables, Table, table

# Tracing many bodies in one pass costs little more than tracing one, so `origins` takes a body's
# neighbours in mass along, and remembers them. These bound its memory.
MOST_AT_ONCE = 512
NUMBERS_A_PASS = 2**22  # sources times bodies
PASSES_KEPT = 8


class History(RunTables):
    """One run, as its log tells it. See docs/history.md."""

    @classmethod
    def read(cls, log: str | os.PathLike[str]) -> Self:
        """Reads the log of any host and version. A damaged one raises `LogError`; anything that is
        left out, such as a last line cut off by a crash, gives a `LogWarning` and is in `notes`."""
        notes: list[str] = []
        chronicle = Chronicle(notes.append)
        place = ""
        try:
            for number, record in records_of(Path(log), notes.append):
                try:
                    chronicle.add(record)
                except LogError:
                    place = f", line {number}"
                    raise
        except LogError as error:
            raise LogError(f"{log}{place}: {error}") from None
        history = cls(chronicle, notes)
        for note in notes:
            warnings.warn(f"{log}: {note}", LogWarning, stacklevel=2)
        return history

    def origins(self, name: str, material: str | None = None) -> dict[str, float]:
        """The mass that a body has from each starting body; a dead body's is that at its end.

        `material` limits it to "iron", "mantle" or "water".
        """
        size = min(max(NUMBERS_A_PASS // max(len(self._flow.sources), 1), 1), MOST_AT_ONCE)
        block, column = divmod(int(self._rank[self._find(name)]), size)
        if (block, material) not in self._passes:
            rows = self._last[self._order[block * size : (block + 1) * size], None]
            masses = self._flow.backward(list(rows), self._materials(material))
            if len(self._passes) == PASSES_KEPT:
                del self._passes[next(iter(self._passes))]
            self._passes[block, material] = self._by_origin(masses)
        return self._named(self._passes[block, material][:, column])

    def ledger_origins(self, ledger: str, material: str | None = None) -> dict[str, float]:
        """The same for what has left the run as "ejected", "removed", "dust" or "lost"."""
        if ledger not in LEDGERS:
            raise InputError(f"ledger must be one of {', '.join(LEDGERS)}; got {ledger!r}")
        masses = self._flow.backward([self._ledger(ledger)], self._materials(material))
        return self._named(self._by_origin(masses)[:, 0])

    def tracer(
        self,
        values: Mapping[str, float] | ArrayLike,
        material: str | None = None,
        concentration: Mapping[str, float] | ArrayLike = 1.0,
    ) -> dict[str, float]:
        """Every body's mean of `values` over its origins, weighted by mass times `concentration`.

        Both are given by starting body's name, or in the order of `starting`. `material` is the
        part that carries the tracer. A body gets NaN if it has none of that part, or has some from
        a starting body without a value.
        """
        flow, materials = self._flow, self._materials(material)
        weights = self._for_each_source(concentration, "concentration")
        if (weights < 0).any():
            raise InputError("concentration must not be negative")
        amounts = flow.amounts[flow.sources]
        carrier = np.where(amounts > 0, amounts * weights, 0)
        carried = np.where(carrier != 0, carrier * self._for_each_source(values, "values"), 0)
        total, weight = (
            flow.forward(each)[self._last, materials].sum(axis=1) for each in (carried, carrier)
        )
        means = np.divide(total, weight, out=np.full_like(total, math.nan), where=weight > 0)
        return dict(zip(self._names, means.tolist(), strict=True))

    def growth(self, name: str) -> Table:
        """A body's rows of `states`: at its start, and after each collision or change."""
        states = self._states[self._rows_of(self._find(name))]
        own = Stage.START, Stage.FRAGMENT, Stage.REMNANT, Stage.CHANGED, Stage.LEAVING
        return self._state_table(states[np.isin(states["stage"], own)])

    def merger_tree(self, name: str) -> Table:
        """The collisions of a body, of the bodies that ended in it, and so on, in order of time.

        Each row sees one collision from the side of `body`. If `merged`, `other` ended there and
        its collisions are in the table too; otherwise `other` is not followed.
        """
        states = self._states
        found: dict[int, tuple[int, int, int, bool]] = {}
        branches = [(self._find(name), 0, NONE)]
        while branches:
            index, depth, joining = branches.pop()
            for event, own, other in zip(*self._impacts_of(index), strict=True):
                if event != joining:
                    partner = int(states["body"][other])
                    merged = self._ends_in(partner, event) and not self._ends_in(index, event)
                    found.setdefault(event, (own, other, depth, merged))
                    if merged:
                        branches.append((partner, depth + 1, event))
        events = np.array(sorted(found), np.int64)
        own, other, depths, joined = np.array([found[e] for e in events], np.int64).reshape(-1, 4).T
        names = self.bodies.name
        return table(
            event=events,
            time=self.events.time[events],
            body=names[states["body"][own]],
            other=names[states["body"][other]],
            m_body=states["mass"][own],
            m_other=states["mass"][other],
            regime=self.events.regime[events],
            merged=joined.astype(bool),
            depth=depths,
        )

    def last_giant_impact(self, name: str, mass_ratio: float = 0.1) -> Any:
        """The row of `events` in which a body last met one of at least `mass_ratio` times its own
        mass, whatever the outcome; None if it never did."""
        if not mass_ratio >= 0:
            raise InputError(f"mass_ratio must be 0 or more; got {mass_ratio!r}")
        events, own, other = self._impacts_of(self._find(name))
        masses = self._states["mass"]
        giant = events[masses[other] >= mass_ratio * masses[own]]
        return self.events[giant[-1]] if giant.size else None

    @cached_property
    def _passes(self) -> dict[tuple[int, str | None], Floats]:
        return {}

    @cached_property
    def _rank(self) -> Rows:
        return np.argsort(self._order)

    @cached_property
    def _rows_by_body(self) -> tuple[Rows, Rows]:
        rows = np.argsort(self._states["body"], kind="stable")
        return rows, np.searchsorted(self._states["body"][rows], range(len(self._lives) + 1))

    def _rows_of(self, index: int) -> Rows:
        rows, bounds = self._rows_by_body
        return rows[bounds[index] : bounds[index + 1]]

    def _impacts_of(self, index: int) -> tuple[Rows, Rows, Rows]:
        """A body's events, and its own state and the other body's as they entered each."""
        rows = self._rows_of(index)
        own = rows[self._states["stage"][rows] == Stage.BEFORE]
        events = self._states["event"][own]
        return events, own, self._colliders[events].sum(axis=1) - own

    def _ends_in(self, index: int, event: int) -> bool:
        final = self._states[self._rows_of(index)[-1]]
        return bool(final["stage"] == Stage.BEFORE and final["event"] == event)

    def _find(self, name: str) -> int:
        if name not in self._index:
            raise InputError(f"the log has no body with the name {name!r}")
        return self._index[name]

    def _materials(self, material: str | None) -> slice:
        if material is None:
            return slice(None)
        if material not in MATERIALS:
            raise InputError(f"material must be one of {', '.join(MATERIALS)}; got {material!r}")
        if not self.has_compositions:
            raise LogError(f"version 0.1.0 logged no compositions, so {material} cannot be traced")
        return slice(MATERIALS.index(material), MATERIALS.index(material) + 1)

    def _named(self, masses: Floats) -> dict[str, float]:
        held = np.flatnonzero(masses)
        return dict(zip(self.starting["name"][held].tolist(), masses[held].tolist(), strict=True))

    def _for_each_source(self, given: Any, argument: str) -> Floats:
        """A column, from a mapping by name (or a pandas Series), a sequence or one number."""
        names = self.starting.name.tolist()
        if hasattr(given, "keys"):
            given = dict(given)
            if strangers := given.keys() - set(names):
                raise InputError(f"{argument} has {strangers.pop()!r}, which is no starting body")
            given = [given.get(name, math.nan) for name in names]
        try:
            values = np.broadcast_to(np.asarray(given, float), len(names))
        except (TypeError, ValueError):
            raise InputError(
                f"{argument} must give a number by name, or for each of the {len(names)} rows of "
                "history.starting"
            ) from None
        return values[self._origin_of_source, None]
