"""A compiled collml library, seen from Python."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any, overload

from collml.errors import BuildError
from collml.runtime import _scalars, native
from collml.runtime.loading import open_library
from collml.runtime.outcome import DEFAULT_CORE, Outcome
from collml.runtime.quantities import INPUTS, OUTPUTS
from collml.runtime.resolving import Resolver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from collml.runtime.arrays import Floats, Outcomes


class Library(Resolver):
    """The models of one `libcollml`. Get one from `collml.load`."""

    def __init__(self, lib: Any, folder: str | None = None) -> None:
        super().__init__(lib)
        self.folder = folder
        self._scalar_plans = {}
        names = tuple(map(sys.intern, OUTPUTS))
        for model in () if self.is_frozen else self.models:
            function = native.address_of(lib.collml_predict_general)
            plan = function, self.model_id(model), self._indices(model), Outcome, names
            self._scalar_plans[model] = plan

    def __repr__(self) -> str:
        return f"<collml {self.version} from {self.folder or 'this package'}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        """Another process opens the same folder, which must still hold the same model."""
        return "builtin" if self.folder is None else (_reopen, (self.folder, self.fingerprint()))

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
        and the cores are iron mass fractions. The other inputs are keywords: `water_target`,
        `spin_target`, `tilt_target_deg`, the same for the impactor, and a model's own. A `draw` in
        [0, 1) commits to one outcome. Raises `InputError` for an impossible argument.
        """
        if type(model) is str and (plan := self._scalar_plans.get(model)):
            outcome = _scalars.predict(
                plan, inputs, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor
            )
            if outcome is not None:
                return outcome
        from collml.runtime.arrays import predict_arrays

        impact = (m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor)
        return predict_arrays(self, model, dict(zip(INPUTS, impact, strict=False)) | inputs)

    def outcomes(self, impacts: Floats, model: str = "default") -> Outcomes:
        """`predict` for an array whose columns are the inputs in order, with a model's own last."""
        from collml.runtime.arrays import predict_arrays

        names = (*INPUTS, *self.own_inputs(model))
        return predict_arrays(self, model, dict(zip(names, impacts.T, strict=False)))


def load(build: str | os.PathLike[str]) -> Library:
    """Open the folder that `collml compile` made. Raises `BuildError` if it is unfit."""
    folder = os.path.abspath(build)
    return Library(open_library(folder), folder)


def _reopen(folder: str, fingerprint: str) -> Library:
    library = load(folder)
    if library.fingerprint() != fingerprint:
        raise BuildError(f"{folder} holds model {library.fingerprint()} now, not {fingerprint}")
    return library


builtin = Library(native.lib)
