"""Build step: write each model's fingerprint, which covers all that decides its answers.

The first half is the digest of its bundle. The second is that of the handwritten C which turns a
bundle into outcomes and remnants: features, laws, and the fitted numbers of `collml_resolve`.
Comments and spacing do not count.
"""

import hashlib
import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent
DECIDING = ("physics", "vector", "models", "emulator", "resolve", "api")
LENGTH = 8

_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|/\*.*?\*/|//[^\n]*', re.DOTALL)


def code_digest(files: list[Path]) -> str:
    code = (_COMMENT.sub(r"\1", file.read_text(encoding="utf-8")) for file in files)
    return hashlib.sha256("".join("".join(code).split()).encode()).hexdigest()[:LENGTH]


def main(output: str, depfile: str, *models: str) -> None:
    folders = [SOURCES / name for name in DECIDING]
    files = [file for folder in folders for file in sorted(folder.rglob("*.[ch]"))]
    files.append(SOURCES / "generated/quantities.h")
    digests = {"ls12": "", "merge": ""}  # these have only their names
    for model in map(Path, models):
        (digests[model.stem],) = re.findall(r"from model bundle (\w+)\.", model.read_text())
    digests["gabriel_refit"] = digests.get("valencia2019", "")  # which holds its constants
    for law in ("ls12", "merge", "gabriel_refit"):
        digests[law] = hashlib.sha256((law + digests[law]).encode()).hexdigest()[:LENGTH]
    code = code_digest(files)
    Path(output).write_text(
        "".join(
            f'const char collml_{name}_fingerprint[] = "{digest}{code}";\n'
            for name, digest in digests.items()
        )
    )
    # The folders are listed too, so that a new file counts.
    paths = (str(path).replace(" ", r"\ ") for path in [*folders, *files])
    Path(depfile).write_text(f"{output}: {' '.join(paths)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
