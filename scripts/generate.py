"""Rebuild csrc/generated from the bundles in models/. Needs collml[train] installed."""

import argparse
import dataclasses
from pathlib import Path

from collml.bundle import Bundle
from collml.codegen.model_source import model_source
from collml.training.recipes import bundle_of, recipe_named

ROOT = Path(__file__).resolve().parent.parent


def renewed(bundle: Bundle) -> Bundle:
    """The same fitted numbers, with the description and answers that the installed code gives."""
    model = recipe_named(bundle.recipe).from_parameters(bundle.parameters)
    fresh = bundle_of(model, bundle.recipe, bundle.own_inputs, bundle.provenance, bundle.scores)
    return dataclasses.replace(bundle, description=fresh.description, reference=fresh.reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--accept",
        action="store_true",
        help="first store each model's present answers in its bundle, after an intended change",
    )
    accept = parser.parse_args().accept
    for path in sorted(ROOT.glob("models/*.json")):
        if accept:
            renewed(Bundle.load(path)).save(path)
        source = model_source(Bundle.load(path), path.stem)
        (ROOT / "csrc/generated" / f"{path.stem}.c").write_text(source)


if __name__ == "__main__":
    main()
