"""The model bundle: one JSON file with a fitted model, where it came from and its scores."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from collml.errors import BundleError, InputError
from collml.files import replacing
from collml.runtime.library import builtin
from collml.runtime.native import PACKAGE, lib
from collml.runtime.quantities import INPUTS, OUTPUTS

FORMAT = "collml-model"
FORMAT_VERSION = 2
BUNDLE_FILE = "share/collml/model.json"  # within a compiled folder

# Above what any recipe writes, and low enough that parsing stays under a gigabyte.
MAX_BYTES = 64 * 2**20
MAX_VALUES = 3_000_000

DIGEST_LENGTH = 8  # of each half of a fingerprint; see csrc/generated/fingerprints.py

# An own input's name becomes a keyword in Python and a string in C.
OWN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,31}")
RESERVED_NAMES = {*INPUTS, *OUTPUTS, "model", "status", "draw", "source", "group", "weight"}

Measures: TypeAlias = dict[str, int | float]
Scores: TypeAlias = dict[str, dict[str, Measures]]  # subset, then "all" or the true regime


def check_own_inputs(names: Sequence[str]) -> None:
    if len(names) > lib.COLLML_MAX_OWN:
        raise InputError(f"a model takes at most {lib.COLLML_MAX_OWN} own inputs; got {len(names)}")
    for name in names:
        if not OWN_NAME.fullmatch(name):
            raise InputError(
                f"an own input's name must be a letter and then up to 31 letters, digits and "
                f"underscores; got {name[:60]!r}"
            )
        if name.lower() in RESERVED_NAMES or list(names).count(name) > 1:
            raise InputError(f"{name} cannot be an own input, since the name is already in use")


def _canonical(data: Any) -> bytes:
    return json.dumps(
        data, sort_keys=True, separators=(",", ":"), allow_nan=False, default=vars
    ).encode()


def _sha256(data: Any) -> str:
    return hashlib.sha256(_canonical(data)).hexdigest()


@dataclass(frozen=True)
class Description:
    """What a model's parameters mean."""

    inputs: list[str]  # that its answers depend on
    features: list[str]
    outputs: list[str]  # that it learned; the others follow from physical rules
    shapes: dict[str, Any]
    constants: dict[str, Any]  # of its physical laws
    settings: dict[str, Any]  # of its training


@dataclass(frozen=True)
class TrainingTable:
    rows: int
    sha256: str  # of its inputs and xi; see training/recognition.py
    row_hashes: bytes | None = None  # format 1 had none


@dataclass(frozen=True)
class Provenance:
    seed: int
    quick: bool
    tables: dict[str, TrainingTable]
    versions: dict[str, str]
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # of each input
    format_1_fingerprint: str | None = None


@dataclass(frozen=True)
class Reference:
    """Made-up impacts and the model's answers, which show if a release would change them."""

    impacts: dict[str, list[float]]
    answers: dict[str, list[float]]


@dataclass(frozen=True)
class Bundle:
    recipe: str
    own_inputs: tuple[str, ...]
    description: Description
    parameters: dict[str, Any]  # of `Model.to_parameters`
    reference: Reference
    provenance: Provenance
    scores: Scores  # cross-validated
    further_scores: dict[str, Scores]  # by other methods; see evaluation/validation.py
    units: dict[str, str] = field(default_factory=dict)  # of the own inputs that declared one

    def __post_init__(self) -> None:
        check_own_inputs(self.own_inputs)

    def __repr__(self) -> str:
        return f"<Bundle of the {self.recipe} recipe, fingerprint {self.fingerprint}>"

    @property
    def own_units(self) -> dict[str, str]:
        """Each own input's unit, in order; empty where its table declared none."""
        return {name: self.units.get(name, "") for name in self.own_inputs}

    @property
    def digest(self) -> str:
        """Identifies the fitted numbers and their meaning: the first half of the fingerprint."""
        model = [self.recipe, self.own_inputs, self.units, self.description, self.parameters]
        return _sha256(model)[:DIGEST_LENGTH]

    @property
    def fingerprint(self) -> str:
        """What the library reports once this collml has compiled the bundle into it."""
        return self.digest + builtin.fingerprint()[DIGEST_LENGTH:]

    def save(self, path: str | Path) -> None:
        content = msgspec.to_builtins(self)
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _sha256(content)}
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(_canonical({**header, "model": content}) + b"\n")

    @classmethod
    def load(cls, path: str | Path) -> "Bundle":
        """Opens a bundle of this or any earlier format."""
        try:
            version, content = _open_envelope(path)
            if version == 1:
                from collml.training.migration import from_format_1

                return from_format_1(content, _sha256([content["recipe"], content["parameters"]]))
            return msgspec.convert(content, cls)
        except BundleError:
            raise
        except MemoryError:
            raise BundleError(f"{path} is too large for the memory that is allowed") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = cause_of(error)
            raise BundleError(f"{path} is damaged or is not a collml model: {cause}") from None

    @classmethod
    def of_build(cls, folder: str | Path) -> "Bundle":
        """The bundle behind a folder that `collml compile` made."""
        return cls.load(Path(folder, BUNDLE_FILE))

    @classmethod
    def builtin(cls, name: str) -> "Bundle":
        """The bundle behind `default` or `valencia2019`."""
        return cls.load(Path(PACKAGE, "source", "models", f"{name}.json"))


def cause_of(error: Exception) -> str:
    """One short line on what was wrong with stored data."""
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, KeyError):
        return f"it has no key {error}"[:200]
    return str(error).partition("\n")[0][:200]


@dataclass
class _Envelope:
    format: str
    format_version: int
    sha256: str = ""
    model: dict[str, Any] = field(default_factory=dict)


def _open_envelope(path: str | Path) -> tuple[int, dict[str, Any]]:
    """The format's version, and the checked content."""
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES or sum(map(data.count, b",[{")) > MAX_VALUES:
        raise BundleError(
            f"{path} is too large for a collml model, which has at most {MAX_BYTES >> 20} MB "
            f"and {MAX_VALUES:,} values"
        )
    stored = msgspec.convert(json.loads(data), _Envelope)
    if stored.format != FORMAT:
        raise BundleError(f"{path} is not a collml model")
    if stored.format_version > FORMAT_VERSION:
        raise BundleError(
            f"{path} has bundle format {stored.format_version}, but this collml reads up to "
            f"{FORMAT_VERSION}; upgrade collml"
        )
    if stored.sha256 != _sha256(stored.model):
        raise BundleError(f"{path} is damaged: its checksum does not match its contents")
    return stored.format_version, stored.model
