"""What the networks minimise. Each loss gives one value a row, and JAX differentiates it."""

from typing import Any

import jax
import jax.numpy as jnp
from optax import huber_loss, sigmoid_binary_cross_entropy

from collml.training.emulator.native import CORES, GATE, SECOND, XI
from collml.training.members.optimizer import Batch

# Errors beyond these count linearly, since a few runs fall on the other side of a threshold.
EXPECTED_XI_LIMIT = 1.0
BRANCH_LIMIT = 0.25
FRACTION_LIMIT = 0.1
LARGEST_ARCSINH = 12
DESTROYED_SHARE = 0.015  # of the total mass: SPH runs do not resolve a smaller remnant


def _xi_error(xi: Any, true: Any, floor: Any) -> Any:
    """The library clips xi, so the error is that of the clipped value.

    Its gradient passes through the clip, except for a run that lies on that bound itself.
    """
    clipped = xi + jax.lax.stop_gradient(xi.clip(floor, 1) - xi)
    destroyed = true - floor < DESTROYED_SHARE * (1 - floor)
    return jnp.where(((true >= 1) & (xi > 1)) | (destroyed & (xi < floor)), 0, clipped - true)


def mass_loss(outputs: Any, batch: Batch) -> Any:
    """Of the expected xi, of each branch's masses, and of the chance of a runner.

    Errors count in xi, not in its arcsinh, so that the mean is unbiased.
    """
    gate, runner = outputs[:, GATE], batch["runner"]
    xi = jnp.sinh(outputs[:, XI].clip(-LARGEST_ARCSINH, LARGEST_ARCSINH))
    xi = jnp.where(batch["one_branch"][:, None] > 0, xi[:, :1], xi)
    expected = xi[:, 0] + jax.nn.sigmoid(gate) * (xi[:, 1] - xi[:, 0])
    true = batch["xi"][:, 0] + runner * (batch["xi"][:, 1] - batch["xi"][:, 0])
    xi_errors = _xi_error(xi, batch["xi"], batch["floor"][:, None])
    branches = batch["xi_weight"] * huber_loss(xi_errors, delta=BRANCH_LIMIT)
    branches += batch["second_weight"] * huber_loss(
        outputs[:, SECOND], batch["second"], delta=BRANCH_LIMIT
    )
    return (
        batch["weight"]
        * huber_loss(_xi_error(expected, true, batch["floor"]), delta=EXPECTED_XI_LIMIT)
        + branches.sum(axis=1)
        + batch["gate_weight"] * sigmoid_binary_cross_entropy(gate, runner)
    )


def composition_loss(outputs: Any, batch: Batch) -> Any:
    """Of the remnants' gains in iron and water, to which the outputs add in their `units`."""
    terms = (outputs * batch["units"]).reshape(len(outputs), -1, 2).sum(axis=2)  # one branch is 0
    gains = jnp.hstack([terms[:, :2], terms[:, 2:].reshape(-1, 2, 2).sum(axis=2)])
    errors = (gains - batch["gains"]) * batch["magnification"]
    return (batch["weights"] * huber_loss(errors, delta=FRACTION_LIMIT)).sum(axis=1)


def imitation_loss(outputs: Any, batch: Batch) -> Any:
    """Of outputs that should equal the teacher's, each in its own unit."""
    errors = (outputs - batch["answers"]) * batch["units"]
    return (batch["weights"] * huber_loss(errors, delta=FRACTION_LIMIT)).sum(axis=1)


def student_loss(outputs: Any, batch: Batch) -> Any:
    return mass_loss(outputs, batch) + imitation_loss(outputs[:, CORES], batch)
