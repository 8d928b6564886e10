"""Chooses the column of each quantity, and refuses a choice that would be a guess."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from collml.errors import TableError
from collml.runtime.quantities import INPUTS, REQUIRED
from collml.tables import units
from collml.tables.cells import Heading
from collml.tables.claims import (
    DIMENSIONAL,
    STAND_INS,
    Claim,
    Column,
    Request,
    name_and_unit,
    takes,
)
from collml.tables.names import OTHER_FORMS, PAPER_HEADERS, UNITS, key, resembles

RADII = ("r_target", "r_impactor")

Claims: TypeAlias = dict[str, list[Column]]


def choose_columns(
    table: str, headings: Sequence[Heading], request: Request
) -> tuple[dict[str, Column], dict[str, Column]]:
    """Those of collml's quantities and their other forms, and those of the user's own inputs."""
    claims, own = request.claims(headings), request.own_claims(headings)
    if set(map(key, PAPER_HEADERS)) <= {key(h.text) for h in headings if not h.unit}:
        claims = {name: list(map(_trusted_if_papers, found)) for name, found in claims.items()}
    mapped = [name for name, target in request.mapping.items() if target]
    lacking = [
        *(name for name in mapped if name not in claims and name not in own),
        *(name for name in REQUIRED if not {name, STAND_INS.get(name)} & claims.keys()),
        *(name for name in request.own_inputs if name not in (*own, *request.optional)),
    ]
    if lacking:
        raise TableError(f"{table}: the header has no {request.not_found(lacking[0])}")
    columns = _quantities(table, claims, mapped)
    _check_masses(table, columns)
    _check_near_misses(table, headings, request, claims | own)
    return columns, {name: _own(table, name, own[name], request.own_inputs[name]) for name in own}


def _quantities(table: str, claims: Claims, mapped: Sequence[str]) -> dict[str, Column]:
    """Another form of an input is read only if it is needed, or was asked for."""

    def choose(name: str) -> Column:
        return _with_unit(table, name, _best(table, name, claims[name]))

    wanted = [name for name in claims if name not in OTHER_FORMS]
    for name, other in STAND_INS.items():
        if name not in claims or (other in mapped and name not in mapped):
            wanted = [*(kept for kept in wanted if kept != name), other]
    columns = {name: choose(name) for name in wanted}
    for name, kind in DIMENSIONAL.items():
        if name in columns and takes(name, columns[name].unit or "1") == kind:
            scales = ("v_escape",) if name == "v_ratio" and "v_escape" in claims else RADII
            if not claims.keys() >= set(scales):
                raise TableError(
                    f"{table}, column {columns[name].heading}: a value in {columns[name].unit} "
                    "needs the columns r_target and r_impactor with their units"
                    + ", or v_escape"
                    * (name == "v_ratio")
                )
            columns |= {scale: choose(scale) for scale in scales}
    return columns


def _own(table: str, name: str, found: Sequence[Column], unit: str) -> Column:
    column = _best(table, name, found)
    if unit and column.unit and not units.fits(column.unit, unit):
        raise TableError(
            f"{table}, column {column.heading}: cannot convert {column.unit} to {unit}, the unit "
            f"of {name}; give its unit with --column {name}:UNIT"
        )
    return column


def _check_near_misses(
    table: str, headings: Sequence[Heading], request: Request, claims: Claims
) -> None:
    """Such a column would be passed over, and a default used in its place."""
    taken = {column.position for found in claims.values() for column in found}
    settled = (*REQUIRED, *claims, *request.mapping, "xi")
    absent = [n for n in (*INPUTS, *request.results, *request.own_inputs) if n not in settled]
    others = set(map(key, UNITS))
    for position, heading in enumerate(headings):
        text, _ = name_and_unit(heading)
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
