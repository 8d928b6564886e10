"""Every choice that training the `default` recipe makes. A bundle stores them."""

import dataclasses
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Hyperparameters:
    # The teacher: so many networks, each of which leaves out one of `teacher_folds`.
    teachers: int = 15
    composition_teachers: int = 4
    teacher_folds: int = 5
    teacher_widths: tuple[int, ...] = (64, 64, 64)
    teacher_steps: int = 2200
    teacher_batch: int = 256
    teacher_rate: float = 0.02
    teacher_decay: float = 0.03

    # The shipped networks, which imitate the teacher at `samples` impacts.
    samples: int = 400_000
    slow_widths: tuple[int, ...] = (32, 32, 32)
    fast_widths: tuple[int, ...] = (32, 32, 32)
    water_widths: tuple[int, ...] = (32, 32)
    speed_units: tuple[float, ...] = (0.4, 0.6, 0.9)  # share of each fast layer that sees speed
    student_steps: int = 36_000
    student_batch: int = 512
    student_rate: float = 0.015
    student_decay: float = 0.003

    # The loss. The expected xi has an importance of 1.
    branch_importance: float = 0.5
    second_importance: float = 0.5
    gate_importance: float = 0.03
    core_importance: float = 10.0
    second_core_importance: float = 0.3
    water_importance: float = 4.0
    second_water_importance: float = 1.0

    # The Gaussian process. Over one length, an error that the runs showed is mostly forgotten. The
    # lengths are in ln mass, ln mass ratio, ln speed, right angles, and units of core fraction,
    # water fraction and spin; an own input's is a share of its range.
    lengths: tuple[float, ...] = (6.5, 3.2, 1.8, 1.5, 0.7, 0.7, 0.3, 0.3, 0.65, 0.65)
    own_length: float = 1.0
    process_noise: float = 0.3  # a run's variance over the prior's
    process_steps: int = 300

    # The forest, which widens 1.96 xi_sigma until it covers this share of the runs.
    trees: int = 4
    tree_depth: int = 3
    coverage: float = 0.95  # and of a table that is left out

    def for_table(self, rows: int, *, quick: bool) -> Self:
        """These settings are for about 10,000 rows. A smaller table has less to teach."""
        effort = (rows / 10_000) ** 0.5
        teaching, imitating = min(max(effort, 0.25), 3), min(max(effort, 0.3), 1)
        scaled = dataclasses.replace(
            self,
            teacher_steps=int(self.teacher_steps * teaching),
            samples=int(self.samples * imitating),
            student_steps=int(self.student_steps * imitating),
        )
        if not quick:
            return scaled
        return dataclasses.replace(
            scaled,
            teachers=self.teacher_folds,
            composition_teachers=1,
            teacher_steps=scaled.teacher_steps // 3,
            samples=scaled.samples // 10,
            student_steps=scaled.student_steps // 15,
            process_steps=100,
        )
