"""Compiled forests against XGBoost."""

import cffi
import numpy as np
import pytest
from collml.bundle import Bundle
from collml.codegen.build import check_library
from collml.codegen.forest import forest_source
from collml.codegen.model_source import model_source
from collml.errors import BuildError
from collml.runtime.library import builtin
from collml.training.members.forest import fit_forest, forest_margins, forest_to_json
from collml.training.probes import probe_impacts
from collml.training.recipes import model_of
from support import C_FLAGS, ROOT, run

HOST = """
void predict(void) {} /* a host's own, which tl2cgen's names must not clash with */
void margins(const collml_feature *rows, int count, int width, int classes, float *out) {
    for (int i = 0; i < count; i++) forest(rows + i * width, out + i * classes);
}
"""


def compiled_margins(forest, features, folder):
    source = f'#include "models/model.h"\n{forest_source(forest, "forest")}{HOST}'
    (folder / "forest.c").write_text(source)
    includes = [f"-I{ROOT}/csrc", f"-I{ROOT}/csrc/include"]
    run("cc", *C_FLAGS, *includes, "-shared", "-fPIC", "forest.c", "-o", "forest.so", cwd=folder)
    ffi = cffi.FFI()
    ffi.cdef("void margins(void *, int, int, int, void *);")
    out = np.zeros_like(forest_margins(forest, features))
    ffi.dlopen(str(folder / "forest.so")).margins(
        ffi.from_buffer(features), *features.shape, out.size // len(out), ffi.from_buffer(out)
    )
    return out


def at_thresholds(forest, rows, rng):
    """Rows with one feature on a split threshold or on the float to either side, and zeros."""
    trees = forest_to_json(forest)["learner"]["gradient_booster"]["model"]["trees"]
    splits = {
        (column, np.float32(threshold))
        for tree in trees
        for column, threshold, left in zip(
            tree["split_indices"], tree["split_conditions"], tree["left_children"], strict=True
        )
        if left != -1
    }
    probes = [np.zeros((2, rows.shape[1]), np.float32)]
    for column, threshold in sorted(splits):
        for value in (np.nextafter(threshold, -np.inf), threshold, np.nextafter(threshold, np.inf)):
            probes.append(rng.choice(rows, 10))
            probes[-1][:, column] = value
    return np.vstack(probes)


@pytest.mark.parametrize("kind", ["mean of 3000", "three classes", "constant"])
def test_a_compiled_forest_has_xgboosts_bits(tmp_path, kind):
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(500, 3)) * [1, 1e-9, 1e9]).astype(np.float32)
    signal = rows / rows.std(axis=0)
    target, settings = {
        "mean of 3000": (3000 + signal.prod(axis=1), {"tree_method": "exact"}),
        "three classes": (signal.argmax(axis=1), {"objective": "multi:softprob", "num_class": 3}),
        "constant": (np.ones(500), {}),
    }[kind]
    forest = fit_forest(rows, target, 15, max_depth=4, **settings)
    features = at_thresholds(forest, rows, rng)
    expected = forest_margins(forest, features)
    assert compiled_margins(forest, features, tmp_path) == pytest.approx(
        expected, rel=5e-7, abs=1e-6
    )


def test_the_ensemble_takes_xgboosts_branches_beside_its_thresholds():
    model = model_of(Bundle.builtin("valencia2019"))
    rng = np.random.default_rng(0)
    basic = at_thresholds(
        model.forests[0], probe_impacts(200, {})[:100, :4].astype(np.float32), rng
    )
    # Doubles just off each float, which must round to it.
    impacts = np.c_[basic[2:] * (1 + rng.uniform(-2e-8, 2e-8, basic[2:].shape)), basic[2:, :2] * 0]
    assert builtin.outcomes(impacts, "valencia2019").xi == pytest.approx(
        model.outcomes(impacts).xi, abs=2e-5
    )


@pytest.mark.parametrize("name", ["default", "valencia2019"])
def test_the_committed_code_is_what_the_committed_bundle_produces(name):
    bundle = Bundle.load(ROOT / f"models/{name}.json")
    same = model_source(bundle, name) == (ROOT / f"csrc/generated/{name}.c").read_text()
    assert same, "run scripts/generate.py"
    assert builtin.fingerprint(name) == bundle.fingerprint
    assert not bundle.provenance.quick


def test_the_check_passes_the_right_model_only():
    check_library(builtin, Bundle.builtin("default"))
    with pytest.raises(BuildError, match="disagrees"):
        check_library(builtin, Bundle.builtin("valencia2019"))
