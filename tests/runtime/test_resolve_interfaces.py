"""Arrays, Quantities and Fortran give what one plain call gives."""

import pickle

import collml
import numpy as np
import pandas as pd
import pytest
from astropy import units as u
from collml import Body
from collml.runtime.arrays import pointer
from collml.runtime.native import ffi, lib
from support import ROOT, build_program, pair, run


def random_pairs(count):
    """Wet, spinning pairs, among them a miss and a test particle."""
    rng = np.random.default_rng(0)
    rows = rng.uniform([0.9, 0, 0.05], [4, 90, 1], (count, 3))
    pairs = [pair(3, 20), *(pair(speed, angle, (1, ratio)) for speed, angle, ratio in rows[1:])]
    pairs[1] = pair(at=-3)
    pairs[2] = pairs[2][0], pairs[2][1]._replace(mass=0)
    return [
        Body(*map(np.array, zip(*side, strict=True)))._replace(
            water=rng.uniform(0, 0.2, count), spin=rng.normal(0, 1e32, (count, 3))
        )
        for side in zip(*pairs, strict=True)
    ]


def row(body, index):
    return Body(*(tuple(x[index]) if np.ndim(x) == 2 else x[index] for x in body))


@pytest.mark.parametrize("settings", [{}, {"max_fragments": 4, "dust": 0.5, "min_mass": 3e22}])
def test_arrays_give_the_bits_of_single_calls(settings):
    a, b = random_pairs(1100)
    draws = np.random.default_rng(1).random(1100)
    hits = collml.resolve(a, b, "si", draw=draws, **settings)
    for i in [*range(150), 1023, 1024, 1099]:
        hit = collml.resolve(row(a, i), row(b, i), "si", draw=draws[i], **settings)
        assert (hit.xi, hit.status, hit.count) == (hits.xi[i], hits.status[i], hits.count[i])
        assert hit.debris == row(hits.debris, i)
        for ours, theirs in (hit.remnants, hits.remnants), (hit.fragments, hits.fragments):
            assert list(ours) == [row(body, i) for body in theirs if body.mass[i] > 0]


def test_arrays_broadcast_and_pickle():
    a, b = pair()
    hits = collml.resolve(a, b._replace(core=[[0.1], [0.5]]), "si", draw=[0.1, 0.5, 0.9])
    assert (hits.xi.shape, hits.remnants[0].pos.shape) == ((2, 3), (2, 3, 3))
    assert hits.xi[1, 1] == collml.resolve(a, b._replace(core=0.5), "si").xi
    assert pickle.loads(pickle.dumps(hits)) == hits
    assert collml.resolve(a, b._replace(core=[]), "si").xi.shape == (0,)


def test_bad_arrays_are_named():
    a, b = random_pairs(1100)
    b.core[1050] = 2
    with pytest.raises(collml.InputError, match=r"^core .* 2.0 at index 1050") as error:
        collml.resolve(a, b, "si")
    assert error.value.index == (1050,)
    with pytest.raises(collml.InputError, match="do not broadcast"):
        collml.resolve(a, b._replace(core=[0.1, 0.2]), "si")
    with pytest.raises(collml.InputError, match="different indexes"):
        collml.resolve(
            a._replace(mass=pd.Series(a.mass)), b._replace(mass=pd.Series(b.mass)[::-1]), "si"
        )
    with pytest.raises(collml.InputError, match=r"hit\.fragments"):
        collml.fragment(collml.resolve(a, b._replace(core=0.3), "si"))


@pytest.mark.parametrize("units", ["si", "cgs", "au_day", "au_year", "au_g1"])
def test_quantities_are_converted(units):
    a, b = (row(body, 0) for body in random_pairs(3))
    plain = collml.resolve(a, b, "si", min_mass=3e23)
    si = u.kg, u.m, u.m, u.m / u.s, 1, u.kg * u.m**2 / u.s, 1
    a, b = (
        Body(*(np.array(x) * unit for x, unit in zip(body, si, strict=True))) for body in (a, b)
    )
    a = a._replace(mass=a.mass.to("M_earth"), vel=a.vel.to("km/s"), water=100 * a.water * u.percent)
    hit = collml.resolve(a, b, units, min_mass=3e26 * u.g)
    assert (hit.v_ratio, hit.xi) == pytest.approx((plain.v_ratio, plain.xi), abs=1e-3)
    assert len(collml.fragment(hit, 99)) == len(collml.fragment(plain, 99))
    assert collml.radius(1 * u.M_jup / 317.83) == pytest.approx(collml.radius(1), rel=1e-4)


def test_quantities_that_cannot_be_converted_are_refused():
    a, b = pair()
    with pytest.raises(collml.InputError, match=r"^mass must be convertible"):
        collml.resolve(a._replace(mass=1 * u.m), b, "si")
    with pytest.raises(collml.InputError, match=r"^pos .* not known here"):
        collml.resolve(a._replace(pos=a.pos * u.m), b, collml.Units(6.7e-11, 6e24))


def test_the_simple_calls_give_the_same_bits():
    bodies = [row(body, 0)._replace(water=0.0) for body in random_pairs(3)]
    settings, frozen = ffi.new("collml_settings *"), ffi.new("collml_hit *")
    lib.collml_settings_init(lib.COLLML_UNITS_SI, settings)
    lib.collml_resolve(
        settings, *(pointer(np.hstack(b[:6]), "collml_body") for b in bodies), 0.3, frozen
    )
    fragments = np.empty((7, 12))
    lib.collml_fragment(settings, frozen, 7, pointer(fragments, "collml_body"), ffi.new("int *"))
    hit = collml.resolve(*bodies, "si", draw=0.3)
    assert (frozen.xi, tuple(frozen.debris.pos)) == (hit.xi, hit.debris.pos)
    assert np.array_equal(fragments, [np.hstack(body[:6]) for body in collml.fragment(hit, 7)])


@pytest.mark.parametrize("source", ["resolve77.f", "resolve90.f90"])
def test_fortran_gives_the_same_bits(source, tmp_path):
    a, b = random_pairs(40)
    draws = np.random.default_rng(1).random(40)
    np.concatenate([np.column_stack(a), np.column_stack(b), draws], None).tofile(tmp_path / "pairs")
    path = ROOT / "tests/runtime/programs" / source
    run(build_program(tmp_path, path, module=source.endswith("90")), cwd=tmp_path)

    pieces = collml.fragment(collml.resolve(row(a, 0), row(b, 0), "si", draw=draws[0]), 3)
    results, bodies = collml.resolve(a, b, "si", draw=draws, max_fragments=3)._doubles
    expected = [*map(np.hstack, pieces), bodies, results, collml.radius([5, 2], 0.3, 0.1)]
    assert np.array_equal(np.fromfile(tmp_path / "out"), np.concatenate(expected, None))
