"""Single-precision arrays as JSON data."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]
Layers: TypeAlias = list[Matrix]  # of a network; each has a row for each input, and then the bias


def to_stored(array: Matrix) -> Any:
    """Nested lists of the shortest decimals that give the same floats back."""
    return array.astype(str).astype(float).tolist()


def from_stored(data: Any) -> Matrix:
    return np.array(data, np.float32)
