"""What collml knows that REBOUND does not, kept inside the simulation so that every save has it.

REBOUND has no slot for user data that it writes to archives, but it does write its list of
particle names. The state is one entry of that list, which no particle bears.
"""

import ctypes
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from collml.errors import CollmlError

MARK = b"collml state "
FORMAT_VERSION = 1
NAME_PREFIX = "collml-"


@dataclass
class Ledger:
    """Totals of the debris that was removed, in the simulation's units."""

    mass: float = 0.0
    iron: float = 0.0


@dataclass
class State:
    options: dict[str, Any] = field(default_factory=dict)
    fingerprint: str = ""
    collisions: int = 0
    extrapolated: int = 0
    names_given: int = 0
    removed: Ledger = field(default_factory=Ledger)
    bodies: dict[str, list[float]] = field(default_factory=dict)  # name: core and spin

    @classmethod
    def read(cls, sim: Any) -> "State":
        index = _entry(sim)
        if index is None:
            return cls()
        try:
            stored = json.loads(sim._name_list[index].removeprefix(MARK))
            if stored.pop("format_version") > FORMAT_VERSION:
                raise CollmlError("a newer collml saved this simulation; upgrade collml")
            return cls(**stored | {"removed": Ledger(**stored["removed"])})
        except (ValueError, KeyError, TypeError):
            raise CollmlError("the collml state in this simulation is damaged") from None

    def check_names(self, sim: Any) -> None:
        """REBOUND restores names by address, and can confuse them if it reuses freed memory."""
        names = Counter(particle.name for particle in sim.particles if particle.name)
        for name, count in names.items():
            if count > 1 if name in self.bodies else name.startswith(NAME_PREFIX):
                raise CollmlError(
                    f"the particle name {name!r} does not match the saved state; "
                    "load the archive again in a new process"
                )

    def write(self, sim: Any) -> None:
        """Overwrites the entry, or retires it for one twice the size."""
        from rebound import clibrebound

        stored = {"format_version": FORMAT_VERSION, **vars(self)}
        text = MARK + json.dumps(stored, default=vars).encode()
        index = _entry(sim)
        if index is not None:
            room = len(sim._name_list[index])
            address = ctypes.cast(sim._name_list, ctypes.POINTER(ctypes.c_void_p))[index]
            if len(text) <= room:
                ctypes.memmove(address, text.ljust(room), room)
                return
            ctypes.memset(address, 0, 1)
        clibrebound.reb_simulation_register_name(ctypes.byref(sim), text.ljust(2 * len(text)))


def _entry(sim: Any) -> int | None:
    names = sim._name_list
    return next((i for i in reversed(range(sim._N_name_list)) if names[i].startswith(MARK)), None)
