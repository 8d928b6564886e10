"""Decides which of a table's columns holds each quantity, and in what unit."""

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
    PAPER_HEADERS,
    SYNONYMS,
    UNITS,
    key,
    resembles,
)

# What may stand in for a required input.
STAND_INS = {"m_target": "m_total", "mass_ratio": "m_impactor", "angle_deg": "b"}
# Besides its own unit, these columns may have another kind, given the radii.
DIMENSIONAL = {"v_ratio": "km/s", "b": "km"}
RADII = ("r_target", "r_impactor")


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


def _name_and_unit(heading: Heading) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?)\s*(\(.*\)|\[.*\])", heading.text.strip()[:200], re.S)
    name, unit = found.groups() if found else (heading.text.strip(), "")
    return name, units.tidy(heading.unit) or units.tidy(unit)


def _headed(headings: Sequence[Heading], header: str | None, unit: str) -> list[Column]:
    """The columns with that header, spelt exactly or else loosely. `unit` overrides theirs."""
    for spelt in (str.strip, key):
        found = [
            Column(Claim.MAPPED, position, text, unit or declared)
            for position, heading in enumerate(headings)
            for text, declared in [_name_and_unit(heading)]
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
        known = [*self._names, *self.own_inputs]
        if unknown := [name for name in self.mapping if name not in known]:
            raise TableError(f"--column {unknown[0]}: the names are {', '.join(known)}")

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
        text, unit = _name_and_unit(heading)
        yield text, unit
        yield heading.text, units.tidy(heading.unit)
        for gap in re.finditer(r"[\s_/,]+(?!\d+$)|(?=[%°])", text[:80]):  # as in m_target_kg
            stem = text[: gap.start()]
            if key(stem) in self._aliases and (ending := units.tidy(text[gap.end() :])):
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
        return claims

    def missing(self, cells: Sequence[str]) -> list[str]:
        """What a row lacks to be the header."""
        claims = self.claims(list(map(Heading, cells)))
        lacking = [name for name in REQUIRED if not {name, STAND_INS.get(name)} & claims.keys()]
        return list(map(self._not_found, lacking))

    def _not_found(self, name: str) -> str:
        if target := self.mapping.get(name):
            return f"column for --column {name}{'' if target.startswith(':') else '='}{target}"
        other = f" or {STAND_INS[name]}" if name in STAND_INS else ""
        return f"column {name}{other}; name one, or use --column {name}=HEADER:UNIT"

    def own_columns(self, table: str, headings: Sequence[Heading]) -> dict[str, Column]:
        columns = {}
        for name, unit in self.own_inputs.items():
            header, mapped_unit = self._mapped(name)
            if found := _headed(headings, name if header is None else header, mapped_unit):
                column = columns[name] = _best(table, name, found)
                if unit and column.unit and not units.fits(column.unit, unit):
                    raise TableError(
                        f"{table}, column {column.heading}: cannot convert {column.unit} to "
                        f"{unit}, the unit of {name}; give its unit with --column {name}:UNIT"
                    )
            elif name not in self.optional:
                raise TableError(f"{table}: the header has no {self._not_found(name)}")
        return columns

    def columns(self, table: str, headings: Sequence[Heading]) -> dict[str, Column]:
        """The columns to read. One that another form makes needless is left out."""
        claims = self.claims(headings)
        self._check_mapping(table, headings, claims)
        if set(map(key, PAPER_HEADERS)) <= {key(h.text) for h in headings if not h.unit}:
            claims = {name: list(map(_trusted_if_papers, found)) for name, found in claims.items()}

        def choose(name: str) -> Column:
            return _with_unit(table, name, _best(table, name, claims[name]))

        for name, other in STAND_INS.items():
            if any(column.claim == Claim.MAPPED for column in claims.get(other, ())):
                claims[name] = [c for c in claims.get(name, ()) if c.claim == Claim.MAPPED]
        columns = {n: choose(n) for n, found in claims.items() if found and n not in OTHER_FORMS}
        for name in REQUIRED:
            if name not in columns:
                if STAND_INS.get(name) not in claims:
                    raise TableError(f"{table}: the header has no {self._not_found(name)}")
                columns[STAND_INS[name]] = choose(STAND_INS[name])
        for name, kind in DIMENSIONAL.items():
            if name in columns and takes(name, columns[name].unit or "1") == kind:
                by_escape = name == "v_ratio" and "v_escape" in claims
                columns |= {
                    n: choose(n) for n in self._scales(table, columns[name], claims, by_escape)
                }
        _check_masses(table, columns)
        self._check_near_misses(table, headings, claims)
        return columns

    @staticmethod
    def _scales(
        table: str, column: Column, claims: Mapping[str, object], by_escape: bool
    ) -> Sequence[str]:
        if not by_escape and not all(name in claims for name in RADII):
            raise TableError(
                f"{table}, column {column.heading}: a value in {column.unit} needs the columns "
                "r_target and r_impactor with their units, or for a speed v_escape"
            )
        return ["v_escape"] if by_escape else RADII

    def _check_mapping(
        self, table: str, headings: Sequence[Heading], claims: Mapping[str, list[Column]]
    ) -> None:
        own = self.own_columns(table, headings)
        for name, target in self.mapping.items():
            if target and name not in claims and name not in own:
                raise TableError(f"{table}: the header has no {self._not_found(name)}")

    def _check_near_misses(
        self, table: str, headings: Sequence[Heading], claims: Mapping[str, list[Column]]
    ) -> None:
        """Such a column would be passed over, and a default used in its place."""
        own = self.own_columns(table, headings)
        taken = {column.position for found in (*claims.values(), own.values()) for column in found}
        absent = [
            name
            for name in (*INPUTS, *self.results, *self.own_inputs)
            if name not in (*REQUIRED, *claims, *own, *self.mapping, "xi")
        ]
        others = set(map(key, UNITS))
        for position, heading in enumerate(headings):
            text, _ = _name_and_unit(heading)
            if position in taken or key(text) in others:
                continue
            for name in absent:
                if resembles(text, name) or resembles(heading.text, name):
                    raise TableError(
                        f"{table}, column {heading.text[:60]}: is this {name}? If so, rename it or "
                        f"use --column '{name}={text[:60]}'; if not, use --column {name}="
                    )


def _trusted_if_papers(column: Column) -> Column:
    papers = key(column.heading) in map(key, (*PAPER_HEADERS, "Mass of Remnant"))
    return column._replace(claim=min(column.claim, Claim.SYNONYM)) if papers else column


def _best(table: str, name: str, found: Sequence[Column]) -> Column:
    best, *others = sorted(found)
    if others and others[0].claim == best.claim:
        raise TableError(
            f"{table}: two columns are {name}, {best.label()!r} and {others[0].label()!r}; "
            f"choose with --column {name}=HEADER"
        )
    return best


def _with_unit(table: str, name: str, column: Column) -> Column:
    ours = UNITS.get(name, "")
    if not column.unit and (column.claim == Claim.LACKS_UNIT or ours in ("km", "km/s")):
        to_ignore = f" (or --column {name}= to ignore it)" * (name not in (*REQUIRED, *OTHER_FORMS))
        usual = "v_esc" if name == "v_ratio" else ours
        raise TableError(
            f"{table}, column {column.heading}: its unit is not stated; write it as in "
            f"'{column.heading} ({usual})', or use --column {name}:UNIT{to_ignore}"
        )
    if column.unit and name in UNITS and takes(name, column.unit) is None:
        raise TableError(
            f"{table}, column {column.heading}: cannot convert {column.unit[:60]!r} to "
            f"{ours or 'a pure number'}; give its unit with --column {name}:UNIT"
        )
    return column if name in UNITS else column._replace(unit="")


def _check_masses(table: str, columns: Mapping[str, Column]) -> None:
    """Beside a mass in solar masses, a bare one could be in those or in the Earth's.

    Kilograms are told from Earth masses by their values.
    """
    masses = {n: columns[n] for n in ("m_target", "m_impactor", "m_total") if n in columns}
    other = [
        column.unit
        for column in masses.values()
        if column.unit and not any(units.same(column.unit, u) for u in ("earthMass", "kg", "g"))
    ]
    for name, column in masses.items():
        if other and not column.unit:
            raise TableError(
                f"{table}, column {column.heading}: its unit is not stated, and another mass is in "
                f"{other[0]}; write it in the header, or use --column {name}:UNIT"
            )
