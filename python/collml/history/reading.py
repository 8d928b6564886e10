"""From a file, in any format that collml has written, to records of the present format."""

import lzma
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import msgspec
from xopen import xopen

from collml.history import legacy
from collml.history.records import FORMAT_VERSION, LogError, Record, Version

LONGEST_LINE = 2**24  # bytes

Note = Callable[[str], None]
_decode = msgspec.json.Decoder(Record).decode


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    with path.open("rb") as raw, xopen(raw, "rb", threads=0) as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
                if len(line) == LONGEST_LINE:
                    raise LogError(f"line {number} is over {LONGEST_LINE >> 20} MB long")
                if not line.isspace():
                    yield number, line.removeprefix(BOM_UTF8)
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise LogError(f"the file cannot be read to its end: {error}") from None


def _record(line: bytes) -> Record:
    try:
        record: Record = _decode(line)
    except msgspec.ValidationError:
        version = msgspec.json.decode(line, type=Version).format_version
        if version > FORMAT_VERSION:
            raise LogError(f"the log has format {version}, which needs a newer collml") from None
        raise
    return record


def records_of(path: Path, note: Note) -> Iterator[tuple[int, Record]]:
    """Each record with the number of its line. `note` is told of what is left out."""
    lines = _lines(path)
    first = next(lines, None)
    if first is None:
        return
    if first[1].startswith(legacy.MERCURY_HEADER):
        old: legacy.OldLog | None = legacy.MercuryLog()
    else:
        old = legacy.ReboundLog() if legacy.REBOUND_MARK in first[1][:12] else None
        lines = chain([first], lines)
    for number, line in lines:
        try:
            if old and b'"record":' not in line:
                old.add(number, line)
                continue
            record = _record(line)
        except LogError:
            raise
        except (ValueError, RecursionError) as error:
            if number == first[0] and not line.startswith(b'{"'):
                raise LogError("this is not a log that collml wrote") from None
            if isinstance(error, msgspec.ValidationError) or next(lines, None):
                raise LogError(
                    f"line {number} is damaged ({error}); the lines above it can be read alone"
                ) from None
            note(f"the last line, {number}, is cut off or damaged, and was left out")
            break
        if old:
            yield from old.records(note, following=record)
            old = None
        yield number, record
    if old:
        yield from old.records(note)
