"""The model bundle: one JSON file with a fitted model, where it came from and its scores."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from collml.errors import BundleError
from collml.files import replacing
from collml.runtime.native import PACKAGE

FORMAT = "collml-model"
FORMAT_VERSION = 1


def _canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False)


def _sha256(data: Any) -> str:
    return hashlib.sha256(_canonical(data).encode()).hexdigest()


@dataclass(frozen=True)
class Bundle:
    recipe: str
    parameters: dict[str, Any]  # of `Model.to_parameters`
    provenance: dict[str, Any]  # seed, data checksums and library versions
    scores: dict[str, Any]  # cross-validated: subset, then measure

    @property
    def fingerprint(self) -> str:
        """Identifies the fitted numbers; the compiled library reports the same."""
        return _sha256([self.recipe, self.parameters])[:16]

    def save(self, path: str | Path) -> None:
        content = vars(self)
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _sha256(content)}
        with replacing(Path(path)) as scratch:
            scratch.write_text(_canonical({**header, "model": content}) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Bundle":
        try:
            stored = json.loads(Path(path).read_bytes())
            if stored["format"] == FORMAT and stored["format_version"] > FORMAT_VERSION:
                raise BundleError(
                    f"{path} has bundle format {stored['format_version']}, but this collml reads "
                    f"up to {FORMAT_VERSION}; upgrade collml"
                )
            if stored["format"] == FORMAT and stored["sha256"] == _sha256(stored["model"]):
                return cls(**stored["model"])
        except BundleError:
            raise
        except (ValueError, KeyError, TypeError):
            raise BundleError(f"{path} is damaged or is not a collml model bundle") from None
        raise BundleError(f"{path} is damaged: its checksum does not match its contents")

    @classmethod
    def builtin(cls, name: str) -> "Bundle":
        """The bundle behind `default` or `valencia2019`."""
        return cls.load(Path(PACKAGE, "source", "models", f"{name}.json"))
