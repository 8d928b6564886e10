"""What predicting and resolving both need of a compiled library."""

from typing import Any

from collml.errors import InputError
from collml.runtime.native import text


class Models:
    def __init__(self, lib: Any) -> None:
        self.lib = lib
        self.version = text(lib.collml_version())
        self.models = tuple(text(lib.collml_model_name(i)) for i in range(lib.COLLML_MODEL_COUNT))
        self._model_ids = {name: index for index, name in enumerate(self.models)}

    def model_id(self, model: str) -> int:
        """The `enum collml_model` value of a model's name."""
        try:
            return self._model_ids[model]
        except (KeyError, TypeError):
            message = text(self.lib.collml_status_message(self.lib.COLLML_BAD_MODEL))
            raise InputError(f"{message}; got {model!r}") from None

    def fingerprint(self, model: str = "default") -> str:
        """Identifies a model's fitted numbers; quote it with the version when you publish."""
        return text(self.lib.collml_model_fingerprint(self.model_id(model)))

    def _error(self, status: int) -> InputError:
        return InputError(text(self.lib.collml_status_message(status)))
