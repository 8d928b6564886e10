"""The extension built from python/extension/scalars.c."""

from typing import Any, TypeVar

from collml.runtime.bodies import Hit
from collml.runtime.outcome import Outcome

_Body = TypeVar("_Body")

# The address of collml_predict_general, the model, its inputs' indices by name, the type of the
# result, and the outputs' names.
_PredictPlan = tuple[int, int, dict[str, int], type, tuple[str, ...]]

# The address of collml_resolve_general, the options, the settings made from them, the type of the
# result, and the names of its slots.
_ResolvePlan = tuple[int, tuple[Any, ...], bytes, type, tuple[str, ...]]

def predict(
    plan: _PredictPlan, keywords: dict[str, Any], /, *inputs: Any
) -> Outcome[float, int] | None: ...
def resolve(plan: _ResolvePlan | None, a: Any, b: Any, draw: Any, /, *options: Any) -> Hit | None:
    """Also None unless `options` are the very objects in the plan."""

def bodies(body: type[_Body], doubles: bytes, start: int, count: int, /) -> tuple[_Body, ...]:
    """`count` bodies, the first of which begins with double number `start`."""

def remnants(body: type[_Body], doubles: bytes, /) -> tuple[_Body, ...]:
    """Those in a hit's results and bodies."""
