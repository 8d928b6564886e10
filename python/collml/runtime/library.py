"""A compiled collml library, seen from Python."""

from __future__ import annotations

import os
import struct
from functools import lru_cache
from typing import TYPE_CHECKING, Any, overload

from collml.errors import BuildError, InputError
from collml.runtime import native
from collml.runtime.bodies import Body, Hit, Units, bodies_of, packed, units_of
from collml.runtime.native import buffer, ffi, new, new_tuple, text
from collml.runtime.outcome import DEFAULT_CORE, Outcome

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from collml.runtime.arrays import Floats, Outcomes

_OUTCOME_POINTER = ffi.typeof("collml_outcome *")
_unpack_outcome = struct.Struct(
    "".join(field.type.cname[0] for _, field in _OUTCOME_POINTER.item.fields)
).unpack
_HIT_POINTER = ffi.typeof("collml_hit *")
_are_numbers = frozenset((float, int)).issuperset


class Library:
    """The models of one `libcollml`. Get one from `collml.load`."""

    def __init__(self, lib: Any) -> None:
        self.lib = lib
        self.version = text(lib.collml_version())
        self.models = tuple(text(lib.collml_model_name(i)) for i in range(lib.COLLML_MODEL_COUNT))
        self._model_ids = {name: index for index, name in enumerate(self.models)}
        self._predict = lib.collml_predict_with
        # Untyped pointers let packed bytes stand for the structs, which is twice as fast.
        self._resolve = ffi.cast("int(*)(void*, void*, void*, double, void*)", lib.collml_resolve)
        self._settings = lru_cache(maxsize=64)(self._new_settings)

    def model_id(self, model: str) -> int:
        """The `enum collml_model` value of a model's name."""
        try:
            return self._model_ids[model]
        except (KeyError, TypeError):
            message = text(self.lib.collml_status_message(self.lib.COLLML_BAD_MODEL))
            raise InputError(f"{message}; got {model!r}") from None

    def fingerprint(self, model: str = "default") -> str:
        """Identifies a model's fitted numbers; quote it with the version when you publish."""
        return text(self.lib.collml_model_fingerprint(self.model_id(model)))

    @overload
    def predict(
        self,
        m_target: float,
        mass_ratio: float,
        v_ratio: float,
        angle_deg: float,
        model: str = ...,
        core_target: float = ...,
        core_impactor: float = ...,
    ) -> Outcome[float, int]: ...

    @overload
    def predict(
        self,
        m_target: ArrayLike,
        mass_ratio: ArrayLike,
        v_ratio: ArrayLike,
        angle_deg: ArrayLike,
        model: str = ...,
        core_target: ArrayLike = ...,
        core_impactor: ArrayLike = ...,
    ) -> Outcomes: ...

    def predict(
        self,
        m_target: ArrayLike,
        mass_ratio: ArrayLike,
        v_ratio: ArrayLike,
        angle_deg: ArrayLike,
        model: str = "default",
        core_target: ArrayLike = DEFAULT_CORE,
        core_impactor: ArrayLike = DEFAULT_CORE,
    ) -> Outcome[Any, Any]:
        """The expected outcome of a collision. Arrays broadcast.

        `m_target` is the larger mass in Earth masses, `mass_ratio` the impactor's over it,
        `v_ratio` the speed at contact over the mutual escape speed, `angle_deg` 0 for head-on,
        and the cores are iron mass fractions. Raises `InputError` for an impossible argument.
        """
        model_id = self.model_id(model)
        impact = (m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor)
        if _are_numbers(map(type, impact)):
            out = new(_OUTCOME_POINTER)
            try:
                if self._predict(model_id, *impact, out) >= 0:
                    return new_tuple(Outcome, _unpack_outcome(buffer(out)))
            except OverflowError:  # a huge integer, which the array path names
                pass
        from collml.runtime.arrays import predict_arrays

        return predict_arrays(self.lib, model_id, *impact)

    def outcomes(self, impacts: Floats, model: str = "default") -> Outcomes:
        """`predict` for an array whose six columns are its numeric arguments."""
        from collml.runtime.arrays import predict_arrays

        return predict_arrays(self.lib, self.model_id(model), *impacts.T)

    def _new_settings(self, units: str | Units, model: str, *options: float) -> Any:
        settings = ffi.new("collml_settings *")
        settings.G, settings.earth_mass = units_of(units)
        settings.model = self.model_id(model)
        settings.inflation, settings.radius_exponent, settings.min_mass, settings.confirmed = (
            options
        )
        return settings

    def _error(self, status: int) -> InputError:
        return InputError(text(self.lib.collml_status_message(status)))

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


def load(build: str | os.PathLike[str]) -> Library:
    """Open the folder that `collml compile` made."""
    try:
        return Library(ffi.dlopen(os.path.realpath(os.path.join(build, native.LIBRARY_FILE))))
    except OSError as error:
        raise BuildError(f"{build} is not a folder made by `collml compile`: {error}") from None


builtin = Library(native.lib)
