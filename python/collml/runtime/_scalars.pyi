"""The extension built from python/extension/scalars.c."""

from typing import Any

from collml.runtime.outcome import Outcome

# The address of collml_predict_general, the model, its inputs' indices by name, the type of the
# result, and the outputs' names.
_Plan = tuple[int, int, dict[str, int], type, tuple[str, ...]]

def predict(
    plan: _Plan, keywords: dict[str, Any], /, *inputs: Any
) -> Outcome[float, int] | None: ...
