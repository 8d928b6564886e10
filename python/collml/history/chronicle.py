"""Replays a log's records into arrays: the collisions, and every state that a body was seen in.

The states form a graph. A collision, a change or a removal consumes one or two states, and the
states that it makes point back at those.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from collml.history.records import (
    UNKNOWN,
    Body,
    Change,
    Collision,
    Entry,
    LogError,
    Orbit,
    Record,
    Removal,
    Rename,
    Settings,
    Summary,
)

ROUNDING = 1e-12  # of a body's mass; a smaller difference is no change
NONE = -1


class Stage(IntEnum):
    START = 0  # this and the next are where material enters the run
    ADDED = 1
    BEFORE = 2  # a collider at the impact; the graph uses its previous state
    REMNANT = 3
    FRAGMENT = 4
    DUST = 5
    CHANGED = 6
    LOST = 7
    LEAVING = 8


POSITION, VELOCITY, SPIN = ("x", "y", "z"), ("vx", "vy", "vz"), ("spin_x", "spin_y", "spin_z")
MOMENTUM = tuple(f"lost_momentum_{axis}" for axis in POSITION)
ANGULAR_MOMENTUM = tuple(f"lost_angular_momentum_{axis}" for axis in POSITION)
ORBIT = ("a", "e", "inc_deg")
MEASURED = ("time", "mass", "radius", "core", "water", *POSITION, *VELOCITY, *SPIN)

# `first` and `second` are the consumed states, and `home` is the one that this state continues.
_LINKS = ("body", "stage", "event", "first", "second", "home")
STATE = np.dtype([(name, "i4") for name in _LINKS] + [(name, "f8") for name in MEASURED])
_pack_state = struct.Struct(f"={len(_LINKS)}i{len(MEASURED)}d").pack

_SUMMARY = ("number", "time", *Summary.__struct_fields__[2:])
_OPTIONAL = ("predicted_largest", "predicted_second", "predicted_debris", "speed", "impact_energy")
_KINDS = dict.fromkeys(("target", "impactor", "model", "regime"), "O")
_KINDS |= {"number": "i8", "fragments": "i8", "extrapolated": "?"}
_COLUMNS = (*_SUMMARY, *_OPTIONAL, "m_dust", "lost_energy", *ORBIT, *POSITION)
EVENT = np.dtype(
    [(name, _KINDS.get(name, "f8")) for name in (*_COLUMNS, *MOMENTUM, *ANGULAR_MOMENTUM)]
)
_event_fields = attrgetter(
    *_SUMMARY,
    *("predicted.m_largest", "predicted.m_second", "predicted.m_debris"),
    *("speed", "impact_energy", "dust.mass", "lost.energy"),
)
_elements = attrgetter(*ORBIT)
_NO_ORBIT = Orbit()
_EVENTS_A_BLOCK = 4096


@dataclass(slots=True)
class Life:
    """One body from its first state to its last."""

    index: int
    name: str
    first_name: str
    first: int
    last: int
    latest: Body | None  # while it lives
    orbit: Orbit = _NO_ORBIT  # at the start
    fate: str = "present"


class Chronicle:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.settings: list[Settings] = []
        self.lives: list[Life] = []
        self.central: Life | None = None
        self._note = note
        self._living: dict[str, Life] = {}
        self._states = bytearray()
        self._rows = 0
        self._blocks: list[NDArray[Any]] = []
        self._events: list[tuple[Any, ...]] = []
        self._event_count = 0
        self._next_number = 0
        self._unlogged_changes = 0
        # After a gap the bodies are listed again; these have not yet been.
        self._missing: dict[str, Life] = {}

    def add(self, record: Record) -> None:
        if not self.settings and not isinstance(record, Settings):
            raise LogError("the log's first line, with the units and options, is missing")
        if self._missing and not isinstance(record, Entry):
            self._end_roll_call()
        if isinstance(record, Collision):
            self._collide(record)
        elif isinstance(record, Entry):
            self._enter(record)
        elif isinstance(record, Change):
            self._change(self._life(record.body.name), record.time, record.body)
        elif isinstance(record, Removal):
            self._leave(self._observed(record.time, record.body), record)
        elif isinstance(record, Rename):
            life = self._life(record.old)
            del self._living[record.old]
            self._name(life, record.new)
        else:
            self._configure(record)

    def finish(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The events and the states."""
        self._end_roll_call()
        if self._unlogged_changes:
            self._note(
                f"{self._unlogged_changes} times a body had changed with no line that says so; "
                "the difference counts as added or lost material"
            )
        events = np.concatenate([*self._blocks, np.array(self._events, EVENT)])
        return events, np.frombuffer(self._states, STATE)

    def _state(
        self,
        index: int,
        stage: Stage,
        time: float,
        body: Body,
        event: int = NONE,
        first: int = NONE,
        second: int = NONE,
        home: int = NONE,
    ) -> int:
        self._states += _pack_state(
            index, stage, event, first, second, home,
            time, body.mass, body.radius, body.core, body.water, *body.pos, *body.vel, *body.spin,
        )  # fmt: skip
        self._rows += 1
        return self._rows - 1

    def _life(self, name: str) -> Life:
        try:
            return self._living[name]
        except KeyError:
            raise LogError(f"{name!r} is not in the run; lines above are missing") from None

    def _begin(self, row: int, body: Body) -> Life:
        life = Life(len(self.lives), body.name, body.name, row, row, body)
        self.lives.append(life)
        self._name(life, body.name)
        return life

    def _name(self, life: Life, name: str) -> None:
        if name in self._living:
            raise LogError(f"two living bodies are named {name!r}")
        life.name, self._living[name] = name, life

    def _end(self, life: Life, fate: str) -> None:
        del self._living[life.name]
        life.fate, life.latest = fate, None

    def _configure(self, settings: Settings) -> None:
        if self.settings:
            migrated = self.settings[-1].migrated
            if settings.collisions < self._next_number and not migrated:
                raise LogError("a second run begins here; give each run a log of its own")
            if settings.collisions > self._next_number:
                self._note(
                    f"collisions {self._next_number} to {settings.collisions - 1} are absent"
                )
            if migrated or settings.collisions > self._next_number:
                self._missing = dict(self._living)
        elif settings.collisions:
            self._note(
                f"the log begins at collision {settings.collisions}, so the bodies of that moment "
                "count as the starting bodies"
            )
        self.settings.append(settings)
        self._next_number = settings.collisions
        self.central = self._living.get(settings.central or "", self.central)

    def _enter(self, entry: Entry) -> None:
        body = entry.body
        if body.name not in self._living and self._missing:
            self._name_old_fragment(body)
        if body.name in self._living:
            self._missing.pop(body.name, None)
            self._change(self._living[body.name], entry.time, body)
        else:
            row = self._state(len(self.lives), Stage.START, entry.time, body)
            self._begin(row, body).orbit = entry.orbit or _NO_ORBIT
        if body.name == self.settings[-1].central and not self.central:
            self.central = self._living[body.name]

    def _name_old_fragment(self, body: Body) -> None:
        """Version 0.1.0 left its fragments unnamed, so their masses must identify them."""
        for name, life in self._missing.items():
            if name.startswith("fragment ") and life.latest and life.latest.mass == body.mass:
                del self._missing[name], self._living[name]
                self._name(life, body.name)
                return

    def _end_roll_call(self) -> None:
        for life in self._missing.values():
            assert life.latest
            self._leave(life, Removal(self.settings[-1].time, "removed", life.latest))
        self._missing = {}

    def _observed(self, time: float, body: Body) -> Life:
        """The body's life, brought up to date if the log has missed a change."""
        life = self._life(body.name)
        known = life.latest
        assert known
        if (
            abs(body.mass - known.mass) > ROUNDING * body.mass
            or abs(body.core - known.core) > ROUNDING
            or abs(body.water - known.water) > ROUNDING
        ):
            self._unlogged_changes += 1
            self._change(life, time, body)
        return life

    def _change(self, life: Life, time: float, body: Body) -> None:
        known, old = life.latest, life.last
        assert known
        life.latest = body
        start = old * STATE.itemsize
        state = np.frombuffer(self._states[start : start + STATE.itemsize], STATE)[0]
        if state["stage"] == Stage.START and state["time"] == time:  # still setting up
            self._state(life.index, Stage.START, time, body)
            self._states[start : start + STATE.itemsize] = self._states[-STATE.itemsize :]
            del self._states[-STATE.itemsize :]
            self._rows -= 1
            return
        gained, lost = _surplus(body, known), _surplus(known, body)
        added = self._state(life.index, Stage.ADDED, time, gained) if gained else NONE
        life.last = self._state(life.index, Stage.CHANGED, time, body, NONE, old, added, old)
        if lost:
            self._state(life.index, Stage.LOST, time, lost, NONE, old, added)

    def _leave(self, life: Life, removal: Removal) -> None:
        old = life.last
        life.last = self._state(
            life.index, Stage.LEAVING, removal.time, removal.body, NONE, old, NONE, old
        )
        self._end(life, removal.fate)
        if removal.fate != "star":
            return
        star = self.central
        if not star or not star.latest:
            life.fate = "removed"
            return
        old, star.latest = star.last, _swallowing(star.latest, removal.body)
        star.last = self._state(
            star.index, Stage.CHANGED, removal.time, star.latest, NONE, old, life.last, old
        )

    def _collide(self, collision: Collision) -> None:
        if collision.number != self._next_number and not self.settings[-1].migrated:
            raise LogError(
                f"collision {collision.number} stands where {self._next_number} should; "
                "lines are missing or repeated"
            )
        time, event, state = collision.time, self._event_count, self._state
        a, b = collision.before
        target, impactor = self._observed(time, a), self._observed(time, b)
        first, second = target.last, impactor.last
        state(target.index, Stage.BEFORE, time, a, event)
        state(impactor.index, Stage.BEFORE, time, b, event)

        count = len(collision.after) - collision.fragments
        ending = {target.name: target, impactor.name: impactor}
        if len(ending) < 2 or not 0 <= count <= 2 or not (collision.after or collision.dust.mass):
            raise LogError("the bodies before and after this collision do not fit together")
        for body in collision.after[:count]:
            life = ending.pop(body.name, None)
            if life is None:
                raise LogError(f"the remnant {body.name!r} has neither collider's name")
            # A lone remnant continues the heavier body, whichever name it keeps.
            home = life.last if count == 2 else second if b.mass > a.mass else first
            life.last = state(life.index, Stage.REMNANT, time, body, event, first, second, home)
            life.latest = body
        fate = "star" if target is self.central else "merged" if count else "destroyed"
        for life in ending.values():
            self._end(life, fate)
        for body in collision.after[count:]:
            row = state(len(self.lives), Stage.FRAGMENT, time, body, event, first, second)
            self._begin(row, body)
        if (dust := collision.dust).mass:
            state(
                NONE,
                Stage.DUST,
                time,
                _matter(dust.mass, dust.core, dust.water),
                event,
                first,
                second,
            )
        self._tabulate(collision)

    def _tabulate(self, collision: Collision) -> None:
        self._events.append(
            _event_fields(collision)
            + _elements(collision.orbit or _NO_ORBIT)
            + (collision.place or UNKNOWN)
            + collision.lost.momentum
            + collision.lost.angular_momentum
        )
        if len(self._events) == _EVENTS_A_BLOCK:
            self._blocks.append(np.array(self._events, EVENT))
            self._events.clear()
        self._event_count += 1
        self._next_number = collision.number + 1


def _matter(mass: float, core: float, water: float) -> Body:
    return Body("", mass, math.nan, UNKNOWN, UNKNOWN, UNKNOWN, core, water)


def _swallowing(star: Body, body: Body) -> Body:
    mass = star.mass + body.mass
    share = body.mass / mass if mass else 0
    core, water = (body.core - star.core) * share, (body.water - star.water) * share
    return replace(star, mass=mass, core=star.core + core, water=star.water + water)


def _surplus(body: Body, other: Body) -> Body | None:
    """The material that `body` has beyond `other`, if any."""
    iron = body.mass * body.core - other.mass * other.core
    water = body.mass * body.water - other.mass * other.water
    mass = body.mass - other.mass
    if not math.isnan(iron):
        mantle, iron, water = (max(part, 0) for part in (mass - iron - water, iron, water))
        mass = iron + mantle + water
    return _matter(mass, iron / mass, water / mass) if mass > ROUNDING * body.mass else None
