"""Units as people spell them. Astropy, which is slow to import, is used only when one is given."""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from collml.runtime.arrays import Floats

# Spellings that astropy lacks, or reads otherwise, in lower case and without punctuation.
SPELLINGS = {
    "earthMass": "me mearth mgeo m⊕ moplus earth earths earthmass earthmasses",
    "solMass": "msun msol m☉ m⊙ modot solarmass solarmasses",
    "jupiterMass": "mj mjup jupitermass jupitermasses",
    "earthRad": "re rearth rgeo r⊕ roplus earthradius earthradii",
    "deg": "° º degree degrees",
    "rad": "radians",
    "kg": "kilograms",
    "g": "grams",
    "km/s": "kms kmps kmpers kmsec kms1",
    "m/s": "ms mps mpers msec ms1",
    "cm/s": "cms",
    "%": "pct percent wt% mass%",
    "1": "fraction frac massfraction ratio dimensionless unitless vesc vescape vvesc",
    "m_target": "mtarget mtar",
    "m_total": "mtotal mtot",
}
_SPELT = {spelling: unit for unit, words in SPELLINGS.items() for spelling in words.split()}
# A mass may be given as a share of one of these.
RELATIVE = ("m_target", "m_total")


def tidy(text: str) -> str:
    """Without brackets, and empty where no unit is declared, as by a dash."""
    text = re.sub(r"^\[(.*)\]$|^\((.*)\)$", r"\1\2", text.strip()).strip().removeprefix("in ")
    return "" if re.fullmatch(r"[-\N{EN DASH}\N{EM DASH}=: ]*|none|nan|n/a", text, re.I) else text


def usual(unit: str) -> str:
    """For collml's quantities only: elsewhere `ms` may be a time, and `MJ` an energy."""
    return _SPELT.get(re.sub(r"[\s_\\${}/^.-]", "", unit.casefold()), unit)


def _parsed(text: str) -> Iterator[Any]:
    """Headers are often in capitals, so the lower case is a second reading."""
    from astropy import units

    text = text[:80].replace("geoMass", "earthMass").replace("geoRad", "earthRad")  # of journals
    # The journals' notation is slow to load, and only their factors, as in 10+24kg, need it.
    for notation in ("generic", "cds") if re.search(r"\d", text) else ("generic",):
        for spelling in dict.fromkeys((text, text.lower())):
            with warnings.catch_warnings(action="ignore"):
                unit = units.Unit(spelling, format=notation, parse_strict="silent")
            if not isinstance(unit, units.UnrecognizedUnit):
                yield unit


@cache
def _pair(unit: str, target: str) -> tuple[Any, Any, Any] | None:
    from astropy import units

    to, scales = next(_parsed(target), None), units.temperature()
    readings = () if to is None else _parsed(unit)
    return next(
        ((given, to, scales) for given in readings if given.is_equivalent(to, scales)), None
    )


def fits(unit: str, target: str) -> bool:
    """`target` is empty for a pure number."""
    return unit == (target or "1") or _pair(unit, target or "1") is not None


def same(unit: str, target: str) -> bool:
    """Published values of the Earth's mass differ in the fifth figure."""
    probe = np.array([1.0, 2.0])
    return fits(unit, target) and np.allclose(convert(probe, unit, target), probe, 1e-4, 0)


def convert(values: Floats, unit: str, target: str) -> Floats:
    if unit == (target or "1"):
        return values
    if unit == "%" and not target:
        return values / 100  # exactly the number that was meant, which times 0.01 is not
    pair = _pair(unit, target or "1")
    assert pair
    with np.errstate(all="ignore"):
        return np.asarray(pair[0].to(pair[1], values, pair[2]))
