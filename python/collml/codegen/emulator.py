"""A model of the `default` recipe as C source."""

from typing import Any

import numpy as np

from collml.codegen.forest import forest_source
from collml.codegen.literals import initializer
from collml.training.emulator.model import Emulator
from collml.training.emulator.native import Pointer


def emulator_source(model: Emulator) -> tuple[list[str], list[str]]:
    """The definitions that a `collml_emulator_model` points to, and its fields by name."""
    definitions = []

    def source(value: Any, name: str) -> str:
        if isinstance(value, Pointer):
            rows = np.reshape(value.values, (-1, value.values.shape[-1]))
            numbers = ",\n".join(initializer(row)[1:-1] for row in rows)
            definitions.append(f"static const float {name}[] ALIGNED = {{\n{numbers}}};\n")
            return f"(const {value.ctype} *){name}"
        if isinstance(value, dict):
            parts = (f".{key} = {source(part, f'{name}_{key}')}" for key, part in value.items())
            return "{" + ", ".join(parts) + "}"
        if isinstance(value, list):
            return "{" + ", ".join(source(part, name) for part in value) + "}"
        return initializer(int(value) if isinstance(value, bool) else value)

    fields = [f".{name} = {source(value, name)}" for name, value in model.fields().items()]
    if model.forest is not None:
        definitions.append(forest_source(model.forest, "forest"))
        fields.append(".forest = forest")
    return definitions, fields
