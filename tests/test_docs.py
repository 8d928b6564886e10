"""Runs the examples of each page in order, in an empty folder.

A block marked `file=NAME` is saved for a later one to use. One marked `elsewhere` is run by another
test or by CI, or is a long benchmark.
"""

import re
import sys

import pytest
from support import ROOT, need, run, synthetic_table

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
RUNNERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-euo", "pipefail", "-c"]}


def examples_of(page):
    blocks = BLOCK.findall(page.read_text())
    return [block for block in blocks if block[0] != "text" and "elsewhere" not in block[1]]


@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, request):
    examples = examples_of(page)
    if "gfortran" in str(examples):
        need("gfortran")
    if "public" in page.read_text():
        request.getfixturevalue("public")
    synthetic_table(100).to_csv(tmp_path / "runs.csv", index=False)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    unused = set()
    for language, marks, code in examples:
        if saved := re.search(r"file=(\S+)", marks):
            (tmp_path / saved[1]).write_text(code)
            unused.add(saved[1])
        else:
            run(*RUNNERS[language], code, cwd=tmp_path)
            unused = {name for name in unused if name not in code}
    assert not unused


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
