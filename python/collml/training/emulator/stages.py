"""The emulator's features and its assembly of outcomes, which are written in C."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from collml.runtime.arrays import (
    OUTCOME_DTYPE,
    Floats,
    Outcomes,
    impact_pointer,
    outcomes_of,
    pointer,
)
from collml.runtime.native import ffi, lib
from collml.training.members.optimizer import Matrix

# Columns of the members' outputs (enum collml_emulator_output).
GATE = lib.COLLML_GATE
BRANCHES = slice(lib.COLLML_XI, lib.COLLML_NETWORK_OUTPUTS)
PLACE = slice(lib.COLLML_MAX_PLACE)  # of the features


@dataclass
class FeatureRange:
    """`collml_feature_range` of csrc/emulator/emulator.h."""

    low: Matrix
    high: Matrix

    @classmethod
    def unbounded(cls) -> Self:
        high = np.full(lib.COLLML_FEATURES, np.inf, np.float32)
        return cls(-high, high)

    @classmethod
    def of(cls, features: Matrix) -> Self:
        return cls(features.min(axis=0), features.max(axis=0))

    def _struct(self) -> Any:
        return ffi.new("collml_feature_range *", [self.low.tolist(), self.high.tolist()])

    def features(self, impacts: Floats) -> Matrix:
        features = np.empty((len(impacts), lib.COLLML_FEATURES), np.float32)
        lib.collml_train_features(
            self._struct(),
            len(impacts),
            impact_pointer(impacts),
            pointer(features, "float"),
        )
        return features

    def assemble(self, impacts: Floats, outputs: Matrix) -> Outcomes:
        records = np.empty(len(impacts), OUTCOME_DTYPE)
        lib.collml_train_assemble(
            self._struct(),
            len(impacts),
            impact_pointer(impacts),
            pointer(np.ascontiguousarray(outputs, np.float32), "float"),
            pointer(records, "collml_answer"),
        )
        return outcomes_of(records)


def mixed_cores(impacts: Floats, xi: Floats) -> Floats:
    cores = np.empty(len(xi))
    lib.collml_train_mixed_cores(len(xi), impact_pointer(impacts), pointer(xi), pointer(cores))
    return cores
