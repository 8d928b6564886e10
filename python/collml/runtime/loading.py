"""Opens the library in a folder that `collml compile` made, and checks it."""

import os
import struct
from typing import Any

from collml.errors import BuildError
from collml.runtime import native
from collml.runtime.native import ffi, text


def _is_cut_short(path: str) -> bool:
    """Linux's loader crashes on such a file. A 64-bit ELF file ends with its section headers."""
    with open(path, "rb") as file:
        header = file.read(64)
    if len(header) < 64 or not header.startswith(b"\x7fELF\x02"):
        return False
    start, size, count = struct.unpack_from("=40xQ10xHH", header)
    return bool(start + size * count > os.path.getsize(path))


def _release(lib: Any) -> tuple[int, ...]:
    return tuple(map(int, text(lib.collml_version()).split(".")[:2]))


def open_library(folder: str) -> Any:
    path = os.path.realpath(os.path.join(folder, native.LIBRARY_FILE))
    if not os.path.isfile(path):
        raise BuildError(
            f"{folder} is not a folder made by `collml compile`: it has no {native.LIBRARY_FILE}"
        )
    try:
        if _is_cut_short(path):
            raise OSError("the file is cut short")
        lib = ffi.dlopen(path)
        release = _release(lib)
        needed = ["model_name", "model_fingerprint", "predict_batch", "resolve", "fragment"]
        for name in [*needed, *(["predict_general"] if release > (0, 1) else [])]:
            getattr(lib, f"collml_{name}")
    except (OSError, ffi.error, ValueError) as error:
        raise BuildError(
            f"the library in {folder} is damaged, is not collml's, or is for another kind of "
            f"machine; run `collml compile` again ({error})"
        ) from None
    if release > _release(native.lib):
        raise BuildError(
            f"{folder} was compiled by collml {text(lib.collml_version())}, which is later than "
            f"this one; upgrade collml, or run `collml compile` again"
        )
    return lib
