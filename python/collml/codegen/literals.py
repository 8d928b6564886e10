"""Numbers as C source."""

import numpy as np
from numpy.typing import ArrayLike


def initializer(values: ArrayLike) -> str:
    """An exact C initializer for a number or an array; float32 stays single precision."""
    array = np.asarray(values)
    if array.ndim:
        separator = ",\n" if array.ndim > 1 else ", "
        return "{" + separator.join(map(initializer, array)) + "}"
    if not np.isfinite(array):
        raise ValueError("a model parameter is not finite")
    return str(array[()]) + ("f" if array.dtype == np.float32 else "")
