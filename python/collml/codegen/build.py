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

from collml.bundle import BUNDLE_FILE, Bundle
from collml.codegen.install import install_tree
from collml.codegen.model_source import model_source
from collml.errors import BuildError
from collml.runtime.library import Library, load
from collml.runtime.native import PACKAGE
from collml.training.probes import disagreement, probe_impacts
from collml.training.recipes import model_of

CHECKED_ROWS = 4000


def check_library(library: Library, bundle: Bundle) -> None:
    """Compares a compiled library with the Python model that it was made from."""
    impacts = probe_impacts(CHECKED_ROWS, bundle.provenance.ranges, bundle.own_inputs)
    expected = model_of(bundle).outcomes(impacts)._asdict()
    if difference := disagreement(impacts, library.outcomes(impacts), expected):
        raise BuildError(f"the library disagrees with the model: {difference}")


class Builder:
    """A scratch copy of the library's source. Later builds compile only the new model."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source = folder / "source"
        shutil.copytree(Path(PACKAGE, "source"), self.source, copy_function=shutil.copyfile)
        self._meson("setup", "build", "--prefix=/", "--libdir=lib", "--includedir=include")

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
        # The loader keeps libraries by path, so each build has a folder of its own.
        staged = Path(tempfile.mkdtemp(dir=self.folder))
        self._meson("install", "-C", "build", f"--destdir={staged}")
        bundle.save(staged / BUNDLE_FILE)
        check_library(load(staged), bundle)
        return staged


@contextmanager
def builder() -> Iterator[Builder]:
    with tempfile.TemporaryDirectory(prefix="collml-") as folder:
        yield Builder(Path(folder))


def compile_bundle(bundle: Bundle, out: str | Path) -> Library:
    """Build, check, and install into `out`. A failure leaves an earlier build as it was."""
    if Path(out).exists() and not Path(out).is_dir():
        raise BuildError(f"{out} is a file; name a folder to install into")
    model_of(bundle)  # refuses a damaged one before any work
    with builder() as scratch:
        install_tree(scratch.build(bundle), Path(out))
    return load(out)
