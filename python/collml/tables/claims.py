"""Finds the columns that may hold each quantity, by their names or by the user's mapping."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from collml.errors import TableError
from collml.runtime.quantities import INPUTS, REQUIRED
from collml.tables import units
from collml.tables.cells import Heading
from collml.tables.names import (
    NEED_A_UNIT,
    OTHER_FORMS,
    SYNONYMS,
    UNITS,
    key,
)

# What may stand in for a required input.
STAND_INS = {"m_target": "m_total", "mass_ratio": "m_impactor", "angle_deg": "b"}
# Besides its own unit, these columns may have another kind, given the radii.
DIMENSIONAL = {"v_ratio": "km/s", "b": "km"}


class Claim(IntEnum):
    """How good a column's claim to a quantity is; the lowest wins."""

    MAPPED = 0
    NAMED = 1
    NAMED_WITH_UNIT = 2
    SYNONYM = 3
    WITH_UNIT = 4
    LACKS_UNIT = 5


class Column(NamedTuple):
    claim: Claim
    position: int
    heading: str  # without its unit, if it had one in brackets
    unit: str  # empty if none is declared

    def label(self) -> str:
        return Heading(self.heading, self.unit).label()


def name_and_unit(heading: Heading) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?)\s*(\(.*\)|\[.*\])", heading.text.strip()[:200], re.S)
    name, unit = found.groups() if found else (heading.text.strip(), "")
    return name, units.tidy(heading.unit) or units.tidy(unit)


def _headed(headings: Sequence[Heading], header: str | None, unit: str) -> list[Column]:
    """The columns with that header, spelt exactly or else loosely. `unit` overrides theirs."""
    for spelt in (str.strip, key):
        found = [
            Column(Claim.MAPPED, position, text, unit or declared)
            for position, heading in enumerate(headings)
            for text, declared in [name_and_unit(heading)]
            if header and spelt(header) in (spelt(heading.text), spelt(text))
        ]
        if found:
            return found
    return []


def takes(name: str, unit: str) -> str | None:
    """The unit that a column of `name` in `unit` converts to, or None."""
    if unit in units.RELATIVE:
        return unit if name in ("m_largest", "m_second") else None
    kinds = [UNITS.get(name, ""), *([DIMENSIONAL[name]] if name in DIMENSIONAL else [])]
    return next((kind for kind in kinds if units.fits(unit, kind)), None)


@dataclass
class Request:
    """What a command reads from a table.

    `own_inputs` gives each one's unit, which is empty where any will do. `mapping` takes a name
    to "HEADER", "HEADER:UNIT" or ":UNIT", or to "" if the table has no such column. The own inputs
    in `optional` need no column.
    """

    results: Sequence[str] = ()
    own_inputs: Mapping[str, str] = field(default_factory=dict)
    mapping: Mapping[str, str] = field(default_factory=dict)
    optional: Sequence[str] = ()

    def __post_init__(self) -> None:
        known = [*self._names, "v_impact", *self.own_inputs]
        if unknown := [name for name in self.mapping if name not in known]:
            raise TableError(f"--column {unknown[0]}: the names are {', '.join(known)}")
        if "v_impact" in self.mapping and "v_impact" not in self.own_inputs:
            if not self._mapped("v_impact")[1]:
                raise TableError("--column v_impact needs a unit, as in v_impact=HEADER:km/s")
            renamed = {"v_impact": "v_ratio"}  # the two differ only in their unit
            self.mapping = {renamed.get(name, name): to for name, to in self.mapping.items()}

    @property
    def _names(self) -> tuple[str, ...]:
        return (*INPUTS, *OTHER_FORMS, *self.results)

    @cached_property
    def _aliases(self) -> dict[str, tuple[str, Claim]]:
        groups = ((NEED_A_UNIT, Claim.LACKS_UNIT), (SYNONYMS, Claim.SYNONYM))
        return {
            key(alias): (name, claim)
            for aliases, claim in groups
            for name in self._names
            for alias in aliases.get(name, ())
        } | {key(name): (name, Claim.NAMED) for name in self._names}

    def _readings(self, heading: Heading) -> Iterator[tuple[str, str]]:
        """The ways to take a heading as a name and a unit, the likeliest first."""
        text, unit = name_and_unit(heading)
        yield text, unit
        yield heading.text, units.tidy(heading.unit)
        for gap in re.finditer(r"[\s_/,]+(?!\d+$)|(?=[%°])", text[:80]):  # as in m_target_kg
            stem = text[: gap.start()]
            if key(stem) in self._aliases and (
                ending := units.usual(units.tidy(text[gap.end() :]))
            ):
                name, _ = self._aliases[key(stem)]
                if takes(name, ending) is not None:
                    yield stem, unit or ending

    def _by_name(self, position: int, heading: Heading) -> tuple[str, Column] | None:
        for text, unit in self._readings(heading):
            name, claim = self._aliases.get(key(text), ("", Claim.LACKS_UNIT))
            header, mapped_unit = self._mapped(name)
            if name and header is None:
                unit = mapped_unit or unit
                if unit and claim != Claim.SYNONYM:
                    claim = Claim.NAMED_WITH_UNIT if claim == Claim.NAMED else Claim.WITH_UNIT
                return name, Column(claim, position, text, unit)
        return None

    def _mapped(self, name: str) -> tuple[str | None, str]:
        """The header that `name` is mapped to, or None, and the unit."""
        target = self.mapping.get(name, ":")
        header, colon, unit = target.rpartition(":")
        return (header or None, units.tidy(unit)) if colon else (target, "")

    def claims(self, headings: Sequence[Heading]) -> dict[str, list[Column]]:
        """For each quantity, the columns that may hold it."""
        claims = {
            name: found
            for name in self.mapping
            if name in self._names and (found := _headed(headings, *self._mapped(name)))
        }
        mapped = {column.position for found in claims.values() for column in found}
        for position, heading in enumerate(headings):
            if position not in mapped and (named := self._by_name(position, heading)):
                claims.setdefault(named[0], []).append(named[1])
        return {
            name: [column._replace(unit=units.usual(column.unit)) for column in found]
            for name, found in claims.items()
        }

    def own_claims(self, headings: Sequence[Heading]) -> dict[str, list[Column]]:
        claims = {}
        for name in self.own_inputs:
            header, unit = self._mapped(name)
            if found := _headed(headings, name if header is None else header, unit):
                claims[name] = found
        return claims

    def missing(self, cells: Sequence[str]) -> list[str]:
        """What a row lacks to be the header."""
        claims = self.claims(list(map(Heading, cells)))
        lacking = [name for name in REQUIRED if not {name, STAND_INS.get(name)} & claims.keys()]
        return list(map(self.not_found, lacking))

    def not_found(self, name: str) -> str:
        if target := self.mapping.get(name):
            return f"column for --column {name}{'' if target.startswith(':') else '='}{target}"
        other = f" or {STAND_INS[name]}" if name in STAND_INS else ""
        return f"column {name}{other}; name one, or use --column {name}=HEADER:UNIT"
