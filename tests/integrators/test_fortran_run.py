"""The run layer from both kinds of Fortran."""

import json
import re

import pytest
from support import ROOT, build_program, run

PROGRAM = ROOT / "tests/integrators/programs/run77.f"


def test_the_program_calls_every_function():
    headers = (ROOT / f"csrc/include/collml/{name}.h" for name in ("run", "config"))
    declared = re.findall(r"COLLML_API.*?(collml_\w+)\(", "".join(h.read_text() for h in headers))
    assert set(declared) == set(re.findall(r"call (collml_\w+)", PROGRAM.read_text()))


@pytest.mark.parametrize("compiler", ["gfortran", "flang-new-19"])
@pytest.mark.parametrize("module", [False, True])
def test_a_collision_and_a_restart(tmp_path, compiler, module):
    source = PROGRAM.read_text()
    if module:
        source = re.sub("implicit none\n.*", "use collml\n      implicit none", source)
    (tmp_path / "run.f").write_text(source)
    (tmp_path / "collml.in").write_text("target core=0.6")
    program = build_program(tmp_path, tmp_path / "run.f", compiler=compiler, module=module)
    printed = {}
    for line in filter(None, run(program, cwd=tmp_path).stdout.splitlines()):
        printed.setdefault(line.split()[0], []).append(line.split(None, 1)[1].strip())

    assert printed["refused"][0].startswith("T dust must be")
    assert printed["option"] == ["model default"]
    assert printed["short"] == ["T"]
    assert printed["restored"] == ["1 1 7.0"]
    event = json.loads(printed["event"][0])
    assert event == json.loads((tmp_path / "log.jsonl").read_text().splitlines()[-1])
    assert [(body["core"], body["water"]) for body in event["before"]] == [(0.6, 0), (0.3, 0.25)]
    assert float(printed["dust"][0]) == event["dust"]["mass"] > 0
    products = [(name, float(m), float(w)) for name, m, w in map(str.split, printed["product"])]
    assert products == [(body["name"], body["mass"], body["water"]) for body in event["after"]]
    cores = {name: float(core) for name, core in map(str.split, printed["body"])}
    assert cores == {body["name"]: body["core"] for body in event["after"]} | {"late": 0.3}
