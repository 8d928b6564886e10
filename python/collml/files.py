"""Writing results so that an interruption leaves what was there before."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

MAX_LINKS = 40


def _descriptor(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    for _ in range(MAX_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which must be written to and never replaced."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    return special or _descriptor(path) is not None


def _open_stream(path: Path) -> BinaryIO:
    descriptor = _descriptor(path)  # opening it afresh would undo the shell's >>
    return path.open("wb") if descriptor is None else open(descriptor, "wb", closefd=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, and move it onto `path` if the block succeeds.

    A symbolic link at `path` stays, and the file behind it is replaced. A pipe or a device is
    sent the content.
    """
    if is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (scratch := Path(folder, path.name))
            with scratch.open("rb") as content, _open_stream(path) as stream:
                shutil.copyfileobj(content, stream)
        return
    path = Path(os.path.realpath(path))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a folder, not a file", str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".collml-") as folder:
        yield (scratch := Path(folder, path.name))
        if path.exists():
            shutil.copymode(path, scratch)
        os.replace(scratch, path)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """As `replacing`, but yields an open file, and a pipe gets each part as it is written."""
    if is_stream(path):
        with _open_stream(path) as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("wb") as file:
            yield file
