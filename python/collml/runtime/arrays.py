"""Predictions for NumPy arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from collml.errors import InputError
from collml.runtime import native
from collml.runtime.native import ffi, text
from collml.runtime.outcome import Outcome

Floats: TypeAlias = NDArray[np.float64]
Outcomes: TypeAlias = Outcome[Floats, NDArray[np.intc]]

IMPACT_FIELDS = tuple(name for name, _ in ffi.typeof("collml_impact").fields)
OUTCOME_DTYPE = np.dtype(
    [(name, field.type.cname[0]) for name, field in ffi.typeof("collml_outcome").fields]
)


def pointer(array: NDArray[Any], ctype: str = "double") -> Any:
    """A C view of a contiguous array, which keeps the array alive."""
    return ffi.from_buffer(f"{ctype}[]", array)


def outcomes_of(records: NDArray[np.void]) -> Outcomes:
    """Views of the fields of an array of `collml_outcome`."""
    return Outcome(*(records[name] for name in Outcome._fields))


def _as_floats(name: str, values: ArrayLike) -> Floats:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values")
    try:
        return np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a real number or an array of them") from None


def predict_arrays(lib: Any, model: int, *arguments: ArrayLike) -> Outcomes:
    """Broadcast the six fields of an impact and predict with the GIL released."""
    columns = dict(zip(IMPACT_FIELDS, map(_as_floats, IMPACT_FIELDS, arguments), strict=True))
    try:
        shape = np.broadcast(*columns.values()).shape
    except ValueError:
        shapes = ", ".join(f"{name} {column.shape}" for name, column in columns.items())
        raise InputError(f"the arguments do not broadcast: {shapes}") from None
    records = np.empty(shape, OUTCOME_DTYPE)
    status = lib.collml_predict_batch(
        model,
        records.size,
        *(pointer(np.ascontiguousarray(np.broadcast_to(c, shape))) for c in columns.values()),
        pointer(records, "collml_outcome"),
    )
    if status < 0:
        index = tuple(map(int, np.unravel_index(np.argmax(records["status"] < 0), shape)))
        message = text(lib.collml_status_message(status))
        value = np.broadcast_to(columns[message.split()[0]], shape)[index]
        where = f" at index {', '.join(map(str, index))}" if index else ""
        raise InputError(f"{message}; got {value}{where}", index)
    return outcomes_of(records) if shape else Outcome(*records.item())


def impact_statuses(impacts: Floats) -> NDArray[np.intc]:
    """The library's verdict on each row of `collml_impact`: 0, or what is wrong with it."""
    records = np.empty(len(impacts), OUTCOME_DTYPE)
    native.lib.collml_predict_batch(
        native.lib.COLLML_MODEL_MERGE,
        len(impacts),
        *map(pointer, np.ascontiguousarray(impacts.T)),
        pointer(records, "collml_outcome"),
    )
    return records["status"]
