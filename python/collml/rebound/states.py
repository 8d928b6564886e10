"""The entries of a simulation's list of names that hold a collml state, of any format."""

import ctypes
from typing import Any

MARK = b"collml state "


def state_entries(sim: Any) -> list[int]:
    return [i for i in range(sim._N_name_list) if sim._name_list[i].startswith(MARK)]


def set_first_byte(sim: Any, entries: list[int], byte: int) -> None:
    """0 makes the entries empty, and the first byte of `MARK` brings them back."""
    for index in entries:
        ctypes.memset(ctypes.cast(sim._name_list, ctypes.POINTER(ctypes.c_void_p))[index], byte, 1)
