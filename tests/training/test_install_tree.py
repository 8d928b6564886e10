"""A compiled folder changes all at once or not at all."""

import itertools
import os
import shutil

import pytest
from collml.codegen import install
from collml.codegen.install import STORE, install_tree

FILES = ("lib/libcollml.a", "lib/libcollml.so.0", "share/collml/model.json", "include/collml.h")
SEEN = (*FILES, "lib/libcollml.so", "include/new.h", "include/dropped.h")


def tree(folder, text, *more):
    for name in (*FILES, *more):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "lib/libcollml.so").symlink_to("libcollml.so.0")
    return folder


def contents(folder):
    return {name: (folder / name).read_text() for name in SEEN if (folder / name).exists()}


def earlier_build(kind, folder):
    if kind == "of 0.1.0":
        versioned = tree(folder, "old") / "lib/libcollml.so.0"
        versioned.symlink_to(versioned.rename(f"{versioned}-{'a1' * 8}").name)
    elif kind == "copied without links":
        install_tree(tree(folder.parent / "old", "old"), folder.parent / "first")
        shutil.copytree(folder.parent / "first", folder)
    elif kind == "installed":
        install_tree(tree(folder.parent / "old", "old", "include/dropped.h"), folder)
    (folder / "lib").mkdir(parents=True, exist_ok=True)
    (folder / "lib/mine").write_text("mine")
    return folder


@pytest.mark.parametrize("kind", ["none", "of 0.1.0", "installed", "copied without links"])
@pytest.mark.parametrize("killed", [False, True])
def test_a_stop_at_any_step_leaves_one_whole_build(tmp_path, monkeypatch, kind, killed):
    new = tree(tmp_path / "new", "new", "include/new.h")
    replace = os.replace
    for stop in itertools.count():
        out = earlier_build(kind, tmp_path / str(stop) / "out")
        before, steps = contents(out), iter(range(stop))

        def failing(*paths, steps=steps):
            if next(steps, None) is None:
                raise KeyboardInterrupt
            replace(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", failing)
            if killed:
                patch.setattr(install._Installation, "tidy", lambda *_: None)
            try:
                install_tree(new, out)
                break
            except KeyboardInterrupt:
                assert contents(out) == before
        install_tree(new, out)
        assert contents(out) == contents(new)
        assert (out / "lib/mine").read_text() == "mine"
        assert len(list((out / STORE).iterdir())) == 2
        assert all(path.exists() for path in out.rglob("*"))
        assert not list(out.glob(install.EARLIER_LIBRARIES))
    assert stop > len(FILES)
    assert contents(out) == contents(new)


def test_a_folder_in_the_way_changes_nothing_and_a_build_can_be_moved(tmp_path):
    out = earlier_build("of 0.1.0", tmp_path / "out")
    new = tree(tmp_path / "new", "new", "include/new.h")
    (out / "include/new.h/mine").mkdir(parents=True)
    with pytest.raises(OSError, match=r"new\.h"):
        install_tree(new, out)
    shutil.rmtree(out / "include/new.h")
    assert set(contents(out).values()) == {"old"}
    install_tree(new, out)
    assert contents(out.rename(tmp_path / "moved")) == contents(new)
