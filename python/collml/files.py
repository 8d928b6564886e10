"""Writing results so that an interruption leaves what was there before."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, follow: bool = True) -> Iterator[Path]:
    """Yield a scratch path of the same name, and move it onto `path` if the block succeeds.

    With `follow`, a symbolic link at `path` stays and the file behind it is replaced.
    """
    path = path.resolve() if follow else path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".collml-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        os.replace(scratch, path)
