"""Functions, libraries and results go to other processes."""

import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import collml
import numpy as np
import pytest
from collml.runtime.native import PACKAGE
from support import pair


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    shutil.copytree(Path(PACKAGE, "lib"), tmp_path / "build/lib")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        return collml.load("build")


def test_calls_in_a_fresh_process(loaded):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for library in (collml, loaded):
            for speed in (2, [1, 2, 3]):
                arguments = 0.1, 0.5, speed, 45
                there = pool.submit(library.predict, *arguments, water_target=0.1).result()
                here = collml.predict(*arguments, water_target=0.1)
                np.testing.assert_equal(there._asdict(), here._asdict())
            hit = pool.submit(library.resolve, *pair(3, 20), "si").result()
            assert hit == collml.resolve(*pair(3, 20), "si")
            assert pool.submit(library.fragment, hit).result() == collml.fragment(hit)
        error = pool.submit(collml.predict, 0.1, 0.5, 2, [45, 91]).exception()
    assert (type(error), error.argument, error.index) == (collml.InputError, "angle_deg", (1,))


def test_a_folder_that_holds_another_model_by_then_is_refused(loaded):
    fingerprint = loaded.fingerprint().encode()
    earlier = pickle.dumps(loaded).replace(fingerprint, b"0" * len(fingerprint))
    with pytest.raises(collml.BuildError, match="holds model"):
        pickle.loads(earlier)
