"""What every recipe produces."""

from typing import Any, Protocol, Self

from collml.runtime.arrays import Floats, Outcomes
from collml.tables.schema import Runs


class Model(Protocol):
    """A fitted model, evaluated in Python. The compiled library is checked against it."""

    @classmethod
    def fit(
        cls, runs: Runs, seed: int = 0, *, quick: bool = False, own_inputs: tuple[str, ...] = ()
    ) -> Self:
        """Train on all of `runs`. `quick` gives up accuracy for time. Deterministic."""

    def outcomes(self, impacts: Floats) -> Outcomes:
        """Predict for valid rows laid out as `collml_impact`."""

    def describe(self) -> dict[str, Any]:
        """The fields of a bundle's `Description`, as JSON data."""

    def to_parameters(self) -> dict[str, Any]:
        """All fitted numbers, as JSON data."""

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        """The inverse of `to_parameters`."""

    @classmethod
    def from_format_1(cls, parameters: dict[str, Any]) -> Self:
        """The model that collml 0.1.0 stored as these parameters."""
