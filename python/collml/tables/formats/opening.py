"""Recognises a file by how it starts, whatever its name, and hands it to the reader for it."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import IO, Any

from xopen import xopen

from collml.errors import TableError
from collml.tables.cells import Block, HeaderTest, Sheet
from collml.tables.formats.delimited import read_delimited

HEAD_BYTES = 1 << 16
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# These formats are read whole, and their readers need up to thirty times the file in memory.
LIMITS_MB = {"FITS": 200, "workbook": 20, "MRT": 20, "IPAC": 20, "VOTable": 20}
SIGNATURES = {
    "FITS": r"\ASIMPLE  =",
    "workbook": r"\APK\x03\x04",
    "VOTable": r"<VOTABLE\b",
    "ECSV": r"\A\s*# %ECSV",
    "MRT": r"(?im)^[# ]*Byte-by-byte Description",
    "IPAC": r"\A(?:\\.*\n|\n)*(?:\|.*\n){1,4}[^|\n]+$",
}


def _as_latin_1(error: Any) -> tuple[str, int]:
    """A file may be plain ASCII for megabytes before its first accent."""
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("collml.latin-1", _as_latin_1)


@contextmanager
def _reporting(name: str, kind: str) -> Iterator[None]:
    """The libraries raise errors of every class on a damaged file."""
    try:
        yield
    except (TableError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise TableError(f"{name} cannot be read as {kind}: {cause}") from None


def _reported(blocks: Iterator[Block], name: str) -> Iterator[Block]:
    with _reporting(name, "a table"):
        yield from blocks


def _split_part(path: str) -> tuple[str, str | None]:
    """`runs.xlsx[May]` is a sheet, and `runs.fits[2]` an extension."""
    found = re.fullmatch(r"(.+)\[(.+)\]", path)
    return (found[1], found[2]) if found and not os.path.exists(path) else (path, None)


def _whole(file: IO[bytes], name: str, kind: str) -> bytes:
    limit = LIMITS_MB[kind]
    content = file.read(limit * 10**6 + 1)
    if len(content) > limit * 10**6:
        raise TableError(f"{name} is over {limit} MB, the limit for its format; save it as CSV")
    return content


def _encoding(head: bytes) -> str:
    if head.isascii() and b"\0" not in head:  # the usual case, spared the detector's 60 ms
        return "utf-8"
    import chardet

    return chardet.detect(head, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def _read(file: io.BufferedReader, name: str, part: str | None, test: HeaderTest) -> Sheet:
    head = file.peek(HEAD_BYTES)
    decoding = (_encoding(head), "collml.latin-1")
    start = head.decode(*decoding).replace("\r\n", "\n")
    kind = next((k for k, sign in SIGNATURES.items() if re.search(sign, start, re.M)), "text")
    if part and kind not in ("FITS", "workbook"):
        raise TableError(f"{name}: only a workbook or a FITS file has parts to choose from")
    with _reporting(name, "a workbook (.xlsx)" if kind == "workbook" else kind):
        if kind == "workbook":
            from collml.tables.formats.workbook import read_workbook

            return read_workbook(_whole(file, name, kind), name, part, test)
        if kind == "text":
            if "\0" in start[:16]:
                raise TableError(f"{name} is in no format that collml reads; save it as CSV")
            return read_delimited(io.TextIOWrapper(file, *decoding), name, test)

        from collml.tables.formats import astronomical

        if kind == "ECSV":
            return astronomical.read_ecsv(io.TextIOWrapper(file, *decoding), name)
        content = _whole(file, name, kind)
        if kind == "FITS":
            return astronomical.read_fits(content, name, part)
        return astronomical.read_whole(content.decode(*decoding), name, kind)


@contextmanager
def open_file(path: str, test: HeaderTest) -> Iterator[Sheet]:
    """A table file, compressed or not; "-" is standard input."""
    name = "standard input" if path == "-" else path
    path, part = _split_part(path)
    with ExitStack() as stack:
        with _reporting(name, "a table"):
            unpacked: Any = stack.enter_context(xopen(path, "rb", threads=0))
            sheet = _read(io.BufferedReader(unpacked, HEAD_BYTES), name, part, test)
        yield replace(sheet, blocks=_reported(sheet.blocks, name))
