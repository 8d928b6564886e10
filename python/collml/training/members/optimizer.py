"""Minimises a loss by stochastic gradient descent. JAX differentiates it, and optax steps."""

import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np
import optax

# Our matrices are too small to share between threads, and sums must not depend on their number.
os.environ.setdefault("PJRT_NPROC", "1")

Tree: TypeAlias = Any  # arrays in nested lists and dicts
Batch: TypeAlias = Mapping[str, Any]  # arrays with one row an example
Loss: TypeAlias = Callable[[Tree, Batch], Any]
Columns: TypeAlias = tuple[tuple[str, int, tuple[int, ...]], ...]  # name, first column, row's shape

# Steps in one compiled call. Its shapes do not depend on a table's size, so it is compiled once.
CHUNK = 50


class Descent(NamedTuple):
    steps: int
    batch: int
    rate: float  # at its peak; it then falls linearly to zero
    decay: float = 0.0  # of the weights


@partial(jax.jit, static_argnums=(0, 1, 2))
def _steps(
    loss: Loss,
    method: Any,
    columns: Columns,
    start: Tree,
    constants: Batch,
    decay: float,
    batches: Any,
    rates: Any,
) -> Tree:
    def step(carried: Tree, this: Tree) -> tuple[Tree, None]:
        (parameters, state), (rows, rate) = carried, this
        batch = {
            name: rows[:, first : first + math.prod(shape)].reshape(len(rows), *shape)
            for name, first, shape in columns
        }
        gradient = jax.grad(loss)(parameters, {**batch, **constants})
        updates, state = method(rate, weight_decay=decay).update(gradient, state, parameters)
        return (optax.apply_updates(parameters, updates), state), None

    return jax.lax.scan(step, start, (batches, rates))[0]


def _as_table(examples: Batch) -> tuple[Any, Columns]:
    """One array, from which batches are drawn several times faster than from many."""
    parts = [np.reshape(array, (len(array), -1)) for array in examples.values()]
    firsts = np.cumsum([0, *(part.shape[1] for part in parts[:-1])]).tolist()
    shapes = (array.shape[1:] for array in examples.values())
    return np.hstack(parts, dtype=np.float32), tuple(zip(examples, firsts, shapes, strict=True))


def minimise(
    loss: Loss,
    parameters: Tree,
    examples: Batch,
    descent: Descent,
    rng: np.random.Generator,
    *,
    method: Any = optax.adamw,
    constants: Batch | None = None,
) -> Tree:
    """The parameters, as NumPy arrays, that make `loss(parameters, batch)` small.

    Every batch also holds the `constants`.
    """
    table, columns = _as_table(examples)
    steps = np.arange(-(-descent.steps // CHUNK) * CHUNK)
    rates = descent.rate * np.minimum((steps + 1) / CHUNK, 1) * (1 - steps / len(steps))
    shared = jax.device_put(dict(constants or {}))
    carried = jax.device_put((parameters, method(0.0).init(parameters)))
    for its_rates in rates.astype(np.float32).reshape(-1, CHUNK):
        batches = table.take(rng.integers(len(table), size=(CHUNK, descent.batch)), axis=0)
        jax.tree.leaves(carried)[0].block_until_ready()  # or batches would pile up in memory
        carried = _steps(loss, method, columns, carried, shared, descent.decay, batches, its_rates)
    return jax.tree.map(np.array, carried[0])
