"""The choices that `attach` takes, and the simulation's units."""

from dataclasses import dataclass
from typing import Any, Literal

from collml.errors import InputError
from collml.runtime.bodies import Units, units_of


@dataclass
class Options:
    """Masses here are in Earth masses, whatever the simulation's units."""

    earth_mass: float  # in the simulation's unit
    model: str = "default"
    debris: Literal["fragments", "remove"] = "fragments"
    min_fragment_mass: float | None = None  # None: a tenth of the median body's, at the first hit
    max_fragments: int = 10  # from one collision
    core: float = 0.3  # of a body that `set_body` has not described
    giant_mass: float = 30.0  # heavier bodies swallow whatever hits them
    inflation: float = 1.0
    radius_exponent: float = 1 / 3
    seed: int | None = None  # None takes the likelier outcome; a number samples it

    def __post_init__(self) -> None:
        if self.debris not in ("fragments", "remove"):
            raise InputError(f'debris must be "fragments" or "remove"; got {self.debris!r}')
        if not isinstance(self.max_fragments, int) or self.max_fragments < 1:
            raise InputError(f"max_fragments must be at least 1; got {self.max_fragments!r}")
        for name in ("min_fragment_mass", "giant_mass"):
            if (mass := getattr(self, name)) is not None and not mass > 0:
                raise InputError(f"{name} must be above 0; got {mass!r}")


def earth_mass_in(sim: Any, units: str | Units | None) -> float | None:
    """From `units`, else from `sim.units`; None if neither says."""
    from rebound.units import masses_SI

    declared = sim.units["mass"] and masses_SI["mearth"] / masses_SI[sim.units["mass"]]
    if units is None:
        return float(declared) if declared else None
    units = units_of(units)
    if abs(units.G - sim.G) > 0.01 * sim.G:
        raise InputError(f"units has G = {units.G:g}, but the simulation has G = {sim.G:g}")
    if declared and abs(units.earth_mass / declared - 1) > 0.01:
        raise InputError("units has another mass unit than sim.units")
    return units.earth_mass
