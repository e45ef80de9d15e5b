"""A failed write leaves no half of a file, and a command that is cut off leaves no traceback."""

import errno
import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from exactgeo.files.writing import csv_text, write_file, write_files


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "full")])
def test_a_failure_in_the_second_file_changes_neither(tmp_path, monkeypatch, failure):
    (tmp_path / "a").write_text("old")
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == 2:
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(type(failure)):
        write_files({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert contents(tmp_path) == {"a": "old"}


def test_links_and_permissions_are_kept(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    write_file(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert contents(tmp_path) == {"file": "new", "link": "new"}
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_file(tmp_path / "pipe", "text")
    assert os.read(reader, 9) == b"text"
    os.close(reader)


def test_text_stays_text_in_a_spreadsheet():
    assert csv_text([["=1+1", "-3/7", -2, "a,b"]]) == '\'=1+1,-3/7,-2,"a,b"\n'


def start(folder, *arguments, **options):
    (folder / "p.csv").write_text("".join(f"{n}.5\n" for n in range(20)))
    command = [sys.executable, "-m", "exactgeo", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(command, cwd=folder, text=True, **options)


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_spares_the_old_certificate(tmp_path):
    (tmp_path / "c.json").write_text("old")
    arguments = "icp", "p.csv", "p.csv", "--certificate", "c.json"
    process = start(tmp_path, *arguments, preexec_fn=files_of_at_most(100))
    assert process.communicate() == ("", "error: c.json: File too large\n")
    assert process.returncode == 3
    assert {**contents(tmp_path), "p.csv": ""} == {"c.json": "old", "p.csv": ""}


def test_a_full_disk_leaves_whole_rows_of_a_sweep(tmp_path):
    arguments = "smooth", "icp", "p.csv", "p.csv", "--workers", "1"
    process = start(tmp_path, *arguments, preexec_fn=files_of_at_most(500))
    assert process.communicate() == ("", "error: sweep.csv: File too large\n")
    assert process.returncode == 3
    assert (tmp_path / "sweep.csv").read_text().endswith("max-iter=none\n")


def test_a_closed_pipe(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(tmp_path, "kmeans", "p.csv", "--clusters", "2", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 141)


def test_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "slow")
    process = start(
        tmp_path,
        *("icp", "p.csv", "slow", "--certificate", "c.json"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(tmp_path / "slow", "w"):  # opens once the command is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate(), process.returncode) == (("", "interrupted\n"), 130)
    assert not Path(tmp_path, "c.json").exists()
