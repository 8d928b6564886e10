"""The steps of `collml train`, `evaluate`, `compile` and `suggest`. Needs the [train] extra."""

from collml.bundle import Bundle
from collml.codegen.build import compile_bundle
from collml.evaluation.compare import Candidate, compare
from collml.evaluation.suggest import suggest
from collml.evaluation.validation import train
from collml.tables.own import clean, read_own_table
from collml.tables.public import public_runs
from collml.training.estimator import CollisionRegressor

__all__ = [
    "Bundle",
    "Candidate",
    "CollisionRegressor",
    "clean",
    "compare",
    "compile_bundle",
    "public_runs",
    "read_own_table",
    "suggest",
    "train",
]
