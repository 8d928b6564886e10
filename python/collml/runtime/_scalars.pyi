"""The extension built from python/extension/scalars.c."""

from typing import Any, TypeVar

from collml.runtime.bodies import Hit
from collml.runtime.outcome import Outcome

_Body = TypeVar("_Body")

# The address of collml_predict_general, the model, its inputs' indices by name, the type of the
# result, and the outputs' names.
_PredictPlan = tuple[int, int, dict[str, int], type, tuple[str, ...]]

# The units, model and options; the settings made from them; the address of collml_resolve_general;
# the type of the result, and the names of its slots.
_ResolvePlan = tuple[Any, str, dict[str, Any], bytes, int, type, tuple[str, ...]]

def predict(
    plan: _PredictPlan, keywords: dict[str, Any], /, *inputs: Any
) -> Outcome[float, int] | None: ...
def resolve(
    plan: _ResolvePlan | None, a: Any, b: Any, draw: Any, units: Any, model: str, options: Any, /
) -> Hit | None:
    """Also None unless the units, model and options are the very objects in the plan."""

def bodies(body: type[_Body], doubles: bytes, start: int, count: int, /) -> tuple[_Body, ...]:
    """`count` bodies, the first of which begins with double number `start`."""

def remnants(body: type[_Body], slot: str, hit: Hit, /) -> tuple[_Body, ...]:
    """Those of a hit that holds its results and bodies in this slot."""
