"""Build step: write the cffi declarations from the C headers, so that they cannot drift."""

import argparse
import re
import subprocess
from pathlib import Path

import cffi


def declarations(headers: list[Path], source_root: Path, compiler: list[str]) -> str:
    """Preprocess the headers and keep what comes from the project's own files."""
    text = subprocess.run(
        [*compiler, "-E", "-xc", f"-I{source_root}", f"-I{source_root / 'include'}", "-"],
        input="".join(f'#include "{header.resolve()}"\n' for header in headers),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    _, *pieces = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
    own = "".join(
        code
        for file, code in zip(pieces[::2], pieces[1::2], strict=True)
        if Path(file).resolve().is_relative_to(source_root.resolve())
    )
    # Inline functions and constant tables have no symbol to bind.
    definitions = r"^static inline .*?^}|^static const .*?^};"
    return re.sub(definitions, "", own, flags=re.MULTILINE | re.DOTALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("source_root", type=Path)
    parser.add_argument("headers", type=Path, nargs="+")
    parser.add_argument("--compiler", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    builder = cffi.FFI()
    builder.cdef(declarations(arguments.headers, arguments.source_root, arguments.compiler))
    builder.set_source("collml.runtime._ffi", None)
    builder.emit_python_code(arguments.output)


if __name__ == "__main__":
    main()
