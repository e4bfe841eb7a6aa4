"""A real scheduler and real workers, started on loopback as docs/tutorial.md says."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from distributed import Client, WorkerPlugin

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def environment(source):
    return os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{Path(__file__).parent / 'fence'}"}


def command(package, *arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", package, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=environment(ROOT),
        timeout=300,
        **options,
    )


def said(run):
    return run.returncode, run.stdout, run.stderr


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Pool:
    """Its processes work in a folder of their own, so they cannot see relative paths."""

    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def _dask(self, *arguments, source=ROOT):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=self.folder,
                env=environment(source),
                stdout=log,
                stderr=log,
            )
        self.started.append(process)
        return process

    def workers(self):
        return sorted(self.client.nthreads())

    def add(self, count=1, source=ROOT):
        """Every other worker has two threads."""
        before = len(self.workers())
        for number in range(before, before + count):
            self._dask(
                "worker", self.address, "--no-nanny", "--nthreads", 1 + number % 2, source=source
            )
        wait_until(lambda: len(self.workers()) == before + count)

    def kill(self, worker):
        os.kill(self.client.run(os.getpid, workers=[worker])[worker], signal.SIGKILL)
        wait_until(lambda: worker not in self.workers())

    def resize(self, count):
        for worker in self.workers()[count:]:
            self.kill(worker)
        self.add(count - len(self.workers()))
        return self.client

    def doom(self, task):
        """The first worker to start such a task, with a result already in hand, is killed."""
        self.client.run(_install, _Doom(task, self.folder / f"killed-at-{task}"))

    def close(self):
        if hasattr(self, "client"):
            self.client.close()
        for process in self.started:
            process.kill()
            process.wait()


def _install(plugin, dask_worker):
    plugin.held = dask_worker.data
    dask_worker.plugins["doom"] = plugin


class _Doom(WorkerPlugin):
    def __init__(self, task, mark):
        self.task, self.mark = task, mark

    def transition(self, key, start, finish, **_):
        if finish == "executing" and key.startswith(self.task) and len(self.held):
            try:
                self.mark.touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)
