"""Takes arguments as astronomers have them: with units, masks or pandas labels."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collml.errors import InputError


def _is_labelled(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def unit_of(value: Any) -> Any:
    """The unit of an astropy Quantity or Column, or of a pint or unyt array; else None."""
    if _is_labelled(value):  # whose labels are attributes too
        return None
    return getattr(value, "unit", getattr(value, "units", None))


def _converted(name: str, value: Any, unit: Any) -> Any:
    if isinstance(value, list | tuple) and not {float, int}.issuperset(map(type, value)):
        return [_converted(name, item, unit) for item in value]
    if np.any(np.ma.getmask(value)):
        raise InputError(f"{name} has masked values", argument=name)
    if (given := unit_of(value)) is None:
        return value
    from astropy import units

    if unit is None:
        raise InputError(
            f"{name} is in {given}, but its unit is not known here; give a plain number",
            argument=name,
        )
    try:
        source = given if hasattr(given, "physical_type") else units.Unit(str(given))
        return source.to(unit, np.asarray(getattr(value, "magnitude", value), np.float64))
    except (TypeError, ValueError):
        wanted = f"convertible to {unit}" if str(unit) else "a pure number"
        raise InputError.of(name, f"must be {wanted}", f"a quantity in {given}") from None


def as_floats(name: str, value: Any, unit: Any = "") -> NDArray[np.float64]:
    """`value` as an array in `unit`, which a plain number is taken to have already.

    `unit` is an astropy unit or its name: empty for a pure number, and None if it is not known, in
    which case a value with a unit is refused.
    """
    try:
        plain = np.asarray(_converted(name, value, unit))
        return plain.astype(np.float64, casting="same_kind", copy=False)
    except InputError:
        raise
    except (TypeError, ValueError, RecursionError):
        raise InputError(
            f"{name} must be a real number or an array of them", argument=name
        ) from None


def check_labels(arguments: Mapping[str, Any]) -> None:
    """Refuses pandas objects whose labels differ, since their rows would be paired by position."""
    labelled = {name: value.axes for name, value in arguments.items() if _is_labelled(value)}
    first = next(iter(labelled), "")
    for name, axes in labelled.items():
        if not all(a.equals(b) for a, b in zip(axes[::-1], labelled[first][::-1], strict=False)):
            raise InputError(
                f"{name} and {first} have different indexes; align them, or pass .to_numpy() of "
                f"each to pair them by position",
                argument=name,
            )
