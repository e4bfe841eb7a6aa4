"""Times a whole process. Needs GNU time, since a child of Python inherits its peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# An installed package has its bytecode, so a checkout is allowed to keep it too.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def colloc(*arguments):
    return [sys.executable, "-m", "colloc_fast", *arguments]


def released_colloc(*arguments):
    return ["env", f"PYTHONPATH={os.environ['RELEASE']}", *colloc(*arguments)]


def taxonomy(*arguments):
    return [sys.executable, "-m", "taxonomy", *arguments]


def measure(command, stdin=os.devnull, stdout=os.devnull, lines=None):
    """Run the command, or until it has written `lines`, in a scratch folder: some peers litter."""
    if lines:
        command = ["sh", "-c", f'"$@" | head -n {lines}', "sh", *command]
    with tempfile.TemporaryDirectory() as folder, open(stdin) as source, open(stdout, "w") as sink:
        report = Path(folder, "peak")
        start = time.perf_counter()
        run = subprocess.run(
            ["time", "-f", "%M", "-o", report, *map(str, command)],
            stdin=source,
            stdout=sink,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=ENVIRONMENT,
            text=True,
        )
        seconds = time.perf_counter() - start
        if run.returncode:
            raise SystemExit(f"{command} failed:\n{run.stderr}")
        return Cost(seconds, int(report.read_text()) / 1024)


def time_to_first_word(command):
    """The seconds until the command says anything on standard error, and how that starts."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=ENVIRONMENT
    ) as process:
        line = process.stderr.readline().decode()
        seconds = time.perf_counter() - start
        process.kill()
    return seconds, line.partition(":")[0].strip()
