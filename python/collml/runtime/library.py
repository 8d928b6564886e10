"""A compiled collml library, seen from Python."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, overload

from collml.errors import BuildError
from collml.runtime import native
from collml.runtime.native import ffi
from collml.runtime.outcome import DEFAULT_CORE, Outcome
from collml.runtime.quantities import INPUTS
from collml.runtime.resolving import Resolver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from collml.runtime.arrays import Floats, Outcomes


class Library(Resolver):
    """The models of one `libcollml`. Get one from `collml.load`."""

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
        **inputs: float,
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
        **inputs: ArrayLike,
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
        **inputs: ArrayLike,
    ) -> Outcome[Any, Any]:
        """The expected outcome of a collision. Arrays broadcast.

        `m_target` is the larger mass in Earth masses, `mass_ratio` the impactor's over it,
        `v_ratio` the speed at contact over the mutual escape speed, `angle_deg` 0 for head-on,
        and the cores are iron mass fractions. Raises `InputError` for an impossible argument.
        """
        from collml.runtime.arrays import predict_arrays

        impact = (m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor)
        return predict_arrays(self, model, dict(zip(INPUTS, impact, strict=False)) | inputs)

    def outcomes(self, impacts: Floats, model: str = "default") -> Outcomes:
        """`predict` for an array whose columns are the inputs in order, with a model's own last."""
        from collml.runtime.arrays import predict_arrays

        names = (*INPUTS, *self.own_inputs(model))
        return predict_arrays(self, model, dict(zip(names, impacts.T, strict=False)))


def load(build: str | os.PathLike[str]) -> Library:
    """Open the folder that `collml compile` made."""
    try:
        return Library(ffi.dlopen(os.path.realpath(os.path.join(build, native.LIBRARY_FILE))))
    except OSError as error:
        raise BuildError(f"{build} is not a folder made by `collml compile`: {error}") from None


builtin = Library(native.lib)
