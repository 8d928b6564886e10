"""Learns where a radial basis puts its points, and how wide each is."""

from typing import Any

import jax.numpy as jnp
import numpy as np

from collml.runtime.arrays import Floats
from collml.training.members.optimizer import Batch, Descent, minimise
from collml.training.stored import Matrix

LOWEST_EXPONENT = -20  # keeps the gradients from becoming subnormal, which is slow


def _squared_error(parameters: list[Any], batch: Batch) -> Any:
    centres, log_scales, weights = parameters
    x, sharpness = batch["places"], jnp.exp(2 * log_scales)
    squares = x**2 @ sharpness - 2 * x @ (sharpness * centres) + (sharpness * centres**2).sum(0)
    gaussians = jnp.exp(jnp.maximum(-squares, LOWEST_EXPONENT))
    return jnp.mean((gaussians @ weights - batch["targets"]) ** 2)


def learn_shapes(
    places: Floats, targets: Floats, centres: Floats, steps: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Inverse length scales and centres that minimise the squared error."""
    dimensions, points = centres.shape
    log_scales = np.full(centres.shape, np.log(points) / dimensions - 1.3)
    start = [
        a.astype(np.float32) for a in (centres, log_scales, np.zeros((points, len(targets.T))))
    ]
    examples = {"places": places, "targets": targets}
    centres, log_scales, _ = minimise(
        _squared_error, start, examples, Descent(3 * steps, 256, 0.03), rng
    )
    return np.exp(log_scales, dtype=np.float32), centres.astype(np.float32)
