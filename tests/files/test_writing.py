"""A failed write leaves no half of a file, and a command that is cut off leaves no traceback."""

import errno
import json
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
    # Under a limit on file sizes, Python would leave cut-off bytecode that breaks later runs.
    command = [sys.executable, "-B", "-m", "exactgeo", *arguments]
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


CERTIFY = "certify", "icp-chain", "--p", "2", "--q", "2", "-o"


@pytest.mark.parametrize("output", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_added_to_and_holds_only_the_file(tmp_path, output):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        assert "certified" in start(tmp_path, *CERTIFY, output, stdout=stream).communicate()[1]
    first, certificate = log.read_text().split("\n", 1)
    assert (first, json.loads(certificate)["claim"]["iterations"]) == ("earlier", "6")
    assert set(contents(tmp_path)) == {"log", "p.csv"}


@pytest.mark.parametrize(
    ("output", "words"),
    [("kept", "read-only"), ("absent/c.json", "folder that exists"), ("new/", "must be a file")],
)
def test_a_bad_output_is_refused_before_the_work(cli, monkeypatch, output, words):
    monkeypatch.delattr("exactgeo.constructions.construction.build")
    Path("kept").write_text("old")
    Path("kept").chmod(0o444)
    assert cli(*CERTIFY, output).refused(words)
    with pytest.raises(OSError, match=words):
        write_file(output, "new")
    assert contents(Path()) == {"kept": "old"}


def test_termination_leaves_no_draft(tmp_path):
    script = """
import os, signal
from exactgeo.files.writing import write_file
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGTERM)
write_file(os.sys.argv[1], "whole")
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a"])
    assert (done.returncode, contents(tmp_path)) == (-signal.SIGTERM, {"a": "whole"})


def test_build_replaces_its_own_files_and_no_others(cli):
    icp, kmeans = ("build", "icp-paper", "--n", 2, "-o"), ("build", "kmeans-line", "--n", 4, "-o")
    assert cli(*kmeans, "out").code == cli(*icp, "out").code == 0
    assert {path.stem for path in Path("out").glob("*.csv")} == {"source", "target", "regions"}
    Path("out/points.csv").write_text("mine")
    before = contents(Path("out"))
    assert cli(*kmeans, "out").refused("out/points.csv exists")
    assert (cli(*icp, "out").code, contents(Path("out"))) == (0, before)
    Path("out/source.csv").write_text("edited")
    assert cli(*icp, "out").refused("out/source.csv exists")
    for folder in "-", "out/source.csv/below":
        assert cli(*icp, folder).refused("cannot be a folder")


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream_does_not_change_the_verdict(cli, tmp_path, closed):
    cli(*CERTIFY, "c.json")
    process = start(tmp_path, "check", "c.json", preexec_fn=lambda: os.close(closed))
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_a_pipe_gets_utf_8(tmp_path):
    legacy = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "σ" in start(tmp_path, "smooth", "-h", env=legacy, encoding="utf-8").communicate()[0]


def test_a_file_name_cannot_act_on_the_terminal(cli):
    name = "a\n\x1b[2J"
    Path(name).write_text("1\n2\n")
    for arguments in [
        ("kmeans", name, "--clusters", 1, "--certificate", name + ".json"),
        ("kmeans", name + "absent", "--clusters", 1),
        (*CERTIFY, name + ".json"),
        (*CERTIFY, name + "/absent"),
        ("report", name + ".json", "-o", name + ".html"),
        ("build", "icp-paper", "--n", 2, "-o", name + ".d"),
    ]:
        done = cli(*arguments)
        assert "\x1b" not in done.out + done.err
        assert r"a\n\x1b[2J" in done.out + done.err
