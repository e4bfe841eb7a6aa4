import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from colloc_fast.common.errors import CollocError
from colloc_fast.files.outputs import check_output, open_output
from tests.cli.running import COLLOC, EXAMPLE, colloc
from tests.systems import WINDOWS, needs_devices, needs_links, needs_modes


def test_an_output_never_replaces_an_input(tmp_path):
    source = tmp_path / "corpus" / "a.tsv"
    source.parent.mkdir()
    source.touch()
    link = tmp_path / "link.tsv"
    (link.hardlink_to if WINDOWS else link.symlink_to)(source)
    for output in (source, link):
        for named in (source, source.parent):
            with pytest.raises(CollocError, match="also an input"):
                check_output(output, [named])


@needs_modes
def test_a_replaced_output_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.tsv"
    path.touch(0o600)
    with open_output(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_read_only_output_is_not_replaced(tmp_path):
    path = tmp_path / "final.tsv"
    path.write_text("kept")
    path.chmod(0o444)
    with pytest.raises(CollocError, match=r"final\.tsv is read-only"):
        check_output(path, [])
    with pytest.raises(CollocError, match=r"final\.tsv is read-only"), open_output(path):
        pass
    assert (os.listdir(tmp_path), path.read_text()) == (["final.tsv"], "kept")


def test_an_output_that_is_in_use_is_refused_early_and_costs_no_work_later(tmp_path, monkeypatch):
    def replace_as_windows_does(source, target, replace=os.replace):
        if path in (source, target):
            raise PermissionError
        replace(source, target)

    path = tmp_path / "結果.tsv"
    path.write_text("old")
    with (
        pytest.raises(CollocError, match="the result is in") as late,
        ExitStack() as excel,
        open_output(path) as stream,
    ):
        stream.write(b"new")
        excel.enter_context(path.open())
        if not WINDOWS:
            monkeypatch.setattr(os, "replace", replace_as_windows_does)
    [kept] = set(tmp_path.iterdir()) - {path}
    assert str(late.value).endswith(kept.name)
    assert (kept.suffix, kept.read_text(), path.read_text()) == (".tsv", "new", "old")
    with path.open(), pytest.raises(CollocError, match="is open in a program"):
        check_output(path, [])
    assert set(tmp_path.iterdir()) == {path, kept}


@needs_links
def test_an_unwritable_output_fails_before_the_corpus_is_read(tmp_path):
    # Unlike a folder without permission, this stops root too.
    (tmp_path / "out.tsv").symlink_to(tmp_path / "unmounted" / "out.tsv")
    message = colloc("mine", "missing.conllu", "-o", "out.tsv", cwd=tmp_path, status=1).stderr
    assert message.startswith("Error: out.tsv cannot be written")
    assert "partial" not in message


def test_the_next_run_removes_what_a_killed_one_left_but_not_a_running_one(tmp_path):
    path = tmp_path / "out.tsv"
    killed = (
        "import os, sys, pathlib; from colloc_fast.files.outputs import open_output\n"
        "with open_output(pathlib.Path(sys.argv[1])): os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed, path])
    [left] = tmp_path.iterdir()
    with open_output(path) as running:
        assert not left.exists()
        check_output(path, [])
        running.write(b"whole")
    assert (os.listdir(tmp_path), path.read_text()) == (["out.tsv"], "whole")


def test_checking_an_output_leaves_nothing(tmp_path):
    check_output(tmp_path / "out.tsv", [])
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("command", "name", "min_count"),
    [
        ("mine", "out.tsv", 3),
        ("mine", "out.xlsx", 3),  # the sheet does not fit
        ("mine", "out.xlsx", 1000),  # the sheet fits, and the rest of the workbook does not
        ("dictionary", "out.html", 10),
    ],
)
def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path, command, name, min_count):
    resource = pytest.importorskip("resource", reason="needs ulimit")

    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (tmp_path / name).write_text("old")
    arguments = command, EXAMPLE, "--min-count", min_count, "-o", tmp_path / name
    quiet = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    run = colloc(*arguments, status=1, preexec_fn=leave_little_room, env=quiet)
    [message] = run.stderr.splitlines()
    assert message.startswith(f"Error: {tmp_path / name} cannot be written (File too large)")
    assert (os.listdir(tmp_path), (tmp_path / name).read_text()) == ([name], "old")


@needs_devices
def test_a_full_disk_behind_standard_output_is_one_message(require):
    require(Path("/dev/full").exists(), "/dev/full")
    with open("/dev/full", "wb") as full:
        run = subprocess.run([*COLLOC, "mine", EXAMPLE], stdout=full, stderr=subprocess.PIPE)
    [message] = run.stderr.decode().splitlines()
    assert message.startswith("Error: standard output cannot be written (No space left")
    assert run.returncode == 1
