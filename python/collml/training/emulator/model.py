"""The shipped form of the `default` recipe: small networks, a Gaussian process and a forest."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

import msgspec
import numpy as np
import xgboost

from collml.runtime.arrays import Floats, Outcomes
from collml.runtime.native import lib
from collml.runtime.quantities import INPUTS
from collml.tables.schema import Runs
from collml.training.emulator.constants import Blend, Errors, Law, OwnInput
from collml.training.emulator.format_1 import upgraded
from collml.training.emulator.native import COORDINATES, FEATURES, Pointer, Stages
from collml.training.emulator.settings import Hyperparameters
from collml.training.members.forest import forest_from_json, forest_margins, forest_to_json
from collml.training.members.radial_basis import RadialBasis
from collml.training.stored import Layers, Matrix, from_stored, to_stored

NETWORKS = ("slow", "fast", "water")
UNBOUNDED = 1e30


def _single(constants: Any) -> dict[str, Any]:
    return {
        name: int(value) if isinstance(value, bool) else np.float32(value)
        for name, value in asdict(constants).items()
    }


def _network(layers: Layers, inputs: int) -> dict[str, Any]:
    """A `collml_network`. Layers are widened with zeros to whole groups of neurons."""
    sizes, padded = [inputs], []
    for layer in layers:
        width = -(-layer.shape[1] // lib.COLLML_GROUP) * lib.COLLML_GROUP
        padded.append(np.zeros((sizes[-1] + 1, width), np.float32))
        padded[-1][[*range(len(layer) - 1), -1], : layer.shape[1]] = layer
        sizes.append(width)
    if len(layers) > lib.COLLML_MAX_LAYERS or max(sizes) > lib.COLLML_MAX_WIDTH:
        raise ValueError(
            f"networks have up to {lib.COLLML_MAX_LAYERS} layers of {lib.COLLML_MAX_WIDTH} neurons"
        )
    if not layers:
        return {"layers": 0}
    weights = np.concatenate([layer.reshape(-1, lib.COLLML_GROUP) for layer in padded])
    return {"layers": len(layers), "sizes": np.array(sizes), "weights": Pointer("float", weights)}


def _familiarity(basis: RadialBasis) -> dict[str, Any]:
    """A `collml_radial_basis` with one output."""
    parts = np.vstack([basis.scale, basis.shift, basis.weight, 0 * basis.weight])
    groups = parts.reshape(2 * lib.COLLML_BASIS_DIMENSIONS + 2, -1, lib.COLLML_GROUP).swapaxes(0, 1)
    return {
        "dimensions": lib.COLLML_BASIS_DIMENSIONS,
        "group_count": len(groups),
        "groups": Pointer("collml_basis_group", groups),
        "prior": basis.prior,
    }


@dataclass
class Emulator:
    """`collml_emulator_model` of csrc/emulator/emulator.h. Training fills it in step by step."""

    own: dict[str, OwnInput]
    held: Matrix  # the least and the greatest of each feature that the members are asked about
    explored: Matrix  # the same of the training runs
    lengths: Matrix  # of the Gaussian process, one a coordinate
    blend: Blend = field(default_factory=Blend)
    law: Law = field(default_factory=Law)
    errors: Errors = field(default_factory=Errors)
    slow: Layers = field(default_factory=list)
    fast: Layers = field(default_factory=list)
    water: Layers = field(default_factory=list)
    process: list[Matrix] = field(default_factory=list)  # inducing points, and variance factor
    familiarity: RadialBasis | None = None  # format 1 had this in place of the process
    forest: xgboost.Booster | None = None
    outputs: list[str] = field(default_factory=list)  # that the tables taught
    settings: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def blank(cls, own: dict[str, OwnInput]) -> Self:
        """Has no members yet, and gives features without holding them to a range."""
        count = len(FEATURES) + len(own)
        anywhere = np.outer([-UNBOUNDED, UNBOUNDED], np.ones(count)).astype(np.float32)
        return cls(own, anywhere, anywhere, np.ones(count, np.float32)[COORDINATES])

    @classmethod
    def fit(
        cls,
        runs: Runs,
        seed: int = 0,
        *,
        quick: bool = False,
        own_inputs: tuple[str, ...] = (),
        settings: Hyperparameters | None = None,
    ) -> "Emulator":
        from collml.training.emulator.fitting import fit_emulator  # JAX is slow to import

        settings = (settings or Hyperparameters()).for_table(len(runs), quick=quick)
        return fit_emulator(runs, own_inputs, settings, np.random.default_rng(seed))

    @property
    def scales(self) -> Matrix:
        """Of the coordinates, such that the process's kernel is exp(-distance^2)."""
        return np.float32(0.5**0.5) / self.lengths

    def fields(self) -> dict[str, Any]:
        """All of the C struct but its forest."""
        count = len(FEATURES) + len(self.own)
        (low, high), (first, last) = (a.reshape(2, count) for a in (self.held, self.explored))
        process: dict[str, Any] = {"scale": self.scales.reshape(low[COORDINATES].shape)}
        fields = {
            **{name: _single(getattr(self, name)) for name in ("blend", "law", "errors")},
            "own_count": len(self.own),
            "low": low,
            "high": high,
            "first": first,
            "last": last,
            **{name: _network(getattr(self, name), count) for name in NETWORKS},
            "process": process,
        }
        if self.own:
            fields["own"] = [asdict(own) for own in self.own.values()]
        if self.process:
            points, factor = self.process
            size = lib.COLLML_INDUCING_POINTS
            process["points"] = Pointer("float", points.reshape(size, len(self.scales)).T)
            process["factor"] = Pointer(
                "float", np.pad(factor.reshape(size, size), ((0, 1), (0, 0)))
            )
        if self.familiarity:
            fields["familiarity"] = _familiarity(self.familiarity)
        return fields

    def stages(self) -> Stages:
        return Stages(self.fields())

    def log_scatter(self, impacts: Floats) -> Matrix:
        """The forest's answers."""
        if self.forest is None or not len(impacts):
            return np.full(len(impacts), -np.inf, np.float32)
        return forest_margins(self.forest, self.stages().features(impacts)[:, : len(FEATURES)])

    def outcomes(self, impacts: Floats) -> Outcomes:
        return self.stages().emulate(impacts, self.log_scatter(impacts))[0]

    def describe(self) -> dict[str, Any]:
        varies = dict(zip(FEATURES, np.ptp(self.held, axis=0) > 0, strict=False))
        # A tilt enters only with its spin, and the first six inputs enter the law too.
        further = list(INPUTS)[lib.COLLML_IN_WATER_TARGET :]
        unused = [
            name for name in further if not varies.get(_feature_of(name)) and "water" not in name
        ]
        shapes: dict[str, Any] = {
            name: [layer.shape for layer in getattr(self, name)] for name in NETWORKS
        }
        shapes["process"] = [part.shape for part in self.process]
        shapes["trees"] = self.forest.num_boosted_rounds() if self.forest else 0
        return {
            "inputs": [*(name for name in INPUTS if name not in unused), *self.own],
            "features": [*FEATURES, *self.own],
            "outputs": self.outputs,
            "shapes": shapes,
            "constants": self._constants(),
            "settings": self.settings,
        }

    def _constants(self) -> dict[str, Any]:
        constants = {name: getattr(self, name) for name in ("blend", "law", "errors")}
        return dict(msgspec.to_builtins(constants))

    def to_parameters(self) -> dict[str, Any]:
        lists = (*NETWORKS, "process")
        parameters = {
            **self._constants(),
            **{name: to_stored(getattr(self, name)) for name in ("held", "explored", "lengths")},
            **{name: [to_stored(array) for array in getattr(self, name)] for name in lists},
            "own": [[name, asdict(own)] for name, own in self.own.items()],
            "familiarity": self.familiarity and self.familiarity.to_parameters(),
            "forest": self.forest and forest_to_json(self.forest),
            "outputs": self.outputs,
            "settings": self.settings,
        }
        return dict(msgspec.json.decode(msgspec.json.encode(parameters)))

    @classmethod
    def from_parameters(cls, parameters: dict[str, Any]) -> Self:
        familiarity = parameters["familiarity"]
        model = cls(
            dict(msgspec.convert(parameters["own"], list[tuple[str, OwnInput]])),
            from_stored(parameters["held"]),
            from_stored(parameters["explored"]),
            from_stored(parameters["lengths"]),
            msgspec.convert(parameters["blend"], Blend),
            msgspec.convert(parameters["law"], Law),
            msgspec.convert(parameters["errors"], Errors),
            **{name: list(map(from_stored, parameters[name])) for name in (*NETWORKS, "process")},
            familiarity=RadialBasis.from_parameters(familiarity) if familiarity else None,
            forest=forest_from_json(parameters["forest"]),
            outputs=parameters["outputs"],
            settings=parameters["settings"],
        )
        if not model.slow or not (model.fast or model.familiarity):
            raise ValueError("it lacks a network")
        return model

    @classmethod
    def from_format_1(cls, parameters: dict[str, Any]) -> Self:
        return cls.from_parameters(cls.blank({}).to_parameters() | upgraded(parameters))


def _feature_of(name: str) -> str:
    return name.replace("tilt", "spin").removesuffix("_deg")
