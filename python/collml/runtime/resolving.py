"""Resolving collisions between bodies."""

from __future__ import annotations

from array import array
from functools import lru_cache
from operator import index
from typing import Any

from collml.errors import InputError
from collml.runtime import _scalars, native
from collml.runtime.bodies import FIELDS, RESULTS, Body, Hit, Units, units_of
from collml.runtime.models import Models
from collml.runtime.native import ffi
from collml.runtime.outcome import DEFAULT_CORE

# The keywords of `resolve` that are settings. The library has their defaults.
OPTIONS = (
    "inflation",
    "radius_exponent",
    "min_mass",
    "confirmed",
    "min_runner",
    "dust",
    "max_fragments",
    "max_bodies",
    "scatter",
)


def setting(settings: bytes, name: str) -> float:
    value: float = array("d", settings)[getattr(native.lib, f"COLLML_SETTING_{name.upper()}")]
    return value


class Resolver(Models):
    """The resolving methods of `Library`."""

    def __init__(self, lib: Any) -> None:
        super().__init__(lib)
        self._resolve = 0 if self.is_frozen else native.address_of(lib.collml_resolve_general)
        self._settings = lru_cache(maxsize=64)(self._new_settings)
        self._last_plan: Any = None  # of _scalars.resolve; a loop mostly repeats its options

    def _new_settings(self, units: str | Units, model: str, /, **options: Any) -> bytes:
        """The doubles of `enum collml_setting_field`."""
        lib = native.lib
        settings = ffi.new("double[]", lib.COLLML_SETTING_FIELDS)
        lib.collml_settings_general(lib.COLLML_UNITS_SI, len(settings), settings)
        own_inputs = self.own_inputs(model)
        for name in (options.keys() - set(OPTIONS)) ^ set(own_inputs):
            rule = "must be given for this model"
            rule = "is not a keyword of resolve" if name in options else rule
            raise InputError(f"{name} {rule}", argument=name)
        given = options | units_of(units)._asdict() | {"model": self.model_id(model)}
        if given.get("radius_exponent", 0) is None:
            given["radius_exponent"] = 0
        for name, value in given.items():
            if not isinstance(value, int | float) or abs(value) > 1e300:
                from collml.runtime.resolving_arrays import as_number

                value = as_number(name, value, units)
            if name in own_inputs:
                settings[lib.COLLML_SETTING_OWN + own_inputs.index(name)] = value
            else:
                settings[getattr(lib, f"COLLML_SETTING_{name.upper()}")] = value
        return bytes(ffi.buffer(settings))

    def resolve(
        self,
        a: Body,
        b: Body,
        units: str | Units,
        model: str = "default",
        *,
        draw: Any = 0.5,
        **options: Any,
    ) -> Hit:
        """What the collision of two bodies leaves.

        `units` is "si", "cgs", "au_day", "au_year", "au_g1" (all three in solar masses) or a
        `Units`. A uniform random `draw` samples the outcome; 0.5 takes the likelier one. Bodies of
        arrays, and an array of draws, broadcast and give a hit of arrays.

        The `options`, which docs/resolving.md describes, are inflation=1, radius_exponent=1/3,
        min_mass=0, confirmed=False, min_runner=0, dust=0, max_fragments=0, max_bodies=inf,
        scatter=True, and a model's own inputs.
        """
        hit = _scalars.resolve(self._last_plan, a, b, draw, units, model, options)
        if hit is not None:
            return hit
        # Anything else, such as a Quantity, might be changed in place before the next call.
        given = (*(units if isinstance(units, Units) else [units]), model, *options.values())
        repeatable = all(isinstance(value, int | float | str | None) for value in given)
        settings = (self._settings if repeatable else self._new_settings)(units, model, **options)
        if self._resolve:
            plan = units, model, options, settings, self._resolve, Hit, Hit.__slots__
            if repeatable:
                self._last_plan = plan
            if hit := _scalars.resolve(plan, a, b, draw, units, model, options):
                return hit
        from collml.runtime.resolving_arrays import resolve_arrays

        return resolve_arrays(self, settings, a, b, draw, units)

    def fragment(self, hit: Hit, max_count: int = 10) -> tuple[Body, ...]:
        """The debris as fragments, heaviest first, none lighter than `resolve`'s `min_mass`."""
        if type(hit) is not Hit or setting(hit._settings, "max_fragments"):
            raise InputError(
                "hit must be one collision, resolved without max_fragments; with that keyword, "
                "which arrays need, read hit.fragments",
                argument="hit",
            )
        lib = native.lib  # splitting asks no model
        room = max(0, index(min(max_count, lib.COLLML_MAX_FRAGMENTS)))
        fragments, count = ffi.new("double[]", max(room, 1) * FIELDS), ffi.new("int *")
        settings, doubles = (ffi.from_buffer("double[]", x) for x in (hit._settings, hit._doubles))
        parts, results = (FIELDS, doubles + RESULTS), (RESULTS, doubles)
        status = lib.collml_fragment_general(
            len(settings), settings, *parts, *results, room, fragments, count
        )
        if status < 0:
            raise self._error(status)
        return _scalars.bodies(Body, bytes(ffi.buffer(fragments)), 0, count[0])

    @staticmethod
    def radius(
        mass: Any, core: Any = DEFAULT_CORE, water: Any = 0.0, units: str | None = None
    ) -> Any:
        """The radius of a solid body with these mass fractions of iron and water. Arrays broadcast.

        Mass and radius are in Earth units, or in the preset `units` of `resolve`. The relation is
        fitted up to 20 Earth masses.
        """
        from collml.runtime.resolving_arrays import radii

        return radii(mass, core, water, units)
