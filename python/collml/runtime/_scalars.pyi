"""The extension built from python/extension/scalars.c."""

from typing import Any, TypeVar

from collml.runtime.outcome import Outcome

# The address of collml_predict_general, the model, its inputs' indices by name, the type of the
# result, and the outputs' names.
_Plan = tuple[int, int, dict[str, int], type, tuple[str, ...]]
_Body = TypeVar("_Body")

def predict(
    plan: _Plan, keywords: dict[str, Any], /, *inputs: Any
) -> Outcome[float, int] | None: ...
def resolve(address: int, settings: bytes, a: Any, b: Any, draw: Any, /) -> bytes | None:
    """The doubles that collml_resolve_general gives: the results, then the parts and fragments."""

def bodies(body: type[_Body], doubles: bytes, start: int, count: int, /) -> tuple[_Body, ...]:
    """`count` bodies, the first of which begins with double number `start`."""
