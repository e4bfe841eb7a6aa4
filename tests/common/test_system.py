"""Ways of Windows and macOS, in tests that hold on every system."""

import os
import subprocess
import sys
import unicodedata
import zipfile

import pytest

from colloc_fast.common import system
from colloc_fast.common.errors import InputError
from colloc_fast.common.memory import MAPPED_FROM, zeroed
from colloc_fast.files import paths
from colloc_fast.files.inputs import find_inputs, input_name, open_text
from tests.cli.running import COLLOC, EXAMPLE, colloc


def test_memory_is_the_least_of_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "CGROUP", tmp_path)
    (tmp_path / "memory.max").write_text("max\n")
    assert system.memory_limit() > 1 << 28
    (tmp_path / "memory.max").write_text("5000\n")
    assert system.memory_limit() == 5000


def test_large_arrays_start_blank_and_share_nothing():
    first, second = zeroed(MAPPED_FROM), zeroed(MAPPED_FROM)
    first[-1] = 1
    assert (first[-1], bytes(second)) == (1, bytes(MAPPED_FROM))


def test_patterns_are_expanded_without_a_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("論文[1]")
    for name in ("b.txt", "a.txt", "C.txt", "a.md", "._a.txt", "~$a.txt"):
        (tmp_path / "論文[1]" / name).touch()
    found = find_inputs(os.path.join("論文[1]", "*.txt"))
    assert found == ["論文[1]/C.txt", "論文[1]/a.txt", "論文[1]/b.txt"]
    assert find_inputs("*/?.md") == ["論文[1]/a.md"]
    with pytest.raises(InputError, match=r"\*\.pdf: no such file"):
        find_inputs("*.pdf")


def test_a_command_expands_its_inputs_and_not_its_query(tmp_path):
    (tmp_path / "a.conllu").write_bytes(EXAMPLE.read_bytes())
    colloc("index", "*.conllu", "-o", "a.colloc", cwd=tmp_path)
    refused = colloc("index", "*.colloc", "-o", "a.colloc", cwd=tmp_path, status=1)
    assert "is also an input" in refused.stderr
    found = colloc("find", "挙げ*", "a.*u", cwd=tmp_path).stdout
    (tmp_path / "挙げ足").touch()
    assert colloc("find", "挙げ*", "a.conllu", cwd=tmp_path).stdout == found


def test_decomposed_names_are_sorted_and_shown_as_composed_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["かん", "がい"]
    with zipfile.ZipFile("b.zip", "w") as archive:
        os.mkdir("a")
        for name in names:
            (tmp_path / "a" / unicodedata.normalize("NFD", name)).write_text("text")
            archive.writestr(unicodedata.normalize("NFD", name), "other text")
    names.sort()
    assert list(map(input_name, find_inputs("."))) == [
        f"./{folder}/{name}" for folder in ("a", "b.zip") for name in names
    ]


def test_on_macos_both_spellings_are_one_file(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "SPELLINGS_AGREE", True)
    typed, listed = (tmp_path / unicodedata.normalize(form, "が") for form in ("NFC", "NFD"))
    typed.touch()
    listed.touch()
    assert find_inputs([typed, listed]) == [typed.as_posix()]


def test_a_file_url_names_a_path(tmp_path):
    (file := tmp_path / "論文 1.txt").touch()
    assert find_inputs(file.as_uri()) == [file.as_posix()]


def test_an_archive_that_has_been_read_can_be_deleted(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("texts/a.txt", "text")
    [member] = find_inputs(tmp_path / "a.zip")
    with open_text(member) as file:
        assert file.read() == "text"
    (tmp_path / "a.zip").unlink()


def test_pipes_get_utf8_and_bare_line_feeds_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments, word in [(["show", "--help"], "示す"), (["mine", "無い.conllu"], "無い")]:
        run = subprocess.run([*COLLOC, *arguments], capture_output=True, env=environment)
        assert word.encode() in run.stdout + run.stderr
        assert b"\r" not in run.stdout + run.stderr


def test_a_closed_pipe_ends_a_command_quietly():
    unread, written = os.pipe()
    os.close(unread)
    with open(written, "wb") as pipe:
        run = subprocess.run([*COLLOC, "mine", EXAMPLE], stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (1, b"")


def test_workers_end_when_their_parent_is_killed():
    code = """if True:
        import os, time
        from colloc_fast.common.processes import process_pool
        with process_pool(1) as pool:
            pool.submit(print, "started", flush=True)
            time.sleep(600)
    """
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.readline().strip() == b"started"
        parent.kill()
        assert parent.communicate(timeout=120)[0] == b""  # a worker would keep the pipe open
