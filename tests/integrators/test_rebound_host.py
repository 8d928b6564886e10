"""The simulation stays as the user set it, and what the user does to it gives the right result or
stops the run with the cause."""

import ctypes
import gc
import json
import weakref
from pathlib import Path

import collml
import numpy as np
import pytest
import rebound
from simulations import EARTHS, INTEGRATORS, attach, colliding, disc, places, radius, system
from support import PROGRAMS, build_program, run

pytestmark = pytest.mark.filterwarnings("ignore:You have to reset", "ignore:Particle added is from")
each_integrator = pytest.mark.parametrize("integrator", INTEGRATORS)
HOOKS = ("_heartbeat", "_pre_timestep_modifications", "_post_timestep_modifications")


def hooks(sim):
    return [ctypes.cast(getattr(sim, name), ctypes.c_void_p).value for name in HOOKS]


@each_integrator
def test_without_collisions_no_bit_changes(integrator):
    def end(attached):
        sim = disc(integrator, count=8, inflation=1)

        def drag(pointer):
            p = pointer.contents.particles[1]
            p.ax -= 10 * p.r * p.vx

        sim.additional_forces, sim.force_is_velocity_dependent = drag, 1
        if attached:
            attach(sim)
        sim.integrate(3)
        return sim.steps_done, sim.dt, places(sim)

    assert end(True) == end(False)


@pytest.mark.parametrize("integrator", INTEGRATORS[1:])
def test_hooks_see_whole_steps_through_an_impact(integrator):
    sim, seen = colliding(integrator), []
    handler = attach(sim)
    assert hooks(sim) == [None] * 3
    sim.post_timestep_modifications = lambda _: seen.append((sim.t, sim.dt, sim.dt_last_done))
    sim.steps(4)
    assert handler.collisions == 1
    assert seen == [(t, 0.05, 0.05) for t in np.cumsum([0.05] * 4)]


def test_mercurius_keeps_safe_mode_off_and_its_accuracy():
    sim = colliding("ias15", at=300)
    sim.add(m=1e-3, r=5e-4, a=3)
    handler = attach(sim)
    sim.integrator = "mercurius"
    sim.integrator.safe_mode = 0
    energy = sim.energy()
    for end in 10, 20:
        sim.integrate(end, exact_finish_time=0)
    assert (handler.collisions, sim.integrator.safe_mode) == (1, 0)
    assert sim.energy() == pytest.approx(energy, rel=1e-5)


@pytest.mark.parametrize("first", INTEGRATORS)
@pytest.mark.parametrize("second", INTEGRATORS)
@pytest.mark.parametrize("attach_first", [True, False])
def test_the_integrator_may_change(first, second, attach_first):
    sim, beats = colliding(first, at=60), []
    sim.dt = 1e-3
    sim.heartbeat = lambda _: beats.append(sim.t)
    users = hooks(sim)
    handler = attach(sim) if attach_first else None
    sim.steps(2)
    sim.integrator = second
    handler = handler or attach(sim)
    sim.steps(2)
    assert len(beats) == 6
    sim.integrate(0.1)
    assert ([event.regime for event in handler.events], hooks(sim)) == (["hit_and_run"], users)


def test_a_hook_that_is_set_with_a_new_integrator_is_kept():
    sim, beats = colliding("ias15"), []
    handler = attach(sim)
    sim.integrator = "trace"
    sim.heartbeat = lambda _: beats.append(sim.t)
    sim.steps(2)
    assert (handler.collisions, len(beats), hooks(sim)[1:]) == (1, 3, [None, None])


def convert(sim):
    sim.convert_particle_units("au", "yr2pi", "kg")


def lose_radii(sim):
    for p in sim.particles:
        p.r = 0


def inflate(sim):
    for p in sim.particles[1:]:
        p.r *= 3


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda sim: setattr(sim, "integrator", "whfast"), "whfast steps over"),
        (lambda sim: setattr(sim, "integrator", "leapfrog"), "leapfrog steps over"),
        (lambda sim: setattr(sim, "collision_resolve", "merge"), "detach collml"),
        (lambda sim: setattr(sim, "collision", "none"), "detach collml"),
        (lambda sim: setattr(sim.particles[1], "vx", np.nan), "finite"),
        (lambda sim: sim.add_variation(), "variational"),
        (convert, "units have changed"),
        (lose_radii, "have no radius"),
        (inflate, "density of 130 kg/m.3; set the option inflation"),
    ],
)
def test_a_mistake_stops_the_run_before_its_first_step(mistake, cause):
    sim = rebound.Simulation()
    sim.units, sim.integrator = ("au", "yr2pi", "msun"), "trace"
    for p in colliding("trace").particles:
        sim.add(p)
    collml.rebound.attach(sim)
    mistake(sim)
    with pytest.raises(RuntimeError, match=f"collml stopped .*{cause}"):
        sim.integrate(0.2)
    assert sim.t == 0


def test_the_run_goes_on_once_the_mistake_is_mended():
    sim = colliding("ias15")
    handler = attach(sim)
    sim.integrator = "leapfrog"
    with pytest.raises(RuntimeError, match="leapfrog"):
        sim.integrate(0.2)
    sim.integrator = "trace"
    with pytest.raises(RuntimeError, match="runs backward"):
        sim.integrate(-0.2)
    sim.integrate(0.2)
    assert handler.collisions == 1


def test_radii_that_are_inflated_in_mid_run_stop_it_at_the_next_impact():
    sim = colliding("trace")
    handler = attach(sim)
    sim.integrate(1e-4)
    inflate(sim)
    with pytest.raises(RuntimeError, match="set the option inflation"):
        sim.integrate(0.1)
    assert handler.collisions == 0
    handler = attach(sim, inflation=3)
    sim.integrate(0.1)
    assert handler.events[0].v_ratio == pytest.approx(2, rel=0.01)


def test_an_empty_simulation_may_be_attached_and_emptied():
    sim = rebound.Simulation()
    handler = attach(sim)
    for _ in range(2):
        del sim.particles
        for p in colliding("ias15").particles:
            sim.add(m=p.m, r=p.r, x=p.x, y=p.y, vx=p.vx, vy=p.vy)
        sim.integrate(sim.t + 0.1)
    assert [event.regime for event in handler.events] == ["hit_and_run"] * 2
    assert handler.ledger("present").mass == pytest.approx(sum(p.m for p in sim.particles))


def test_a_stated_inflation_must_be_real():
    sim = colliding("ias15")
    attach(sim, inflation=10)
    with pytest.raises(RuntimeError, match="density"):
        sim.integrate(0.1)


@each_integrator
@pytest.mark.parametrize("fault", ["radius", "log"])
def test_an_error_at_an_impact_stops_the_run_and_changes_nothing(integrator, fault, tmp_path):
    sim = colliding(integrator, 2, 5)
    handler = attach(sim, log=tmp_path / "log")
    sim.integrate(1e-4)
    if fault == "radius":
        sim.particles["small"].r = 0
    else:
        (tmp_path / "log").unlink()
        (tmp_path / "log").mkdir()
    masses = [particle.m for particle in sim.particles]
    with pytest.raises(RuntimeError, match=r"collml stopped .*(radius must|directory)"):
        sim.integrate(10)
    assert sim.t < 0.2
    assert [particle.m for particle in sim.particles] == masses
    assert (handler.events, handler.error is None) == ([], False)


def test_what_is_unsupported_is_refused_at_once(monkeypatch):
    with pytest.raises(collml.CollmlError, match="whfast steps over"):
        attach(system("whfast"))
    for version in "4.6.0", "5.0.0", "6.0.0":
        monkeypatch.setattr(rebound, "__version__", version)
        with pytest.raises(collml.CollmlError, match=f"REBOUND {version}"):
            attach(system("ias15"))


def test_a_bad_option_leaves_the_earlier_handler_at_work():
    sim = colliding("trace")
    handler = attach(sim)
    for bad in {"inflation": 0}, {"inflaton": 2}, {"water": 0.9}:
        with pytest.raises(collml.InputError, match=r"inflation|water"):
            attach(sim, **bad)
    sim.integrate(0.1)
    assert (handler.collisions, handler.body(1).water) == (1, 0)


@each_integrator
def test_users_add_remove_copy_and_rename_particles(integrator, tmp_path):
    sim = disc(integrator, count=5, inflation=1)
    handler = attach(sim, log=tmp_path / "log")
    for index in range(1, 6):
        handler.set_body(index, core=index / 10)
    sim.steps(1)
    sim.particles["b0"].vx += 3
    sim.remove("b0")
    twin, moved = sim.particles["b1"].copy(), sim.particles["b2"].copy()
    twin.z += 0.1
    sim.add(twin)
    sim.remove("b2")
    sim.add(moved)
    sim.particles["b3"].name = 'a "new" näme'
    sim.add(m=EARTHS, r=radius(1), a=3)
    sim.steps(1)
    cores = {name: body.core for name, body in collml.rebound.bodies(sim).items()}
    assert list(cores) == [p.name for p in sim.particles]
    assert list(cores.values())[1:] == [0.2, 0.4, 0.5, 0.2, 0.3, 0.3]
    assert handler.ledger("ejected").iron == pytest.approx(0.01 * EARTHS)
    added, *rest = (handler.ledger(k).iron for k in ("added", "present", "ejected", "removed"))
    assert sum(rest) == pytest.approx(added, rel=1e-15)
    records = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [r["fate"] for r in records if r["record"] == "removal"] == ["ejected", "removed"]
    assert [r["to"] for r in records if r["record"] == "rename"] == ['a "new" näme']


def test_particles_may_be_added_and_described_in_turn_after_attach():
    sim = system("trace")
    handler = attach(sim, water=0.1)
    for k in range(20):
        sim.add(m=EARTHS * (k % 2), r=radius(1), a=1 + k)
        if k % 3:
            handler.set_body(-1, core=k / 100, spin=(0, 0, 1e-15))
    copy = sim.copy()
    for reader in handler, collml.rebound.attach(copy):
        got = [reader.body(k + 1) for k in range(20)]
        assert [body.core for body in got] == [k / 100 if k % 3 else 0.3 for k in range(20)]
        assert {body.water for body in got} == {0.1}


def test_an_open_boundary_ejects():
    sim = disc("ias15", count=3, inflation=1)
    sim.root_size, sim.boundary = 5, "open"
    sim.particles[1].vz = 10
    handler = attach(sim)
    sim.integrate(1)
    assert (sim.N, handler.ledger("ejected").mass) == (3, 0.1 * EARTHS)


@each_integrator
def test_reboundx_works_through_a_merger(integrator):
    import reboundx

    sim = colliding(integrator, 1.05, 10)
    extras = reboundx.Extras(sim)
    extras.add_force(extras.load_force("modify_orbits_forces"))
    for name in ("big", "small"):
        sim.particles[name].params["tau_a"] = -1000
    attach(sim, min_fragment_mass=0.02)
    sim.integrate(0.5)
    before = sim.particles[1].a
    sim.integrate(10.5)
    assert (sim.N, sim.particles["big"].params["tau_a"]) == (2, -1000)
    assert sim.particles[1].a / before == pytest.approx(np.exp(-0.01), abs=1e-3)


@pytest.mark.filterwarnings("ignore:REBOUNDx")
def test_mass_that_a_reboundx_operator_adds_is_booked():
    import reboundx

    sim = colliding("ias15", 1.05, 10)
    handler = attach(sim, min_fragment_mass=0.02)
    extras = reboundx.Extras(sim)
    extras.add_operator(extras.load_operator("modify_mass"))
    sim.particles["big"].params["tau_mass"] = 100
    sim.integrate(10)
    assert sim.N == 2
    assert handler.ledger("added").mass - 1 == pytest.approx(0.15 * np.exp(0.1) * EARTHS, rel=1e-3)


def test_after_detach_rebound_resolves_again():
    sim = colliding("ias15", 1.5, 20)
    handler = attach(sim)
    handler.detach()
    sim.collision_resolve = "merge"
    sim.integrate(0.1)
    assert (sim.N, handler.events) == (2, [])


def test_the_simulation_keeps_its_handler_and_frees_it():
    class Sentinel:
        pass

    sim, sentinel = colliding("trace"), Sentinel()
    alive = weakref.ref(sentinel)
    attach(sim).events.append(sentinel)
    del sentinel
    gc.collect()
    sim.integrate(0.1)
    assert (alive() is not None, sim.particles["big"].m != 0.1 * EARTHS) == (True, True)
    del sim
    gc.collect()
    assert alive() is None


@each_integrator
def test_a_c_program_gets_the_same_run(integrator, tmp_path):
    library = Path(rebound.__libpath__)
    flags = ["-isystem", library.parent / "src", "-Wl,--no-as-needed", library]
    program = build_program(tmp_path, PROGRAMS / "rebound_run.c", *flags, "-fsanitize=address")
    sim = disc(integrator, count=50)
    sim.save_to_file(str(tmp_path / "start.bin"))
    run(program, integrator, cwd=tmp_path, env={"ASAN_OPTIONS": "detect_leaks=0"})
    handler = attach(sim, inflation=300, seed=4, log=tmp_path / "python.log")
    handler.set_body("b3", water=0.25)
    sim.integrate(6)
    assert handler.collisions > 5
    assert (tmp_path / "c.log").read_text() == (tmp_path / "python.log").read_text()
    assert collml.rebound.bodies(rebound.Simulation(str(tmp_path / "end.bin"))) == (
        collml.rebound.bodies(sim)
    )
