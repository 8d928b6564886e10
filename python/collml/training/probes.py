"""Made-up impacts at which two forms of one model must agree."""

from collections.abc import Mapping, Sequence

import numpy as np

from collml.bundle import Reference
from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.quantities import DEFAULTS, INPUTS, MATERIALS, OUTPUTS
from collml.training.model import Model

Ranges = Mapping[str, tuple[float, float]]

LOGARITHMIC = ("m_target", "mass_ratio", "v_ratio")
GIANT_IMPACTS = {"m_target": (0.01, 1), "mass_ratio": (0.1, 1), "v_ratio": (1, 4)}
ALL_IMPACTS = {"m_target": (1e-8, 30), "mass_ratio": (1e-6, 1), "v_ratio": (0.6, 100)}

REFERENCE_ROWS = 64
TOLERANCE = 2e-3  # single-precision sums, steepened by the gate between merger and runner
CONTINUOUS = ("xi", "xi_sigma", "m_largest")
BORDERLINE_SHARE = 0.002  # rows whose other outputs may fall on either side of a class boundary


def is_logarithmic(name: str, low: float, high: float) -> bool:
    """True for mass, mass ratio and speed, and for an own input that spans two decades."""
    return low > 0 and (name in LOGARITHMIC or (name not in INPUTS and high >= 100 * low))


def within_budget(impacts: Floats, low: Floats) -> Floats:
    """Where a body's mass fractions sum to over 1, moves them toward `low` until they do not."""
    for body in ("target", "impactor"):
        columns = [list(INPUTS).index(f"{material}_{body}") for material in MATERIALS]
        excess, room = impacts[:, columns] - low[columns], 1 - low[columns].sum()
        over = excess.sum(axis=1, keepdims=True).clip(max(room, 1e-300))
        impacts[:, columns] -= excess * (1 - room / over)
    return impacts


def spread_over(ranges: Ranges, shares: Floats) -> Floats:
    """Impacts from points of the unit cube. `ranges` has every input, in order."""
    bounds = np.array(list(ranges.values()), float).T
    logarithmic = np.array([is_logarithmic(name, *span) for name, span in ranges.items()])
    start, end = np.log(bounds, out=bounds.copy(), where=logarithmic)
    impacts = start + shares * (end - start)
    return within_budget(np.exp(impacts, out=impacts, where=logarithmic).clip(*bounds), bounds[0])


def probe_impacts(count: int, trained: Ranges, own_inputs: Sequence[str] = ()) -> Floats:
    """A quarter are ordinary giant impacts, a quarter span the runs, and half go beyond them."""
    valid = {name: (row.low, row.high) for name, row in INPUTS.items()}
    ordinary = valid | GIANT_IMPACTS | {name: (value, value) for name, value in DEFAULTS.items()}
    near = {name: trained.get(name) or ordinary[name] for name in (*INPUTS, *own_inputs)}
    far = near | valid | ALL_IMPACTS
    for name in own_inputs:
        low, high = near[name]
        far[name] = (max(1.5 * low - 0.5 * high, -1e30), min(1.5 * high - 0.5 * low, 1e30))
    shares = np.random.default_rng(0).random((4, count // 4, len(near)))
    return np.vstack(list(map(spread_over, (near | ordinary, near, far, far), shares)))


def disagreement(impacts: Floats, found: Outcomes, expected: Mapping[str, Floats]) -> str | None:
    """Says where the outputs differ by more than rounding, if they do."""
    m_impactor = impacts[:, 0] * impacts[:, 1]
    for name, theirs in expected.items():
        ours = getattr(found, name)
        unit = m_impactor if name.startswith("m_") else 1
        agree = abs(ours - theirs) <= TOLERANCE * (unit + abs(theirs))
        if np.mean(~agree) > (0 if name in CONTINUOUS else BORDERLINE_SHARE):
            row = np.argmin(agree)
            impact = ", ".join(f"{value:.4g}" for value in impacts[row])
            return f"{name} is {ours[row]:.6g}, not {theirs[row]:.6g}, for the impact ({impact})"
    return None


def reference_of(model: Model, trained: Ranges, own_inputs: Sequence[str]) -> Reference:
    impacts = probe_impacts(REFERENCE_ROWS, trained, own_inputs)
    outcomes = model.outcomes(impacts)
    return Reference(
        dict(zip((*INPUTS, *own_inputs), impacts.T.tolist(), strict=True)),
        {
            name: [float(f"{value:.6g}") for value in getattr(outcomes, name)]
            for name in OUTPUTS
            if name != "regime"  # rounding can tip it, and it follows from xi
        },
    )


def change_since(reference: Reference, model: Model, own_inputs: Sequence[str]) -> str | None:
    """Says where the model no longer gives its stored answers, if it does not."""
    stored = DEFAULTS | reference.impacts
    impacts = np.column_stack(np.broadcast_arrays(*(stored[n] for n in (*INPUTS, *own_inputs))))
    expected = {name: np.array(values) for name, values in reference.answers.items()}
    return disagreement(impacts, model.outcomes(impacts), expected)
