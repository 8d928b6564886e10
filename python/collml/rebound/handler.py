"""`collml_rebound` of collml/rebound.h, as a Python object."""

import ctypes
import operator
import os
from collections.abc import Sequence
from functools import partial
from typing import Any

from collml.errors import CollmlError
from collml.rebound.layout import layout_fields
from collml.run import Event, Ledger, Run
from collml.run.handle import File, decoded, error_of
from collml.runtime.bodies import Body
from collml.runtime.library import Library, builtin
from collml.runtime.native import ffi


class Handler:
    """collml's hold on one simulation. `events` has the collisions since it was attached."""

    __slots__ = (
        "_handle",
        "_kept",
        "_lib",
        "_library",
        "_log",
        "_owns_memory",
        "_run",
        "events",
        "sim",
    )

    def __init__(
        self, sim: Any, library: Library, earth_mass: float, au: float, events: list[Event]
    ) -> None:
        self.sim = sim
        self.events = events
        self._library = library
        self._log: str | None = None
        self._lib = lib = (builtin if library.is_frozen else library).lib
        self._handle = ffi.new("collml_rebound **")
        registry = ffi.new("collml_rebound_registry *")
        free = ffi.callback("void(void *)", partial(lib.collml_rebound_free_integrator, registry))
        listen = ffi.callback("void(void *, const char *)", partial(_record, self.events))
        self._kept = registry, free, listen
        fields = layout_fields() | {"registry": registry, "free_integrator": free}
        layout = ffi.new("collml_rebound_layout *", fields)
        address = ffi.cast("void *", ctypes.addressof(sim))
        self._check(lib.collml_rebound_create(layout, address, earth_mass, au, self._handle))
        lib.collml_rebound_listen(self._handle[0], listen, ffi.NULL)
        if library.is_frozen:
            lib.collml_rebound_borrow_model(
                self._handle[0],
                ffi.cast("void(*)(void)", library.lib.collml_predict_committed),
                library.lib.collml_model_fingerprint(lib.COLLML_MODEL_DEFAULT),
            )
        self._run = Run._borrowed(lib, lib.collml_rebound_run(self._handle[0]))
        # A simulation takes no new attributes. This one is only ever tested, and never replaced,
        # so it can keep us alive as long as the simulation.
        self._owns_memory = bool(getattr(sim, "_simulation_needsfree_", False))
        sim._simulation_needsfree_ = _Keeper(self)

    def __del__(self) -> None:
        self._lib.collml_rebound_free(self._handle)

    @staticmethod
    def of(sim: Any) -> "Handler | None":
        """The handler that is attached to a simulation."""
        keeper = getattr(sim, "_simulation_needsfree_", None)
        return keeper.handler if isinstance(keeper, _Keeper) else None

    def detach(self) -> None:
        """Leave collisions to REBOUND again. The simulation keeps the state, for `attach`."""
        self._lib.collml_rebound_detach(self._handle[0])
        if Handler.of(self.sim) is self:
            self.sim._simulation_needsfree_ = self._owns_memory

    def _log_to(self, log: File | None) -> None:
        self._log = os.path.abspath(log) if log else None
        self._run.log_to(self._log)

    def _configure(self, options: dict[str, Any], log: File | None) -> None:
        """If the simulation cannot run so, its options go back and we leave it."""
        before = {"fingerprint": self._run.option("fingerprint")}
        try:
            for name, value in options.items():
                before = {name: self._run.option(name)} | before
                self._run.set_options(**{name: value})
            self._check(self._lib.collml_rebound_check(self._handle[0]))
        except CollmlError:
            self._run.set_options(**before)
            self.detach()
            raise
        self._log_to(log)

    def _check(self, status: int) -> None:
        if status < 0:
            raise error_of(status, self._lib.collml_rebound_error(self._handle[0]))

    def _latest(self) -> "Handler":
        """The handler of a later `attach` to this simulation, or else this one."""
        return Handler.of(self.sim) or self

    def _current(self) -> Run:
        """The run, with every body where its particle is."""
        successor = Handler.of(self.sim)
        if successor is None:
            return self._run
        if not successor._lib.collml_rebound_run(successor._handle[0]):
            successor._check(self._lib.COLLML_BAD_RUN)
        return successor._run

    @property
    def error(self) -> CollmlError | None:
        """The last error, in full: REBOUND cuts long messages."""
        message = decoded(self._lib.collml_rebound_error(self._handle[0]))
        return CollmlError(message) if message else None

    @property
    def collisions(self) -> int:
        """Of the whole run, across restarts."""
        return self._latest()._run.collisions

    @property
    def extrapolated_share(self) -> float:
        """Of those collisions, the share that lay outside the model's data."""
        return self._latest()._run.extrapolated_share

    @property
    def removed(self) -> Ledger:
        """The debris that `debris="remove"` or `dust` has taken out."""
        return self.ledger("dust")

    def ledger(self, account: str) -> Ledger:
        """Totals: "present", "added", "ejected", "star", "removed", "dust" or "collisions"."""
        return self._current().ledger(account)

    def _locate(self, key: int | str) -> tuple[Run, str]:
        handler = self._latest()
        if isinstance(key, str):
            index = self.sim.particles[key].index
        elif -self.sim.N <= operator.index(key) < self.sim.N:
            index = operator.index(key) % self.sim.N
        else:
            raise IndexError(f"there is no particle {key}: the simulation has {self.sim.N}")
        if not (name := handler._lib.collml_rebound_name(handler._handle[0], index)):
            handler._check(self._lib.COLLML_BAD_NAME)
        return handler._run, decoded(name)

    def body(self, key: int | str) -> Body:
        """The particle with this index or name, with its composition and spin."""
        run, name = self._locate(key)
        return run.body(name)

    def set_body(
        self,
        key: int | str,
        core: float | None = None,
        spin: Sequence[float] | None = None,
        **fractions: float | None,
    ) -> None:
        """Give a particle its own mass fractions, `core` and `water`, or spin angular momentum."""
        run, name = self._locate(key)
        run.describe(name, spin, core=core, **fractions)


class _Keeper:
    def __init__(self, handler: Handler) -> None:
        self.handler = handler

    def __bool__(self) -> bool:
        return self.handler._owns_memory


def _record(events: list[Event], _data: Any, line: Any) -> None:
    events.append(Event.from_line(decoded(line)))
