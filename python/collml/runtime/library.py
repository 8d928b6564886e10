"""A compiled collml library, seen from Python."""

from __future__ import annotations

import os
import struct
from typing import TYPE_CHECKING, Any, overload

from collml.errors import BuildError, InputError
from collml.runtime import native
from collml.runtime.native import ffi, text
from collml.runtime.outcome import DEFAULT_CORE, Outcome

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from collml.runtime.arrays import Outcomes

_OUTCOME_POINTER = ffi.typeof("collml_outcome *")
_unpack_outcome = struct.Struct(
    "".join(field.type.cname[0] for _, field in _OUTCOME_POINTER.item.fields)
).unpack
_NUMBER = (float, int)


class Library:
    """The models of one `libcollml`. Get one from `collml.load`."""

    def __init__(self, lib: Any) -> None:
        self.lib = lib
        self.version = text(lib.collml_version())
        self.models = ("default", "valencia2019", "ls12", "gabriel_refit", "merge")
        self._model_ids = {name: index for index, name in enumerate(self.models)}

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
    def predict(  # type: ignore[overload-overlap]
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
        if all(isinstance(value, _NUMBER) for value in impact):
            out = ffi.new(_OUTCOME_POINTER)
            if self.lib.collml_predict_with(model_id, *impact, out) >= 0:
                return tuple.__new__(Outcome, _unpack_outcome(ffi.buffer(out)))
        from collml.runtime.arrays import predict_arrays

        return predict_arrays(self.lib, model_id, *impact)


def load(build: str | os.PathLike[str]) -> Library:
    """Open the folder that `collml compile` made."""
    try:
        return Library(ffi.dlopen(os.path.abspath(os.path.join(build, native.LIBRARY_FILE))))
    except OSError as error:
        raise BuildError(f"{build} is not a folder made by `collml compile`: {error}") from None


builtin = Library(native.lib)
