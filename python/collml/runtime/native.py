"""Opens the shared library that ships inside the package."""

import os
import sys
from typing import Any

from collml.runtime._ffi import ffi as ffi

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
LIBRARY_FILE = os.path.join(
    "lib", "libcollml.dylib" if sys.platform == "darwin" else "libcollml.so"
)

lib: Any = ffi.dlopen(os.path.join(PACKAGE, LIBRARY_FILE))


def text(pointer: Any) -> str:
    """A string that the library returned."""
    return bytes(ffi.string(pointer)).decode()


def address_of(function: Any) -> int:
    """A function of a library, as the extension `_scalars` takes it."""
    return int(ffi.cast("uintptr_t", function))
