"""Damaged logs, and those of version 0.1.0.

The files in version_0_1_0 were written by that release, in REBOUND and in Mercury6. Each run was
restarted once from an earlier snapshot. final_masses.json has the hosts' own final masses of the
bodies that took part in a collision.
"""

import contextlib
import gzip
import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from collml import History
from collml.history import LogError, LogWarning
from history.made_up import Log, body, random_log
from hypothesis import given
from hypothesis import strategies as st

OLD = Path(__file__).parent / "version_0_1_0"
FINAL = json.loads((OLD / "final_masses.json").read_text())


@pytest.fixture
def read(tmp_path):
    def read(content, name="log"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return History.read(tmp_path / name)

    return read


@pytest.fixture
def lines():
    log = Log(*(body(name, 1, 2) for name in "abcd"))
    for name in "bcd":
        log.merge("a", name)
    return log.lines


def test_a_cut_anywhere_in_the_last_line_loses_only_that_line(read, lines):
    for end in [*range(1, len(lines[-1]), 7), -1]:
        with pytest.warns(LogWarning, match="line, 8, is cut off"):
            history = read("\n".join([*lines[:-1], lines[-1][:end] + "\0" * (end % 2)]))
        assert history.origins("a") == {"a": 3, "b": 3, "c": 3}


def test_a_log_with_nothing_in_it_yet(read, lines):
    with pytest.warns(LogWarning):
        histories = [read(""), read(lines[0]), read(lines[0][:5]), read("\n".join(lines[:3]))]
    assert [len(history.bodies) for history in histories] == [0, 0, 0, 2]
    for history in histories:
        assert len(history.events) == 0
        assert len(history.fates) == len(history.tracer(1)) == len(history.bodies)
        assert history.budgets.error.max() == 0


def test_copies_from_other_systems(read, lines):
    text = "\ufeff" + "\r\n\r\n".join(lines)
    assert len(read(text).events) == len(read(gzip.compress(text.encode()), "log.gz").events) == 3
    with pytest.raises(LogError, match="to its end"):
        read(gzip.compress(text.encode())[:-20], "log.gz")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [*lines[:5], lines[5][:99], *lines[6:]], "line 6 is damaged"),
        (lambda lines: lines[:5] + lines[6:], "line 6: collision 1 stands where 0 should"),
        (lambda lines: lines[:6] + lines[5:], "line 7: .* repeated"),
        (lambda lines: lines[:2] + lines[3:], "'b' is not in the run"),
        (lambda lines: lines[1:], "first line"),
        (lambda lines: lines * 2, "line 9: a second run"),
        (lambda lines: [*lines[:-1], lines[-1].replace('"mass": 3', '"mass": -3')], "mass"),
        (lambda lines: [lines[0].replace('version": 2', 'version": 3')], "format 3.* newer"),
        (lambda lines: ["m_target,mass_ratio", "1,1"], "not a log"),
        (lambda lines: ["[" * 100_000], "not a log"),
        (lambda lines: [lines[0], "x" * 2**24], "line 2 is over 16 MB"),
    ],
)
def test_damage_is_named(read, lines, damage, cause):
    with pytest.raises(LogError, match=cause):
        read("\n".join(damage(lines)))


def test_a_collision_that_loses_mass_is_reported(tmp_path):
    log = Log(body("a", 1, 2), body("b", 1, 2))
    log.collide("a", "b", [body("a", 2, 3.994)])
    with pytest.warns(LogWarning, match="mass is not conserved in 1 collisions, first in 0"):
        history = log.read(tmp_path)
    assert history.budgets.error == pytest.approx([1e-3, 0, 0])


SAMPLES = ["\n".join(random_log(1, 4, 6).lines).encode()]
SAMPLES += [(OLD / name).read_bytes()[:4000] for name in FINAL]


@given(
    data=st.data(), sample=st.sampled_from(range(3)), patch=st.text('-0159.e"{}[,\n ', max_size=3)
)
def test_any_damage_gives_a_history_or_a_log_error(tmp_path_factory, data, sample, patch):
    text = SAMPLES[sample]
    start = data.draw(st.integers(0, len(text)))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(text[:start] + patch.encode() + text[start + data.draw(st.integers(0, 3)) :])
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(LogError):
        history = History.read(path)
        assert len(history.fates) == len(history.starting)


@pytest.mark.parametrize(
    ("name", "events", "repeats", "starting"),
    [("rebound.jsonl", 26, 5, 11), ("collml.out", 15, 6, 15)],
)
def test_logs_of_0_1_0_give_the_hosts_final_masses(name, events, repeats, starting):
    with pytest.warns(LogWarning, match=f"{repeats} collisions that a restart replaced") as caught:
        history = History.read(OLD / name)
    assert len(caught) == 1
    assert history.events.number.tolist() == list(range(events))
    assert len(history.starting) == starting
    expected = sorted(FINAL[name].values(), reverse=True)
    traced = [sum(history.origins(each).values()) for each in history.survivors.name]
    assert traced == pytest.approx(expected, rel=1e-12, abs=0)
    assert history.budgets.error[0] < 1e-14
    assert np.isnan(history.bodies.core).all()
    with pytest.raises(LogError, match="no compositions"):
        history.origins(history.survivors.name[0], "iron")


def test_0_1_0_restarted_in_mid_line_or_within_one_step(read):
    first, second, *_ = (OLD / "rebound.jsonl").read_text().splitlines()
    assert len(read(f"{first}\n{second[:50]}{second.replace('1.0,', 'NaN,')}\n").events) == 2
    header, *rows = (OLD / "collml.out").read_text().splitlines()
    with pytest.warns(LogWarning, match="1 collisions"):
        assert len(read("\n".join([header, *rows[:2], rows[1]])).events) == 2
    earlier = rows[1].replace("3.200032500000480E+03", "2.35E+03")  # out of order, in one step
    assert len(read("\n".join([header, rows[0], earlier])).events) == 2


def test_a_log_that_0_1_0_began_and_this_version_went_on_with(read):
    masses = dict(FINAL["rebound.jsonl"])
    ejected = masses.pop("collml-11")
    log = Log()
    log.lines, log.count = (OLD / "rebound.jsonl").read_text().splitlines(), 26
    log.settings()
    for name, mass in masses.items():
        log.enter(body(name, 0, mass))
    log.merge("collml-1", "collml-34")  # a fragment that the old lines never name
    with pytest.warns(LogWarning, match="5 collisions"):
        history = read("\n".join(log.lines))
    assert (len(history.events), len(history.starting)) == (27, 11)
    assert sum(history.origins("collml-1").values()) == pytest.approx(
        log.living["collml-1"]["mass"]
    )
    assert history.budgets.removed[0] == ejected
    assert history.budgets.error[0] < 1e-14
