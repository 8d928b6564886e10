"""Where REBOUND keeps things, read from its Python mirror: what collml_rebound.h does in C."""

import ctypes
from functools import cache
from typing import Any

from collml.errors import CollmlError
from collml.runtime.native import ffi

OLDEST, NEXT_MAJOR = (5, 0, 1), (6,)
# Ours that REBOUND's Python side calls something else, beyond a leading underscore.
RENAMED = {"python_units": "python_unit_t", "N_ghost": "N_ghost_x"}


def check_version() -> None:
    import rebound

    release = tuple(int(part) for part in rebound.__version__.split(".") if part.isdigit())
    if not OLDEST <= release < NEXT_MAJOR:
        raise CollmlError(
            f"collml needs REBOUND 5, from 5.0.1 on; this is REBOUND {rebound.__version__}"
        )


def _offset(mirror: Any, name: str) -> int:
    fields = {field[0].lstrip("_"): field[0] for field in mirror._fields_}
    return int(getattr(mirror, fields[RENAMED.get(name, name)]).offset)


@cache
def layout_fields() -> dict[str, Any]:
    """All of `collml_rebound_layout` but its registry and destructor."""
    import rebound
    from rebound.integrator import Integrator, IntegratorConfiguration

    def saved_field(integrator: str, name: str) -> Any:
        callbacks = Integrator.in_dll(rebound.clibrebound, f"reb_integrator_{integrator}")
        return callbacks.field_descriptor_list.field_descriptor_for_name(name)

    integrator = _offset(rebound.Simulation, "integrator")
    callbacks = integrator + _offset(IntegratorConfiguration, "callbacks")
    fields = {
        "version": ffi.new("char[]", rebound.__version__.encode()),
        "particle_size": ctypes.sizeof(rebound.Particle),
        "ias15_N_allocated": saved_field("ias15", "x0").offset_N,
        "mercurius_safe_mode": saved_field("mercurius", "safe_mode").offset,
        "mercurius_N_allocated_dcrit": saved_field("mercurius", "dcrit").offset_N,
        "mercurius_com_pos": saved_field("mercurius", "com_pos").offset,
    }
    for name in ("m", "name"):
        fields[f"particle_{name}"] = _offset(rebound.Particle, name)
    for name in ("name", "state"):
        fields[f"integrator_{name}"] = integrator + _offset(IntegratorConfiguration, name)
    for name in ("step", "free", "will_remove_particle"):
        fields[f"integrator_{name}"] = callbacks + _offset(Integrator, name)
    for name in ("add", "remove_particle", "synchronize", "error"):
        function = getattr(rebound.clibrebound, f"reb_simulation_{name}")
        fields[name] = ffi.cast("void(*)(void)", ctypes.cast(function, ctypes.c_void_p).value)
    for name, field in ffi.typeof("collml_rebound_layout").fields:
        if name not in fields and field.type.kind == "primitive":
            fields[name] = _offset(rebound.Simulation, name)
    return fields
