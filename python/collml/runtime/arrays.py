"""Predictions for NumPy arrays.

Training passes collisions as `impacts`: one row each, whose columns are the first so many values
of a `collml_impact`. Those are the built-in inputs in order, and then a model's own.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from collml.errors import InputError
from collml.runtime import native
from collml.runtime.arguments import as_floats, check_labels
from collml.runtime.models import Models
from collml.runtime.native import ffi
from collml.runtime.outcome import FIELDS, Outcome, outcome_of
from collml.runtime.quantities import ARGUMENTS, INPUTS, OUTPUTS

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intc]
Outcomes: TypeAlias = Outcome[Floats, Integers]

OUTCOME_DTYPE = np.dtype(  # collml_answer
    [(name, field.type.cname[0]) for name, field in ffi.typeof("collml_answer").fields], align=True
)

_DEFAULT_IMPACT = [row.default or 0.0 for row in INPUTS.values()] + [
    0.0
] * native.lib.COLLML_MAX_OWN
_CHUNK = 2048  # rows gathered at a time, which stay in the cache


def pointer(array: NDArray[Any], ctype: str = "double") -> Any:
    """A C view of a contiguous array, which keeps the array alive."""
    return ffi.from_buffer(f"{ctype}[]", array)


def impact_pointer(impacts: Floats) -> Any:
    """A C array of `collml_impact`, with defaults for the columns that `impacts` lacks."""
    whole = np.tile(_DEFAULT_IMPACT, (len(impacts), 1))
    whole[:, : impacts.shape[1]] = impacts
    return pointer(whole, "collml_impact")


def outcomes_of(records: NDArray[np.void]) -> Outcomes:
    """The fields of an array of `collml_answer`."""
    return outcome_of(
        records[name].astype(np.intc) if name == "regime" else records[name] for name in FIELDS
    )


def _predict_rows(
    lib: Any, model: int, inputs: list[int], columns: list[Floats], shape: tuple[int, ...]
) -> tuple[Floats, Integers]:
    """Every output along the last axis, and the statuses. The GIL is released."""
    statuses = np.empty(shape, np.intc)
    results = np.empty((*shape, len(OUTPUTS)))
    values = np.empty((min(statuses.size, _CHUNK), len(columns)))
    varying = {}
    for place, column in enumerate(columns):
        if column.size == 1:
            values[:, place] = column.item()
        else:
            varying[place] = np.broadcast_to(column, shape).reshape(-1)
    given = len(inputs), ffi.new("int[]", inputs), pointer(values)
    wanted = len(OUTPUTS), ffi.new("int[]", list(range(len(OUTPUTS))))
    to_results, to_statuses = pointer(results), pointer(statuses, "int")
    for start in range(0, statuses.size, _CHUNK):
        count = min(statuses.size - start, _CHUNK)
        for place, column in varying.items():
            values[:count, place] = column[start : start + count]
        lib.collml_predict_general_batch(
            model, count, *given, *wanted, to_results + start * len(OUTPUTS), to_statuses + start
        )
    return results, statuses


def _predict_frozen_rows(
    lib: Any, model: int, columns: Mapping[str, Floats], shape: tuple[int, ...]
) -> tuple[Floats, Integers]:
    """The same from a folder that 0.1.0 compiled, which knows only dry bodies without spin."""
    known = tuple(INPUTS)[: native.lib.COLLML_IN_WATER_TARGET]
    for name, column in columns.items():
        if name not in known and (name not in INPUTS or np.any(column != INPUTS[name].default)):
            raise InputError(
                f"{name} is unknown to a folder compiled by collml 0.1; compile its model again",
                argument=name,
            )
    fields = ffi.typeof("collml_outcome").fields
    records = np.empty(shape, [(name, field.type.cname[0]) for name, field in fields])
    given = (np.broadcast_to(columns.get(name, INPUTS[name].default or 0), shape) for name in known)
    lib.collml_predict_batch(
        model,
        records.size,
        *(pointer(np.ascontiguousarray(column)) for column in given),
        pointer(records, "collml_outcome"),
    )
    results = np.zeros((*shape, len(OUTPUTS)))
    for place, name in enumerate(OUTPUTS):
        if name in dict(fields):
            results[..., place] = records[name]
    results[..., native.lib.COLLML_OUT_XI_BRANCH_SIGMA] = np.nan
    return results, records["status"]


def _refusal(columns: Mapping[str, Floats], statuses: Integers) -> InputError:
    """Names the first impossible value."""
    index = tuple(map(int, np.unravel_index(np.argmax(statuses < 0), statuses.shape)))
    row = {name: np.broadcast_to(column, statuses.shape)[index] for name, column in columns.items()}
    name = ARGUMENTS[statuses[index]]
    if name in INPUTS:
        return InputError.of(name, INPUTS[name].rule, row[name], index)
    if name == "draw":
        return InputError.of(name, "must be at least 0 and below 1", row[name], index)
    name = next(name for name in row if name not in INPUTS and not abs(row[name]) <= 1e30)
    return InputError.of(name, "must be finite and at most 1e30 in size", row[name], index)


def predict_arrays(library: Models, model: str, arguments: Mapping[str, Any]) -> Outcome[Any, Any]:
    """Converts and broadcasts the inputs, which are given by name."""
    inputs = library.input_indices(model, arguments)
    check_labels(arguments)
    units = {name: row.unit for name, row in INPUTS.items()} | {"draw": ""}
    columns = {name: as_floats(name, value, units.get(name)) for name, value in arguments.items()}
    try:
        shape = np.broadcast(*columns.values()).shape
    except ValueError:
        shapes = ", ".join(f"{name} {c.shape}" for name, c in columns.items() if c.shape)
        raise InputError(f"the arguments do not broadcast: {shapes}") from None
    lib, model_id = library.lib, library.model_id(model)
    if library.is_frozen:
        results, statuses = _predict_frozen_rows(lib, model_id, columns, shape)
    else:
        results, statuses = _predict_rows(lib, model_id, inputs, list(columns.values()), shape)
    if statuses.min(initial=0) < 0:
        raise _refusal(columns, statuses)
    fields: list[Any] = [*(results[..., place] for place in range(len(OUTPUTS))), statuses]
    fields[native.lib.COLLML_OUT_REGIME] = fields[native.lib.COLLML_OUT_REGIME].astype(np.intc)
    return outcome_of(fields if shape else (field.item() for field in fields))


def impact_statuses(impacts: Floats) -> Integers:
    """The library's verdict on each row's built-in inputs: 0, or what is wrong with it."""
    columns = list(np.asarray(impacts, np.float64).T[: len(INPUTS)])
    lib, inputs = native.lib, list(range(len(columns)))
    return _predict_rows(lib, lib.COLLML_MODEL_MERGE, inputs, columns, (len(impacts),))[1]
