"""The small, fast networks, which are fitted to the teacher's answers."""

import dataclasses
from typing import Any

import numpy as np

from collml.runtime.native import lib
from collml.training.emulator.losses import imitation_loss, student_loss
from collml.training.emulator.model import Emulator
from collml.training.emulator.native import CORES, FEATURES, GATE, SECOND, XI
from collml.training.emulator.sampling import rarity, remoteness, scatter
from collml.training.emulator.settings import Hyperparameters
from collml.training.emulator.teacher import (
    Masses,
    Teacher,
    branch_shares,
    mass_examples,
    target_mass,
)
from collml.training.emulator.training_set import FRACTIONS, GUESS_WEIGHT, TrainingSet
from collml.training.members.network import fit_network
from collml.training.members.optimizer import Descent
from collml.training.stored import Matrix

# How each feature changes as an impact gets faster. The others stay as they are.
SPEED_TRENDS = dict.fromkeys(("log_speed", "log_excess", "escape", "escape_switch", "damage"), 1)
SPEED_TRENDS["slowness"] = -1
OVERLAP = 0.05  # in ln speed: each network is taught this far into the other's range
# The unlikely branch, and what a sample's table did not measure, must still come out sensible.
UNLIKELY_WEIGHT = 0.1
UNMEASURED_WEIGHT = 0.03
ROAMED_WEIGHT = 0.3
REMOTE_WEIGHT = 0.2  # of a sample at which the law answers
STUDENT_CORE_WEIGHT = 0.4  # the students are small, and spend less than the teacher on iron


def _falling_xi(inputs: int, settings: Hyperparameters) -> list[Matrix]:
    """Trends with speed, layer by layer, under which the fast network's xi cannot rise."""
    features = [SPEED_TRENDS.get(name, 0) for name in FEATURES] + [0] * (inputs - len(FEATURES))
    hidden = [
        np.resize([1, -1], width) * (np.arange(width) < share * width)
        for width, share in zip(settings.fast_widths, settings.speed_units, strict=True)
    ]
    outputs = np.full(lib.COLLML_NET_OUTPUTS, np.nan)
    outputs[XI] = -1
    return [np.asarray(trends, np.float32) for trends in (features, *hidden, outputs)]


def _within_own_masses(features: Matrix, runs: TrainingSet, tables: Any) -> Matrix:
    """Impacts are nearly self-similar, so a table answers for other masses as at its own edge."""
    held, mass = features.copy(), lib.COLLML_F_LOG_MASS
    for table in np.unique(runs.table):
        masses, rows = runs.features[runs.table == table, mass], tables == table
        held[rows, mass] = held[rows, mass].clip(masses.min(), masses.max())
    return held


def _questions(
    model: Emulator,
    runs: TrainingSet,
    teacher: Teacher,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> tuple[Matrix, dict[str, Any], dict[str, Any]]:
    """Features of samples, and what the main networks and that of water should answer there."""
    impacts, rows, roamed = scatter(runs, list(model.own.values()), settings.samples, rng)
    stages, source = model.stages(), runs[rows]
    features = stages.features(impacts)
    law, remote = stages.law(impacts), remoteness(runs.features, features)
    lawful = Masses.possible(impacts, law[:, GATE], law[:, XI], law[:, SECOND])
    asked = _within_own_masses(features, runs, source.table)
    taught = teacher.masses(impacts, asked, source.table)
    masses = Masses(*((a.T + remote * (b - a).T).T for a, b in zip(taught, lawful, strict=True)))

    shares = branch_shares(masses.runner.clip(0, 1))
    shares += UNLIKELY_WEIGHT * np.sqrt(shares)
    # Far from the runs xi can be very large, and must not draw the networks away from them.
    weight = 1 + remote * (REMOTE_WEIGHT - 1)
    weight *= np.where(roamed, ROAMED_WEIGHT / np.hypot(1, masses.expected_xi), 1)
    second_weight = source.second_weight.clip(GUESS_WEIGHT / 2)
    main = mass_examples(impacts, masses, shares, weight, second_weight, settings)

    mixing = [stages.mixing(impacts, masses.xi[:, k], masses.second[:, k]) for k in (0, 1)]
    exposure = np.stack([branch["exposure"] for branch in mixing], axis=2)  # row, remnant, branch
    measured = np.where(np.isnan(source.fractions), UNMEASURED_WEIGHT, 1) * weight[:, None]
    # Rare, erosive impacts change core fractions most, and a planet adds up their errors.
    measured[:, 0] *= np.where(roamed, 1, rarity(runs)[rows])
    weights = measured[:, :, None] * shares[:, None]  # row, fraction, branch
    held = asked.clip(runs.features.min(axis=0), runs.features.max(axis=0))
    cores, water = np.hsplit(teacher.composition(held, source.table), [CORES.stop - CORES.start])
    importance = np.array([[settings.core_importance], [settings.second_core_importance]])
    main |= {
        "answers": cores,
        "units": (exposure * mixing[0]["core_unit"][:, None, None]).reshape(-1, 4),
        "weights": (STUDENT_CORE_WEIGHT * importance * weights[:, :2]).reshape(-1, 4),
    }
    # Each output for water counts as if its body brought all of it.
    target = target_mass(impacts)[:, None]
    amounts = exposure * np.stack([target + masses.xi, masses.second.clip(0.05)], axis=1)
    units = np.stack([amounts / target[:, None], amounts], axis=2)  # row, remnant, body, branch
    importance = np.array([[settings.water_importance], [settings.second_water_importance]])
    wet = {
        "answers": water,
        "units": units.reshape(water.shape),
        "weights": (importance * weights[:, 2:]).repeat(2, axis=1).reshape(water.shape),
    }
    return features, main, wet


def with_students(
    model: Emulator,
    runs: TrainingSet,
    teacher: Teacher,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> Emulator:
    """`model` with its networks. An output that no table taught stays zero, which is mixing."""
    features, main, wet = _questions(model, runs, teacher, settings, rng)
    descent = Descent(
        settings.student_steps,
        settings.student_batch,
        settings.student_rate,
        settings.student_decay,
    )
    speed, (start, end) = features[:, lib.COLLML_F_LOG_SPEED], model.blend.fast
    slowest = speed <= max(end + OVERLAP, float(np.quantile(speed, 0.01)))
    examples = {name: array[slowest] for name, array in main.items()}
    widths = [*settings.slow_widths, lib.COLLML_NET_OUTPUTS]
    slow = fit_network(student_loss, features[slowest], examples, widths, descent, rng)

    fastest = speed >= start - OVERLAP
    examples = {name: array[fastest] for name, array in main.items()}
    expected = Masses(*(examples[name] for name in Masses._fields)).expected_xi
    examples |= {"xi": np.c_[expected, expected], "one_branch": np.ones(len(expected))}
    widths = [*settings.fast_widths, lib.COLLML_NET_OUTPUTS]
    trends = _falling_xi(features.shape[1], settings)
    fast = fit_network(student_loss, features[fastest], examples, widths, descent, rng, trends)
    fast[-1][:, XI] = fast[-1][:, [XI.start]]

    taught = np.isin(FRACTIONS, model.outputs)
    for network in slow, fast:
        network[-1][:, CORES] *= taught[:2].repeat(2)
    water = []
    if taught[2:].any():
        widths = [*settings.water_widths, lib.COLLML_WET_OUTPUTS]
        shorter = descent._replace(steps=descent.steps // 4)
        water = fit_network(imitation_loss, features, wet, widths, shorter, rng)
        water[-1] *= taught[2:].repeat(4)
    features = np.vstack([features, runs.features])
    held = np.stack([features.min(axis=0), features.max(axis=0)])
    return dataclasses.replace(model, held=held, slow=slow, fast=fast, water=water)
