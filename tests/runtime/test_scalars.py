"""The extension for single collisions agrees with the general route, and keeps no stale options."""

import sys

import collml
import numpy as np
import pytest
from astropy import units
from support import pair

A, B = pair(3, 20)


def test_each_call_gets_its_own_options():
    calls = [{}, {"dust": 0.5}, {"min_mass": 0.5}, {"dust": 0.25}, {"model": "merge"}, {}]
    for options in [*calls, *calls[::-1]]:
        general = collml.resolve(A, B, "si", draw=np.array(0.5), **options)
        assert collml.resolve(A, B, "si", **options) == general
        assert collml.resolve(A, B, "si", **options) == general


def test_an_option_that_is_changed_in_place_is_read_again():
    floor = 1.0 * units.kg
    assert collml.resolve(A, B, "si", min_mass=floor).debris.mass > 0
    floor *= 1e30
    assert collml.resolve(A, B, "si", min_mass=floor).debris.mass == 0


@pytest.mark.parametrize(
    "body", [None, (), tuple(A)[:6], A._replace(pos=(0, 0)), A._replace(mass=10**400)]
)
def test_a_malformed_body_is_refused(body):
    with pytest.raises(collml.InputError):
        collml.resolve(body, B, "si")


def test_calls_leak_nothing():
    def calls():
        for _ in range(2000):
            assert collml.resolve(A, B, "si", max_fragments=3).remnants
            assert collml.predict(0.1, 0.5, 2, 45, water_target=0.1).water_largest > 0
        return sys.getallocatedblocks()

    calls()
    before = calls()
    assert calls() - before < 100
