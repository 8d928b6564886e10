"""The emulator's named constants. Each class is the struct of that name in csrc/emulator."""

import math
from dataclasses import dataclass
from typing import TypeAlias

Ramp: TypeAlias = tuple[float, float]  # a smooth step from 0 at the first value to 1 at the second

NEVER: Ramp = (100.0, 101.0)
ALWAYS: Ramp = (-101.0, -100.0)


@dataclass(frozen=True)
class Law:
    """The physical law of csrc/emulator/law.h. Training fits all but `giant`, starting here."""

    ejecta: float = 0.32  # mass thrown out for each unit of interacting mass and excess energy
    ejecta_energy_power: float = 0.85
    ejecta_radius_rate: float = 0.7  # its logarithm's slope with the impactor's radius
    ejecta_grazing_rate: float = -3.0  # and with the impact parameter
    shock: float = 0.16  # the runner's loss over what it keeps, for the same units
    shock_energy_power: float = 0.65
    shock_ratio_power: float = -0.5
    stripping: float = 2.0  # the core fraction c rises by this c (1 - c) for each share lost
    # In ln mass ratio: from the law of small impacts to this one, across the least ratios at which
    # SPH runs resolve the impactor.
    giant: Ramp = (math.log(0.01), math.log(0.05))


@dataclass(frozen=True)
class Blend:
    """How the networks and the law share the work."""

    alike: Ramp = (0.9, 1.0)  # mass ratios over which the bodies become interchangeable
    # In ln speed: from the slow network to the fast one, in which xi can only fall with speed.
    fast: Ramp = (math.log(2.7), math.log(3))
    # The law takes over wholly at 1 / these beyond the runs: a factor of 5 in mass ratio, 11% in
    # speed, or 15 degrees. The fast network is taught the law beyond the runs, so it never fades.
    ratio_fade: float = 1 / math.log(5)
    slow_fade: float = 9.0
    fast_fade: float = 0.0
    angle_fade: float = 6.0
    learned_second: bool = True  # or else the second remnant's mass is the law's
    absolute_cores: bool = False  # if the networks' core gains have no units (composition.h)


@dataclass(frozen=True)
class Errors:
    """The parts of `xi_sigma`. Training fits the last three, as far as the tables allow."""

    # Errors scale with the root of: a constant, and these times xi^2 and the debris' mass^2.
    size_constant: float = 0.04
    size_xi: float = 0.0
    size_debris: float = 1.0
    between_codes: float = 0.0  # the disagreement of SPH codes, in those units
    unexplored: float = 0.5  # the Gaussian process's prior standard deviation, in those units
    novelty_limit: float = 0.3  # a greater posterior variance counts as extrapolation


@dataclass(frozen=True)
class OwnInput:
    """A user's own input becomes the feature (value - offset) * scale, or its logarithm."""

    offset: float
    scale: float
    logarithmic: bool
