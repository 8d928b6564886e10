"""A Gaussian process in the form that the library evaluates: weights on learned basis points."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy.linalg
from sklearn.cluster import KMeans

from collml.runtime.arrays import Floats
from collml.training.members.optimizer import Matrix, descend
from collml.training.stored import from_stored, to_stored

BATCH = 512
BLOCK = 32  # points whose parameters the optimiser treats as one matrix
LOWEST_EXPONENT = -40  # as in lanes_exp


@dataclass
class RadialBasis:
    """`collml_radial_basis` of csrc/vector/radial_basis.h. Each point has its own length scales."""

    scale: Matrix  # coordinate, point
    shift: Matrix
    weight: Matrix  # output, point
    prior: Matrix  # output

    def gaussians(self, places: Any) -> Floats:
        scale, shift = self.scale.astype(float), self.shift.astype(float)
        places = np.asarray(places, float)
        squares = places**2 @ scale**2 + 2 * places @ (scale * shift) + (shift**2).sum(axis=0)
        return np.asarray(np.exp(np.maximum(-squares, LOWEST_EXPONENT)))

    def predict(self, places: Any) -> Floats:
        chunks = np.array_split(places, len(places) // 10_000 + 1)
        return np.vstack([self.gaussians(chunk) @ self.weight.T + self.prior for chunk in chunks])

    def to_parameters(self) -> dict[str, Any]:
        return {name: to_stored(value) for name, value in vars(self).items()}

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        return cls(**{name: from_stored(value) for name, value in parameters.items()})

    @classmethod
    def fit(
        cls,
        places: Floats,
        targets: Floats,
        prior: Floats,
        seeds: Floats,
        *,
        points: int,
        steps: int,
        ridge: float,
        rng: np.random.Generator,
    ) -> Self:
        """Learn points and scales, then take the posterior mean of the weights.

        The points start at cluster centres of `seeds`. `ridge` is the noise variance over the
        weights' prior variance.
        """
        mean, spread = places.mean(axis=0), places.std(axis=0) + 1e-3
        clusters = KMeans(points, n_init=1, max_iter=20, random_state=int(rng.integers(2**31)))
        centres = clusters.fit((seeds - mean) / spread).cluster_centers_.T
        residuals = targets - prior
        scale, centres = _learn_shapes((places - mean) / spread, residuals, centres, steps, rng)
        scale = scale / spread[:, None]
        shift = -scale * (centres * spread[:, None] + mean[:, None])
        basis = cls(*(a.astype(np.float32) for a in (scale, shift, np.zeros(0), prior)))
        design = basis.gaussians(places)
        precision = design.T @ design + ridge * np.eye(points)
        weight = scipy.linalg.solve(precision, design.T @ residuals, assume_a="pos")
        basis.weight = weight.T.astype(np.float32)
        return basis


def _learn_shapes(
    places: Floats, targets: Floats, centres: Floats, steps: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Inverse length scales and centres that minimise the squared error."""
    dimensions, points = centres.shape
    terms = np.c_[places**2, places, np.ones(len(places))].astype(np.float32)
    wanted = targets.astype(np.float32)
    start = np.full(centres.shape, np.log(points) / dimensions - 1.3)
    state = np.vstack([centres, start, np.zeros((targets.shape[1], points))]).astype(np.float32)
    centre, log_scale, weight = np.split(state, [dimensions, 2 * dimensions])
    blocks = np.arange(BLOCK, points, BLOCK)

    def gradients() -> list[Matrix]:
        rows = rng.integers(len(terms), size=BATCH)
        batch, sharpness = terms[rows], np.exp(2 * log_scale)
        constant = (sharpness * centre**2).sum(axis=0)
        exponents = batch @ np.vstack([-sharpness, 2 * sharpness * centre, -constant])
        gaussians = np.exp(np.maximum(exponents, LOWEST_EXPONENT / 2))
        error = (gaussians @ weight.T - wanted[rows]) / BATCH
        moments = batch.T @ (error @ weight * gaussians)
        second, first, zeroth = np.split(moments, [dimensions, 2 * dimensions])
        by_centre = 2 * sharpness * (first - centre * zeroth)
        by_log_scale = -2 * sharpness * (second - 2 * centre * first + centre**2 * zeroth)
        return np.hsplit(np.vstack([by_centre, by_log_scale, error.T @ gaussians]), blocks)

    descend(np.hsplit(state, blocks), gradients, steps, rate=0.02)
    return np.exp(log_scale), centre
