"""Builds a drop-in `libcollml` whose default model is a given bundle."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from collml.bundle import Bundle
from collml.codegen.check import check_library
from collml.codegen.model_source import model_source
from collml.errors import BuildError
from collml.files import replacing
from collml.runtime.library import Library, load
from collml.runtime.native import LIBRARY_FILE, PACKAGE
from collml.training.recipes import model_of

BUNDLE_FILE = "share/collml/model.json"


class Workshop:
    """A scratch copy of the library's source. Builds after the first are incremental."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source = folder / "source"
        shutil.copytree(Path(PACKAGE, "source"), self.source, copy_function=shutil.copyfile)

    def _meson(self, *arguments: str) -> None:
        # ninja is in this environment, which need not be active.
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
        done = subprocess.run(
            [sys.executable, "-m", "mesonbuild.mesonmain", *arguments],
            cwd=self.source,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise BuildError(f"the build failed; it needs gcc or clang:\n{done.stdout[-2000:]}")

    def build(self, bundle: Bundle) -> Path:
        """An installed tree whose library has been checked against the Python model."""
        (self.source / "csrc/generated/default.c").write_text(model_source(bundle, "default"))
        self._meson("setup", "build", "--prefix=/", "--libdir=lib", "--includedir=include")
        staged = self.folder / bundle.fingerprint
        self._meson("install", "-C", "build", f"--destdir={staged}")
        # The loader keeps libraries by path, so each model's file has a name of its own.
        versioned = (staged / LIBRARY_FILE).resolve()
        versioned.symlink_to(versioned.rename(f"{versioned}-{bundle.fingerprint}").name)
        bundle.save(staged / BUNDLE_FILE)
        check_library(load(staged), model_of(bundle))
        return staged


@contextmanager
def workshop() -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory(prefix="collml-") as folder:
        yield Workshop(Path(folder))


def compile_bundle(bundle: Bundle, out: str | Path) -> Library:
    """Build, check, and install into `out`. A failure leaves an earlier build as it was."""
    out = Path(out)
    with workshop() as shop:
        staged = shop.build(bundle)
        # The links that make the new library current go last.
        for file in sorted(staged.rglob("*"), key=lambda file: (file.is_symlink(), file)):
            if not file.is_dir():
                with replacing(out / file.relative_to(staged), follow=False) as scratch:
                    shutil.copy(file, scratch, follow_symlinks=False)
    current = (out / LIBRARY_FILE).resolve()
    for earlier in set(current.parent.glob("libcollml.so.*-*")) - {current}:
        earlier.unlink()
    return load(out)
