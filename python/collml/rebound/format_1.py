"""Opens the state that collml 0.1.0 kept in a simulation: JSON, in its list of names."""

import json
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import count
from typing import Any

from collml.errors import CollmlError
from collml.rebound.handler import Handler
from collml.rebound.states import MARK, state_entries

PREFIX = "collml-"
# Of that release's built-in models, which every later release replaces.
BUILT_IN_FINGERPRINTS = ("01c05f1e07c25382", "1df8abf5de3f8853", "analytic")


@dataclass
class SavedState:
    options: dict[str, Any]
    fingerprint: str
    collisions: int
    extrapolated: int
    names_given: int
    removed: dict[str, float]
    bodies: dict[str, list[float]]  # name: core and spin

    def enter(self, handler: Handler) -> None:
        run = handler._run
        options = {name: value for name, value in self.options.items() if name != "earth_mass"}
        run.set_options(**options)
        for name in self.bodies.keys() & set(run.names):
            core, *spin = self.bodies[name]
            run.describe(name, spin, core=core)
        # Particles that have only now been named must not take the names of the dead in the log.
        numbers = count(max(self.names_given + 1, int(run.option("next_fragment"))))
        for particle in handler.sim.particles if self.names_given else ():
            if (particle.name or "").startswith(PREFIX) and particle.name not in self.bodies:
                particle.name = f"{PREFIX}{next(numbers)}"
        handler._current().set_options(next_fragment=next(numbers))
        handler._lib.collml_rebound_carry_over(
            handler._handle[0],
            self.collisions,
            self.extrapolated,
            self.removed["mass"],
            self.removed["iron"],
        )
        if self.fingerprint not in BUILT_IN_FINGERPRINTS:
            run.set_options(fingerprint=self.fingerprint)
        elif self.collisions:
            warnings.warn(
                f"collml 0.1.0 began this run; it goes on with today's {options['model']!r} model",
                stacklevel=4,
            )


def read(sim: Any) -> SavedState | None:
    found = state_entries(sim)
    text = sim._name_list[found[-1]].removeprefix(MARK) if found else b""
    if not text.startswith(b"{"):
        return None
    try:
        stored = json.loads(text)
        del stored["format_version"]
        state = SavedState(**stored)
    except (ValueError, KeyError, TypeError):
        raise CollmlError("the collml state in this simulation is damaged") from None
    # This format has no order by which to mend names that REBOUND has confused.
    for name, bearers in Counter(p.name for p in sim.particles if p.name).items():
        if bearers > 1 if name in state.bodies else name.startswith((PREFIX, MARK.decode())):
            raise CollmlError(
                f"the particle name {name!r} does not match the saved state; "
                "load the archive again in a new process"
            )
    return state
