"""Runs `colloc serve` as a user would."""

import subprocess
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

import httpx

from tests.cli.running import COLLOC, EXAMPLE

ROWS = 3000


class Server(NamedTuple):
    process: subprocess.Popen
    address: str  # with the key
    client: httpx.Client

    def ask(self, view, status=200, **parameters):
        """The answer, once any long work has ended."""
        while (answer := self.client.get(f"api/{view}", params=parameters)).status_code == 202:
            pass
        assert answer.status_code == status, answer.text
        return answer if "format" in parameters else answer.json()


@contextmanager
def serving(*arguments, **options):
    command = [*COLLOC, "serve", *map(str, arguments)]
    if "env" not in options:
        command.append("--no-browser")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8", **options) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield Server(process, address, client)
        finally:
            process.terminate()
        assert "Traceback" not in (said := process.stderr.read()), said


def dated_papers(folder):
    """The arguments for the example, with two papers in each year from 2001."""
    lines = EXAMPLE.read_text(encoding="utf-8").splitlines()
    names = [line.split(" = ")[1] for line in lines if line.startswith("# newdoc")]
    table = folder / "years.csv"
    rows = (f"{name},{2001 + at // 2}\n" for at, name in enumerate(names))
    table.write_text("document,year\n" + "".join(rows))
    return [EXAMPLE, "--metadata", table]


def write_endless(folder):
    """Lists that take minutes to mine, though little memory at first."""
    path = folder / "lists.trees"
    random = Random(0)
    rows = ((f"(w{item})" for item in random.sample(range(50), 45)) for _ in range(ROWS))
    path.write_text("".join(f"(list{''.join(items)})\n" for items in rows))
    return path
