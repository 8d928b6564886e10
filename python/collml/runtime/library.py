"""A compiled collml library, seen from Python."""

from __future__ import annotations

import os
import struct
from typing import TYPE_CHECKING, Any, overload

from collml.errors import BuildError
from collml.runtime import native
from collml.runtime.native import buffer, ffi, new, new_tuple
from collml.runtime.outcome import DEFAULT_CORE, Outcome
from collml.runtime.resolving import Resolver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from collml.runtime.arrays import Floats, Outcomes

_OUTCOME_POINTER = ffi.typeof("collml_outcome *")
_unpack_outcome = struct.Struct(
    "".join(field.type.cname[0] for _, field in _OUTCOME_POINTER.item.fields)
).unpack
_are_numbers = frozenset((float, int)).issuperset


class Library(Resolver):
    """The models of one `libcollml`. Get one from `collml.load`."""

    def __init__(self, lib: Any) -> None:
        super().__init__(lib)
        self._predict = lib.collml_predict_with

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


def load(build: str | os.PathLike[str]) -> Library:
    """Open the folder that `collml compile` made."""
    try:
        return Library(ffi.dlopen(os.path.realpath(os.path.join(build, native.LIBRARY_FILE))))
    except OSError as error:
        raise BuildError(f"{build} is not a folder made by `collml compile`: {error}") from None


builtin = Library(native.lib)
