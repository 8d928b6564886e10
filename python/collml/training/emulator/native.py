"""The emulator's stages, which are written in C."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.runtime.arrays import (
    OUTCOME_DTYPE,
    Floats,
    Outcomes,
    impact_pointer,
    outcomes_of,
    pointer,
)
from collml.runtime.native import ffi, lib
from collml.runtime.quantities import MATERIALS
from collml.training.stored import Matrix

# The built-in features, in order.
FEATURES = [
    re.sub("^COLLML_F_", "", name).lower()
    for _, name in sorted(ffi.typeof("enum collml_emulator_feature").elements.items())
][: lib.COLLML_F_OWN]
COORDINATES = slice(lib.COLLML_F_LOG_MASS, None)  # of the Gaussian process

# Columns of the networks' outputs. A pair is without a runner, and then with one.
GATE = lib.COLLML_NET_GATE
XI = slice(lib.COLLML_NET_XI, lib.COLLML_NET_XI + 2)
SECOND = slice(lib.COLLML_NET_SECOND, lib.COLLML_NET_SECOND + 2)
MASSES = slice(lib.COLLML_NET_CORE_LARGEST)
CORES = slice(lib.COLLML_NET_CORE_LARGEST, lib.COLLML_NET_OUTPUTS)

MIXING_DTYPE = np.dtype(  # collml_mixing
    [
        ("mixed", float, (len(MATERIALS), 2)),
        ("exposure", float, 2),
        ("core_unit", float),
        ("water", float, 2),
    ]
)


@dataclass
class Pointer:
    """In a struct's fields, an array that the struct points to."""

    ctype: str
    values: Matrix


class Stages:
    """Calls the C code with a `collml_emulator_model` that has these fields."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._arrays: list[Any] = []
        self._model = ffi.new("collml_emulator_model *", self._for_cffi(fields))

    def _for_cffi(self, value: Any) -> Any:
        if isinstance(value, Pointer):
            self._arrays.append(pointer(np.ascontiguousarray(value.values), value.ctype))
            return self._arrays[-1]
        if isinstance(value, dict):
            return {name: self._for_cffi(field) for name, field in value.items()}
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else value

    def _rows(self, function: Any, impacts: Floats, columns: int) -> Matrix:
        rows = np.empty((len(impacts), columns), np.float32)
        function(self._model, len(impacts), impact_pointer(impacts), pointer(rows, "float"))
        return rows

    def features(self, impacts: Floats) -> Matrix:
        """Held to the model's range."""
        return self._rows(lib.collml_train_features, impacts, len(FEATURES) + self._model.own_count)

    def law(self, impacts: Floats) -> Matrix:
        """Laid out as the networks' outputs, but with xi itself."""
        return self._rows(lib.collml_train_fallback_law, impacts, lib.COLLML_NET_OUTPUTS)

    def mixing(self, impacts: Floats, xi: Any, second: Any) -> NDArray[np.void]:
        records = np.empty(len(impacts), MIXING_DTYPE)
        masses = pointer(np.column_stack([xi, second]).astype(float, order="C"))
        out = pointer(records, "collml_mixing")
        lib.collml_train_mixing(self._model, len(impacts), impact_pointer(impacts), masses, out)
        return records

    def emulate(self, impacts: Floats, log_sigma: Any) -> tuple[Outcomes, Matrix]:
        """Given the forest's answers: the outcomes, and the process's posterior variance."""
        records, novelty = np.empty(len(impacts), OUTCOME_DTYPE), np.empty(len(impacts), np.float32)
        lib.collml_train_emulate(
            self._model,
            len(impacts),
            impact_pointer(impacts),
            pointer(np.full(len(impacts), log_sigma, np.float32), "float"),
            pointer(novelty, "float"),
            pointer(records, "collml_answer"),
        )
        return outcomes_of(records), novelty
