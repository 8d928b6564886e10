"""Made-up collisions from the whole domain, as keywords of `predict`."""

import numpy as np


def any_collisions(count, rng):
    """Half are like those of a formation run. Many have values at the ends of their ranges."""

    def either(usual, extreme):
        return np.where(
            rng.random(count) < 0.7, rng.uniform(*usual, count), rng.uniform(*extreme, count)
        )

    inputs = {
        "m_target": 10 ** either((-3, 1), (-10, 3)),
        "mass_ratio": 10 ** either((-2, 0.1), (-8, 0)).clip(max=0),
        "v_ratio": 10 ** either((0, 0.7), (-0.5, 2.5)),
        "angle_deg": rng.uniform(-2, 92, count).clip(0, 90),
    }
    for body in ("target", "impactor"):
        core = inputs[f"core_{body}"] = either((0.1, 0.6), (-0.2, 1.2)).clip(0, 1)
        inputs[f"water_{body}"] = either((-0.2, 0.2), (0, 1.1)).clip(0, 1) * (1 - core)
        inputs[f"spin_{body}"] = either((-0.3, 0.3), (0, 1)).clip(0)
        inputs[f"tilt_{body}_deg"] = rng.uniform(0, 180, count)
    return inputs


def fast_sweeps(inputs):
    """A row for each collision, along which its speed grows from three escape speeds."""
    sweeps = {name: values[:, None] for name, values in inputs.items()}
    return sweeps | {"v_ratio": np.geomspace(3, 1000, 100)}
