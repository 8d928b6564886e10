"""Resolving for NumPy arrays and Quantities, and the wording of refusals."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from collml.errors import InputError
from collml.runtime.arguments import as_floats, check_labels
from collml.runtime.arrays import Floats, pointer
from collml.runtime.bodies import (
    FIELDS,
    INTEGERS,
    RESULTS,
    VECTORS,
    Body,
    Hit,
    Units,
    place_of,
    units_of,
)
from collml.runtime.models import Models
from collml.runtime.native import ffi, lib, text
from collml.runtime.quantities import ARGUMENTS
from collml.runtime.resolving import OPTIONS, setting

_CHUNK = 1024  # pairs gathered at a time, which stay in the cache
_PLACES = {name: place_of("body", name) for name in Body._fields}

# Each preset's units of mass, length and time, as astropy spells them, and the length in metres.
_AU = 1.495978707e11
_BASES = {
    "si": ("kg", "m", "s", 1),
    "cgs": ("g", "cm", "s", 0.01),
    "au_day": ("solMass", "au", "d", _AU),
    "au_year": ("solMass", "au", "yr", _AU),
    "au_g1": ("solMass", "au", f"{1 / 0.01720209895!r} d", _AU),
}
_EARTH_RADIUS_M = 6.371e6


def _unit(name: str, units: str | Units) -> Any:
    """That of a body's field or a setting, or None if it is not known."""
    if name in ("draw", "core", "water", *OPTIONS) and not name.startswith("min_"):
        return ""
    if isinstance(units, Units):
        return None
    mass, length, time, _ = _BASES[units.lower()]
    scale, _, time = time.rpartition(" ")
    per_time = f"{1 / float(scale)!r} " if scale else ""
    return {
        **dict.fromkeys(("mass", "min_mass", "min_runner"), mass),
        **dict.fromkeys(("radius", "pos"), length),
        "vel": f"{per_time}{length} / {time}",
        "spin": f"{per_time}{mass} {length}2 / {time}",
    }.get(name)


def as_number(name: str, value: Any, units: str | Units) -> float:
    """A setting, in the host's units."""
    number = as_floats(name, value, _unit(name, units))
    if number.shape:
        raise InputError.of(name, "must be one number", f"an array of shape {number.shape}")
    return float(number)


class Hits(Hit):
    """A `Hit` of arrays. It always has two remnants, which are all zero where they do not exist."""

    __slots__ = ()

    def _result(self, name: str, place: int | slice) -> Any:
        values = self._doubles[0][..., place]
        return values.astype(np.intc) if name in INTEGERS else values

    def _bodies(self, first: int, count: int | None) -> tuple[Body, ...]:
        bodies = np.moveaxis(self._doubles[1], -2, 0)[first:][:count]
        return tuple(Body(*(body[..., place] for place in _PLACES.values())) for body in bodies)

    @property
    def remnants(self) -> tuple[Body, ...]:
        return self._bodies(lib.COLLML_PART_LARGEST, 2)

    def __eq__(self, other: object) -> bool:
        return type(other) is Hits and all(map(np.array_equal, self._doubles, other._doubles))


def _columns(a: Body, b: Body, draw: Any, units: str | Units) -> dict[str, Floats]:
    """Each field, as in "a.mass", with its one or three numbers along a last axis."""
    given = {"draw": draw}
    for label, body in ("a", a), ("b", b):
        if not isinstance(body, Body):
            raise InputError.of(label, "must be a collml.Body", repr(body))
        given |= {f"{label}.{name}": value for name, value in body._asdict().items()}
    # A table of vectors is labelled by its rows.
    check_labels(
        {
            key: v.iloc[:, 0] if hasattr(v, "iloc") and v.ndim == 2 else v
            for key, v in given.items()
            if key[2:] not in VECTORS or getattr(v, "ndim", 1) == 2
        }
    )
    columns = {}
    for key, value in given.items():
        name = key.rpartition(".")[2]
        column = as_floats(name, value, _unit(name, units))
        if name in VECTORS and column.shape[-1:] != (3,):
            raise InputError.of(name, "needs three numbers a body", f"shape {column.shape}")
        columns[key] = column if name in VECTORS else column[..., None]
    return columns


def _broadcast_shape(columns: Mapping[str, Floats]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(column.shape[:-1] for column in columns.values()))
    except ValueError:
        shapes = ", ".join(f"{key} {c.shape[:-1]}" for key, c in columns.items() if c.ndim > 1)
        raise InputError(f"the arguments do not broadcast: {shapes}") from None


def _refusal(status: int, columns: Mapping[str, Floats], statuses: Any) -> InputError:
    """Names the first impossible value. A status may blame either body, so both are shown."""
    message, name = text(lib.collml_status_message(status)), ARGUMENTS.get(status)
    index = tuple(map(int, np.unravel_index(np.argmax(statuses < 0), statuses.shape)))
    values = [
        str(np.broadcast_to(column, (*statuses.shape, column.shape[-1]))[index].squeeze())
        for key, column in columns.items()
        if key.rpartition(".")[2] == name
    ]
    if not values or name is None:
        return InputError(message, argument=name)
    return InputError.of(name, message.removeprefix(f"{name} "), " and ".join(values), index)


def _resolve_frozen(
    library: Models, settings: bytes, a: Floats, b: Floats, draws: Floats, *outputs: Floats
) -> int:
    """What `collml_resolve_batch` does, for a folder that 0.1.0 compiled."""
    known = np.frombuffer(settings)[: lib.COLLML_SETTING_CONFIRMED + 1].tolist()
    defaults = {"min_runner": 0, "dust": 0, "max_fragments": 0, "max_bodies": math.inf}
    unknown = [name for name, default in defaults.items() if setting(settings, name) != default]
    if unknown or a[:, _PLACES["water"]].any() or b[:, _PLACES["water"]].any():
        name = (*unknown, "water")[0]
        message = f"{name} is unknown to a folder compiled by collml 0.1; compile its model again"
        raise InputError(message, argument=name)
    frozen = ffi.new("collml_settings *", [*known[:-2], int(known[-2]), bool(known[-1])])
    hit, first = ffi.new("collml_hit *"), ffi.offsetof("collml_hit", "debris_axis") // 8
    reals = np.frombuffer(ffi.buffer(hit), count=first + lib.COLLML_RESULT_COUNT)
    for *pair, draw, results, parts in zip(a, b, draws, *outputs, strict=True):
        bodies = (pointer(body, "collml_body") for body in pair)
        status: int = library.lib.collml_resolve(frozen, *bodies, draw, hit)
        results[:] = parts[:] = 0
        parts[:3, : first // 3] = reals[:first].reshape(3, -1)
        results[: lib.COLLML_RESULT_STATUS + 1] = (
            *reals[first:],
            *(getattr(hit, n) for n in INTEGERS),
        )
        results[lib.COLLML_RESULT_M_LARGEST : lib.COLLML_RESULT_SPEED + 1] = math.nan
        if status < 0:
            return status
    return 0


def resolve_arrays(
    library: Models, settings: bytes, a: Body, b: Body, draw: Any, units: str | Units
) -> Hit:
    """Converts and broadcasts the bodies' fields. The GIL is released."""
    given = lib.COLLML_SETTING_FIELDS, ffi.from_buffer("double[]", settings)
    status = lib.collml_resolve_batch(*given, 0, FIELDS, *[ffi.NULL] * 4, RESULTS, ffi.NULL)
    if status < 0:
        raise library._error(status)
    columns = _columns(a, b, draw, units)
    shape = _broadcast_shape(columns)
    size, room = math.prod(shape), lib.COLLML_PARTS + int(setting(settings, "max_fragments"))
    blank = np.zeros if room > lib.COLLML_PARTS else np.empty  # for fragments that do not exist
    results, bodies = np.empty((size, RESULTS)), blank((size, room, FIELDS))

    pairs, draws = np.empty((2, min(size, _CHUNK), FIELDS)), np.empty((min(size, _CHUNK), 1))
    varying: list[tuple[Floats, Floats]] = []
    for key, column in columns.items():
        label, _, name = key.partition(".")
        into = pairs["ab".index(label)][:, _PLACES[name]] if name else draws
        into = into if into.ndim == 2 else into[:, None]
        if column.ndim == 1:
            into[:] = column
        else:
            whole = (*shape, into.shape[1])
            rows = column if column.shape == whole else np.broadcast_to(column, whole)
            varying += zip(into.T, rows.reshape(size, whole[-1]).T, strict=True)
    inputs = [pointer(array) for array in (*pairs, draws)]
    for start in range(0, size, _CHUNK):
        count = min(size - start, _CHUNK)
        for into, column in varying:
            into[:count] = column[start : start + count]
        parts, values = bodies[start : start + count], results[start : start + count]
        if library.is_frozen:
            status = _resolve_frozen(
                library, settings, *pairs[:, :count], draws[:count, 0], values, parts
            )
        else:
            outputs = pointer(parts), RESULTS, pointer(values)
            status = library.lib.collml_resolve_batch(*given, count, FIELDS, *inputs, *outputs)
        if status < 0:
            raise _refusal(status, columns, results[:, lib.COLLML_RESULT_STATUS].reshape(shape))
    if shape:
        return Hits(
            (results.reshape(*shape, RESULTS), bodies.reshape(*shape, room, FIELDS)), settings
        )
    made = lib.COLLML_PARTS + int(results[0, lib.COLLML_RESULT_FRAGMENTS])
    return Hit(results.tobytes() + bodies[0, :made].tobytes(), settings)


def radii(mass: Any, core: Any, water: Any, units: str | None) -> Any:
    if units is not None and str(units).lower() not in _BASES:
        raise InputError.of("units", f"must be None or one of {', '.join(_BASES)}", repr(units))
    given = {"mass": mass, "core": core, "water": water}
    check_labels(given)
    mass_unit = _unit("mass", units) if units else "earthMass"
    columns = {
        name: as_floats(name, value, mass_unit if name == "mass" else "")[..., None]
        for name, value in given.items()
    }
    shape = _broadcast_shape(columns)
    rows = np.array([np.broadcast_to(column[..., 0], shape) for column in columns.values()])
    rows[0] /= units_of(units).earth_mass if units else 1
    result = np.empty(shape)
    arrays = (*rows.reshape(3, result.size), result.reshape(-1))
    status = lib.collml_radius_batch(result.size, *map(pointer, arrays))
    if status < 0:
        raise _refusal(status, columns, -np.isnan(result).astype(int))
    result *= _EARTH_RADIUS_M / _BASES[units.lower()][-1] if units else 1
    return result if shape else result.item()
