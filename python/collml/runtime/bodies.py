"""What `resolve` takes and returns."""

import struct
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from collml.errors import InputError
from collml.runtime.native import buffer, ffi, lib, new_tuple
from collml.runtime.outcome import DEFAULT_CORE

PRESETS = {
    name: getattr(lib, f"COLLML_UNITS_{name.upper()}")
    for name in ("si", "cgs", "au_day", "au_year", "au_g1")
}

_SIZE = ffi.sizeof("collml_body")
_BODY = struct.Struct(f"{_SIZE // 8}d")
_pack, _unpack = _BODY.pack, _BODY.iter_unpack


class Units(NamedTuple):
    """A host's own units."""

    G: float
    earth_mass: float


def units_of(units: str | Units) -> Units:
    if isinstance(units, Units):
        return units
    settings = ffi.new("collml_settings *")
    if lib.collml_settings_init(PRESETS.get(str(units).lower(), -1), settings) < 0:
        raise InputError(f"units must be a Units or one of {', '.join(PRESETS)}; got {units!r}")
    return Units(settings.G, settings.earth_mass)


class Body(NamedTuple):
    """`core` is the iron mass fraction and `spin` an angular momentum."""

    mass: float
    radius: float
    pos: Sequence[float]
    vel: Sequence[float]
    core: float = DEFAULT_CORE
    spin: Sequence[float] = (0.0, 0.0, 0.0)


def packed(body: Body) -> bytes:
    """The bytes of a `collml_body`."""
    try:
        mass, radius, (x, y, z), (vx, vy, vz), core, (sx, sy, sz) = body
        return _pack(mass, radius, x, y, z, vx, vy, vz, core, sx, sy, sz)
    except (TypeError, ValueError, struct.error):
        raise InputError(
            f"a Body needs a number for mass, radius and core, and three for pos, vel and spin; "
            f"got {body!r}"
        ) from None


def bodies_of(pointer: Any, count: int) -> tuple[Body, ...]:
    """The `collml_body` values that start at `pointer`."""
    bodies: tuple[Body, ...] = ()
    for m, r, x, y, z, vx, vy, vz, core, sx, sy, sz in _unpack(buffer(pointer, count * _SIZE)):
        bodies += (new_tuple(Body, (m, r, (x, y, z), (vx, vy, vz), core, (sx, sy, sz))),)
    return bodies


class Hit:
    """`collml_hit` of collml.h, read-only. Fields become Python objects when they are read."""

    __slots__ = ("_settings", "_struct")

    v_ratio: float
    angle_deg: float
    xi: float
    xi_sigma: float
    p_runner: float
    orbital_energy: float
    energy_loss: float
    target: int
    regime: int
    status: int

    def __init__(self, struct: Any, settings: Any) -> None:
        self._struct = struct
        self._settings = settings

    @property
    def remnants(self) -> tuple[Body, ...]:
        """Zero to two bodies, largest first; after a miss, the two that came in."""
        return bodies_of(self._struct, self._struct.count)  # they are its first field

    @property
    def debris(self) -> Body:
        """The rest of the mass, iron, momentum and angular momentum."""
        return bodies_of(ffi.addressof(self._struct.debris), 1)[0]

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("remnants", "debris", *Hit.__annotations__)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and self._asdict() == other._asdict()

    def __repr__(self) -> str:
        return f"Hit({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_hit, (bytes(ffi.buffer(self._struct)), bytes(ffi.buffer(self._settings)))


def _restore_hit(hit: bytes, settings: bytes) -> Hit:
    restored = Hit(ffi.new("collml_hit *"), ffi.new("collml_settings *"))
    ffi.buffer(restored._struct)[:] = hit
    ffi.buffer(restored._settings)[:] = settings
    return restored


for _name in Hit.__annotations__:
    setattr(Hit, _name, property(attrgetter(f"_struct.{_name}")))
