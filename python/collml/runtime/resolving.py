"""Resolving collisions between bodies."""

from functools import lru_cache
from typing import Any

from collml.runtime.bodies import Body, Hit, Units, bodies_of, packed, units_of
from collml.runtime.models import Models
from collml.runtime.native import ffi, new

_HIT_POINTER = ffi.typeof("collml_hit *")


class Resolver(Models):
    """The resolving methods of `Library`."""

    def __init__(self, lib: Any) -> None:
        super().__init__(lib)
        # Untyped pointers let packed bytes stand for the structs, which is twice as fast.
        self._resolve = ffi.cast("int(*)(void*, void*, void*, double, void*)", lib.collml_resolve)
        self._settings = lru_cache(maxsize=64)(self._new_settings)

    def _new_settings(self, units: str | Units, model: str, *options: float) -> Any:
        settings = ffi.new("collml_settings *")
        settings.G, settings.earth_mass = units_of(units)
        settings.model = self.model_id(model)
        settings.inflation, settings.radius_exponent, settings.min_mass, settings.confirmed = (
            options
        )
        return settings

    def resolve(
        self,
        a: Body,
        b: Body,
        units: str | Units,
        model: str = "default",
        *,
        draw: float = 0.5,
        inflation: float = 1.0,
        radius_exponent: float = 1 / 3,
        min_mass: float = 0.0,
        confirmed: bool = False,
    ) -> Hit:
        """What the collision of two bodies leaves; see `collml_resolve` in collml.h.

        `units` is "si", "cgs", "au_day", "au_year", "au_g1" (all three in solar masses) or a
        `Units`. A uniform random `draw` samples the outcome; 0.5 takes the likelier one.
        """
        settings = self._settings(units, model, inflation, radius_exponent, min_mass, confirmed)
        hit = new(_HIT_POINTER)
        status = self._resolve(settings, packed(a), packed(b), draw, hit)
        if status < 0:
            raise self._error(status)
        return Hit(hit, settings)

    def fragment(self, hit: Hit, max_count: int = 10) -> tuple[Body, ...]:
        """The debris as equal fragments, none lighter than the `min_mass` given to `resolve`."""
        room = self.lib.COLLML_MAX_FRAGMENTS
        fragments, count = ffi.new("collml_body[]", room), ffi.new("int *")
        status = self.lib.collml_fragment(
            hit._settings, hit._struct, max(0, min(max_count, room)), fragments, count
        )
        if status < 0:
            raise self._error(status)
        return bodies_of(fragments, count[0])
