"""The parameters of a `default` model that collml 0.1.0 stored, in today's form.

Format 1 held weights alone. The numbers here are those that its C code had.
"""

import copy
from dataclasses import asdict
from typing import Any

import numpy as np

from collml.training.emulator.constants import ALWAYS, NEVER, Blend, Errors, Law
from collml.training.emulator.native import FEATURES
from collml.training.emulator.settings import Hyperparameters

OLD_FEATURES = (
    *("log_mass", "log_ratio", "log_speed", "angle", "core_target", "core_impactor", "ratio"),
    *("slowness", "impact_parameter", "grazing", "interacting", "log_interacting", "log_excess"),
    *("escape", "escape_switch", "damage"),
)
LAW = Law(0.32, 0.85, 0.7, -3.0, 0.16, 0.65, -0.5, 2.0, giant=ALWAYS)
BLEND = Blend(NEVER, NEVER, 0.5, 9.0, 1.0, 6.0, learned_second=True, absolute_cores=True)
ERRORS = Errors(1.0, 1.0, 0.0, 0.0, unexplored=0.2, novelty_limit=0.316)


def upgraded(parameters: dict[str, Any]) -> dict[str, Any]:
    """Features that format 1 lacked get no weight, and a range of nothing but zero."""
    places = [FEATURES.index(name) for name in OLD_FEATURES]
    first, *others = parameters["network"]
    layer = np.zeros((len(FEATURES) + 1, len(first[0])))
    layer[[*places, -1]] = first
    limits = np.zeros((2, len(FEATURES)))
    limits[:, places] = parameters["range"]

    forest = copy.deepcopy(parameters["forest"])
    forest["learner"]["learner_model_param"]["num_feature"] = str(len(FEATURES))
    for tree in forest["learner"]["gradient_booster"]["model"]["trees"]:
        tree["split_indices"] = [places[index] for index in tree["split_indices"]]
        tree["tree_param"]["num_feature"] = str(len(FEATURES))
    return {
        "blend": asdict(BLEND),
        "law": asdict(LAW),
        "errors": asdict(ERRORS),
        "held": limits,
        "explored": limits,
        "lengths": Hyperparameters.lengths,
        "slow": [layer, *others],
        "familiarity": parameters["process"],
        "forest": forest,
        "outputs": ["xi", "m_second", "core_largest", "core_second"],
    }
