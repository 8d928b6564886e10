"""The default model's stored scores, and collresolve 1.3 measured on the same public runs."""

import argparse
import math
import tempfile
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
from collml.bundle import Bundle
from collml.evaluation.scores import as_table, as_text, measure, subsets
from collml.runtime.arrays import Floats
from collml.tables.public import EARTH_MASS_KG, public_runs
from collml.tables.schema import Runs
from harness import build


def peer_xi(peer: ModuleType, runs: Runs) -> Floats:
    """Through its public functions, with its own radii, so that it sees each run's four inputs."""
    conf = peer.conf_unit_si()
    peer.conf_model(conf, peer.MODEL_C2019)
    xi = []
    for run in runs.itertuples():
        mass = run.m_target * EARTH_MASS_KG
        target, impactor = peer.Body(mass=mass), peer.Body(mass=mass * run.mass_ratio)
        peer.body_radius(conf, target)
        peer.body_radius(conf, impactor)
        speed = run.v_ratio * peer.escape_velocity(conf, target, impactor)
        peer.setup(conf, target, impactor, speed, math.radians(run.angle_deg))
        largest = peer.resolve(conf, target, impactor, 2)[0]
        xi.append((largest.mass - mass) / impactor.mass)
    return np.asarray(np.clip(xi, -1 / runs.mass_ratio, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", help="a bundle (default: that of the built-in model)")
    path = parser.parse_args().model
    bundle = Bundle.load(path) if path else Bundle.builtin("default")
    for method, scores in ({"five_folds": bundle.scores} | bundle.further_scores).items():
        print(f"{method.replace('_', ' ')}\n{as_text(as_table(scores))}\n")

    runs = public_runs()
    with tempfile.TemporaryDirectory() as folder:
        error = peer_xi(build(Path(folder), fortran=False)[1], runs) - runs.xi
    terms = pd.DataFrame({"within_0.1": abs(error) <= 0.1, "mse": error**2}, dtype=float)
    scores = {name: {"all": measure(terms[rows], runs.group[rows])} for name, rows in subsets(runs)}
    print(f"collresolve 1.3\n{as_text(as_table(scores))}")


if __name__ == "__main__":
    main()
