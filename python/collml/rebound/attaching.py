"""Puts a handler on a simulation, new or reloaded."""

import os
import weakref
from pathlib import Path
from typing import Any

from collml.errors import CollmlError, InputError
from collml.rebound.handler import Handler
from collml.rebound.options import Options, earth_mass_in
from collml.rebound.search import Search, warn_of_light_bodies
from collml.rebound.state import State
from collml.runtime.bodies import Body, Units
from collml.runtime.library import Library, builtin

# Attaching again must not stack a second pair of step hooks on the first.
_searches: "weakref.WeakValueDictionary[int, Search]" = weakref.WeakValueDictionary()


def attach(
    sim: Any,
    units: str | Units | None = None,
    *,
    library: Library = builtin,
    log: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Handler:
    """Let collml resolve the collisions of a `rebound.Simulation`.

    `units` is needed when `sim.units` is not set. `log` is a file that gets a line of JSON for
    each event. `options` are the fields of `Options`; a reloaded simulation remembers its own.
    """
    import rebound

    if not rebound.__version__.startswith("5."):
        raise CollmlError(f"collml needs REBOUND 5; this is REBOUND {rebound.__version__}")
    state = State.read(sim)
    state.check_names(sim)
    earth_mass = earth_mass_in(sim, units) or state.options.get("earth_mass")
    if earth_mass is None:
        raise InputError(
            'units are unknown: set sim.units, or pass units="au_g1" (solar masses, au, G = 1) '
            "or another that collml.resolve takes"
        )
    fields: dict[str, Any] = {**state.options, **options, "earth_mass": earth_mass}
    chosen = Options(**fields)
    # A trial collision has the library check the options now, not weeks into the run.
    trial = Body(earth_mass, 1, (0, 0, 0), (0, 0, 0), chosen.core)
    library.resolve(
        trial,
        trial._replace(pos=(2, 0, 0)),
        Units(sim.G, earth_mass),
        chosen.model,
        inflation=chosen.inflation,
        radius_exponent=chosen.radius_exponent,
    )
    fingerprint = library.fingerprint(chosen.model)
    if state.collisions and state.fingerprint != fingerprint and "model" not in options:
        raise CollmlError(
            f"this run used model {state.fingerprint}, and {chosen.model} is now {fingerprint}; "
            f"pass the same library, or model={chosen.model!r} to go on with the new one"
        )
    state.options, state.fingerprint = vars(chosen), fingerprint
    search = _searches.setdefault(id(sim), Search(sim))
    search.prepare()
    handler = Handler(sim, state, chosen, library, search, Path(log).absolute() if log else None)
    warn_of_light_bodies(sim, earth_mass)
    if log:
        Path(log).open("a").close()
    state.write(sim)
    sim.track_energy_offset = 1
    sim.collision_resolve = handler
    return handler
