"""Single-precision arrays as JSON data."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def to_stored(array: NDArray[np.float32]) -> Any:
    """Nested lists of the shortest decimals that give the same floats back."""
    return array.astype(str).astype(float).tolist()


def from_stored(data: Any) -> NDArray[np.float32]:
    return np.array(data, np.float32)
