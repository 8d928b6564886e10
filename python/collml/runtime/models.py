"""What predicting and resolving both need of a compiled library."""

from collections.abc import Collection
from typing import Any

from collml.errors import InputError
from collml.runtime.native import text
from collml.runtime.quantities import ARGUMENTS, INPUTS


class Models:
    def __init__(self, lib: Any) -> None:
        self.lib = lib
        self.version = text(lib.collml_version())
        # A folder compiled by 0.1 has only the entry points whose arguments are frozen.
        self.is_frozen = self.version.startswith("0.1.")
        self.models = tuple(text(lib.collml_model_name(i)) for i in range(lib.COLLML_MODEL_COUNT))
        self._model_ids = {name: index for index, name in enumerate(self.models)}
        self._own_inputs = [self._read_own_inputs(model) for model in self._model_ids.values()]

    def _read_own_inputs(self, model: int) -> dict[str, int]:
        first, most = self.lib.COLLML_IN_OWN, 0 if self.is_frozen else self.lib.COLLML_MAX_OWN
        names = {i: self.lib.collml_input_name(model, i) for i in range(first, first + most)}
        return {text(name): index for index, name in names.items() if name}

    def model_id(self, model: str) -> int:
        """The `enum collml_model` value of a model's name."""
        try:
            return self._model_ids[model]
        except (KeyError, TypeError):
            rule = f"must be {', '.join(self.models[:-1])} or {self.models[-1]}"
            raise InputError.of("model", rule, repr(model)) from None

    def fingerprint(self, model: str = "default") -> str:
        """Identifies all that decides a model's answers; quote it when you publish."""
        return text(self.lib.collml_model_fingerprint(self.model_id(model)))

    def own_inputs(self, model: str = "default") -> tuple[str, ...]:
        """The names of the inputs that `collml train --input` added to a model."""
        return tuple(self._own_inputs[self.model_id(model)])

    def _indices(self, model: str) -> dict[str, int]:
        built_in = {name: index for index, name in enumerate(INPUTS)}
        return built_in | self._own_inputs[self.model_id(model)] | {"draw": self.lib.COLLML_IN_DRAW}

    def input_indices(self, model: str, names: Collection[str]) -> list[int]:
        """The index of each named input. All of the model's own must be among them."""
        known = self._indices(model)
        for name in names:
            if name not in known:
                message = f"{name} is not an input of this model, which takes {', '.join(known)}"
                raise InputError(message, argument=name)
        for name in self.own_inputs(model):
            if name not in names:
                message = f"{name} must be given, since this model was trained with it"
                raise InputError(message, argument=name)
        return [known[name] for name in names]

    def _error(self, status: int) -> InputError:
        message = text(self.lib.collml_status_message(status))
        return InputError(message, argument=ARGUMENTS.get(status))
