"""A model's answers change only on purpose. scripts/reference_values.py stores them anew."""

import json
import sys
from pathlib import Path

import collml
import pytest
from support import ROOT, run

FOLDER = Path(__file__).with_name("reference")


@pytest.mark.parametrize("model", collml.MODELS)
def test_a_model_gives_its_stored_answers(model):
    collisions, stored = (
        json.loads((FOLDER / f"{name}.json").read_text()) for name in ("collisions", model)
    )
    for inputs, expected in zip(collisions, stored, strict=True):
        m_impactor = inputs["m_target"] * inputs["mass_ratio"]
        for name, value in collml.predict(model=model, **inputs)._asdict().items():
            # Processors without fused multiply-add differ by up to this much.
            slack = 1e-4 * (m_impactor if name.startswith("m_") else 1)
            assert value == pytest.approx(expected[name], rel=1e-4, abs=slack), (name, inputs)


def test_the_files_made_from_the_table_of_quantities_are_current():
    run(sys.executable, ROOT / "scripts/generate_quantities.py", "--check")


def test_no_two_models_share_a_fingerprint():
    assert len(set(map(collml.fingerprint, collml.MODELS))) == len(collml.MODELS)
