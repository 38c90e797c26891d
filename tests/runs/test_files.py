"""Every output is whole, a destination is tried first, and only our own files are ever removed."""

import errno
import os
import shutil
import subprocess

import pytest

import chronosim
from chronosim.outputs import check_file, check_folder, write_file, write_files
from tests.runs.helpers import PATIENCE, has_saved, posix_only, run, snapshot, started, wait_for


def test_a_failure_replaces_no_file_leaves_no_draft_and_names_the_file(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    write_files({first: "old", second: b"old"})
    before, calls = snapshot(tmp_path), []

    def fsync(_):
        if calls:
            raise OSError(errno.ENOSPC, "No space left on device")
        calls.append(1)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match=r"No space left.*second"):
        write_files({first: "new", second: "new"})
    assert snapshot(tmp_path) == before


def test_a_file_that_cannot_be_replaced_leaves_all_as_they_were(tmp_path, monkeypatch):
    """On Windows, a file that is open in a spreadsheet can't be."""
    write_files({tmp_path / name: "old" for name in ("page", "table.csv", "last")})
    before, replace = snapshot(tmp_path), os.replace

    def refuse(draft, target):
        if str(target).endswith(".csv"):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(OSError, match=r"denied.*table\.csv"):
        write_files({tmp_path / name: "new" for name in ("page", "figure", "table.csv", "last")})
    assert snapshot(tmp_path) == before


def test_a_folder_that_cannot_be_written_is_refused_at_the_first_try(tmp_path, monkeypatch):
    tries = []

    def refuse(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(chronosim.InputError, match="Access is denied"):
        check_folder(tmp_path)
    assert len(tries) == 1


@posix_only
def test_a_link_a_mode_and_a_pipe_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", "écus\n")
    assert (tmp_path / "real").read_bytes() == "écus\n".encode()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_file(tmp_path / "pipe")
        write_file(tmp_path / "pipe", "through")
        assert reader.read() == b"through"


def test_a_bad_destination_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    for check, path in [(check_file, ""), (check_file, "file/a"), (check_folder, "file"), (check_folder, "file/a")]:
        with pytest.raises(chronosim.InputError, match="Give another path"):
            check(tmp_path / path)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_resuming_removes_only_what_a_run_left_unfinished(copy):
    theirs = ["2024-06-export.parquet", "000000000-000000023.parquet.bak", "a.parquet.unfinished", "1-2.parquet"]
    ours = ["000000120-000000121.parquet", ".000000122-000000123.parquet.0123abcd.unfinished"]
    for name in theirs + ours:
        (copy / "results" / name).write_bytes(b"left")
    run(copy, "--resume", "--games", 31)
    assert sorted(file.name for file in (copy / "results").iterdir() if file.read_bytes() == b"left") == sorted(theirs)


@pytest.mark.parametrize("name", ["run.json", "journal.jsonl", "report/notes.txt"])
@pytest.mark.parametrize("flags", [(), ("--resume",)])
def test_a_new_run_writes_over_nobodys_file(tmp_path, name, flags):
    write_file(tmp_path / name, '{"format": 1, "version": 2}')
    run(tmp_path, *flags, code=2)
    assert (tmp_path / name).read_bytes() == b'{"format": 1, "version": 2}'


@posix_only
def test_a_run_whose_folder_is_deleted_stops_and_leaves_its_successor_alone(study, tmp_path):
    folder, gate = tmp_path / "run", tmp_path / "gate"
    gate.touch()
    env = {"MOODY_AFTER": "24", "MOODY_GATE": str(gate)}
    with started("run", *study, "--out", folder, "--workers", 1, env=env) as process:
        wait_for(lambda: has_saved(folder))
        shutil.rmtree(folder)
        run(folder, "--strategy", "random", "--games", 1)
        before = snapshot(folder)
        gate.unlink()
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 3
    assert "was deleted or moved" in message
    assert "--resume" not in message
    assert snapshot(folder) == before


@posix_only
def test_a_folder_whose_name_is_not_utf_8_is_refused_before_any_game(tmp_path):
    assert "isn't UTF-8" in run(tmp_path / os.fsdecode(b"caf\xe9"), code=2).stderr
    assert not list(tmp_path.iterdir())


@posix_only
def test_an_accented_folder_opens_where_the_locale_is_not_utf_8(copy):
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with started("replay", copy, 0, env=env) as process:
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, message


@posix_only
def test_a_closed_pipe_is_not_a_failed_check():
    reader, writer = os.pipe()
    os.close(reader)
    with started("strategies", stdout=writer, stderr=subprocess.PIPE) as process:
        os.close(writer)
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 141)
