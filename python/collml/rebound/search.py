"""Keeps REBOUND from stepping over collisions, which it seeks only at the ends of steps.

TRACE takes long substeps that we cannot shorten, so radii are enlarged for the length of each
step, and `resolve` decides from the true ones. Between steps, in heartbeats and in archives,
radii are the true ones. IAS15 does not notice an encounter of light, fast bodies, so its step is
cut short to end near their closest approach. MERCURIUS has that fault in its substeps, which are
beyond reach.
"""

import ctypes
import warnings
from typing import Any

import numpy as np

from collml.errors import CollmlError
from collml.rebound.particles import column

INTEGRATORS = ("ias15", "mercurius", "trace")
WIDENING = 4.0  # a power of two, so that shrinking undoes it exactly
BENDING = 0.1  # how far a path may stray from a straight line in one step, over its length
LIGHT = 0.003  # Earth masses
HOOKS = ("_pre_timestep_modifications", "_post_timestep_modifications")


def _address(hook: Any) -> int | None:
    return ctypes.cast(hook, ctypes.c_void_p).value


def _safe_step(sim: Any) -> float:
    """The longest step, up to `sim.dt`, that carries no pair through a collision."""
    places, velocities = column(sim, "x", 3), column(sim, "vx", 3) * sim.dt
    active = slice(min(sim.N_active, sim.N))

    def differences(a: Any, b: Any) -> Any:
        """(a_i - a_j) . (b_i - b_j) for each active i and any j."""
        own = np.einsum("ij,ij->i", a, b)
        return own[active, None] + own - a[active] @ b.T - b[active] @ a.T

    closing, speed = -differences(places, velocities), differences(velocities, velocities)
    first, second = np.nonzero((closing > 0) & (closing < (1 + BENDING) * speed))
    apart, motion = places[first] - places[second], velocities[first] - velocities[second]
    closest = -np.sum(apart * motion, axis=1) / np.sum(motion**2, axis=1).clip(1e-300)
    distance = np.linalg.norm(apart, axis=1)
    miss = np.linalg.norm(apart + closest[:, None] * motion, axis=1)
    contact = column(sim, "r")[first, 0] + column(sim, "r")[second, 0]
    threat = (distance > contact) & (miss < contact + BENDING * distance) & (closest > 0)
    threat &= (contact > 0) & (distance > 1.001 * miss)
    return float(sim.dt * np.min((1 - BENDING) * closest[threat], initial=1))


def warn_of_light_bodies(sim: Any, earth_mass: float) -> None:
    masses = column(sim, "m")[: min(sim.N_active, sim.N)] / earth_mass
    if sim.integrator.name == b"mercurius" and np.sum((masses > 0) & (masses < LIGHT)) > 1:
        warnings.warn(
            f"MERCURIUS misses some fast impacts between bodies below {LIGHT} Earth masses; "
            "TRACE does not",
            stacklevel=3,
        )


class Search:
    def __init__(self, sim: Any) -> None:
        self.sim = sim
        self.factor = 1.0  # what the radii are multiplied by right now
        self._stepping = False
        self._last_step = sim.dt_last_done
        kind = type(getattr(sim, HOOKS[0]))
        self._ours = dict(zip(HOOKS, (kind(self._before), kind(self._after)), strict=True))
        self._theirs: dict[str, Any] = {}

    def prepare(self) -> None:
        """Refuse what cannot work, and set the search up."""
        sim, integrator = self.sim, self.sim.integrator.name.decode()
        if integrator not in INTEGRATORS:
            raise CollmlError(
                f"{integrator} steps over collisions; use one of {', '.join(INTEGRATORS)}"
            )
        if sim.N_var or sim.N_ghost_x or sim.N_ghost_y or sim.N_ghost_z:
            raise CollmlError("collml supports neither variational particles nor ghost boxes")
        sim.collision = "direct"
        if integrator != "mercurius":
            self._take_hooks()

    def _take_hooks(self) -> None:
        """Whatever held them, such as REBOUNDx's operators, is still called."""
        for name, ours in self._ours.items():
            current = _address(getattr(self.sim, name))
            if current != _address(ours):
                self._theirs[name] = type(ours)(current) if current else None
                setattr(self.sim, name, ours)

    def factor_of(self, index: int) -> float:
        return self.factor if index else 1.0  # the star needs no help

    def is_premature(self, pair: list[int]) -> bool:
        """Whether the pair has yet to touch, while one of them already touches a third body."""
        if self.factor == 1:
            return False
        places, radii = column(self.sim, "x", 3), column(self.sim, "r")[:, 0] / self.factor
        distances = np.linalg.norm(places - places[pair, None], axis=2)
        touching = distances <= radii + radii[pair, None]
        return not touching[0, pair[1]] and bool(np.delete(touching, pair, axis=1).any())

    def _scale_to(self, factor: float) -> None:
        if factor != self.factor:
            column(self.sim, "r")[1:] *= factor / self.factor
            self.factor = factor

    def _before(self, pointer: Any) -> None:
        if self._stepping:  # someone has taken the other hook since
            self._scale_to(1)
            self._take_hooks()
        self._stepping = True
        if theirs := self._theirs[HOOKS[0]]:
            theirs(pointer)
        if self.sim.integrator.name == b"ias15":
            # `integrate` forgets the last step, which would make a restart differ in the last bit.
            self.sim.dt_last_done = self.sim.dt_last_done or self._last_step
            self.sim.dt = _safe_step(self.sim)
        elif self.sim.integrator.name == b"trace":
            self._scale_to(WIDENING)

    def _after(self, pointer: Any) -> None:
        if not self._stepping:
            self._take_hooks()
        self._stepping = False
        self._last_step = self.sim.dt_last_done
        self._scale_to(1)
        if theirs := self._theirs[HOOKS[1]]:
            theirs(pointer)
