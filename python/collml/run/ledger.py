"""The totals of one of a run's accounts."""

from typing import NamedTuple

from collml.runtime.native import lib

ACCOUNTS = {
    name: getattr(lib, f"COLLML_ACCOUNT_{name.upper()}")
    for name in ("present", "added", "ejected", "star", "removed", "dust", "collisions", "last")
}


class Ledger(NamedTuple):
    """`enum collml_entry` of collml/run.h, in the host's units."""

    mass: float
    energy: float
    momentum: tuple[float, ...]
    angular_momentum: tuple[float, ...]  # of orbits and spins
    iron: float
    water: float

    @classmethod
    def from_entries(cls, entries: list[float]) -> "Ledger":
        mass, energy, *vectors = entries[: lib.COLLML_ENTRY_IRON]
        materials = entries[lib.COLLML_ENTRY_IRON :]
        return cls(mass, energy, tuple(vectors[:3]), tuple(vectors[3:]), *materials)
