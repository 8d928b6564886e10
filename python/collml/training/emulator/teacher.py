"""The large, slow ensemble of networks that the shipped ones imitate."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from collml.runtime.arrays import Floats
from collml.runtime.native import lib
from collml.training.emulator.losses import LARGEST_ARCSINH, composition_loss, mass_loss
from collml.training.emulator.native import GATE, MASSES, SECOND, XI, Stages
from collml.training.emulator.settings import Hyperparameters
from collml.training.emulator.training_set import RUNNER_SHARE, TrainingSet
from collml.training.members.network import fit_network, predict
from collml.training.members.optimizer import Batch, Descent
from collml.training.stored import Layers, Matrix

COMPOSITION_OUTPUTS = lib.COLLML_NET_OUTPUTS - MASSES.stop + lib.COLLML_WET_OUTPUTS
# A remnant under this share of the mass is a clump of few particles, whose composition scatters.
SMALL_REMNANT = 0.08


class Masses(NamedTuple):
    """One row an impact, in impactor masses. A pair is without a runner, and then with one."""

    runner: Any  # the chance
    xi: Any
    second: Any

    @property
    def expected_xi(self) -> Any:
        return (branch_shares(self.runner) * self.xi).sum(axis=1)

    @classmethod
    def possible(cls, impacts: Floats, gate: Any, xi: Any, second: Any) -> Self:
        target = target_mass(impacts)[:, None]
        xi = xi.clip(-target, 1)
        second = second.clip([0, RUNNER_SHARE], [RUNNER_SHARE, 1])
        return cls(expit(gate), xi, np.minimum(second, np.minimum(1 - xi, target + xi)))


def target_mass(impacts: Floats) -> Floats:
    """In impactor masses."""
    return np.asarray(1 / impacts[:, lib.COLLML_IN_MASS_RATIO].clip(1e-15))


def branch_shares(runner: Any) -> Floats:
    return np.column_stack([1 - runner, runner])


def mass_examples(
    impacts: Floats,
    masses: Masses,
    shares: Floats,
    weight: Any,
    second_weight: Any,
    settings: Hyperparameters,
) -> dict[str, Any]:
    """What `mass_loss` takes. `shares` say how much each branch counts."""
    return {
        **masses._asdict(),
        "floor": -target_mass(impacts),
        "one_branch": np.zeros(len(impacts)),
        "weight": weight,
        "xi_weight": settings.branch_importance * weight[:, None] * shares,
        "second_weight": settings.second_importance * (weight * second_weight)[:, None] * shares,
        "gate_weight": settings.gate_importance * weight * second_weight,
    }


def measured_examples(runs: TrainingSet, settings: Hyperparameters) -> dict[str, Any]:
    masses = Masses(runs.runner, *(np.column_stack([a, a]) for a in (runs.xi, runs.second)))
    shares = branch_shares(runs.runner)
    return mass_examples(runs.impacts, masses, shares, runs.weight, runs.second_weight, settings)


def _composition_examples(
    runs: TrainingSet, masses: Masses, stages: Stages, settings: Hyperparameters
) -> Batch:
    """What `composition_loss` takes, given the teacher's masses in each run's own branch.

    Iron is scored as a fraction of its remnant, and water as a share of the pair's.
    """
    shares = branch_shares(runs.runner.round())
    xi, second = ((shares * pair).sum(axis=1) for pair in (masses.xi, masses.second))
    mixing, target = stages.mixing(runs.impacts, xi, second), target_mass(runs.impacts)
    exposure, bodies = mixing["exposure"], mixing["water"]
    water = (bodies[:, 0] * target + bodies[:, 1])[:, None]
    units = [exposure * mixing["core_unit"][:, None]]
    units += [exposure[:, [remnant]] * bodies / water.clip(1e-30) for remnant in (0, 1)]

    ours, true = np.c_[target + xi, second].clip(0.01), np.c_[target + runs.xi, runs.second]
    core_gains = runs.fractions[:, :2] - mixing["mixed"][:, 0]
    water_gains = (runs.fractions[:, 2:] * true / ours - mixing["mixed"][:, 1]) / water.clip(1e-30)
    gains = np.hstack([core_gains, np.where(water > 0, water_gains, np.nan)])
    share = true[:, 0] / (target + 1)
    resolved = (share**2 / (share**2 + SMALL_REMNANT**2)).clip(0.05)
    weights = np.broadcast_arrays(
        settings.core_importance * resolved,
        settings.second_core_importance * (3 * runs.second).clip(0, 1),
        settings.water_importance,
        settings.second_water_importance,
    )
    return {
        "units": (np.hstack(units)[:, :, None] * shares[:, None]).reshape(len(runs), -1),
        "gains": np.nan_to_num(gains),
        "magnification": np.c_[np.ones_like(ours), ours],
        "weights": np.column_stack(weights) * runs.weight[:, None] * ~np.isnan(gains),
    }


def teacher_descent(settings: Hyperparameters) -> Descent:
    return Descent(
        settings.teacher_steps,
        settings.teacher_batch,
        settings.teacher_rate,
        settings.teacher_decay,
    )


def _mean_masses(networks: list[Layers], inputs: Matrix, impacts: Floats) -> Masses:
    total: list[Any] = [0, 0, 0]
    for network in networks:
        outputs = predict(network, inputs)
        xi = np.sinh(outputs[:, XI].clip(-LARGEST_ARCSINH, LARGEST_ARCSINH))
        masses = Masses.possible(impacts, outputs[:, GATE], xi, outputs[:, SECOND])
        total = [sum_ + part / len(networks) for sum_, part in zip(total, masses, strict=True)]
    return Masses(*total)


@dataclass
class Teacher:
    """SPH codes differ systematically, so it is told which table it answers for."""

    table_count: int
    mass_networks: list[Layers]
    composition_networks: list[Layers]
    optimism: Floats  # each run's xi from the networks that did not see it, less that from all

    def _inputs(self, features: Matrix, table: NDArray[np.int_]) -> Matrix:
        return np.hstack([features, np.eye(self.table_count, dtype=np.float32)[table]])

    def masses(self, impacts: Floats, features: Matrix, table: NDArray[np.int_]) -> Masses:
        return _mean_masses(self.mass_networks, self._inputs(features, table), impacts)

    def composition(self, features: Matrix, table: NDArray[np.int_]) -> Matrix:
        """The shipped networks' outputs for iron, and then those for water."""
        inputs = self._inputs(features, table)
        total = np.zeros((len(inputs), COMPOSITION_OUTPUTS), np.float32)
        for network in self.composition_networks:
            total += predict(network, inputs) / len(self.composition_networks)
        return total

    @classmethod
    def fit(
        cls,
        runs: TrainingSet,
        held_out: list[NDArray[np.bool_]],
        stages: Stages,
        settings: Hyperparameters,
        rng: np.random.Generator,
    ) -> Self:
        """One network of masses is fitted without each of the sets of rows in `held_out`."""
        teacher = cls(runs.table.max() + 1, [], [], np.zeros(len(runs)))
        inputs, descent = teacher._inputs(runs.features, runs.table), teacher_descent(settings)
        widths = [*settings.teacher_widths, MASSES.stop]
        for rows in held_out:
            examples = measured_examples(runs[~rows], settings)
            network = fit_network(mass_loss, inputs[~rows], examples, widths, descent, rng)
            teacher.mass_networks.append(network)
            unseen = _mean_masses([network], inputs[rows], runs.impacts[rows])
            teacher.optimism[rows] += unseen.expected_xi / np.sum(held_out, axis=0)[rows]
        masses = teacher.masses(runs.impacts, runs.features, runs.table)
        teacher.optimism -= masses.expected_xi

        composition = _composition_examples(runs, masses, stages, settings)
        if composition["weights"].any():
            widths[-1] = COMPOSITION_OUTPUTS
            teacher.composition_networks = [
                fit_network(composition_loss, inputs, composition, widths, descent, rng)
                for _ in range(settings.composition_teachers)
            ]
        return teacher
