"""The collision callback."""

import ctypes
import math
import random
from pathlib import Path
from typing import Any

import numpy as np

from collml.errors import CollmlError, InputError
from collml.rebound.events import Event
from collml.rebound.options import Options
from collml.rebound.particles import column, energy_of, has_test_particles, upsets_trace
from collml.rebound.search import Search
from collml.rebound.state import NAME_PREFIX, Ledger, State
from collml.runtime.bodies import Body, Hit, Units
from collml.runtime.library import Library
from collml.runtime.outcome import Regime, Status

REBOUND_ERROR_STATUS = 1


class Handler:
    """Resolves one simulation's collisions. `events` has those since it was attached."""

    def __init__(
        self,
        sim: Any,
        state: State,
        options: Options,
        library: Library,
        search: Search,
        log: Path | None,
    ) -> None:
        self.sim = sim
        self.options = options
        self.events: list[Event] = []
        self.error: BaseException | None = None  # what stopped the run
        self._state = state
        self._library = library
        self._log = log
        self._search = search

    @property
    def collisions(self) -> int:
        """Of the whole run, across restarts."""
        return self._state.collisions

    @property
    def extrapolated_share(self) -> float:
        """Of those collisions, the share that lay outside the model's data."""
        return self._state.extrapolated / max(self._state.collisions, 1)

    @property
    def removed(self) -> Ledger:
        """The debris that `debris="remove"` has taken out."""
        return self._state.removed

    def body(self, key: int | str) -> Body:
        """The particle with this index or name, with its core fraction and spin."""
        particle = self.sim.particles[key]
        core, *spin = self._state.bodies.get(particle.name, (self.options.core, 0.0, 0.0, 0.0))
        radius = particle.r / self._search.factor_of(particle.index)
        return Body(
            particle.m, radius, tuple(particle.xyz), tuple(particle.vxyz), core, tuple(spin)
        )

    def set_body(
        self, key: int | str, core: float | None = None, spin: tuple[float, ...] | None = None
    ) -> None:
        """Give a particle its own iron mass fraction or spin angular momentum."""
        body = self.body(key)
        core, spin = body.core if core is None else core, tuple(body.spin if spin is None else spin)
        if not 0 <= core <= 1 or len(spin) != 3 or not all(map(math.isfinite, spin)):
            raise InputError(f"core must be from 0 to 1, spin three numbers; got {core}, {spin}")
        name = self._unique_name(self.sim.particles[key].index)
        self._state.bodies[name] = [float(value) for value in (core, *spin)]
        self._state.write(self.sim)

    def _new_name(self) -> str:
        self._state.names_given += 1
        name = f"{NAME_PREFIX}{self._state.names_given}"
        return self._new_name() if upsets_trace(name) else name

    def _unique_name(self, index: int) -> str:
        """Indices shift, so a body is known by its name. One that lacks or shares it gets one."""
        particle = self.sim.particles[index]
        name, pointers = particle.name, column(self.sim, "_name").view(np.uint64)
        if name is None or np.count_nonzero(pointers == pointers[index]) > 1:
            particle.name = self._new_name() if name is None else f"{name}/{self._new_name()}"
        return str(particle.name)

    def __call__(self, _pointer: Any, collision: Any) -> int:
        """REBOUND ignores an exception from a callback, so it is turned into REBOUND's error."""
        try:
            return 0 if self.sim._status > 0 and self.error else self._collide(collision)
        except BaseException as error:
            from rebound import clibrebound

            self.error = error
            message = (
                f"collml stopped the run at t = {self.sim.t}, particles {collision.p1} and "
                f"{collision.p2}: {error}"
            )
            clibrebound.reb_simulation_error(
                ctypes.byref(self.sim), message.encode("ascii", "replace")[:900]
            )
            self.sim._status = REBOUND_ERROR_STATUS
            return 0

    def _collide(self, collision: Any) -> int:
        """Returns REBOUND's mask of the particles to remove."""
        self._search.prepare()
        listed = [collision.p1, collision.p2]
        if min(listed) >= self.sim.N_active:  # test particles do not see each other
            return 0
        hit, model = self._resolve(listed)
        if hit.status == Status.NO_COLLISION or self._search.is_premature(listed):
            return 0
        pair = [listed[hit.target], listed[1 - hit.target]]
        kept = self._apply(pair, hit, model)
        return sum(bit for bit, index in zip((1, 2), listed, strict=True) if index not in kept)

    def _resolve(self, listed: list[int]) -> tuple[Hit, str]:
        sim, options = self.sim, self.options
        bodies = [self.body(index) for index in listed]
        model = options.model
        if max(body.mass for body in bodies) > options.giant_mass * options.earth_mass:
            model = "merge"
            reach = sum(body.radius for body in bodies)  # a star often has no radius
            bodies = [body._replace(radius=body.radius or 1e-9 * reach) for body in bodies]
        elif min(body.mass for body in bodies) == 0:
            model = "merge"
        passive = max(listed) >= sim.N_active and not sim.testparticle_type
        if passive and sim.particles[max(listed)].m > 0 and sim.integrator.name != b"ias15":
            raise CollmlError(
                "this integrator would lose the mass of a test particle; set testparticle_type = 1"
            )
        draw = random.Random(f"{options.seed}/{self._state.collisions}").random()
        hit = self._library.resolve(
            bodies[0],
            bodies[1],
            Units(sim.G, options.earth_mass),
            model,
            draw=0.5 if options.seed is None else draw,
            inflation=options.inflation,
            radius_exponent=options.radius_exponent,
            min_mass=self._debris_floor(),
        )
        return hit, model

    def _debris_floor(self) -> float:
        options = self.options
        if options.debris == "remove":
            return 0.0
        if has_test_particles(self.sim) and not self.sim.testparticle_type:
            return math.inf  # a fragment would be a test particle that pulls on nothing
        if options.min_fragment_mass is None:
            masses = column(self.sim, "m") / options.earth_mass
            solid = masses[(masses > 0) & (masses <= options.giant_mass)]
            if not solid.size:
                return math.inf
            options.min_fragment_mass = float(np.median(solid)) / 10
        return options.min_fragment_mass * options.earth_mass

    def _apply(self, pair: list[int], hit: Hit, model: str) -> list[int]:
        """Put the hit into the simulation; `pair` is target, impactor. Returns the slots kept."""
        sim, state = self.sim, self._state
        removing = self.options.debris == "remove"
        fragments = () if removing else self._library.fragment(hit, self.options.max_fragments)
        remnants, debris = hit.remnants, hit.debris
        # A lone remnant stays active if either body was.
        kept = pair[::-1] if len(remnants) == 1 and pair[0] >= sim.N_active else pair
        kept = kept[: len(remnants)]
        before = [(self.body(index), index < sim.N_active) for index in pair]
        after = [(body, index < sim.N_active) for body, index in zip(remnants, kept, strict=True)]
        after += [(fragment, not has_test_particles(sim)) for fragment in fragments]
        energy_change = energy_of(sim, after, pair) - energy_of(sim, before, pair)
        names = [self._unique_name(index) for index in pair]
        masses = [body.mass for body in remnants] + [0.0, 0.0]
        event = Event(
            number=state.collisions,
            time=sim.t,
            target=names[0],
            impactor=names[1],
            m_target=before[0][0].mass,
            m_impactor=before[1][0].mass,
            model=model,
            regime=Regime(hit.regime).name.lower(),
            extrapolated=hit.status == Status.EXTRAPOLATED,
            m_largest=masses[0],
            m_second=masses[1],
            m_debris=debris.mass,
            fragments=len(fragments),
            energy_change=energy_change,
            **{k: getattr(hit, k) for k in ("v_ratio", "angle_deg", "xi", "xi_sigma", "p_runner")},
        )
        if self._log:  # the last step that can fail, so it precedes every change
            event.append_to(self._log)

        for name in names:
            state.bodies.pop(name, None)
        for index, name, remnant in zip(kept, names, remnants, strict=False):
            self._place(sim.particles[index], name, remnant, self._search.factor_of(index))
        for fragment in fragments:
            particle = sim._particles._type_()
            self._place(particle, self._new_name(), fragment, self._search.factor)
            sim.add(particle)
        if removing:
            state.removed.mass += debris.mass
            state.removed.iron += debris.mass * debris.core
        sim.energy_offset -= energy_change
        state.collisions += 1
        state.extrapolated += event.extrapolated
        state.write(sim)
        self.events.append(event)
        return kept

    def _place(self, particle: Any, name: str, body: Body, widening: float) -> None:
        particle.m, particle.r = body.mass, body.radius * widening
        particle.xyz, particle.vxyz, particle.name = body.pos, body.vel, name
        self._state.bodies[name] = [body.core, *body.spin]
