"""Write the C and Python spellings of quantities.toml. With --check, fail if they are stale."""

import argparse
import math
import sys
import tomllib
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from quantities.toml by scripts/generate_quantities.py. Do not edit."
UNIT_NAMES = {"earthMass": ", in Earth masses", "deg": ", in degrees"}

Rows = dict[str, dict[str, Any]]


def short(number: float) -> str:
    return f"{number:g}".replace("e+", "e")


def rule(row: dict[str, Any]) -> str:
    """What an input must be, in words."""
    low, high = map(short, row["range"])
    if row["range"] == [0, math.inf]:
        limits = "finite and not negative"
    else:
        limits = f"above {low} and at most {high}" if row.get("above") else f"from {low} to {high}"
    return f"must be {limits} {row.get('hint', '')}".strip()


def limits(row: dict[str, Any]) -> tuple[float, float]:
    """The least and the greatest valid number."""
    low, high = map(float, row["range"])
    return math.nextafter(low, high) if row.get("above") else low, min(high, sys.float_info.max)


def described(row: dict[str, Any]) -> str:
    default = f"; default {row['default']}" if "default" in row else ""
    return f"{row['meaning']}{UNIT_NAMES.get(row.get('unit', ''), '')}{default}"


def block(opening: str, lines: Iterable[str], closing: str = "};") -> str:
    return "\n".join([opening, *(f"    {line}" for line in lines), closing, ""])


def index_enum(tag: str, prefix: str, rows: Rows, count: str) -> str:
    *starts, end = accumulate((row.get("size", 1) for row in rows.values()), initial=0)
    members = [
        f"COLLML_{prefix}_{name.upper()} = {start}, /* {described(row)}"
        + (f"; {row['size']} numbers */" if "size" in row else " */")
        for (name, row), start in zip(rows.items(), starts, strict=True)
    ]
    return block(f"enum collml_{tag} {{", [*members, f"COLLML_{count} = {end}"])


class Table:
    def __init__(self, path: Path) -> None:
        table = tomllib.loads(path.read_text())
        self.inputs: Rows = table["inputs"]
        self.outputs: Rows = table["outputs"]
        self.body: Rows = table["body"]
        self.materials: Rows = {
            name: row | {"meaning": row["substance"]} for name, row in table["materials"].items()
        }
        statuses = table["statuses"] | {
            f"bad_{name}": [row["status"], f"{name} {rule(row)}"]
            for name, row in self.inputs.items()
        }
        self.statuses = {
            f"COLLML_{name.upper()}": (number, message)
            for name, (number, message) in sorted(
                statuses.items(), key=lambda item: (item[1][0] < 0, abs(item[1][0]))
            )
        }

    def public_header(self) -> list[str]:
        statuses = (f"{name} = {n}, /* {text} */" for name, (n, text) in self.statuses.items())
        return [
            "/* Statuses, and the indices of quantities. Later releases only add to these lists.\n"
            " * This comes with #include <collml.h>. */\n"
            "#ifndef COLLML_QUANTITIES_H\n#define COLLML_QUANTITIES_H\n",
            "/* Zero is success, positive a usable result with a warning, negative an error. */",
            block("enum collml_status {", statuses),
            index_enum("input", "IN", self.inputs, "INPUTS"),
            index_enum("output", "OUT", self.outputs, "OUTPUTS"),
            "/* What is conserved besides mass, from a body's centre outward. The rest is rock. */",
            index_enum("material", "MATERIAL", self.materials, "MATERIALS"),
            "/* A body as an array: the layout of collml_body, and then what was added since. */",
            index_enum("body_field", "BODY", self.body, "BODY_FIELDS"),
            "#endif\n",
        ]

    def private_header(self) -> list[str]:
        inputs = (
            f'{{"{name}", {", ".join(map(repr, limits(row)))}, COLLML_BAD_{name.upper()}}},'
            for name, row in self.inputs.items()
        )
        materials = (
            f'{{"{name}", "{row["substance"]}", {self.inputs[f"{name}_target"]["default"]}, '
            f"COLLML_BODY_{name.upper()}, COLLML_IN_{name.upper()}_TARGET, "
            f"COLLML_OUT_{name.upper()}_LARGEST, COLLML_BAD_{name.upper()}}},"
            for name, row in self.materials.items()
        )
        defaults = ", ".join(str(row.get("default", "NAN")) for row in self.inputs.values())
        return [
            "#ifndef COLLML_GENERATED_QUANTITIES_H\n#define COLLML_GENERATED_QUANTITIES_H\n",
            '#include "collml.h"\n',
            "/* A collision as the models see it, in the order of enum collml_input. */",
            block(
                "typedef struct collml_impact {",
                [*(f"double {name};" for name in self.inputs), "double own[COLLML_MAX_OWN];"],
                "} collml_impact;",
            ),
            "/* What a model says of one, in the order of enum collml_output. */",
            block(
                "typedef struct collml_answer {",
                [*(f"double {name};" for name in self.outputs), "int status;"],
                "} collml_answer;",
            ),
            "/* An input that has no default is NaN, which fails its range test. */",
            f"#define COLLML_INPUT_DEFAULTS {defaults}\n",
            block(
                "static const struct {",
                ["const char *name;", "double low, high;", "int status; /* outside that range */"],
                block("} collml_inputs[COLLML_INPUTS] = {", inputs),
            ).rstrip()
            + "\n",
            block(
                "static const char *const collml_output_names[COLLML_OUTPUTS] = {",
                (f'"{name}",' for name in self.outputs),
            ),
            block(
                "static const struct {",
                [
                    "const char *name, *substance;",
                    "double fraction; /* in a body for which none is given */",
                    "int field;       /* enum collml_body_field */",
                    "int input;       /* the target's fraction; the impactor's is next */",
                    "int output;      /* the largest remnant's fraction; the second's is next */",
                    "int status;      /* for an impossible fraction in a body */",
                ],
                block("} collml_materials[COLLML_MATERIALS] = {", materials),
            ).rstrip()
            + "\n",
            "#endif\n",
        ]

    def messages(self) -> list[str]:
        cases = (f'case {name}: return "{text}";' for name, (_, text) in self.statuses.items())
        return [
            '#include "collml.h"\n',
            block(
                "const char *collml_status_message(int status) {",
                ["switch (status) {", *cases, 'default: return "unknown status";', "}"],
                "}",
            ),
        ]

    def python(self) -> list[str]:
        def quantity(name: str, row: dict[str, Any]) -> str:
            fields = [name, row["meaning"], row.get("unit", "")]
            if "range" in row:
                default = float(row["default"]) if "default" in row else None
                fields += [*limits(row), default, row["status"], rule(row)]
            return f"{tuple(fields)!r},"

        arguments = (
            f"{number}: {name.removeprefix('COLLML_BAD_').lower()!r},"
            for name, (number, _) in self.statuses.items()
            if name.startswith("COLLML_BAD_")
        )
        materials = (f"{name!r}: {row['substance']!r}," for name, row in self.materials.items())
        return [
            block("INPUTS = (", (quantity(*item) for item in self.inputs.items()), ")"),
            block("OUTPUTS = (", (quantity(*item) for item in self.outputs.items()), ")"),
            block("MATERIALS = {", materials, "}"),
            block("ARGUMENTS = {", arguments, "}"),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    table = Table(ROOT / "quantities.toml")
    files = {
        "csrc/include/collml/quantities.h": [f"/* {NOTICE} */", *table.public_header()],
        "csrc/generated/quantities.h": [f"/* {NOTICE} */", *table.private_header()],
        "csrc/generated/messages.c": [f"/* {NOTICE} */", *table.messages()],
        "python/collml/runtime/_quantities.py": [f'"""{NOTICE}"""\n', *table.python()],
    }
    for name, parts in files.items():
        path, text = ROOT / name, "\n".join(parts)
        if not path.exists() or path.read_text() != text:
            if check:
                sys.exit(f"{name} is stale; run python scripts/generate_quantities.py")
            path.write_text(text)


if __name__ == "__main__":
    main()
