"""The record of one collision."""

import json
from typing import Any, NamedTuple

from collml.runtime.bodies import Body


class Masses(NamedTuple):
    m_largest: float
    m_second: float
    m_debris: float


class Event(NamedTuple):
    """A collision's line of the log, in the host's units. docs/log.md describes each field."""

    number: int  # counts on across restarts
    time: float
    target: str
    impactor: str
    m_target: float
    m_impactor: float
    v_ratio: float
    angle_deg: float
    model: str  # "merge" for a hit on the star or a giant, or by a massless particle
    regime: str
    extrapolated: bool
    xi: float
    xi_sigma: float
    p_runner: float
    m_largest: float
    m_second: float
    m_debris: float  # what became fragments or dust
    fragments: int
    energy_change: float  # of the bodies in the run
    predicted: Masses  # the model's outcome, before the debris floor
    place: tuple[float, float, float]  # from the central body
    speed: float
    impact_energy: float
    before: dict[str, Body]  # target, then impactor
    after: dict[str, Body]  # the remnants, largest first, then the fragments

    @classmethod
    def from_line(cls, line: str) -> "Event":
        record = json.loads(line)
        record["predicted"] = Masses(**record["predicted"])
        record["place"] = tuple(record["place"])
        for side in ("before", "after"):
            record[side] = {body.pop("name"): _body(body) for body in record[side]}
        # JSON does not tell 0.0 from 0.
        record |= {k: float(record[k]) for k, kind in cls.__annotations__.items() if kind is float}
        return cls(*(record[name] for name in cls._fields))


def _body(fields: dict[str, Any]) -> Body:
    values: dict[str, Any] = {
        name: tuple(map(float, value)) if isinstance(value, list) else float(value)
        for name, value in fields.items()
    }
    return Body(**values)
