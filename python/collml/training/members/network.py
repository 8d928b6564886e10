"""A small dense network, as csrc/emulator/members.h evaluates it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from collml.training.members.optimizer import Matrix


@dataclass
class Network:
    layers: list[Matrix]  # a row for each input, then the bias

    @classmethod
    def random(cls, sizes: list[int], rng: np.random.Generator) -> Self:
        layers = [
            np.vstack([rng.normal(0, np.sqrt(2 / inputs), (inputs, width)), np.full(width, 0.3)])
            for inputs, width in pairwise(sizes)
        ]
        layers[-1] *= 0.1
        return cls([layer.astype(np.float32) for layer in layers])

    def forward(self, inputs: Matrix) -> tuple[list[Matrix], list[Matrix]]:
        """Each layer's input, then the output; and the slopes of the activations."""
        values, slopes = [inputs], []
        for layer in self.layers[:-1]:
            total = values[-1] @ layer[:-1] + layer[-1]
            slopes.append(total.clip(0, 1))
            values.append(slopes[-1] * (total - 0.5 * slopes[-1]))
        return [*values, values[-1] @ self.layers[-1][:-1] + self.layers[-1][-1]], slopes

    def predict(self, inputs: Matrix) -> Matrix:
        chunks = np.array_split(inputs, len(inputs) // 2048 + 1)
        return np.vstack([self.forward(chunk)[0][-1] for chunk in chunks])

    def backward(self, values: list[Matrix], slopes: list[Matrix], pull: Matrix) -> list[Matrix]:
        """The gradient of each layer, from that of the output."""
        gradients: list[Matrix] = []
        for index in reversed(range(len(self.layers))):
            gradients.insert(0, np.vstack([values[index].T @ pull, pull.sum(axis=0)]))
            if index:
                pull = pull @ self.layers[index][:-1].T * slopes[index - 1]
        return gradients

    def absorb_scaling(self, mean: Matrix, spread: Matrix, unit: Matrix) -> None:
        """Take raw inputs from now on, and multiply the outputs by `unit`."""
        self.layers[0][:-1] /= spread[:, None]
        self.layers[0][-1] -= mean @ self.layers[0][:-1]
        self.layers[-1] *= unit
