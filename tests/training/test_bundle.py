import os

import pytest
from collml.bundle import Bundle
from collml.errors import BundleError

BUNDLE = Bundle("paper", {"weights": [1.5]}, {"seed": 0}, {})


def test_format_1_opens(tmp_path):
    (tmp_path / "model").write_text(
        '{"format":"collml-model","format_version":1,"model":{"parameters":{"weights":[1.5]},'
        '"provenance":{"seed":0},"recipe":"paper","scores":{}},'
        '"sha256":"6e18597672ff052b2390af46969cda3008b36912e853a3a54f1310edeaf28a6a"}'
    )
    assert Bundle.load(tmp_path / "model") == BUNDLE


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: text.replace("1.5", "1.6"), "checksum"),
        (lambda text: text.replace('"format_version":1', '"format_version":2'), "upgrade collml"),
        (lambda text: "[1]", "not a collml model"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused(tmp_path, damage, message):
    BUNDLE.save(path := tmp_path / "model")
    path.write_text(damage(path.read_text()))
    with pytest.raises(BundleError, match=message):
        Bundle.load(path)


def test_an_interrupted_save_leaves_the_earlier_model(tmp_path, monkeypatch):
    BUNDLE.save(path := tmp_path / "model")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Bundle("nested", {}, {}, {}).save(path)
    assert Bundle.load(path) == BUNDLE
    assert list(tmp_path.iterdir()) == [path]
