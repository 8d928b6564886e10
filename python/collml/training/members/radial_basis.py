"""A Gaussian process in the form that the library evaluates: weights on learned basis points."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy.linalg
from sklearn.cluster import KMeans

from collml.runtime.arrays import Floats
from collml.training.stored import Matrix, from_stored, to_stored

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
        from collml.training.members.basis_shapes import learn_shapes  # JAX is slow to import

        mean, spread = places.mean(axis=0), places.std(axis=0) + 1e-3
        clusters = KMeans(points, n_init=1, max_iter=20, random_state=int(rng.integers(2**31)))
        centres = clusters.fit((seeds - mean) / spread).cluster_centers_.T
        residuals = targets - prior
        scale, centres = learn_shapes((places - mean) / spread, residuals, centres, steps, rng)
        scale = scale / spread[:, None]
        shift = -scale * (centres * spread[:, None] + mean[:, None])
        basis = cls(*(a.astype(np.float32) for a in (scale, shift, np.zeros(0), prior)))
        design = basis.gaussians(places)
        precision = design.T @ design + ridge * np.eye(points)
        weight = scipy.linalg.solve(precision, design.T @ residuals, assume_a="pos")
        basis.weight = weight.T.astype(np.float32)
        return basis
