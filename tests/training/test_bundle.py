"""The bundle's formats, and what identifies a model."""

import dataclasses
import gzip
import hashlib
import json
import os
import re
import shutil
import sys
from pathlib import Path

import collml
import pandas as pd
import pytest
from collml.bundle import MAX_BYTES, Bundle
from collml.codegen.build import builder
from collml.errors import BundleError
from collml.evaluation.compare import Candidate, compare
from collml.tables.own import read_own_table
from collml.training.recipes import RECIPES, model_of
from support import ROOT, run

# Made by `collml train --quick` of release 0.1.0 from made-up runs, with the xi that it gave.
FORMAT_1 = Path(__file__).parent / "format_1"


def stored_by_0_1(recipe, folder):
    path = folder / f"{recipe}.json"
    path.write_bytes(gzip.decompress((FORMAT_1 / f"{recipe}.json.gz").read_bytes()))
    return path


@pytest.fixture
def saved(tmp_path):
    Bundle.load(stored_by_0_1("nested", tmp_path)).save(path := tmp_path / "model")
    return path


def rewrite(path, change):
    """Changes the content and mends the checksum, as a script that edits bundles would."""
    stored = json.loads(path.read_text())
    change(stored["model"])
    text = json.dumps(stored["model"], sort_keys=True, separators=(",", ":"))
    path.write_text(json.dumps(stored | {"sha256": hashlib.sha256(text.encode()).hexdigest()}))


def test_format_1_gives_the_same_xi_in_python_and_compiled(tmp_path):
    expected = pd.read_csv(FORMAT_1 / "xi.csv")
    impacts = expected.drop(columns=list(RECIPES))
    with builder() as scratch:
        for recipe in RECIPES:
            migrated = Bundle.load(stored_by_0_1(recipe, tmp_path))
            migrated.save(tmp_path / "format-2")
            bundle = Bundle.load(tmp_path / "format-2")
            assert bundle == migrated
            assert bundle.scores["runs.csv"]["all"]["rows"] == 120
            library = collml.load(scratch.build(bundle))
            assert library.fingerprint() == bundle.fingerprint
            assert library.fingerprint("valencia2019") == collml.fingerprint("valencia2019")
            for found in (
                library.predict(**impacts),
                model_of(bundle).outcomes(impacts.to_numpy()),
            ):
                assert found.xi == pytest.approx(expected[recipe], abs=1e-4, rel=1e-5), recipe


def test_format_1_cannot_vouch_for_rows_of_a_changed_table(tmp_path):
    model = [Candidate.named(str(stored_by_0_1("nested", tmp_path)))]
    table = read_own_table(FORMAT_1 / "runs.csv").runs
    assert set(compare(table, model).basis) == {"cross-validated"}
    assert set(compare(table[1:], model).basis) == {"may be training rows"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: text.replace('"seed":0', '"seed":1'), "checksum"),
        (lambda text: text.replace('"format_version":2', '"format_version":3'), "upgrade collml"),
        (lambda text: "[1]", "not a collml model"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: "[" + "[]," * 2_000_000 + "[]]", "too large"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused(saved, damage, message):
    saved.write_text(damage(saved.read_text()))
    with pytest.raises(BundleError, match=message):
        Bundle.load(saved)


@pytest.mark.parametrize("version", [1, 2])
def test_any_missing_key_is_named(saved, tmp_path, version):
    path = saved if version == 2 else stored_by_0_1("nested", tmp_path)
    whole = path.read_text()
    content = json.loads(whole)["model"]
    places = [(None, key) for key in content if key != "units"]
    places += [("parameters", key) for key in content["parameters"]] + [("provenance", "tables")]
    for part, key in places:
        path.write_text(whole)
        rewrite(path, lambda model, part=part, key=key: (model[part] if part else model).pop(key))
        with pytest.raises(BundleError, match=rf"\A.*{key}.*\Z"):
            model_of(Bundle.load(path))


def test_a_huge_file_is_refused_in_one_line_under_a_memory_cap(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(40 * MAX_BYTES)
    capped = "ulimit -v 1000000; exec collml compile huge --out build"
    (line,) = run("bash", "-c", capped, cwd=tmp_path, status=1).stderr.splitlines()
    assert "too large" in line


def test_an_own_inputs_name_cannot_become_code(saved):
    rewrite(saved, lambda model: model.update(own_inputs=['t"; int x = "']))
    with pytest.raises(BundleError, match="name must be"):
        Bundle.load(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model["description"]["features"].reverse(), "features differ"),
        (lambda model: model["reference"]["answers"]["xi"].reverse(), "xi is"),
    ],
)
def test_a_model_whose_answers_would_change_is_refused(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(BundleError, match=message):
        model_of(Bundle.load(saved))


def test_the_fingerprint_follows_the_numbers_but_not_the_scores(saved):
    bundle = Bundle.load(saved)
    assert dataclasses.replace(bundle, scores={}).fingerprint == bundle.fingerprint
    changed = dataclasses.replace(bundle, parameters=bundle.parameters | {"sigmas": [1] * 4})
    assert changed.fingerprint != bundle.fingerprint


def test_the_fingerprint_follows_the_handwritten_code_but_not_its_comments(tmp_path):
    source = shutil.copytree(ROOT / "csrc", tmp_path / "csrc")

    def fingerprint():
        script, model = source / "generated/fingerprints.py", source / "generated/default.c"
        run(sys.executable, script, "out.c", "out.d", model, cwd=tmp_path)
        return re.search(r'default_fingerprint\[\] = "(\w+)"', (tmp_path / "out.c").read_text())[1]

    seen = [fingerprint()]
    assert seen == [collml.fingerprint()]
    for folder in ("emulator", "physics", "resolve"):
        file = max((source / folder).glob("*.[ch]"), key=lambda file: file.stat().st_size)
        file.write_text(text := "/* A remark. */\n\n" + file.read_text())
        assert fingerprint() == seen[-1]
        file.write_text(re.sub(r"(\d\.\d+)", r"\g<1>1", text))
        seen.append(fingerprint())
    assert len(set(seen)) == 4


def test_an_interrupted_save_leaves_the_earlier_model(saved, monkeypatch):
    before = {path: path.read_bytes() for path in saved.parent.iterdir()}

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        dataclasses.replace(Bundle.load(saved), scores={}).save(saved)
    assert {path: path.read_bytes() for path in saved.parent.iterdir()} == before
