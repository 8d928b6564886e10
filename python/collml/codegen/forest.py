"""An XGBoost forest as one C function, through Treelite and tl2cgen."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import xgboost

from collml.errors import BuildError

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


def forest_source(forest: xgboost.Booster, name: str) -> str:
    """A static `collml_forest` (csrc/models/model.h) called `name`.

    Only the trees of tl2cgen's output are kept, which leaves out its unprefixed exports. Features
    are never missing, so those tests go too, and leaves become single-precision literals, which
    is how XGBoost adds them. The last split of each path becomes a look-up, which cannot be
    mispredicted.
    """
    with tempfile.TemporaryDirectory() as folder:
        forest.save_model(Path(folder, "forest.json"))
        command = [sys.executable, "-c", _GENERATE, f"{folder}/forest.json", folder]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"tl2cgen could not compile the forest:\n{done.stderr}")
        (body,) = _PREDICT_BODY.findall(Path(folder, "main.c").read_text())
    body = _MISSING_TEST.sub(r"\1 {", body)
    body = re.sub(r"\+= ", "+= (float)", body)
    body = re.sub(r"^ +", "", body, flags=re.MULTILINE)
    body = _LAST_SPLIT.sub(r"{static const float leaves[] = {\4, \3};\n\2 += leaves[\1];}", body)
    head = f"static void {name}(const collml_feature *restrict data, float *restrict result)"
    return f"{head} {{\n(void)data;\n{body}\n}}\n"
