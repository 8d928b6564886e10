"""Section 5: where the Gaussian process is least certain."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from tqdm import tqdm

from collml.runtime.arrays import Floats
from collml.runtime.quantities import REQUIRED
from collml.training.paper.process import ExactProcess

STEP = 1e-5  # of the finite differences, in scaled inputs


def error_maxima(process: ExactProcess, starts: int, seed: int) -> pd.DataFrame:
    """The local maximum that each random start climbs to, within the table's range."""
    offsets = np.vstack([np.zeros(4), STEP * np.eye(4)])

    def descent(scaled: Floats) -> tuple[float, Floats]:
        sigma = 100 * process.predict(process.scaler.inverse_transform(scaled + offsets))[:, 1]
        return -sigma[0], -(sigma[1:] - sigma[0]) / STEP

    points = tqdm(np.random.default_rng(seed).random((starts, 4)), "maximising the error")
    scaled = [minimize(descent, point, jac=True, bounds=[(0, 1)] * 4).x for point in points]
    coordinates = process.scaler.inverse_transform(scaled)
    maxima = pd.DataFrame(coordinates, columns=REQUIRED)
    return maxima.assign(m_target=np.exp(maxima.m_target), sigma=process.predict(coordinates)[:, 1])


def findings(maxima: pd.DataFrame) -> pd.DataFrame:
    """The share of maxima in each region that the paper names, beside that of random points."""
    regions = {
        "mass ratio of 0.5 and above": (maxima.mass_ratio >= 0.5, 1 / 3),
        "target mass in the outer tenths of its range": (
            abs(np.log10(maxima.m_target) + 2) >= 1.6,
            0.2,
        ),
        "speed in the lowest tenth of its range": (maxima.v_ratio <= 1.3, 0.1),
        "speed in the highest tenth, which the paper sets aside": (maxima.v_ratio >= 3.7, 0.1),
    }
    rows = [(name, inside.mean(), chance) for name, (inside, chance) in regions.items()]
    table = pd.DataFrame(rows, columns=["region", "share_of_maxima", "share_by_chance"])
    return table.assign(found=table.share_of_maxima > 1.25 * table.share_by_chance)
