"""`--out` replaces a file whole, and writes through to anything else."""

import os
import stat

import pytest
from collml.files import replacing, writing
from support import run

PREDICT = "collml predict --m-target 1 --mass-ratio 0.5 --v-ratio 2 --angle-deg 45"


def by_path(path):
    with replacing(path) as scratch:
        scratch.write_bytes(b"result")


def by_file(path):
    with writing(path) as file:
        file.write(b"result")


@pytest.mark.parametrize("write", [by_path, by_file])
def test_a_pipe_stays_a_pipe(tmp_path, write):
    os.mkfifo(pipe := tmp_path / "pipe")
    (link := tmp_path / "link").symlink_to(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(link)
        assert reader.read() == b"result"
    assert pipe.is_fifo()


@pytest.mark.parametrize("write", [by_path, by_file])
def test_a_file_keeps_its_links_and_permissions(tmp_path, write):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write(link)
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"result", 0o600)
    with pytest.raises(IsADirectoryError):
        write(tmp_path)


def test_the_shells_redirections(tmp_path):
    script = f"""
        {{ echo before; {PREDICT} --out /dev/stdout; echo after; }} > log
        {PREDICT} --out >(cat) | cat >> log
    """
    run("bash", "-ec", script, cwd=tmp_path)
    starts = [line.split(",")[0] for line in (tmp_path / "log").read_text().splitlines()]
    assert starts == ["before", "m_target", "1.0", "after", "m_target", "1.0"]
