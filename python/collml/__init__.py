"""Outcomes of planetary collisions, learned from SPH simulations."""

from collml.errors import CollmlError, InputError
from collml.runtime.library import Library, builtin, load
from collml.runtime.outcome import Outcome, Regime, Status

predict = builtin.predict
fingerprint = builtin.fingerprint
MODELS = builtin.models
__version__ = builtin.version

__all__ = [
    "MODELS",
    "CollmlError",
    "InputError",
    "Library",
    "Outcome",
    "Regime",
    "Status",
    "fingerprint",
    "load",
    "predict",
]
