"""A sparse Gaussian process (Titsias 2009), for its posterior variance.

The kernel is exp(-|x - x'|^2), in coordinates that the caller has scaled.
"""

from typing import Any

import jax.numpy as jnp
import numpy as np
import scipy.linalg
from sklearn.cluster import kmeans_plusplus

from collml.runtime.arrays import Floats
from collml.training.members.optimizer import Batch, Descent, minimise
from collml.training.stored import Matrix

JITTER = 1e-3  # on the kernel's diagonal; keeps the factor accurate in single precision


def kernel(one: Any, other: Any, exp: Any = np.exp) -> Any:
    return exp(2 * one @ other.T - (one**2).sum(axis=1)[:, None] - (other**2).sum(axis=1))


def _unexplained(points: Any, batch: Batch) -> Any:
    """The prior variance at the runs that the points cannot carry: the trace in Titsias's bound."""
    among = kernel(points, points, jnp.exp) + JITTER * jnp.eye(len(points))
    across = kernel(batch["runs"], points, jnp.exp)
    return jnp.mean((1 - (across @ jnp.linalg.inv(among) * across).sum(axis=1)) ** 2)


def fit_process(
    runs: Floats, noise: Floats, points: int, descent: Descent, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Inducing points, and the factor F of the posterior variance 1 - |kernel(x, points) F|^2.

    `noise` is each run's variance over the prior's. The variance needs no measured values.
    """
    centre = runs.mean(axis=0)
    spread = rng.choice(runs - centre, 2000) + rng.normal(0, 0.02, (2000, len(centre)))
    start, _ = kmeans_plusplus(spread, points, random_state=int(rng.integers(2**31)))
    learned = minimise(
        _unexplained, start.astype(np.float32), {"runs": runs - centre}, descent, rng
    )
    inducing = (learned + centre).astype(np.float32).astype(float)
    among = kernel(inducing, inducing) + JITTER * np.eye(points)
    across = kernel(runs, inducing)
    explained = scipy.linalg.inv(among) - scipy.linalg.inv(among + across.T / noise @ across)
    sizes, directions = scipy.linalg.eigh(explained)
    return inducing.astype(np.float32), (directions * np.sqrt(sizes.clip(0))).astype(np.float32)
