"""The Gaussian process of sections 3.3 and 4.3, and its export."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.preprocessing import MinMaxScaler

from collml.runtime.arrays import Floats
from collml.training.folds import at_most
from collml.training.members.radial_basis import RadialBasis

TUNING_ROWS = 1200
QUICK_TUNING_ROWS = 250
PROCESS_ROWS = 2000
# In scaled inputs. A shorter kernel only memorises single rows, which is the noise term's work.
SHORTEST_LENGTH = 0.15


def coordinates_of(impacts: Floats) -> Floats:
    """The process's inputs before scaling: ln(mass), mass ratio, speed and angle."""
    return np.column_stack([np.log(impacts[:, 0]), impacts[:, 1:4]])


@dataclass
class ExactProcess:
    scaler: MinMaxScaler
    regressor: GaussianProcessRegressor

    @classmethod
    def fit(
        cls, impacts: Floats, xi: Floats, seed: int, weight: Floats | None = None, *, quick: bool
    ) -> Self:
        """The two amplitudes, two lengths and the noise maximise the marginal likelihood.

        A row's weight then divides the variance of its noise.
        """
        scaler = MinMaxScaler().fit(coordinates_of(impacts))
        scaled = scaler.transform(coordinates_of(impacts))
        lengths = (SHORTEST_LENGTH, 10)
        kernel = (
            ConstantKernel(1, (1e-3, 1e2)) * RBF(0.6, lengths)
            + ConstantKernel(0.05, (1e-4, 1e2)) * RBF(0.2, lengths)
            + WhiteKernel(0.05, (1e-3, 1))
        )
        rows = at_most(len(xi), QUICK_TUNING_ROWS if quick else TUNING_ROWS, seed)
        if weight is not None:  # light rows would otherwise set the noise of all
            rows = rows[
                np.random.default_rng(seed).random(len(rows)) < weight[rows] / weight[rows].mean()
            ]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            tuned = GaussianProcessRegressor(kernel, normalize_y=True).fit(scaled[rows], xi[rows])
        regressor = GaussianProcessRegressor(tuned.kernel_, normalize_y=True, optimizer=None)
        rows = at_most(len(xi), PROCESS_ROWS, seed)
        if weight is not None:
            regressor.alpha = tuned.kernel_.k2.noise_level * (1 / weight[rows] - 1)
        return cls(scaler, regressor.fit(scaled[rows], xi[rows]))

    def predict(self, coordinates: Floats) -> Floats:
        """Columns: the mean, and the standard error of a new run."""
        chunks = np.array_split(self.scaler.transform(coordinates), len(coordinates) // 5000 + 1)
        return np.vstack([np.c_[self.regressor.predict(c, return_std=True)] for c in chunks])

    @property
    def prior(self) -> Floats:
        """What `predict` gives far from all rows."""
        return np.asarray(self.predict(self.scaler.inverse_transform(np.full((1, 4), 1e4)))[0])

    @property
    def noise_sigma(self) -> float:
        kernel = self.regressor.kernel_
        return float(
            self.prior[1] * np.sqrt(kernel.k2.noise_level / kernel.diag(np.zeros((1, 4)))[0])
        )

    def export(self, seed: int, *, quick: bool) -> RadialBasis:
        """Fit basis points of our own, so that the model holds no row of the table."""
        rng = np.random.default_rng(seed)
        count = 2000 if quick else 30_000
        rows = self.regressor.X_train_
        near = rng.choice(rows, count) + rng.normal(0, 0.03, (count, 4))
        varying = np.ptp(rows, axis=0) > 0
        within = rng.uniform(-0.05, 1.05, (count, 4)) * varying
        beyond = rng.uniform(-0.3, 1.3, (count // 30, 4)) * varying
        coordinates = self.scaler.inverse_transform(np.vstack([near, within, beyond]))
        return RadialBasis.fit(
            coordinates,
            self.predict(coordinates),
            self.prior,
            seeds=coordinates[:: 1 if quick else 5],
            points=64 if quick else 256,
            steps=150 if quick else 2000,
            ridge=1e-3,
            rng=rng,
        )
