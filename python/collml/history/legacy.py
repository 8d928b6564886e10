"""The two logs of version 0.1.0, which have collisions and masses, and nothing about bodies.

Bodies are inferred from the collisions. What the log does not have becomes NaN.
"""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator

import msgspec

from collml.history.records import (
    UNKNOWN,
    Body,
    Collision,
    Dust,
    Entry,
    Lost,
    Predicted,
    Record,
    Settings,
    Summary,
    Units,
)

REBOUND_MARK = b'{"number":'
MERCURY_HEADER = b"time id1 id2 m1 m2 m_largest m_second m_debris"
FRAGMENT_PREFIX = "collml-"
MERCURY_UNITS = Units(G=2.959122082855911e-4, earth_mass=3.0034896e-6, au=1.0)
LONGEST_STEP = 100.0  # days; Mercury logs the collisions of one step in any order
STAR_OVER_DISC = 1000


def _body(name: str, mass: float) -> Body:
    return Body(name, mass, math.nan, UNKNOWN, UNKNOWN, UNKNOWN, math.nan, math.nan)


class OldLog:
    """Collects the lines, dropping those that a restart from an earlier snapshot has replaced."""

    host: str
    units: Units | None = None

    def __init__(self) -> None:
        self.events: list[tuple[int, Summary]] = []
        self.replaced = 0

    def add(self, number: int, line: bytes) -> None:
        raise NotImplementedError

    def rewind(self, undone: Callable[[Summary], bool]) -> None:
        while self.events and undone(self.events[-1][1]):
            self.events.pop()
            self.replaced += 1

    def records(
        self, note: Callable[[str], None], following: Record | None = None
    ) -> Iterator[tuple[int, Record]]:
        """`following` is the first line that a later version wrote to the same file."""
        if isinstance(following, Settings):
            self.undo_from(following)
        if self.replaced:
            note(f"{self.replaced} collisions that a restart replaced were left out")
        if not self.events:
            return
        starting: list[Body] = []
        collisions = self._collisions(starting)
        starting.sort(key=lambda body: body.mass)
        rest = sum(body.mass for body in starting[:-1])
        star = starting[-1].name if starting[-1].mass > STAR_OVER_DISC * rest > 0 else None
        number, first = self.events[0]
        models = {event.model for _, event in self.events}
        model = min(models - {"merge"}, default="merge")
        yield (
            number,
            Settings(
                math.nan, 2, self.host, "0.1.0", model, "", self.units, {}, first.number, star
            ),
        )
        yield from ((number, Entry(math.nan, body)) for body in starting)
        yield from collisions

    def undo_from(self, restart: Settings) -> None:
        self.rewind(lambda event: event.number >= restart.collisions)

    def _collisions(self, starting: list[Body]) -> list[tuple[int, Collision]]:
        """Fragments were not named, but those of one collision had equal masses, which tell them
        from starting bodies when they next collide."""
        living: set[str] = set()
        unnamed: defaultdict[float, list[Body]] = defaultdict(list)
        collisions = []
        for number, event in self.events:
            before = _body(event.target, event.m_target), _body(event.impactor, event.m_impactor)
            for body in (body for body in before if body.name not in living):
                if body.name.startswith(FRAGMENT_PREFIX) and unnamed[body.mass]:
                    unnamed[body.mass].pop().name = body.name
                else:
                    starting.append(body)
            masses = zip(before, (event.m_largest, event.m_second), strict=True)
            remnants = [_body(parent.name, mass) for parent, mass in masses if mass > 0]
            living -= {event.target, event.impactor}
            living |= {body.name for body in remnants}
            fragments = [
                _body(f"fragment {index + 1} of {event.number}", event.m_debris / event.fragments)
                for index in range(event.fragments)
            ]
            for fragment in fragments:
                unnamed[fragment.mass].append(fragment)
            collision = Collision(
                **msgspec.structs.asdict(event),
                predicted=Predicted(),
                place=None,
                speed=None,
                impact_energy=None,
                before=before,
                after=remnants + fragments,
                dust=Dust(0 if fragments else event.m_debris, math.nan, math.nan),
                lost=Lost(None, UNKNOWN, UNKNOWN),
            )
            collisions.append((number, collision))
        return collisions


class ReboundLog(OldLog):
    """Numbered lines of JSON, in which Python's NaN may stand."""

    host = "rebound"
    MOST_FRAGMENTS = 100_000

    def add(self, number: int, line: bytes) -> None:
        # After a crash in mid-line, the restarted job went on writing on the same line.
        event = msgspec.convert(json.loads(line[max(line.rfind(REBOUND_MARK), 0) :]), Summary)
        if event.fragments > self.MOST_FRAGMENTS:
            raise msgspec.ValidationError(f"{event.fragments} fragments")
        self.rewind(lambda earlier: earlier.number >= event.number)
        self.events.append((number, event))


class MercuryLog(OldLog):
    """Columns without a count, so a restart shows only as time going back."""

    host = "mercury"
    units = MERCURY_UNITS

    def add(self, number: int, line: bytes) -> None:
        time, target, impactor, *numbers, regime, status = line.decode("latin-1").split()
        m_target, m_impactor, largest, second, debris, speed, angle = map(float, numbers)
        fields = {
            "time": float(time),
            "number": 0,
            "target": target,
            "impactor": impactor,
            "m_target": m_target,
            "m_impactor": m_impactor,
            "v_ratio": speed,
            "angle_deg": angle,
            "model": "unknown",
            "regime": regime,
            "extrapolated": int(status) > 0,
            "m_largest": largest,
            "m_second": second,
            "m_debris": debris,
            "fragments": 0,
        }
        absent = dict.fromkeys(("xi", "xi_sigma", "p_runner", "energy_change"))
        event = msgspec.convert(fields | absent, Summary)
        self._undo_repeats_of(event)
        event.number = len(self.events)
        self.events.append((number, event))

    def _undo_repeats_of(self, event: Summary) -> None:
        if self.events and event.time < self.events[-1][1].time - LONGEST_STEP:
            self.rewind(lambda earlier: earlier.time >= event.time)
        pair = event.target, event.impactor
        for _, twin in reversed(self.events):
            if twin.time < event.time - LONGEST_STEP:
                return
            # One pair cannot collide twice within a quarter of an hour.
            if (twin.target, twin.impactor) == pair and twin.time > event.time - 0.01:
                break
        else:
            return
        self.rewind(lambda earlier: earlier.number >= twin.number)

    def undo_from(self, restart: Settings) -> None:
        self.rewind(lambda event: event.time > restart.time)
