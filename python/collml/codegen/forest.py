"""An XGBoost forest as one C function, through Treelite and tl2cgen."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import xgboost

from collml.errors import BuildError

TREES_A_FUNCTION = 10  # compilers take minutes over one long function

# tl2cgen writes notices to both standard streams from C++, so it runs in a process of its own.
_GENERATE = """
import sys, tl2cgen, treelite
tl2cgen.generate_c_code(treelite.frontend.load_xgboost_model(sys.argv[1]), sys.argv[2], {})
"""
_PREDICT_BODY = re.compile(
    r"^void predict\(.*?\n  unsigned int tmp;\n(.*?)\s*// Apply postprocessor",
    re.MULTILINE | re.DOTALL,
)
# Either form, for missing values that go left or right.
_MISSING_TEST = re.compile(
    r"\( ?!?\(data\[\d+\]\.missing != -1\) (?:\|\||&&) (.*)\) \{$", re.MULTILINE
)
_LAST_SPLIT = re.compile(
    r"if \((.*)\) \{\n(result\[\d+\]) \+= (.*);\n\} else \{\n\2 \+= (.*);\n\}", re.MULTILINE
)


def _trees(forest: xgboost.Booster) -> list[str]:
    """tl2cgen's statements: one a tree, then the base scores. Its unprefixed exports are left."""
    with tempfile.TemporaryDirectory() as folder:
        forest.save_model(Path(folder, "forest.json"))
        command = [sys.executable, "-c", _GENERATE, f"{folder}/forest.json", folder]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"tl2cgen could not compile the forest:\n{done.stderr}")
        (body,) = _PREDICT_BODY.findall(Path(folder, "main.c").read_text())
    return re.split(r"^(?=  (?:if|result))", body, flags=re.MULTILINE)[1:]


def _function(name: str, body: str) -> str:
    """Features are never missing, so those tests go. Leaves become single precision, which is how
    XGBoost adds them. The last split of a path becomes a look-up, which cannot be mispredicted.
    """
    leaves: list[str] = []

    def look_up(split: re.Match[str]) -> str:
        test, result, if_true, if_false = split.groups()
        leaves.extend((if_false, if_true))
        return f"{result} += leaves[{len(leaves) - 2} + ({test})];"

    body = _MISSING_TEST.sub(r"\1 {", body).replace("+= ", "+= (float)")
    body = _LAST_SPLIT.sub(look_up, re.sub(r"^ +", "", body, flags=re.MULTILINE))
    table = f"static const float leaves[] = {{{', '.join(leaves)}}};\n" if leaves else ""
    return (
        f"COLLML_FOREST {name}(const collml_feature *restrict data, float *restrict result) {{\n"
        f"{table}(void)data;\n{body.strip()}\n}}\n"
    )


def forest_source(forest: xgboost.Booster, name: str) -> str:
    """A static `collml_forest` (csrc/models/model.h) called `name`."""
    trees = _trees(forest)
    if len(trees) <= TREES_A_FUNCTION:
        return _function(name, "".join(trees))
    parts = {
        f"{name}_{start}": "".join(trees[start : start + TREES_A_FUNCTION])
        for start in range(0, len(trees), TREES_A_FUNCTION)
    }
    calls = "".join(f"{part}(data, result);\n" for part in parts)
    return "".join([*map(_function, parts, parts.values()), _function(name, calls)])
