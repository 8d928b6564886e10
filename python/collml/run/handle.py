"""`collml_run` of collml/run.h, as a Python object."""

import math
import os
from collections.abc import Sequence
from typing import Any, Literal, Self

from collml.errors import CollmlError, InputError
from collml.run.events import Event
from collml.run.ledger import ACCOUNTS, Ledger
from collml.runtime.bodies import PRESETS, Body, Units, units_of
from collml.runtime.library import Library, builtin
from collml.runtime.native import ffi, lib
from collml.runtime.quantities import MATERIALS

Role = Literal["active", "passive", "tracer"]
Fate = Literal["ejected", "star", "removed"]
File = str | os.PathLike[str]

_FRACTIONS = {name: getattr(lib, f"COLLML_BODY_{name.upper()}") for name in MATERIALS}
_SPIN = slice(lib.COLLML_BODY_SPIN, lib.COLLML_BODY_SPIN + 3)
_NOT_INPUT = {
    getattr(lib, f"COLLML_{k}") for k in ("NO_MEMORY", "BAD_STATE", "BAD_FILE", "BAD_RUN")
}


def au_in(units: Units) -> float:
    """The au in these units if they are one of the presets, else 0."""
    for name, preset in PRESETS.items():
        pairs = zip(units, units_of(name), strict=True)
        if all(math.isclose(own, known, rel_tol=0.01) for own, known in pairs):
            return float(lib.collml_au_in(preset))
    return 0.0


def error_of(status: int, message: Any) -> CollmlError:
    return (CollmlError if status in _NOT_INPUT else InputError)(decoded(message))


def decoded(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))


def _encoded(text: str | File) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"a name or path cannot hold a null character; got {text!r}")
    return encoded


def _option_text(name: str, value: object) -> bytes:
    if hasattr(value, "unit"):
        from collml.runtime.arguments import as_floats

        value = as_floats(name, value, "earthMass" if name.endswith("_mass") else "")
    if isinstance(value, bool):
        return b"yes" if value else b"no"
    return _encoded(str(value))


def _constant(kind: str, name: str) -> int:
    try:
        return int(getattr(lib, f"COLLML_{kind.upper()}_{name.upper()}"))
    except AttributeError:
        raise InputError(f"there is no {kind} {name!r}") from None


class Run:
    """A whole integration's bodies, rules, ledgers and log, for a host written in Python.

    `units` is as for `collml.resolve`. docs/run-layer.md has the options.
    """

    __slots__ = ("_handle", "_lib")

    def __init__(
        self,
        units: str | Units,
        *,
        host: str = "python",
        library: Library = builtin,
        log: File | None = None,
        **options: object,
    ) -> None:
        if library.is_frozen:
            raise CollmlError("collml 0.1.0 compiled this library; run `collml compile` again")
        self._lib, units = library.lib, units_of(units)
        made = ffi.new("collml_run **")
        status = self._lib.collml_run_create(_encoded(host), *units, au_in(units), made)
        if status < 0:
            raise error_of(status, lib.collml_status_message(status))
        self._handle = ffi.gc(made[0], lambda _: library.lib.collml_run_free(made))
        self.set_options(**options)
        self.log_to(log)

    @classmethod
    def _borrowed(cls, library: Any, handle: Any) -> Self:
        run = cls.__new__(cls)
        run._lib, run._handle = library, handle
        return run

    def _call(self, function: str, *arguments: Any) -> int:
        try:
            status: int = getattr(self._lib, f"collml_run_{function}")(self._handle, *arguments)
        except (TypeError, OverflowError) as error:
            raise InputError(f"{function} needs real numbers: {error}") from None
        if status < 0:
            raise error_of(status, self._lib.collml_run_error(self._handle))
        return status

    def set_options(self, **options: object) -> None:
        for name, value in options.items():
            self._call("set_option", _encoded(name), _option_text(name, value))

    def option(self, name: str) -> str:
        """An option's value, as text."""
        if not (value := self._lib.collml_run_option(self._handle, _encoded(name))):
            raise error_of(lib.COLLML_BAD_OPTION, self._lib.collml_run_error(self._handle))
        return decoded(value)

    def log_to(self, path: File | None) -> None:
        self._call("log_to", _encoded(os.path.abspath(path)) if path else ffi.NULL)

    def put(self, time: float, name: str, body: Body, role: Role = "active") -> None:
        """Tell the run a body's mass, radius, position and velocity.

        A new name adds a body, with its spin and whichever fractions are not `Body`'s defaults.
        """
        if len(body.pos) != 3 or len(body.vel) != 3:
            raise InputError(f"pos and vel need three numbers each; got {body!r}")
        fields = [body.mass, body.radius, *body.pos, *body.vel]
        count = self._lib.collml_run_body_count(self._handle)
        self._call("put", time, _encoded(name), _constant("role", role), fields)
        if self._lib.collml_run_body_count(self._handle) == count:
            return
        fractions = {k: getattr(body, k) for k in _FRACTIONS}
        given = {k: value for k, value in fractions.items() if value != Body._field_defaults[k]}
        try:
            self.describe(name, **given)
            if any(body.spin):
                self.describe(name, body.spin)
        except InputError:
            self.remove(time, name)
            raise

    def describe(
        self, name: str, spin: Sequence[float] | None = None, **fractions: float | None
    ) -> None:
        """Set a body's spin angular momentum, or its mass fractions `core` and `water`."""
        changes = {} if spin is None else dict(enumerate(spin, _SPIN.start))
        if spin is not None and len(changes) != 3:
            raise InputError(f"spin needs three numbers; got {spin!r}")
        for material, fraction in fractions.items():
            if material not in _FRACTIONS:
                raise InputError(f"there is no material {material!r}; use {', '.join(_FRACTIONS)}")
            if fraction is not None:
                changes[_FRACTIONS[material]] = fraction
        fields = self._fields(name)
        if changes:
            first, end = min(changes), max(changes) + 1
            values = [changes.get(index, fields[index]) for index in range(first, end)]
            self._call("describe", _encoded(name), first, len(values), values)

    def _fields(self, name: str) -> list[float]:
        fields = ffi.new("double[]", lib.COLLML_BODY_FIELDS)
        self._call("body", _encoded(name), len(fields), fields)
        return list(fields)

    def body(self, name: str) -> Body:
        """As it was last put, described or left by a collision."""
        fields = self._fields(name)
        mass, radius, *motion = fields[: lib.COLLML_BODY_CORE]
        fractions = {material: fields[index] for material, index in _FRACTIONS.items()}
        spin = tuple(fields[_SPIN])
        return Body(mass, radius, tuple(motion[:3]), tuple(motion[3:]), spin=spin, **fractions)

    @property
    def names(self) -> list[str]:
        count = self._lib.collml_run_body_count(self._handle)
        return [decoded(self._lib.collml_run_body_name(self._handle, i)) for i in range(count)]

    def start(self, time: float) -> None:
        """End the set-up: check the bodies, fix the debris floor and begin the log."""
        self._call("start", time)

    def collide(
        self, time: float, a: str, b: str, room: int = 2**31 - 1, confirmed: bool = False
    ) -> Event | None:
        """Resolve two bodies that have just been put. `after` replaces them; None is a miss."""
        count = ffi.new("int *")
        status = self._call("collide", time, _encoded(a), _encoded(b), room, confirmed, count)
        if status == lib.COLLML_NO_COLLISION:
            return None
        return Event.from_line(decoded(self._lib.collml_run_event(self._handle)))

    def remove(self, time: float, name: str, fate: Fate = "ejected") -> None:
        self._call("remove", time, _encoded(name), _constant("fate", fate))

    def ledger(self, account: str) -> Ledger:
        """Totals: "present", "added", "ejected", "star", "removed", "dust" or "collisions"."""
        if account not in ACCOUNTS:
            raise InputError(f"account must be one of {', '.join(ACCOUNTS)}; got {account!r}")
        entries = ffi.new("double[]", lib.COLLML_ENTRIES)
        self._call("ledger", ACCOUNTS[account], len(entries), entries)
        return Ledger.from_entries(list(entries))

    def _counts(self) -> list[int]:
        counts = ffi.new("int[2]")
        self._call("counts", counts, counts + 1)
        return list(counts)

    @property
    def collisions(self) -> int:
        """Of the whole run, across restarts."""
        return self._counts()[0]

    @property
    def extrapolated_share(self) -> float:
        """Of those collisions, the share that lay outside the model's data."""
        collisions, extrapolated = self._counts()
        return extrapolated / max(collisions, 1)

    def state(self) -> str:
        """All that a restart needs but positions and velocities, as text for `restore`."""
        if not (state := self._lib.collml_run_state(self._handle)):
            raise MemoryError
        return decoded(state)

    def restore(self, state: str) -> None:
        """Go on from a saved state. Put every body again before `start`."""
        self._call("restore", _encoded(state))
