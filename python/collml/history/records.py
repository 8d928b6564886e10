"""The lines of a log in format 2, as docs/log.md describes them."""

import math
from typing import Annotated, Literal

from msgspec import Meta, Struct

from collml.errors import CollmlError

FORMAT_VERSION = 2

Vector = tuple[float, float, float]
Size = Annotated[float, Meta(ge=0)]
Unit = Annotated[float, Meta(gt=0)]
Fraction = Annotated[float, Meta(ge=-1e-9, le=1 + 1e-9)]
Count = Annotated[int, Meta(ge=0, lt=2**53)]

UNKNOWN = (math.nan, math.nan, math.nan)


class LogError(CollmlError, ValueError):
    """A log is damaged, too new, or lacks what was asked of it."""


class LogWarning(UserWarning):
    """Part of a log was left out, or does not add up."""


class Body(Struct, gc=False):
    name: str
    mass: Size
    radius: Size
    pos: Vector
    vel: Vector
    spin: Vector
    core: Fraction
    water: Fraction


class Orbit(Struct, gc=False):
    a: float | None = None
    e: float | None = None
    inc_deg: float | None = None


class Units(Struct, frozen=True):
    """G, and an Earth mass and an astronomical unit in the host's units."""

    G: Unit
    earth_mass: Unit
    au: Size | None


class Version(Struct):
    """What the first line of every format has, now and later."""

    format_version: int = FORMAT_VERSION


class Line(Struct, tag_field="record", gc=False):
    time: float


class Settings(Line, tag="run"):
    format_version: Literal[2]
    host: str
    version: str
    model: str
    fingerprint: str
    units: Units | None
    options: dict[str, str]
    collisions: Count
    central: str | None

    @property
    def migrated(self) -> bool:
        return self.version == "0.1.0"


class Entry(Line, tag="body"):
    body: Body
    orbit: Orbit | None = None


class Change(Line, tag="change"):
    body: Body


class Rename(Line, tag="rename", rename={"old": "from", "new": "to"}):
    old: str
    new: str


class Removal(Line, tag="removal"):
    fate: Literal["ejected", "star", "removed"]
    body: Body


class Predicted(Struct, gc=False):
    m_largest: float | None = None
    m_second: float | None = None
    m_debris: float | None = None


class Dust(Struct, gc=False):
    mass: Size
    core: Fraction
    water: Fraction


class Lost(Struct, gc=False):
    energy: float | None
    momentum: Vector
    angular_momentum: Vector


class Summary(Line):
    """The keys of a collision that version 0.1.0 also wrote."""

    number: Count
    target: str
    impactor: str
    m_target: Size
    m_impactor: Size
    v_ratio: float | None
    angle_deg: float | None
    model: str
    regime: str
    extrapolated: bool
    xi: float | None
    xi_sigma: float | None
    p_runner: float | None
    m_largest: Size
    m_second: Size
    m_debris: Size
    fragments: Count
    energy_change: float | None


class Collision(Summary, tag="collision"):
    predicted: Predicted
    place: Vector | None
    speed: float | None
    impact_energy: float | None
    before: tuple[Body, Body]
    after: list[Body]
    dust: Dust
    lost: Lost
    orbit: Orbit | None = None


Record = Settings | Entry | Change | Rename | Removal | Collision
