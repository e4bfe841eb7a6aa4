"""Runs `colloc` as a user would."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

COLLOC = [sys.executable, "-m", "colloc_fast"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "papers.conllu"


def colloc(*arguments, status=0, **options):
    run = subprocess.run(
        [*COLLOC, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert run.returncode == status, run.stderr
    assert "Traceback" not in run.stderr
    return run


def rows_of(tsv):
    header, *lines = (line.split("\t") for line in tsv.split("\n")[:-1])
    return [dict(zip(header, line, strict=True)) for line in lines]


def on_terminal(*arguments):
    """All that the command shows, with standard output and standard error on one terminal."""
    termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    shown = b""
    env = os.environ | {"COLUMNS": "120"}  # importing readline sets it behind Python's back
    with subprocess.Popen([*COLLOC, *map(str, arguments)], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end is closed
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()
