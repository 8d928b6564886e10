"""An XGBoost forest as one C function, through Treelite and tl2cgen.

tl2cgen writes each tree as nested branches, of which a processor mispredicts about one a tree.
Its statements are therefore rewritten as look-ups, with the same tests, leaves and order of sums.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import xgboost
from numpy.typing import ArrayLike

from collml.codegen.literals import initializer
from collml.errors import BuildError

ABREAST = 10  # trees that are walked side by side, so that their loads overlap
MAX_DEPTH = 10  # a tree's tables double with each level

# tl2cgen writes notices to both standard streams from C++, so it runs in a process of its own.
_GENERATE = """
import sys, tl2cgen, treelite
tl2cgen.generate_c_code(treelite.frontend.load_xgboost_model(sys.argv[1]), sys.argv[2], {})
"""
_PREDICT_BODY = re.compile(
    r"^void predict\(.*?\n  unsigned int tmp;\n(.*?)\s*// Apply postprocessor",
    re.MULTILINE | re.DOTALL,
)
# Features are never missing, so the tests for that are passed over.
_STATEMENT = re.compile(r"data\[(\d+)\]\.fvalue < \(float\)([^)]+)\)|result\[(\d+)\] \+= (.*);")


@dataclass
class Leaf:
    output: int
    value: np.float32  # single precision is how XGBoost adds them


@dataclass
class Split:
    test: tuple[int, np.float32]  # whether this feature is below this threshold
    below: "Split | Leaf"
    above: "Split | Leaf"


def _statements(forest: xgboost.Booster) -> str:
    """The body of tl2cgen's `predict`. Its unprefixed exports are left behind."""
    with tempfile.TemporaryDirectory() as folder:
        forest.save_model(Path(folder, "forest.json"))
        command = [sys.executable, "-c", _GENERATE, f"{folder}/forest.json", folder]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"tl2cgen could not compile the forest:\n{done.stderr}")
        (body,) = _PREDICT_BODY.findall(Path(folder, "main.c").read_text())
    return str(body)


def _tree(first: re.Match[str], rest: Iterator[re.Match[str]]) -> Split | Leaf:
    feature, threshold, output, value = first.groups()
    if feature is None:
        return Leaf(int(output), np.float32(value))
    below = _tree(next(rest), rest)
    return Split((int(feature), np.float32(threshold)), below, _tree(next(rest), rest))


def _levels(trees: list[Split | Leaf]) -> tuple[list[list[Split]], list[Leaf]]:
    """The splits of each level and then the leaves, with every path made as long as the longest."""
    levels: list[list[Split]] = []
    while any(isinstance(node, Split) for node in trees):
        if len(levels) == MAX_DEPTH:
            raise BuildError(f"a compiled tree can be at most {MAX_DEPTH} levels deep")
        any_test = next(node.test for node in trees if isinstance(node, Split))
        level = [n if isinstance(n, Split) else Split(any_test, n, n) for n in trees]
        levels.append(level)
        trees = [child for split in level for child in (split.above, split.below)]
    return levels, [node for node in trees if isinstance(node, Leaf)]


def _table(kind: str, name: str, values: ArrayLike) -> str:
    return f"static const {kind} {name}[] = {initializer(values)};"


def _tests(levels: list[list[Split]]) -> list[str]:
    """Trees share most of their tests, so each distinct one is made once, into `below`."""
    tests = sorted({split.test for level in levels for split in level})
    index_of = {test: index for index, test in enumerate(tests)}
    kind = "unsigned short" if len(tests) <= 2**16 else "unsigned"
    lines = [
        _table(kind, f"tests_{depth}", [index_of[split.test] for split in level])
        for depth, level in enumerate(levels)
    ]
    lines.append(_table("float", "thresholds", [threshold for _, threshold in tests]))
    lines.append(f"unsigned below[{len(tests)}];")
    for feature, its_tests in groupby(tests, key=itemgetter(0)):
        indices = [index_of[test] for test in its_tests]
        lines.append(
            f"for (int i = {indices[0]}; i <= {indices[-1]}; i++) "
            f"below[i] = data[{feature}].fvalue < thresholds[i];"
        )
    return lines


def _sum_of_trees(trees: list[Split | Leaf], output: int) -> list[str]:
    """Adds the trees to one output, in their order."""
    constants: list[str] = []
    while trees and isinstance(last := trees[-1], Leaf):
        constants.insert(0, f"result[{output}] += {initializer(last.value)};")
        trees = trees[:-1]
    if not trees:
        return constants
    abreast = min(ABREAST, len(trees))
    trees = trees + [Leaf(output, np.float32(0))] * (-len(trees) % abreast)
    levels, leaves = _levels(trees)
    nodes = [f"node_{k}" for k in range(abreast)]
    return [
        "{",
        _table("float", "leaves", [leaf.value for leaf in leaves]),
        *_tests(levels),
        f"for (size_t tree = 0; tree < {len(trees)}; tree += {abreast}) {{",
        *(f"size_t {node} = tree + {k};" for k, node in enumerate(nodes)),
        *(
            f"{node} = 2 * {node} + below[tests_{depth}[{node}]];"
            for depth in range(len(levels))
            for node in nodes
        ),
        *(f"result[{output}] += leaves[{node}];" for node in nodes),
        "}}",
        *constants,
    ]


def _output_of(node: Split | Leaf) -> int:
    return node.output if isinstance(node, Leaf) else _output_of(node.below)


def forest_source(forest: xgboost.Booster, name: str) -> str:
    """A static `collml_forest` (csrc/models/model.h) called `name`."""
    statements = _STATEMENT.finditer(_statements(forest))
    by_output = defaultdict(list)
    for first in statements:
        tree = _tree(first, statements)
        by_output[_output_of(tree)].append(tree)
    sums = [line for output, trees in by_output.items() for line in _sum_of_trees(trees, output)]
    head = f"COLLML_FOREST {name}(const collml_feature *restrict data, float *restrict result) {{"
    return "\n".join([head, "(void)data;", *sums, "}\n"])
