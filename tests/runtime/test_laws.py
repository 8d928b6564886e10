"""The scaling laws against values worked out from their equations, for bodies of 3500 kg/m^3."""

import numpy as np
import pytest
from collml.runtime.library import builtin
from collml.runtime.native import ffi, lib
from collml.tables.schema import impacts_of
from collml.training.folds import fold_numbers
from collml.training.paper.inputs import fit_gabriel, gabriel_xi

DRAFT_CONSTANTS = [10.57, 28.82, 18.67, 0.83, 10.76, 8.734e-5, 0.83, 3.455, 3.438]
# Mass ratio, speed, angle: LS12's alpha, merging speed, energy ratio and regime; then the two
# remnants of LS12 and of the Gabriel draft, over the total mass.
CASES = {
    (0.2, 1.05, 30): (0.755057, 1.20436, 0.058444, 0, 1, 0, 0.971452, 0),
    (0.2, 1.5, 20): (0.967270, 1.21899, 0.162418, 1, 0.918791, 0.00213707, 0.910951, 0),
    (0.2, 2, 60): (0.086899, 1.15582, 0.0108089, 2, 0.833333, 0.135032, 0.838266, 0.143146),
    (0.2, 4, 45): (0.347494, 1.17523, 0.304080, 2, 0.833333, 0.00304549, 0.717211, 0.110398),
    (0.5, 3, 10): (0.987412, 1.25002, 1.51876, 3, 0.240622, 0.0199836, 0.343330, 0),
    (0.5, 6, 10): (0.987412, 1.25002, 6.07502, 4, 0.0161282, 0.0161282, 0, 0),
    (1, 1.5, 45): (0.207107, 1.06475, 0.0990115, 2, 0.5, 0.5, 0.504080, 0.482254),
}


@pytest.mark.parametrize("case", CASES)
def test_reference_values(case):
    ratio = case[0]
    impact = ffi.new("collml_impact *", [0.1, *case])
    ls12, gabriel = ffi.new("collml_ls12_result *"), ffi.new("collml_gabriel_result *")
    lib.collml_train_ls12(impact, 3500, ls12)
    lib.collml_train_gabriel(
        ffi.new("collml_gabriel_constants *", DRAFT_CONSTANTS), impact, gabriel
    )
    found = [ls12.interacting, ls12.merging_v, ls12.energy_ratio, ls12.regime]
    for law in (ls12, gabriel):
        found += [(1 + law.xi * ratio) / (1 + ratio), law.second * ratio / (1 + ratio)]
    assert found == pytest.approx(CASES[case], rel=1e-5, abs=1e-12)


def test_ls12_on_the_papers_table(paper):
    error = builtin.outcomes(impacts_of(paper), "ls12").xi - paper.xi
    assert np.mean(error**2) == pytest.approx(0.157, abs=0.001)


def test_the_gabriel_refit_on_held_out_rows(paper):
    impacts, xi = impacts_of(paper), paper.xi.to_numpy()
    held = fold_numbers(paper, 3, seed=0) == 0
    constants = fit_gabriel(impacts[~held], xi[~held], seed=0, quick=False)
    assert np.mean((gabriel_xi(constants, impacts[held]) - xi[held]) ** 2) < 0.14


def test_merge_keeps_everything():
    out = builtin.predict(1, 0.5, 50, 80, "merge", core_target=0.2, core_impactor=0.5)
    assert out == pytest.approx((1, 0, 1.5, 0, 0, 0.3, 0, 0, 0, 0))
