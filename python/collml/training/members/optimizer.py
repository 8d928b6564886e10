"""Stochastic gradient descent for small matrices.

SOAP (Vyas et al. 2024, arXiv:2409.11321): Adam in the eigenbasis of the gradients' covariance.
scikit-learn's trainers take no custom loss, and this one needs several times fewer steps than Adam.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]

MOMENTUM_RATE = 0.05
VARIANCE_RATE = 0.01
WARM_UP_STEPS = 100
STEPS_BETWEEN_BASES = 50


class _Direction:
    """Running moments of one matrix's gradient."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.mean = np.zeros(shape, np.float32)
        self.variance = np.zeros(shape, np.float32)
        self.covariances = [np.zeros((side, side), np.float32) for side in shape]
        self.left, self.right = (np.eye(side, dtype=np.float32) for side in shape)

    def next(self, gradient: Matrix, step: int) -> Matrix:
        self.mean += MOMENTUM_RATE * (gradient - self.mean)
        for covariance, side in zip(self.covariances, (gradient, gradient.T), strict=True):
            covariance += VARIANCE_RATE * (side @ side.T - covariance)
        if step % STEPS_BETWEEN_BASES == 1 or step in (5, 10, 20):
            left, right = (np.linalg.eigh(c).eigenvectors for c in self.covariances)
            self.variance = (left.T @ self.left) ** 2 @ self.variance @ (self.right.T @ right) ** 2
            self.left, self.right = left, right
        rotated = self.left.T @ gradient @ self.right
        self.variance += VARIANCE_RATE * (rotated * rotated - self.variance)
        spread = np.sqrt(self.variance / (1 - (1 - VARIANCE_RATE) ** step)) + 1e-7
        scaled = np.clip(self.left.T @ self.mean @ self.right / spread, -1, 1)
        return np.asarray(self.left @ scaled @ self.right.T)


def descend(
    matrices: Sequence[Matrix],
    gradients: Callable[[], Sequence[Matrix]],
    steps: int,
    rate: float,
    decay: float = 0.0,
) -> None:
    """Update `matrices` in place. `gradients` draws a batch. The rate falls linearly to zero."""
    directions = [_Direction(matrix.shape) for matrix in matrices]
    for step in range(1, steps + 1):
        size = rate * min(step / WARM_UP_STEPS, 1) * (1 - step / steps)
        for matrix, direction, gradient in zip(matrices, directions, gradients(), strict=True):
            matrix -= size * direction.next(gradient, step)
            matrix[:-1] *= 1 - size * decay  # a layer's last row is its bias
