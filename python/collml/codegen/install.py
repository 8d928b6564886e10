"""Replaces all the files of an installed build in one step, and touches no other file.

The files lie in a folder under `STORE`, to which the link `current` there points. The paths that
users see, such as lib/libcollml.a, are links through `current`. Moving that one link therefore
switches them all, and a program that is killed at any moment leaves either build whole.
"""

import fcntl
import os
import shutil
import uuid
from pathlib import Path

STORE = "share/collml/builds"
# What only collml 0.1.0 installed: the shared library, under its model's fingerprint.
EARLIER_LIBRARIES = "lib/libcollml.so.0-" + "[0-9a-f]" * 16


def _files_of(tree: Path) -> list[Path]:
    return sorted(path.relative_to(tree) for path in tree.rglob("*") if not path.is_dir())


class _Installation:
    def __init__(self, out: Path) -> None:
        self.out = out
        (out / STORE).mkdir(parents=True, exist_ok=True)
        self.store = (out / STORE).resolve()
        self.current = self.store / "current"

    def unused_path(self) -> Path:
        return self.store / uuid.uuid4().hex[:16]

    def point(self, link: Path, target: str) -> None:
        scratch = self.unused_path()
        scratch.symlink_to(target)
        scratch.replace(link)

    def way_to(self, file: Path) -> str:
        return os.path.relpath(self.current / file, (self.out / file).parent.resolve())

    def is_linked(self, file: Path) -> bool:
        path = self.out / file
        return path.is_symlink() and os.readlink(path) == self.way_to(file)

    def link(self, files: list[Path]) -> None:
        """Makes each path a link through `current`, without changing what a reader finds there."""
        if self.current.is_symlink() and all(map(self.is_linked, files)):
            return
        found = self.unused_path()
        found.mkdir()
        for file in files:
            if (self.out / file).exists():
                (found / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.out / file, found / file)
        if self.current.exists() and not self.current.is_symlink():  # copied without its links
            self.current.rename(self.unused_path())
        self.point(self.current, found.name)
        for file in files:
            (self.out / file).parent.mkdir(parents=True, exist_ok=True)
            self.point(self.out / file, self.way_to(file))

    def tidy(self, files: list[Path]) -> None:
        for file in files:
            if self.is_linked(file) and not (self.out / file).exists():
                (self.out / file).unlink()
        for entry in set(self.store.iterdir()) - {self.current, self.current.resolve()}:
            if entry.is_symlink():
                entry.unlink()
            else:
                shutil.rmtree(entry, ignore_errors=True)


def install_tree(tree: Path, out: Path) -> None:
    installation = _Installation(out)
    lock = os.open(installation.store, os.O_RDONLY)
    files = _files_of(tree)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        files += filter(installation.is_linked, set(_files_of(installation.current)) - set(files))
        build = installation.unused_path()
        shutil.copytree(tree, build, symlinks=True)
        shutil.copymode(installation.store, build)
        installation.link(files)
        installation.point(installation.current, build.name)
        for library in out.glob(EARLIER_LIBRARIES):
            library.unlink()
    finally:
        installation.tidy(files)
        os.close(lock)
