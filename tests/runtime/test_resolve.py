import pickle
from itertools import combinations

import collml
import numpy as np
import pytest
from collml import Body, Status
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from support import EARTH, G, pair, sphere

norm = np.linalg.norm


def logarithmic(low, high):
    return st.floats(np.log(low), np.log(high)).map(np.exp)


@st.composite
def pairs(draw, ratios=None):
    """Head-on, grazing, equal and bound pairs are drawn often."""
    mass = draw(logarithmic(1e-6, 20))
    ratio = draw(
        ratios if ratios is not None else st.just(1.0) | logarithmic(1e-7, 1) | st.floats(0.05, 1)
    )
    a, b = pair(
        draw(st.sampled_from([0.75, 1.0]) | st.floats(0.75, 4) | logarithmic(1, 100)),
        draw(st.sampled_from([0.0, 90.0]) | st.floats(0, 90)),
        (mass, mass * ratio),
        draw(st.sampled_from([1.0, 1.1, -1.1])),
        (draw(st.floats(0, 1)), draw(st.floats(0, 1))),
    )
    spin = 0.1 * b.mass * np.sqrt(G * b.mass * b.radius) * np.array([0.3, -0.2, 0.9])
    return a._replace(spin=2 * spin), b._replace(spin=-spin[::-1])


def totals(bodies):
    mass, _, pos, vel, core, spin = (np.array(field, float) for field in zip(*bodies, strict=True))
    angular = mass @ np.cross(pos, vel) + spin.sum(axis=0)
    return [mass.sum(), mass @ core, mass @ pos, mass @ vel, angular]


def assert_conserved(before, after):
    mass = sum(body.mass for body in before)
    reach = max(norm(body.pos) + body.radius for body in [*before, *after])
    speed = max(norm(body.vel) for body in [*before, *after])
    scales = [mass, mass, mass * reach, mass * speed, mass * reach * speed]
    for was, now, scale in zip(totals(before), totals(after), scales, strict=True):
        assert norm(now - was) <= 1e-12 * scale


def energy(bodies):
    kinetic = sum(0.5 * body.mass * norm(body.vel) ** 2 for body in bodies)
    return kinetic - sum(
        G * a.mass * b.mass / norm(np.subtract(a.pos, b.pos)) for a, b in combinations(bodies, 2)
    )


def products(hit):
    return [body for body in (*hit.remnants, hit.debris) if body.mass > 0]


def gap(a, b):
    return norm(np.subtract(a.pos, b.pos)) / (a.radius + b.radius)


@given(pairs(), st.sampled_from(collml.MODELS), st.floats(0, 0.999), st.sampled_from([0, 1e22]))
def test_conservation_and_energy(bodies, model, draw, min_mass):
    hit = collml.resolve(*bodies, "si", model, draw=draw, min_mass=min_mass)
    assert hit.status in (Status.OK, Status.EXTRAPOLATED)
    after = products(hit)
    assert_conserved(bodies, after)
    assert all(body.radius > 0 and 0 <= body.core <= 1 for body in after)
    rounding = 1e-9 * bodies[1].mass * norm(np.subtract(bodies[0].vel, bodies[1].vel)) ** 2
    assert hit.orbital_energy == pytest.approx(energy(bodies), abs=rounding)
    assert hit.energy_loss >= 0
    assert energy(after) == pytest.approx(max(energy(bodies), 0) - hit.energy_loss, abs=rounding)
    for first, second in combinations(after, 2):
        assert gap(first, second) > 1.5
    if len(hit.remnants) == 2:
        largest, runner = hit.remnants
        assert largest.mass >= runner.mass >= 0.0999 * bodies[1].mass
        assert energy(hit.remnants) > 0
        assert collml.resolve(largest, runner, "si", model).status == Status.NO_COLLISION


@given(pairs(), st.integers(1, 300), st.sampled_from([0, 1e20]), st.sampled_from([0.25, 1 / 3]))
def test_fragments(bodies, cap, floor, exponent):
    hit = collml.resolve(*bodies, "si", min_mass=floor, radius_exponent=exponent)
    fragments = collml.fragment(hit, cap)
    assert len(fragments) <= cap
    assert bool(fragments) == (hit.debris.mass > 0)
    assert all(fragment.mass >= floor for fragment in fragments)
    after = [*hit.remnants, *fragments]
    assert_conserved(bodies, after)
    places, radii = np.array([b.pos for b in after]), np.array([b.radius for b in after])
    gaps = norm(places - places[:, None], axis=2) / (radii + radii[:, None])
    assert (gaps + 2 * np.eye(len(after)) > 1).all()
    if len(after) < 40:
        rounding = 1e-9 * bodies[1].mass * norm(np.subtract(bodies[0].vel, bodies[1].vel)) ** 2
        assert energy(after) <= max(energy(bodies), 0) + rounding


@given(pairs())
def test_the_order_of_the_bodies_changes_no_bit(bodies):
    one, other = collml.resolve(*bodies, "si"), collml.resolve(*bodies[::-1], "si")
    assert one._asdict() | {"target": 1 - one.target} == other._asdict()


@given(pairs(st.just(1.0) | st.floats(0.01, 1)), st.integers(0, 1000))
def test_frame_rotation_and_units_do_not_matter(bodies, seed):
    rng = np.random.default_rng(seed)
    turn = Rotation.random(random_state=seed)
    kg, metre, second = 10 ** rng.uniform(-5, 5, 3)
    shift, boost = rng.normal(size=(2, 3)) * [[100 * bodies[0].radius], [norm(bodies[1].vel)]]

    def moved(body):
        return Body(
            body.mass * kg,
            body.radius * metre,
            (turn.apply(body.pos) + shift) * metre,
            (turn.apply(body.vel) + boost) * metre / second,
            body.core,
            turn.apply(body.spin) * kg * metre**2 / second,
        )

    units = collml.Units(G * metre**3 / kg / second**2, EARTH * kg)
    floor = 1e-4 * bodies[1].mass
    hit = collml.resolve(*bodies, "si", min_mass=floor)
    there = collml.resolve(*map(moved, bodies), units, min_mass=floor * kg)
    assert (there.v_ratio, there.angle_deg) == pytest.approx((hit.v_ratio, hit.angle_deg), abs=1e-4)
    a = moved(bodies[0])
    speed = max(hit.v_ratio, 1) * np.sqrt(units.G * a.mass / a.radius)
    scales = (a.mass, a.radius, 10 * a.radius, speed, 10, a.mass * a.radius * speed)
    for expected, found in zip(map(moved, products(hit)), products(there), strict=True):
        for was, now, scale in zip(expected, found, scales, strict=True):
            assert norm(np.subtract(was, now)) < 1e-3 * scale


@pytest.mark.parametrize(
    ("units", "kg", "metre", "second"),
    [
        ("cgs", 1e-3, 1e-2, 1),
        ("au_day", 1.98841e30, 1.495978707e11, 86400),
        ("au_year", 1.98841e30, 1.495978707e11, 86400 * 365.25),
        ("au_g1", 1.98841e30, 1.495978707e11, 86400 / 0.01720209895),
    ],
)
def test_presets(units, kg, metre, second):
    bodies = [
        Body(b.mass / kg, b.radius / metre, b.pos / metre, b.vel * second / metre) for b in pair()
    ]
    hit = collml.resolve(*bodies, units)
    assert (hit.v_ratio, hit.xi) == pytest.approx((2, collml.resolve(*pair(), "si").xi), abs=1e-4)


@pytest.mark.parametrize("at", [0.9, 1, 5, -1.3])
def test_any_point_of_the_orbit_gives_the_state_at_contact(at):
    hit = collml.resolve(*pair(at=at), "si")
    assert (hit.v_ratio, hit.angle_deg) == pytest.approx((2, 45), rel=1e-12)
    assert hit.xi == collml.resolve(*pair(), "si").xi


def test_a_deep_overlap_gives_the_state_at_contact():
    hit = collml.resolve(*pair(angle=20, at=0.5), "si")
    assert (hit.v_ratio, hit.angle_deg) == pytest.approx((2, 20), rel=1e-12)


def test_a_pair_long_past_is_resolved_only_on_the_hosts_word():
    bodies = pair(angle=40, at=-3)
    hit = collml.resolve(*bodies, "si")
    assert (hit.status, hit.angle_deg) == (Status.NO_COLLISION, pytest.approx(40))
    assert collml.resolve(*bodies, "si", confirmed=True).status == Status.OK


def test_a_miss_leaves_the_bodies_untouched():
    a = Body(*sphere(0.1), (0, 0, 0), (0, 0, 0))
    b = Body(*sphere(0.05), (3e7, 1.2e7, 0), (-9000, 0, 0))
    hit = collml.resolve(b, a, "si", confirmed=True)
    assert (hit.status, hit.remnants, hit.debris.mass) == (Status.NO_COLLISION, (a, b), 0)


def test_a_graze_at_90_degrees_keeps_the_orbit():
    bodies = pair(angle=90)
    hit = collml.resolve(*bodies, "si")
    assert [body.mass for body in hit.remnants] == pytest.approx([body.mass for body in bodies])
    assert energy(hit.remnants) == pytest.approx(energy(bodies), rel=1e-9)

    def eccentricity(a, b):
        r, v = np.subtract(b.pos, a.pos), np.subtract(b.vel, a.vel)
        return np.cross(v, np.cross(r, v)) / (G * (a.mass + b.mass)) - r / norm(r)

    assert eccentricity(*hit.remnants) == pytest.approx(eccentricity(*bodies), abs=1e-6)


def test_draws_sample_the_two_outcomes_and_never_their_mean():
    speeds = np.linspace(1, 1.6, 600)
    speed = speeds[np.argmin(abs(collml.predict(0.1, 0.5, speeds, 45).p_runner - 0.3))]
    hits = [collml.resolve(*pair(speed), "si", draw=d) for d in np.arange(0, 1, 0.01)]
    assert len({hit.xi for hit in hits}) == 2
    runners = np.mean([len(hit.remnants) == 2 for hit in hits])
    assert runners == pytest.approx(hits[0].p_runner, abs=0.011)
    assert collml.resolve(*pair(speed), "si") == hits[-1]


def test_inflated_radii_do_not_distort_the_speed():
    bodies = [body._replace(radius=10 * body.radius) for body in pair(at=10)]
    hit = collml.resolve(*bodies, "si", inflation=10)
    assert hit.v_ratio == pytest.approx(2, rel=1e-12)
    assert sum(body.radius**3 for body in products(hit)) == pytest.approx(
        sum(body.radius**3 for body in bodies)
    )


@pytest.mark.parametrize("exponent", [1 / 3, 0.279])
def test_radii_and_iron_hold_over_hundreds_of_impacts(exponent):
    rng = np.random.default_rng(0)

    def made(mass, core, pos=(0, 0, 0), vel=(0, 0, 0)):
        return Body(mass, 6.4e6 * (mass / EARTH) ** exponent, pos, vel, core)

    planet, iron = made(0.1 * EARTH, 0.2), 0.02 * EARTH
    for _ in range(500):
        other = made(rng.uniform(0.001, 0.01) * EARTH, 0.5)
        contact, angle = planet.radius + other.radius, rng.uniform(0, 1.5)
        speed = rng.uniform(1, 3) * np.sqrt(2 * G * (planet.mass + other.mass) / contact)
        other = other._replace(
            pos=(contact, 0, 0), vel=speed * np.array([-np.cos(angle), np.sin(angle), 0])
        )
        hit = collml.resolve(planet, other, "si", radius_exponent=exponent)
        iron += 0.5 * other.mass - sum(body.mass * body.core for body in products(hit)[1:])
        planet = hit.remnants[0]._replace(pos=(0, 0, 0), vel=(0, 0, 0))
    assert planet.radius == pytest.approx(made(planet.mass, 0).radius, rel=1e-11)
    assert planet.mass * planet.core == pytest.approx(iron, rel=1e-11)


def test_massless_bodies():
    a, b = pair()
    dust = b._replace(mass=0, radius=0, pos=a.pos + np.array([0.5 * a.radius, 0, 0]))
    (remnant,) = collml.resolve(dust, a, "si").remnants
    assert (remnant.mass, remnant.radius) == pytest.approx((a.mass, a.radius), rel=1e-15)
    assert collml.resolve(dust, a._replace(mass=0), "si").status == Status.NO_COLLISION


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("vel", (np.nan, 0, 0)),
        ("radius", 0),
        ("mass", -1),
        ("pos", pair()[0].pos),
        ("pos", (1, 2)),
        ("core", 1.5),
        ("spin", (0, np.inf, 0)),
    ],
)
def test_a_bad_field_is_named(name, value):
    a, b = pair()
    with pytest.raises(collml.InputError, match=name):
        collml.resolve(a, b._replace(**{name: value}), "si")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("units", "furlongs"),
        ("units", collml.Units(0, 1)),
        ("draw", 1),
        ("inflation", 0.5),
        ("radius_exponent", 1),
        ("min_mass", np.nan),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(collml.InputError, match=f"^{name} "):
        collml.resolve(*pair(), **{"units": "si", name: value})


def test_a_hit_is_read_only_and_pickles():
    hit = collml.resolve(*pair(4, 10), "si")
    with pytest.raises(AttributeError):
        hit.xi = 1
    assert collml.fragment(pickle.loads(pickle.dumps(hit))) == collml.fragment(hit)
