"""What `resolve` takes and returns."""

from functools import partial
from typing import Any, NamedTuple

from collml.errors import InputError
from collml.runtime import _scalars
from collml.runtime.native import ffi, lib
from collml.runtime.outcome import DEFAULT_CORE

PRESETS = {
    name: getattr(lib, f"COLLML_UNITS_{name.upper()}")
    for name in ("si", "cgs", "au_day", "au_year", "au_g1")
}

FIELDS: int = lib.COLLML_BODY_FIELDS
RESULTS: int = lib.COLLML_RESULT_FIELDS
VECTORS = ("pos", "vel", "spin", "debris_axis", "unheld")
INTEGERS = ("count", "target", "regime", "status")


class Units(NamedTuple):
    """A host's own units."""

    G: float
    earth_mass: float


def units_of(units: str | Units) -> Units:
    if isinstance(units, Units):
        return units
    settings = ffi.new("collml_settings *")
    if lib.collml_settings_init(PRESETS.get(str(units).lower(), -1), settings) < 0:
        raise InputError.of("units", f"must be a Units or one of {', '.join(PRESETS)}", repr(units))
    return Units(settings.G, settings.earth_mass)


class Body(NamedTuple):
    """One body, or many if its fields are arrays, whose vectors then lie along the last axis.

    `core` and `water` are the mass fractions of iron and water, and `spin` is an angular momentum.
    """

    mass: Any
    radius: Any
    pos: Any
    vel: Any
    core: Any = DEFAULT_CORE
    spin: Any = (0.0, 0.0, 0.0)
    water: Any = 0.0


def place_of(kind: str, name: str) -> int | slice:
    """Where a field of a "body" or a "result" lies in its array."""
    start: int = getattr(lib, f"COLLML_{kind}_{name}".upper())
    return slice(start, start + 3) if name in VECTORS else start


def _result(name: str) -> Any:
    place = place_of("result", name)

    def read(hit: "Hit") -> Any:
        return hit._result(name, place)

    return property(read)


class Hit:
    """What a collision leaves, read-only; docs/resolving.md describes each field.

    Fields become Python objects when they are read.
    """

    __slots__ = ("_doubles", "_settings")

    debris_axis = _result("debris_axis")
    v_ratio = _result("v_ratio")
    angle_deg = _result("angle_deg")
    speed = _result("speed")
    xi = _result("xi")
    xi_sigma = _result("xi_sigma")
    p_runner = _result("p_runner")
    m_largest = _result("m_largest")
    m_second = _result("m_second")
    m_debris = _result("m_debris")
    orbital_energy = _result("orbital_energy")
    energy_loss = _result("energy_loss")
    unheld = _result("unheld")
    count = _result("count")
    target = _result("target")
    regime = _result("regime")
    status = _result("status")

    def __init__(self, doubles: Any, settings: bytes) -> None:
        """`doubles` holds the results of `collml_resolve_general`, and then its bodies."""
        self._doubles = doubles
        self._settings = settings

    def _result(self, name: str, place: int | slice) -> Any:
        value: Any = memoryview(self._doubles).cast("d")[place]
        return tuple(value) if name in VECTORS else int(value) if name in INTEGERS else value

    def _bodies(self, first: int, count: int | None) -> tuple[Body, ...]:
        start = RESULTS + first * FIELDS
        count = (len(self._doubles) // 8 - start) // FIELDS if count is None else count
        return _scalars.bodies(Body, self._doubles, start, count)

    remnants: Any = property(
        partial(_scalars.remnants, Body, "_doubles"),
        doc="Zero to two bodies, largest first; after a miss, the two that came in.",
    )

    @property
    def debris(self) -> Body:
        """The rest of the mass, materials, momentum and angular momentum, but for the dust."""
        return self._bodies(lib.COLLML_PART_DEBRIS, 1)[0]

    @property
    def dust(self) -> Body:
        """The share of the debris that the setting `dust` took out."""
        return self._bodies(lib.COLLML_PART_DUST, 1)[0]

    @property
    def fragments(self) -> tuple[Body, ...]:
        """The debris in pieces, heaviest first, if `resolve` was given `max_fragments`."""
        return self._bodies(lib.COLLML_PARTS, None)

    def _asdict(self) -> dict[str, Any]:
        names = (name for name, value in vars(Hit).items() if isinstance(value, property))
        return {name: getattr(self, name) for name in names}

    def __eq__(self, other: object) -> bool:
        return type(other) is Hit and self._doubles == other._doubles

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({fields})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._doubles, self._settings)
