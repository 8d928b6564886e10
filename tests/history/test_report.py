"""`collml report`, on made-up logs and those of version 0.1.0."""

import base64
import math
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import collml
import numpy as np
import pytest
from collml.cli.main import main
from collml.report import ensemble, run_figures
from collml.report.impacts import _coverage
from collml.report.run import Run
from collml.runtime.library import builtin
from history.made_up import Log, body, random_log
from pytest import approx  # noqa: PT013
from scipy import stats

AWKWARD = ["<script>alert(1)</script>", "$\\frac{$", "_hidden & {{ 1 }}\x01"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(Path(path).read_text())
        self.text = re.sub(r"\s+", " ", self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def small_log(names="abc", **settings):
    a, b, c = names
    bodies = body(a, 0.3, 0.7), body(b, 0.1, 0.3, 0.1), body(c, 0.1, 0.2)
    log = Log(body("sun", 0, 3e5), *bodies, body("stray", 0, 0.01), central="sun", **settings)
    log.collide(
        a, b, [body(a, 0.3, 0.7), body(b, 0.1, 0.2)], [body("chip", 0, 0.1)], body("", water=0.1)
    )
    log.merge(a, "chip")
    log.remove("stray", "ejected")
    return log


def test_one_run_is_one_page_on_which_names_stay_text(capsys):
    small_log(AWKWARD).save(Path("log"))
    assert main(["report", "log", "--out", "out/run.html"]) == 0
    assert not capsys.readouterr().err
    page = Page("out/run.html")
    assert "script" not in page.tags
    for text in (*AWKWARD, "The budgets close", collml.fingerprint("default"), "Valencia"):
        assert text in page.text
    assert len(page.links) == 6
    for link in page.links:
        drawing = base64.b64decode(link.removeprefix("data:image/svg+xml;base64,"))
        assert ElementTree.fromstring(drawing).tag.endswith("svg")
    names = "composition", "debris", "feeding-zones", "growth", "impacts", "merger-trees"
    files = sorted(Path("out/run-figures").iterdir())
    assert [file.name for file in files] == [f"{name}.pdf" for name in names]
    assert all(file.read_bytes().startswith(b"%PDF") for file in files)


def test_the_figures_show_the_logs_values():
    run = Run(small_log().save(Path("log")))
    assert run.timeline.bodies.tolist() == [4, 5, 3]
    assert run.timeline.in_fragments == approx([0, 0.1, 0])
    assert run.timeline.debris == approx([0, 0.2, 0.2])
    assert run.timeline.ejected == approx([0, 0, 0.01])
    curve = run_figures.growth(run, ["a"]).figure.axes[0].lines[0]
    assert curve.get_ydata() == approx([1, 1, 1.1, 1.1])
    zones = run_figures.feeding_zones(run, ["a"]).figure.axes[0].patches
    iron, mantle = (patch.get_data().values for patch in zones[:2])
    assert iron[iron > 0] == approx([0.3 / 1.1])
    assert mantle[mantle > 0] == approx([1 / 1.1, 0.1 / 1.1])
    measures = ensemble.summarize(run).measures
    assert (measures["planets"], measures["water"]) == (3, 0)
    assert (measures["bodies"], measures["half_time"], measures["last_impact"]) == (3, 0, 2)
    assert measures["core_spread"] == approx(np.std([0.3 / 1.1, 1 / 3, 1 / 3]))
    assert measures["core"] == approx(0.5 / 1.7)
    assert _coverage(builtin, run.history.settings[0], run.impacts, v_ratio=np.array([1e3])) == [0]


def test_a_budget_that_does_not_close_is_shown(capsys):
    log = Log(body("a", 1, 2), body("b", 1, 2))
    log.lines[0] = log.lines[0].replace(collml.fingerprint("default"), "another")
    log.collide("a", "b", [body("a", 1.9, 4.1)])
    log.save(Path("log"))
    assert main(["report", "log", "--format", "svg"]) == 0
    assert "iron is not conserved" in capsys.readouterr().err
    assert "do not close for iron." in Page("report.html").text
    assert "data are not drawn" in Page("report.html").text


def test_logs_with_little_in_them():
    Log(body("a", 1, 2)).save(Path("quiet"))
    for name in ("rebound.jsonl", "collml.out"):
        shutil.copy(Path(__file__).parent / "version_0_1_0" / name, name)
    continued = Log()
    continued.lines, continued.count = Path("rebound.jsonl").read_text().splitlines(), 26
    continued.settings()
    continued.enter(body("late", 1e-7, 2e-7))
    continued.save(Path("continued"))
    for name, text in {"quiet": "0 collisions", "continued": "26 collisions"}.items():
        assert main(["report", name, "--format", "svg"]) == 0
        assert text in Page("report.html").text
    assert main(["report", "rebound.jsonl", "collml.out"]) == 1  # in unknown and known units


def test_runs_are_grouped_by_what_was_set():
    kinds = [{"model": "ls12", "dust": "0"}, {"dust": "0"}, {"dust": "0.5"}]
    logs = [
        str(random_log(index, seed=str(index), **kinds[index % 3]).save(Path(f"{index}.jsonl")))
        for index in range(6)
    ]
    assert main(["report", *logs, "--format", "svg"]) == 0
    page = Page("report.html")
    assert "ls12, dust=0 (2); default, dust=0 (2); default, dust=0.5 (2)" in page.text
    assert "Leinhardt" in page.text
    assert main(["report", "--group", AWKWARD[0], *logs[:2], "--group", "$x$", logs[2]]) == 0
    assert f"{AWKWARD[0]} (2); $x$ (1)" in Page("report.html").text


def made_up_groups(rng, shift):
    def run(offset):
        measures = dict(zip(ensemble.MEASURES, rng.normal(size=99), strict=False))
        return SimpleNamespace(measures=measures | {"mass": measures["mass"] + offset, "core": 0.3})

    return {"a": [run(0) for _ in range(12)], "b": [run(shift) for _ in range(12)]}


def test_only_real_differences_are_called_so():
    rng = np.random.default_rng(0)
    groups = made_up_groups(rng, 4)
    found = {each.measure: each for each in ensemble.differences(groups)}
    assert [name for name, each in found.items() if each.clear] == ["mass"]
    assert math.isnan(found["core"].p)
    a, b = ([run.measures["mass"] for run in runs] for runs in groups.values())
    assert found["mass"].p == approx(9 * stats.ttest_ind(a, b, equal_var=False).pvalue)
    low, high = stats.ttest_1samp(a, 0).confidence_interval()
    assert ensemble.estimate(groups["a"], "mass").margin == approx((high - low) / 2)
    trials = [ensemble.differences(made_up_groups(rng, 0)) for _ in range(100)]
    assert sum(any(each.clear for each in trial) for trial in trials) <= 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "at least one log"),
        ("absent", "absent"),
        ("log ./log", "twice"),
        ("--out log other", "must end in .html"),
        ("--group log other", "name before"),
        ("log --group x other", "every log"),
        ("log --planet-mass nan", "0 or more"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(capsys, arguments, cause):
    before = small_log().save(Path("log")).read_text()
    shutil.copy("log", "other")
    assert main(["report", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert Path("log").read_text() == before
