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
    wet = draw(st.sampled_from([0, 0.3, 1]))
    return a._replace(spin=2 * spin), b._replace(spin=-spin[::-1], water=wet * (1 - b.core))


def totals(bodies):
    mass, _, pos, vel, core, spin, water = map(np.array, zip(*bodies, strict=True))
    angular = mass @ np.cross(pos, vel) + spin.sum(axis=0)
    return [mass.sum(), mass @ core, mass @ water, mass @ pos, mass @ vel, angular]


def holding(spin):
    """Angular momentum that no body holds, as a body of no mass."""
    return Body(0.0, 0.0, (0, 0, 0), (0, 0, 0), 0.0, spin)


def spin_size(body, inflation=1):
    return norm(body.spin) / np.sqrt(G * body.mass**3 * body.radius / inflation)


def assert_conserved(before, after):
    mass = sum(body.mass for body in before)
    reach = max(norm(body.pos) + body.radius for body in [*before, *after])
    speed = max(norm(body.vel) for body in [*before, *after])
    scales = [mass, mass, mass, mass * reach, mass * speed, mass * reach * speed]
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


def assert_apart(bodies):
    places, radii = np.array([b.pos for b in bodies]), np.array([b.radius for b in bodies])
    gaps = norm(places - places[:, None], axis=2) / (radii + radii[:, None])
    assert (gaps + 2 * np.eye(len(bodies)) > 1.5).all()


@given(pairs(), st.sampled_from(collml.MODELS), st.floats(0, 0.999), st.sampled_from([0, 1e22]))
def test_conservation_and_energy(bodies, model, draw, min_mass):
    hit = collml.resolve(*bodies, "si", model, draw=draw, min_mass=min_mass)
    assert hit.status in (Status.OK, Status.EXTRAPOLATED)
    after = products(hit)
    assert_conserved(bodies, [*hit.remnants, hit.debris])
    assert all(body.radius > 0 and 0 <= body.core <= 1 - body.water + 1e-9 for body in after)
    assert model == "merge" or all(spin_size(body) <= 0.3 for body in hit.remnants)
    rounding = 1e-9 * bodies[1].mass * norm(np.subtract(bodies[0].vel, bodies[1].vel)) ** 2
    assert hit.orbital_energy == pytest.approx(energy(bodies), abs=rounding)
    assert hit.energy_loss >= 0
    assert energy(after) == pytest.approx(max(energy(bodies), 0) - hit.energy_loss, abs=rounding)
    for first, second in combinations(after, 2):
        assert gap(first, second) > 1.5
    if len(hit.remnants) == 2:
        largest, runner = hit.remnants
        assert largest.mass >= runner.mass >= 0.0999 * bodies[1].mass
        assert energy(hit.remnants) > 0 or hit.v_ratio < 1.05
        assert collml.resolve(largest, runner, "si", model).status == Status.NO_COLLISION


@given(pairs(), st.integers(1, 300), st.sampled_from([0, 1e20]), st.sampled_from([0.25, 1 / 3]))
def test_fragments(bodies, cap, floor, exponent):
    hit = collml.resolve(*bodies, "si", min_mass=floor, radius_exponent=exponent)
    fragments = collml.fragment(hit, cap)
    assert len(fragments) <= cap
    assert bool(fragments) == (hit.debris.mass > 0)
    assert all(fragment.mass >= floor for fragment in fragments)
    after = [*hit.remnants, *fragments]
    assert_conserved(bodies, after if fragments else [*after, hit.debris])
    assert_apart(after)
    assert len(fragments) < 2 or all(spin_size(body) <= 0.3 for body in fragments)
    if len(after) < 40:
        rounding = 1e-9 * bodies[1].mass * norm(np.subtract(bodies[0].vel, bodies[1].vel)) ** 2
        assert energy(after) <= max(energy(bodies), 0) + rounding


@given(
    pairs(),
    st.fixed_dictionaries(
        {
            "max_fragments": st.integers(1, 30),
            "max_bodies": st.sampled_from([1, 2, 3, 5, np.inf]),
            "dust": st.sampled_from([0, 0.4, 1]),
            "radius_exponent": st.sampled_from([None, 0.28]),
            "inflation": st.sampled_from([1, 10]),
            "draw": st.floats(0, 0.999),
        }
    ),
    st.just(0) | logarithmic(1e-4, 0.5),
)
def test_all_settings_together(bodies, settings, floor):
    floor *= bodies[0].mass
    inflation = settings["inflation"]
    bodies = [body._replace(spin=body.spin / inflation**0.5) for body in bodies]
    hit = collml.resolve(*bodies, "si", min_mass=floor, min_runner=floor, **settings)
    after = [*hit.remnants, *hit.fragments]
    assert_conserved(bodies, [*after, hit.dust, holding(hit.unheld)])
    assert len(after) <= settings["max_bodies"]
    assert len(hit.fragments) <= settings["max_fragments"]
    assert all(spin_size(body, inflation) <= 0.3 for body in after)
    assert all(body.mass >= floor for body in [*hit.remnants[1:], *hit.fragments])
    assert hit.m_largest + hit.m_second + hit.m_debris == pytest.approx(totals(bodies)[0])
    if after:
        assert_apart(after)
    if settings["max_bodies"] > 2:
        largest = hit.remnants[0].mass if hit.remnants else 0
        assert abs(largest - hit.m_largest) <= floor + 1e-6 * bodies[0].mass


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
            body.water,
        )

    units = collml.Units(G * metre**3 / kg / second**2, EARTH * kg)
    floor = 1e-4 * bodies[1].mass
    hit = collml.resolve(*bodies, "si", min_mass=floor)
    there = collml.resolve(*map(moved, bodies), units, min_mass=floor * kg)
    assert (there.v_ratio, there.angle_deg) == pytest.approx((hit.v_ratio, hit.angle_deg), abs=1e-4)
    a = moved(bodies[0])
    speed = max(hit.v_ratio, 1) * np.sqrt(units.G * a.mass / a.radius)
    scales = (a.mass, a.radius, 10 * a.radius, speed, 10, a.mass * a.radius * speed, 10)
    for expected, found in zip(map(moved, products(hit)), products(there), strict=True):
        for was, now, scale in zip(expected, found, scales, strict=True):
            assert norm(np.subtract(was, now)) < 1e-3 * (scale + norm(was))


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


@pytest.mark.parametrize("speed", [0, 0.5, 0.71, 0.9, 1, 3])
@pytest.mark.parametrize("apart", [0.999, 1, 1.001, 1.3])
def test_a_confirmed_touch_is_always_resolved(speed, apart):
    a, b = pair(speed, 90)
    b = b._replace(pos=a.pos + apart * (b.pos - a.pos))
    hit = collml.resolve(a, b, "si", confirmed=True, max_fragments=5)
    assert hit.status != Status.NO_COLLISION
    assert_conserved([a, b], [*hit.remnants, *hit.fragments, holding(hit.unheld)])


def test_a_fast_graze_nearly_keeps_the_orbit():
    bodies = pair(4, 90)
    hit = collml.resolve(*bodies, "si", "ls12")
    assert energy(hit.remnants) == pytest.approx(energy(bodies), rel=1e-3)

    def eccentricity(a, b):
        r, v = np.subtract(b.pos, a.pos), np.subtract(b.vel, a.vel)
        return np.cross(v, np.cross(r, v)) / (G * (a.mass + b.mass)) - r / norm(r)

    assert eccentricity(*hit.remnants) == pytest.approx(eccentricity(*bodies), abs=0.03)


def test_draws_choose_between_the_two_outcomes():
    speeds = np.linspace(1, 1.6, 600)
    speed = speeds[np.argmin(abs(collml.predict(0.1, 0.5, speeds, 45).p_runner - 0.3))]
    draws = np.arange(0, 1, 0.01)
    hits = collml.resolve(*pair(speed), "si", draw=draws, scatter=False)
    assert len(set(hits.xi)) == 2
    assert np.mean(hits.count == 2) == pytest.approx(hits.p_runner[0], abs=0.011)
    assert collml.resolve(*pair(speed), "si").xi == hits.xi[-1]


@pytest.mark.parametrize(("speed", "angle"), [(1.05, 20), (1.2, 45), (2, 45), (2, 10), (3.5, 15)])
def test_draws_scatter_as_xi_sigma_says_without_bias(speed, angle):
    expected = collml.predict(0.1, 0.5, speed, angle)
    draws = np.random.default_rng(0).random(20000)
    hits = collml.resolve(*pair(speed, angle), "si", draw=draws)
    assert hits.xi.mean() == pytest.approx(expected.xi, abs=0.03 * expected.xi_sigma)
    assert hits.xi.std() == pytest.approx(expected.xi_sigma, rel=0.1)
    largest, runner = hits.remnants
    assert (largest.mass >= runner.mass).all()
    assert (hits.debris.mass >= 0).all()
    assert largest.mass.mean() == pytest.approx(expected.m_largest * EARTH, rel=0.01)


def test_water_and_spin_reach_the_model():
    a, b = pair(1.8, 25)
    unit = np.sqrt(G * a.mass**3 * a.radius)
    a, b = a._replace(spin=0.2 * unit * np.array([0, 0.75**0.5, -0.5])), b._replace(water=0.1)
    inputs = {"water_impactor": 0.1, "spin_target": 0.2, "tilt_target_deg": 120}
    expected = collml.predict(0.1, 0.5, 1.8, 25, draw=0.5, **inputs)
    hit = collml.resolve(a, b, "si")
    assert (hit.xi, hit.remnants[0].water) == pytest.approx(
        (expected.xi, expected.water_largest), abs=1e-5
    )
    assert abs(hit.xi - collml.resolve(*pair(1.8, 25), "si").xi) > 1e-3


def test_a_gentle_merger_spins_with_the_orbit():
    bodies = pair(1.01, 30, (0.9, 0.1))
    spin = collml.resolve(*bodies, "si").remnants[0].spin
    assert spin == pytest.approx(totals(bodies)[-1], rel=0.1)


def test_what_a_merger_cannot_hold_is_reported():
    bodies = pair(0.99, 70, (0.5, 0.5))
    hit = collml.resolve(*bodies, "si", min_mass=np.inf)
    assert spin_size(hit.remnants[0]) == pytest.approx(0.3)
    assert hit.debris.mass == 0
    assert hit.debris.spin[2] > 0.2 * totals(bodies)[-1][2]
    split = collml.resolve(*bodies, "si", min_mass=np.inf, max_fragments=5)
    assert (split.unheld, split.debris.spin) == (hit.debris.spin, (0, 0, 0))


@pytest.mark.parametrize("speed", [1.02, 1.5])
def test_inflation_leaves_spin_alone(speed):
    spins = []
    for inflation in 1, 10:
        a, b = pair(speed, 45, (0.9, 0.1))
        slower = np.sqrt((speed**2 - 1 + 1 / inflation) / speed**2)
        bodies = [
            Body(x.mass, inflation * x.radius, inflation * x.pos, slower * x.vel) for x in (a, b)
        ]
        hit = collml.resolve(*bodies, "si", inflation=inflation, max_fragments=5)
        spins.append(hit.remnants[0].spin[2])
    assert spins[1] == pytest.approx(spins[0], rel=1e-4)


@pytest.mark.parametrize("together", [True, False])
def test_fragments_leave(together):
    rng = np.random.default_rng(0)
    stays, distances = [], []
    for speed, angle, ratio in rng.uniform([1.1, 0, 0.02], [5, 85, 1], (200, 3)):
        bodies = pair(speed, angle, (0.3, 0.3 * ratio))
        hit = collml.resolve(*bodies, "si", max_fragments=10 * together)
        for fragment in hit.fragments if together else collml.fragment(hit):
            distances.append(norm(fragment.pos) / (bodies[0].radius + bodies[1].radius))
            stays += [
                energy_between(remnant, fragment) < 0
                or collml.resolve(remnant, fragment, "si").status != Status.NO_COLLISION
                for remnant in hit.remnants
            ]
    assert len(stays) > 1500
    assert np.mean(stays) < 0.002
    assert not together or np.percentile(distances, 99) < 5


def energy_between(a, b):
    speed, distance = norm(np.subtract(a.vel, b.vel)), norm(np.subtract(a.pos, b.pos))
    return speed**2 - 2 * G * (a.mass + b.mass) / distance


def test_fragments_have_large_pieces_and_the_debris_materials():
    a, b = pair(1.6, 40, (0.3, 0.06))
    hit = collml.resolve(a._replace(water=0.1), b._replace(water=0.2), "si", max_fragments=100)
    masses = [fragment.mass for fragment in hit.fragments]
    assert masses == sorted(masses, reverse=True)
    assert masses[0] > 5 * masses[-1]
    assert {(f.core, f.water) for f in hit.fragments} == {(hit.debris.core, hit.debris.water)}
    assert hit.debris.water > 0.1


def test_a_full_host_gives_the_debris_to_the_runner():
    free, full = (collml.resolve(*pair(3), "si", max_fragments=9, max_bodies=n) for n in (99, 2))
    assert (len(free.fragments), len(full.fragments)) == (9, 0)
    assert full.remnants[0].mass == free.remnants[0].mass
    assert full.remnants[1].mass == pytest.approx(free.remnants[1].mass + free.debris.mass)


def test_debris_under_the_floor_goes_back_where_it_came_from():
    a, b = pair(2, 45)
    b = b._replace(water=0.2)
    free = collml.resolve(a, b, "si", max_fragments=5)
    held = collml.resolve(a, b, "si", max_fragments=5, min_mass=a.mass)
    assert held.remnants[0].water <= free.remnants[0].water * (1 + 1e-9)
    assert held.remnants[1].mass > free.remnants[1].mass + 0.5 * free.debris.mass


def test_dust_is_its_share_of_the_debris():
    hit = collml.resolve(*pair(3), "si", dust=0.25, max_fragments=4)
    assert hit.dust.mass == pytest.approx(0.25 * hit.m_debris)
    assert sum(f.mass for f in hit.fragments) == pytest.approx(0.75 * hit.m_debris)


@pytest.mark.parametrize("radius", [0, 1e3, 7e8])
def test_a_star_swallows_a_planet(radius):
    planet = Body(*sphere(1), (7e8, 0, 0), (-6e5, 0, 0))
    star = Body(2e30, radius, (0, 0, 0), (0, 0, 0), 0, (0, 0, 1e42))
    hit = collml.resolve(star, planet, "si", "merge", radius_exponent=None, confirmed=True)
    (remnant,) = hit.remnants
    assert remnant.radius**3 == pytest.approx(radius**3 + planet.radius**3)
    assert_conserved([star, planet], [remnant])


def test_the_mass_radius_relation():
    assert collml.radius(1, 0.33) == pytest.approx(1, abs=0.02)
    assert collml.radius(0.1074, 0.25) == pytest.approx(0.532, rel=0.04)  # Mars
    assert collml.radius(5) == pytest.approx((1.07 - 0.21 * 0.3) * 5 ** (1 / 3.7), rel=0.03)
    assert collml.radius(1, 0.6) < collml.radius(1) < collml.radius(1, water=0.2)
    assert collml.radius(EARTH, units="si") == pytest.approx(6.371e6 * collml.radius(1))
    with pytest.raises(collml.InputError, match=r"^water .* got 0.8 at index 1"):
        collml.radius(1, water=[0.1, 0.8])


def test_each_remnant_keeps_its_parents_ratio_to_the_relation():
    def ratio(body):
        return body.radius / collml.radius(body.mass, body.core, body.water, "si")

    a, b = pair(2.5, 40, (3, 1), cores=(0.2, 0.6))
    a = a._replace(water=0.1)
    hit = collml.resolve(a, b, "si", radius_exponent=None, max_fragments=5)
    assert list(map(ratio, hit.remnants)) == pytest.approx([ratio(a), ratio(b)], rel=1e-12)
    assert all(
        ratio(a) > ratio(f) > ratio(b) or ratio(a) < ratio(f) < ratio(b) for f in hit.fragments
    )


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
        ("water", 0.8),
        ("mass", "heavy"),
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
        ("min_mass", [1, 2]),
        ("dust", 2),
        ("colour", 2),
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
