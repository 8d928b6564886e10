"""examples/ensemble.py, and History on the real logs that it makes."""

import importlib.util
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import collml
import pytest
import rebound
from distributed import LocalCluster
from pytest import approx  # noqa: PT013
from support import ENVIRONMENT, ROOT, run

SCRIPT = ROOT / "examples/ensemble.py"
YEARS = 21


def command(folder, *options):
    return list(
        map(str, [sys.executable, SCRIPT, folder, "--seeds", 1, "--years", YEARS, *options])
    )


def logs_in(folder):
    return {log.name: log.read_text() for log in folder.glob("*.jsonl")}


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    spec = importlib.util.spec_from_file_location("ensemble", SCRIPT)
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    folder = tmp_path_factory.mktemp("threads")
    with ThreadPoolExecutor(2) as executor:
        example.run_ensemble(executor, folder, 1, YEARS)
    return folder


@pytest.mark.filterwarnings("ignore:You have to reset function pointers")
@pytest.mark.parametrize("model", ["merge", "ls12", "default"])
def test_the_log_alone_gives_the_final_snapshot(uninterrupted, model):
    history = collml.History.read(uninterrupted / f"{model}-0.jsonl")
    final = collml.rebound.bodies(rebound.Simulation(str(uninterrupted / f"{model}-0.bin")))
    assert len(history.events) > 3
    assert history.year == approx(1, rel=1e-3)
    assert {history.central, *history.survivors.name} == set(final)
    wet = set(history.starting.name[history.starting.water > 0])
    assert wet == set(history.starting.name[history.starting.a > 0.05])
    for name, body in final.items():
        for material, fraction in {None: 1, "iron": body.core, "water": body.water}.items():
            traced = sum(history.origins(name, material).values())
            assert traced == approx(body.mass * fraction, rel=0, abs=1e-12 * body.mass)
        assert set(history.origins(name, "water")) <= wet
    assert history.fates.present + history.fates.star == approx(
        history.fates.mass, rel=1e-12, abs=0
    )


def test_a_killed_ensemble_goes_on_to_the_same_logs(uninterrupted, tmp_path):
    job = subprocess.Popen(command(tmp_path, "--workers", 1), env=ENVIRONMENT, process_group=0)
    while not (tmp_path / "ls12-0.bin").exists() and job.poll() is None:
        time.sleep(0.01)
    os.killpg(job.pid, signal.SIGKILL)
    assert job.wait() == -signal.SIGKILL
    assert logs_in(tmp_path) != logs_in(uninterrupted)
    with (tmp_path / "ls12-0.jsonl").open("a") as log:
        log.write('{"record":"collision","ti')
    run(*command(tmp_path, "--workers", 2))
    assert logs_in(tmp_path) == logs_in(uninterrupted)
    assert "The budgets close" in (tmp_path / "report.html").read_text()


def test_a_dask_cluster_gives_the_same_logs(uninterrupted, tmp_path):
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        run(*command("runs", "--scheduler", cluster.scheduler_address), cwd=tmp_path)
        assert cluster.scheduler.task_prefixes["grow"].state_counts["memory"] == 3
    assert logs_in(tmp_path / "runs") == logs_in(uninterrupted)
