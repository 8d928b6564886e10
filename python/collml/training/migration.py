"""Opens the bundles that collml 0.1.0 wrote."""

from typing import Any

import msgspec

from collml.bundle import Bundle, Provenance, Scores
from collml.training.recipes import bundle_of, recipe_named

FORMAT_1_FINGERPRINT_LENGTH = 16


def from_format_1(content: dict[str, Any], sha256: str) -> Bundle:
    """Format 1 held weights alone. `sha256` is of its recipe and parameters."""
    model = recipe_named(content["recipe"]).from_format_1(content["parameters"])
    earlier = {"format_1_fingerprint": sha256[:FORMAT_1_FINGERPRINT_LENGTH]}
    provenance = msgspec.convert(content["provenance"] | earlier, Provenance)
    scores = msgspec.convert(content["scores"], Scores)
    return bundle_of(model, content["recipe"], (), provenance, scores)
