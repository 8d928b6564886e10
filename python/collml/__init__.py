"""Outcomes of planetary collisions, learned from SPH simulations."""

from importlib import import_module
from typing import TYPE_CHECKING

from collml.errors import BuildError, CollmlError, InputError
from collml.runtime.bodies import Body, Hit, Units
from collml.runtime.library import Library, builtin, load
from collml.runtime.outcome import Outcome, Regime, Status

predict = builtin.predict
resolve = builtin.resolve
fragment = builtin.fragment
radius = builtin.radius
fingerprint = builtin.fingerprint
MODELS = builtin.models
__version__ = builtin.version

__all__ = [
    "MODELS",
    "Body",
    "BuildError",
    "CollmlError",
    "Hit",
    "InputError",
    "Library",
    "Outcome",
    "Regime",
    "Status",
    "Units",
    "fingerprint",
    "fragment",
    "load",
    "predict",
    "radius",
    "resolve",
]

if TYPE_CHECKING:
    from collml import learn as learn
    from collml import rebound as rebound
    from collml.history import History as History
    from collml.run import Run as Run
else:

    def __getattr__(name):
        """These load on first use, to keep importing quick."""
        if name in ("rebound", "learn"):
            return import_module(f"collml.{name}")
        if name in ("History", "Run"):
            return getattr(import_module(f"collml.{name.lower()}"), name)
        raise AttributeError(f"module 'collml' has no attribute {name!r}")
