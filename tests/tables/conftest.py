import contextlib
import csv
import io

import collml
import numpy as np
import pandas as pd
import pytest
from collml.cli.main import main
from collml.errors import TableError


@pytest.fixture
def collisions():
    """Made-up, with three figures as people type them."""
    low, high = [0.05, 0.1, 1, 0, 0.1, 0.1], [1, 1, 4, 89, 0.6, 0.6]
    values = np.random.default_rng(1).uniform(low, high, (30, 6)).round(3)
    names = ["m_target", "mass_ratio", "v_ratio", "angle_deg", "core_target", "core_impactor"]
    return pd.DataFrame(values, columns=names)


@pytest.fixture(scope="module")
def predict(tmp_path_factory):
    """`collml predict` on text, bytes, a DataFrame or a path. Its refusal is raised."""
    folder = tmp_path_factory.mktemp("tables")

    def predict(content, *options):
        path = folder / "table.csv"
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        if isinstance(content, str | bytes):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        else:
            path = content
        with contextlib.redirect_stderr(io.StringIO()) as said:
            status = main(["predict", str(path), "--out", str(folder / "out.csv"), *options])
        if status:
            assert said.getvalue().count("\n") == 1
            raise TableError(said.getvalue())
        with open(folder / "out.csv", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return predict


@pytest.fixture
def assert_same(predict, collisions):
    """That a table gives the outcomes of `collisions`."""

    def outcomes(rows):
        return np.array([[float(row["xi"]), float(row["core_largest"])] for row in rows])

    def assert_same(content, *options):
        expected = collml.predict(**collisions)
        wanted = np.c_[expected.xi, expected.core_largest]
        np.testing.assert_allclose(outcomes(predict(content, *options)), wanted, atol=2e-4)

    return assert_same
