"""Puts collml on a simulation, new or reloaded."""

import os
import warnings
from typing import Any

from collml.errors import CollmlError, InputError
from collml.rebound import format_1
from collml.rebound.handler import Handler
from collml.rebound.layout import check_version
from collml.rebound.states import MARK, set_first_byte, state_entries
from collml.run import Event
from collml.run.handle import au_in
from collml.runtime.bodies import Body, Units, units_of
from collml.runtime.library import Library, builtin


def _scale(sim: Any, units: str | Units | None) -> tuple[float, float] | None:
    """An Earth mass and an au in the simulation's units, from `units` or else `sim.units`."""
    from rebound.units import lengths_SI, masses_SI

    declared = None
    if sim.units["mass"]:
        earth_mass = masses_SI["mearth"] / masses_SI[sim.units["mass"]]
        declared = earth_mass, lengths_SI["au"] / lengths_SI[sim.units["length"]]
    if units is None:
        return declared
    units = units_of(units)
    if abs(units.G - sim.G) > 0.01 * sim.G:
        raise InputError(f"units has G = {units.G:g}, but the simulation has G = {sim.G:g}")
    if declared and abs(units.earth_mass / declared[0] - 1) > 0.01:
        raise InputError("units has another mass unit than sim.units")
    return units.earth_mass, declared[1] if declared else au_in(units)


def _open(
    sim: Any,
    library: Library,
    scale: tuple[float, float],
    old: format_1.SavedState | None,
    events: list[Event],
) -> Handler:
    """A handler with the simulation's state. The library cannot read an `old` one, so we do."""
    entries = state_entries(sim) if old else []
    set_first_byte(sim, entries, 0)
    try:
        handler = Handler(sim, library, *scale, events)
    except CollmlError:
        set_first_byte(sim, entries, MARK[0])
        raise
    if old:
        old.enter(handler)
    return handler


def attach(
    sim: Any,
    units: str | Units | None = None,
    *,
    library: Library = builtin,
    log: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Handler:
    """Let collml find and resolve the collisions of a `rebound.Simulation`.

    `units` is needed when `sim.units` is not set. `log` is a file for the run's history.
    docs/run-layer.md lists the `options`; a reloaded simulation remembers its own.
    """
    check_version()
    if log:
        open(log, "ab").close()
    old = format_1.read(sim)
    scale = _scale(sim, units)
    if old and not scale:
        scale = old.options["earth_mass"], au_in(Units(sim.G, old.options["earth_mass"]))
    if not scale and not state_entries(sim):
        raise InputError(
            'units are unknown: set sim.units, or pass units="au_g1" (solar masses, au, G = 1) '
            "or another that collml.resolve takes"
        )
    earlier = Handler.of(sim)
    if earlier:
        earlier._current()
        earlier.detach()
    try:
        handler = _open(sim, library, scale or (0, 0), old, [])
        handler._configure(options, log or (earlier._log if earlier else None))
    except CollmlError:
        if earlier:
            _open(sim, earlier._library, (0, 0), None, earlier.events)._log_to(earlier._log)
        raise
    return handler


def bodies(sim: Any) -> dict[str, Body]:
    """Each body of a simulation or snapshot by name, in order, without attaching to it."""
    if handler := Handler.of(sim):
        run = handler._current()
        return {name: run.body(name) for name in run.names}
    check_version()
    if not state_entries(sim):
        raise InputError("collml was never attached to this simulation")
    old = format_1.read(sim)
    with warnings.catch_warnings(action="ignore"):  # of function pointers that a copy lacks
        copy = sim.copy()
        copy.synchronize()
        copy.integrator = "ias15"
        if old:
            for ours, theirs in zip(copy.particles, sim.particles, strict=True):
                ours.name = theirs.name
        handler = _open(copy, builtin, (old.options["earth_mass"] if old else 0, 0), old, [])
    try:
        return bodies(copy)
    finally:
        handler.detach()


def forget(sim: Any) -> None:
    """Detach collml and erase its state, so that the next `attach` begins a new run."""
    if handler := Handler.of(sim):
        handler.detach()
    set_first_byte(sim, state_entries(sim), 0)
