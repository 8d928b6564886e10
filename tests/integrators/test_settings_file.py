"""The reader of collml.in."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, build_program, run

CLEAN = 'EMB2 water=0.8\ncore = 0.125\nmodel = ls12\n"Planet b" core=0.5 water=0.25\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("configure")
    program = build_program(folder, ROOT / "tests/integrators/programs/configure.c")

    def read(content, *restarted, status=0):
        data = content.encode() if isinstance(content, str) else content
        (folder / "collml.in").write_bytes(data)
        done = run(program, "collml.in", *restarted, cwd=folder, status=status, errors="replace")
        return done.stderr or dict(line.split(": ") for line in done.stdout.splitlines())

    return read


def test_options_and_compositions_in_any_order(read):
    found = read(CLEAN)
    assert found["model"] == "ls12"
    compositions = [tuple(map(float, found[name].split())) for name in ("EMB1", "EMB2", "Planet b")]
    assert compositions == [(0.125, 0), (0.125, 0.8), (0.5, 0.25)]


def test_a_restart_takes_only_the_options(read):
    found = read(f"{CLEAN}GONE core=0.1", "restarted")
    assert (found["model"], found["EMB2"]) == ("ls12", "0.125 0")


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " ! why\n\n\t\n"),
        CLEAN.rstrip(),
        f"\ufeff{CLEAN}",
        f")O+_06 Title\n# {'it is long ' * 100}\n{CLEAN}",
        CLEAN.replace("core", "Core").replace("model = ls12", "MODEL\tLS12"),
        CLEAN.replace(" = ", ":\u00a0").replace(" water", ", water").replace('"', "'"),
        CLEAN.replace("0.25", "2.5D-1").replace("0.5", ".5"),
    ],
)
def test_a_file_as_people_type_it(read, typed):
    assert read(typed) == read(CLEAN)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inflaton = 10", "no option 'inflaton'"),
        ("dust = 0,5", "got '0,5'"),
        ("dust = 0.5 0.6", "OPTION = VALUE"),
        ("dust", "OPTION = VALUE"),
        ("Core = 0.1", "core is given on line 2 too"),
        ("EMB2 water=0.1", "water of EMB2 is given on line 1 too"),
        ("EMB3 core=0.1", "EMB3"),
        ("EMB1 iron=0.1", "core=FRACTION"),
        ("EMB1 core=30%", "got '30%'"),
        ("EMB1 core=30", "from 0 to 1"),
        ("EMB1 core=0.6 water=0.6", "sum to at most 1"),
        ("'Planet b core=0.1", "quotation mark"),
        ("backward = yes", "for the integrator"),
        ("dust = 0." + "1" * 600, "longer than"),
    ],
)
def test_a_mistake_names_its_line(read, line, cause):
    message = read(f"{CLEAN}\r\n{line}\n", status=1)
    assert message.startswith("collml.in, line 6: ")
    assert cause in message


def test_utf16_is_named(read):
    assert "UTF-8" in read(CLEAN.encode("utf-16"), status=1)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*CLEAN.split(), *"\n =\"'#,\0é", "x" * 300])).map("".join))
def test_any_text_is_read_or_refused_with_its_line(read, text):
    found = read(text, status=None)
    assert "EMB1" in found if isinstance(found, dict) else found.startswith("collml.in, line ")
