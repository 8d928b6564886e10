"""Saves, loads and copies keep every body, and repeat the run to the bit."""

import ctypes
import gc
import json
import pickle
import shutil
import sys
from pathlib import Path

import collml
import pytest
import rebound
from simulations import EARTHS, INTEGRATORS, attach, colliding, disc, radius
from support import ROOT, run

pytestmark = pytest.mark.filterwarnings("ignore:You have to reset function pointers")
each_integrator = pytest.mark.parametrize("integrator", INTEGRATORS)
FORMAT_1 = Path(__file__).parent / "format_1"


def described_disc(integrator, seed=0, named=True, **options):
    sim = disc(integrator, seed, named=named)
    handler = attach(sim, inflation=300, seed=seed, max_fragments=3, **options)
    for index in range(1, sim.N):
        handler.set_body(index, core=0.1 + 0.01 * index, water=0.001 * index)
    return sim, handler


def bodies(sim, handler):
    return [(p.name, handler.body(p.index)) for p in sim.particles]


@each_integrator
@pytest.mark.parametrize("named", [True, False])
def test_a_chain_of_reloads_repeats_the_run_and_its_log(integrator, named, tmp_path):
    whole, its_handler = described_disc(integrator, named=named, log=tmp_path / "whole")
    whole.integrate(12, exact_finish_time=0)
    assert sum(event.fragments for event in its_handler.events) > 5

    sim, handler = described_disc(integrator, named=named, log=tmp_path / "parts")
    for k in range(1, 25):
        sim.integrate(k / 2, exact_finish_time=0)
        saved = pickle.dumps(sim.copy() if k % 3 else sim)
        del sim, handler
        gc.collect(1)
        sim = pickle.loads(saved)
        handler = collml.rebound.attach(sim, log=tmp_path / "parts")
    assert bodies(sim, handler) == bodies(whole, its_handler)
    assert (tmp_path / "parts").read_text() == (tmp_path / "whole").read_text()
    for material in "mass", "iron", "water":
        added, present = (getattr(handler.ledger(k), material) for k in ("added", "present"))
        assert present == pytest.approx(added, rel=1e-14)


def test_every_snapshot_of_an_archive_that_many_jobs_wrote_is_whole(tmp_path):
    archive, truth = str(tmp_path / "run.bin"), []
    sim = described_disc("trace", 1)[0]
    for k in range(1, 13):
        sim.save_to_file(archive)
        truth.append(collml.rebound.bodies(sim))
        assert list(truth[-1]) == [p.name for p in sim.particles]
        del sim
        gc.collect()
        sim = rebound.Simulation(archive)
        collml.rebound.attach(sim)
        assert collml.rebound.bodies(sim) == truth[-1]
        sim.integrate(k, exact_finish_time=0)
    assert [
        collml.rebound.bodies(snapshot) for snapshot in rebound.Simulationarchive(archive)
    ] == truth


def test_names_that_loading_has_confused_are_put_right():
    sim, handler = described_disc("trace")
    truth, copy = bodies(sim, handler), sim.copy()
    for index, other in (1, 2), (5, 29), (7, 3), (3, 7):
        copy.particles[index].name = truth[other][0]
    assert bodies(copy, collml.rebound.attach(copy)) == truth


def test_particles_may_change_between_loading_and_attaching(tmp_path):
    sim, _ = described_disc("trace", log=tmp_path / "log")
    sim.integrate(1e-3)
    copy = sim.copy()
    copy.remove(2)
    copy.add(m=0.1 * EARTHS, r=300 * radius(0.1), a=3, name="new")
    handler = collml.rebound.attach(copy, log=tmp_path / "log")
    assert [handler.body(key).core for key in ("b0", "b2", "new")] == pytest.approx(
        [0.11, 0.13, 0.3]
    )
    copy.integrate(2e-3)
    *_, removal, addition = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert (removal["body"]["name"], addition["body"]["name"]) == ("b1", "new")
    assert [path.name for path in tmp_path.iterdir()] == ["log"]


RESUME = """
import sys, collml, rebound
sim = rebound.Simulationarchive("run.bin")[1]
handler = collml.rebound.attach(sim, log="log")
sim.integrate(8, exact_finish_time=0)
print(repr([handler.collisions, handler.removed, *map(handler.body, range(sim.N))]))
"""


@each_integrator
@pytest.mark.parametrize(("dust", "fresh_memory"), [(0, "1"), (0.5, "255")])
def test_a_killed_job_goes_on_from_an_automatic_snapshot(integrator, dust, fresh_memory, tmp_path):
    sim, handler = described_disc(integrator, 3, dust=dust, log=tmp_path / "log")
    if integrator == "mercurius" and dust:
        sim.integrator.safe_mode = 0
    sim.save_to_file(str(tmp_path / "run.bin"), interval=4)
    sim.integrate(8, exact_finish_time=0)
    assert handler.events[0].time < 4 < 4.1 < handler.events[-1].time
    log = (tmp_path / "log").read_text()
    (tmp_path / "log").write_text(log[:-30])
    expected = [handler.collisions, handler.removed, *map(handler.body, range(sim.N))]
    done = run(sys.executable, "-c", RESUME, cwd=tmp_path, env={"MALLOC_PERTURB_": fresh_memory})
    assert done.stdout == f"{expected!r}\n"
    assert (tmp_path / "log").read_text() == log
    assert log[:-30].endswith((tmp_path / "log.old1").read_text())


def test_a_snapshot_that_is_run_without_collml_halts_at_a_collision():
    sim = colliding("ias15", 1.5, 10)
    attach(sim)
    sim.steps(1)
    with pytest.raises(rebound.Collision):
        sim.copy().integrate(0.1)


def test_the_state_shrinks_with_the_bodies():
    def extra_bytes():
        return sum(len(sim._name_list[i]) for i in range(sim._N_name_list))

    sim = disc("trace", count=200, inflation=1)
    attach(sim)
    full, kept = extra_bytes(), sim.particles[100].copy()
    while sim.N > 3:
        sim.remove(sim.N - 1)
    assert extra_bytes() < full / 8
    assert kept.name == "b99"


def test_a_damaged_state_is_refused_until_it_is_forgotten():
    sim = colliding("ias15")
    attach(sim)
    saved = pickle.dumps(sim).replace(b"giant_mass=30", b"giant_mass=31")
    with pytest.raises(collml.CollmlError, match="damaged"):
        collml.rebound.attach(sim := pickle.loads(saved))
    collml.rebound.forget(sim)
    handler = attach(sim)
    sim.integrate(0.1)
    assert handler.collisions == 1


def test_an_archive_and_a_log_of_the_first_release_open_whole(tmp_path):
    """format_1/README.md says how they were made."""
    saved = json.loads((FORMAT_1 / "bodies.json").read_text())
    log = Path(shutil.copy(FORMAT_1 / "log.jsonl", tmp_path))
    script = f"""
import json, collml, rebound
sim = rebound.Simulation({str(FORMAT_1 / "run.bin")!r})
read = collml.rebound.bodies(sim)
handler = collml.rebound.attach(sim, log={str(log)!r})
assert read == collml.rebound.bodies(sim)
print(json.dumps({{
    "collisions": handler.collisions,
    "removed": [handler.removed.mass, handler.removed.iron],
    "bodies": [[b.mass, b.core, *b.spin] for b in read.values()],
}}))
sim.integrate(30)
assert collml.rebound.attach(sim.copy()).collisions == handler.collisions
"""
    done = run(sys.executable, "-c", script, cwd=ROOT)
    assert json.loads(done.stdout) == saved
    assert "collml 0.1.0 began this run" in done.stderr
    records = map(json.loads, log.read_text().splitlines())
    numbers = [record["number"] for record in records if "regime" in record]
    assert numbers == list(range(len(numbers)))
    assert len(numbers) > saved["collisions"] > 0


def test_names_from_the_first_release_are_not_given_again():
    state = {
        "format_version": 1,
        "options": {"earth_mass": EARTHS, "model": "merge"},
        "fingerprint": "analytic",
        "collisions": 0,
        "extrapolated": 0,
        "names_given": 7,
        "removed": {"mass": 0, "iron": 0},
        "bodies": {"collml-2": [0.5, 0, 0, 0]},
    }
    sim = disc("trace", count=3, inflation=1, named=False)
    sim.particles[3].name = "collml-2"
    text = f"collml state {json.dumps(state)}".encode()
    rebound.clibrebound.reb_simulation_register_name(ctypes.byref(sim), text)
    collml.rebound.attach(sim)
    cores = {name: body.core for name, body in collml.rebound.bodies(sim).items()}
    assert cores == {"star": 0.3, "collml-8": 0.3, "collml-9": 0.3, "collml-2": 0.5}
