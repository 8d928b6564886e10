"""Fits a small dense network, as csrc/vector/dense.h evaluates it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from collml.training.members.optimizer import Batch, Descent, Loss, minimise
from collml.training.stored import Layers, Matrix

# Muon (Jordan et al. 2024) orthogonalises each step, and needs far fewer of them than Adam.
MUON = partial(optax.contrib.muon, beta=0.9)
LEAST_SPREAD = 0.05  # a feature that hardly varies is not magnified beyond this
PREDICTED_ROWS = 4096


@jax.custom_jvp
def _activate(x: Any) -> Any:
    """Zero below 0, a parabola up to 1, then a straight line."""
    slope = jnp.clip(x, 0, 1)
    return slope * (x - 0.5 * slope)


_activate.defjvps(lambda change, _, x: jnp.clip(x, 0, 1) * change)  # faster than JAX's own


@jax.jit
def _forward(pairs: Sequence[tuple[Any, Any]], x: Any) -> Any:
    for weights, bias in pairs[:-1]:
        x = _activate(x @ weights + bias)
    return x @ pairs[-1][0] + pairs[-1][1]


def predict(layers: Layers, features: Matrix) -> Matrix:
    pairs = jax.device_put([(layer[:-1], layer[-1]) for layer in layers])
    padded = np.pad(features, ((0, -len(features) % PREDICTED_ROWS or not len(features)), (0, 0)))
    chunks = np.split(padded, range(PREDICTED_ROWS, len(padded), PREDICTED_ROWS))
    return np.vstack([_forward(pairs, chunk) for chunk in chunks])[: len(features)]


def _signed(pairs: Sequence[tuple[Any, Any]], signs: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Gives each weight its sign, where that is not NaN."""
    return [
        (jnp.where(jnp.isnan(sign), weights, jnp.nan_to_num(sign) * abs(weights)), bias)
        for (weights, bias), sign in zip(pairs, signs, strict=True)
    ]


@cache
def _of_weights(loss: Callable[[Any, Batch], Any]) -> Loss:
    def mean_loss(pairs: Sequence[tuple[Any, Any]], batch: Batch) -> Any:
        return loss(_forward(_signed(pairs, batch["signs"]), batch["features"]), batch).mean()

    return mean_loss


def fit_network(
    loss: Callable[[Any, Batch], Any],
    features: Matrix,
    examples: Batch,
    widths: Sequence[int],
    descent: Descent,
    rng: np.random.Generator,
    trends: Sequence[Matrix] | None = None,
) -> Layers:
    """Layers of these `widths` that take raw features. `loss(outputs, batch)` is one a row.

    `trends` says of each feature, and of each layer's units, whether it rises (1), falls (-1) or
    stays (0) as some input grows; NaN leaves an output free. The weights' signs then enforce that.
    """
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(LEAST_SPREAD)
    trends = trends or [np.zeros(size, np.float32) for size in (len(mean), *widths)]
    signs = [np.where(a[:, None] == 0, np.nan, np.outer(a, b)) for a, b in pairwise(trends)]
    start = []
    for sign in signs:
        # Weights of one sign add up rather than cancel, so they start small.
        size = np.where(np.isnan(sign), np.sqrt(2 / len(sign)), 0.05)
        start.append(
            (rng.normal(0, size).astype(np.float32), np.full(len(sign.T), np.float32(0.3)))
        )
    start[-1] = 0.1 * start[-1][0], 0.1 * start[-1][1]
    examples = {**examples, "features": (features - mean) / spread}
    pairs = minimise(
        _of_weights(loss), start, examples, descent, rng, method=MUON, constants={"signs": signs}
    )
    layers = [np.vstack(pair) for pair in jax.jit(_signed)(pairs, signs)]
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return layers
