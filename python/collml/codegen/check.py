"""Compares a compiled library with the Python model that it was made from."""

import numpy as np

from collml.errors import BuildError
from collml.runtime.arrays import Floats
from collml.runtime.library import Library
from collml.training.model import Model

ROWS = 4000
TOLERANCE = 2e-3  # single-precision sums, steepened by the gate between merger and runner
BORDERLINE_SHARE = 0.002  # rows that may fall on either side of a class boundary


def probe_impacts(count: int, seed: int = 0) -> Floats:
    """Half typical giant impacts, half spread over all that an integrator produces."""
    rng = np.random.default_rng(seed)
    typical = rng.uniform([-2, -1, 0, 0, 0.2, 0.2], [0, 0, 0.6, 90, 0.4, 0.4], (count // 2, 6))
    wide = rng.uniform([-8, -6, -0.2, 0, 0, 0], [1.5, 0, 2, 90, 1, 1], (count // 2, 6))
    impacts = np.vstack([typical, wide])
    impacts[:, :3] = 10 ** impacts[:, :3]
    return impacts


def check_library(library: Library, model: Model) -> None:
    impacts = probe_impacts(ROWS)
    compiled, expected = library.outcomes(impacts), model.outcomes(impacts)
    m_impactor = impacts[:, 0] * impacts[:, 1]
    for name in compiled._fields:
        ours, theirs = getattr(compiled, name), getattr(expected, name)
        unit = m_impactor if name.startswith("m_") else 1
        agree = abs(ours - theirs) <= TOLERANCE * (unit + abs(theirs))
        allowed = 0 if name in ("xi", "xi_sigma", "m_largest") else BORDERLINE_SHARE
        if np.mean(~agree) > allowed:
            row = np.argmin(agree)
            raise BuildError(
                f"the library disagrees with the model: {name} is {ours[row]}, not {theirs[row]}, "
                f"for the impact {impacts[row].tolist()}"
            )
