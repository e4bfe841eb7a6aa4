import os
import signal
import socket
import sys
import time
from pathlib import Path

import httpx
import pytest

from colloc_fast.server import listen
from tests.cli.running import EXAMPLE, colloc
from tests.server.serving import ROWS, serving, write_endless
from tests.systems import needs_signals, not_on_windows

ENDLESS = {"min_count": 2, "max_size": 7}


@pytest.fixture(scope="module")
def server():
    with serving(EXAMPLE) as server:
        yield server


@pytest.mark.parametrize("path", ["", "app.js", "api/overview", "api/lines?q=の&format=csv"])
def test_only_the_key_from_its_own_host_and_origin_gets_anything(server, path):
    origin, key = server.address.rstrip("/").rsplit("/", 1)
    port, get = origin.rsplit(":", 1)[1], server.client.get
    refused = [
        get(f"{origin}/{path}"),
        get(f"{origin}/{key[:-1]}/{path}"),
        get(f"{origin}/{key}0/{path}"),
        get(f"{origin}/鍵/{path}"),
        *(
            get(path, headers={"host": f"{host}:{port}"})
            for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example")
        ),
        *(
            get(path, headers={"origin": other})
            for other in ("http://evil.example", "null", "http://127.0.0.1")
        ),
    ]
    assert {(answer.status_code, answer.text) for answer in refused} == {(403, refused[0].text)}
    assert key not in refused[0].text
    for headers in ({}, {"origin": origin}, {"host": "localhost:1234"}):
        answer = get(path, headers=headers)
        assert answer.status_code == 200 and "set-cookie" not in answer.headers
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["cache-control"] == "no-store"


def test_it_listens_on_loopback_alone():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_no_file_can_be_named(server):
    for path in ("app.py", "page/app.js", "..%2Fapp.py", "api/_part", "api/__init__"):
        assert server.client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("view", "parameters", "message"),
    [
        ("lines", {"q": "(示す(を"}, "never closed"),
        ("lines", {}, "empty"),
        ("lines", {"q": "の", "sort": "up"}, "left, right"),
        ("lines", {"q": "の", "page": "-1"}, "whole number"),
        ("lines", {"q": "の", "sample": "9" * 5000}, "whole number"),
        ("lines", {"q": "の", "label": "text"}, "form, lemma or pos"),
        ("lines", {"q": "の", "where": "year"}, "FIELD=VALUE"),
        ("lines", {"q": "の", "format": "exe"}, "format"),
        ("line", {"q": "の", "line": 10**6}, "only"),
        ("lines", {"q": "の", "within": "[[["}, "JSON list"),
        ("keyness", {"where": "document!=a", "against": "document!=b"}, "groups share"),
        ("pick", {"q": "の", "nodes": "999:lemma"}, "pick some"),
        ("pick", {"q": "の", "nodes": "0:__class__"}, "picked by"),
        ("rates", {"q": "の", "by": "year"}, "no document has"),
        ("entry", {"word": " "}, "empty"),
        ("compare", {"word": "示す", "versus": "示す"}, "both words"),
        ("collocations", {"min_count": 0}, "must be from 1"),
        ("keyness", {}, "first group"),
        ("keyness", {"where": "file=papers.conllu"}, "reference corpus is empty"),
    ],
)
def test_bad_input_gets_a_message(server, view, parameters, message):
    answer = server.ask(view, 400, **parameters)
    assert message in (answer if isinstance(answer, dict) else answer.json())["error"]


def test_a_costly_query_is_stopped_and_the_server_lives(tmp_path):
    with serving(write_endless(tmp_path)) as server:
        assert "steps" in server.ask("fillers", 400, q=f"(list{'(?)' * 8})")["error"]
        assert server.ask("lines", q="(list)")["uses"] == ROWS


def test_long_work_can_be_cancelled_while_look_ups_go_on(tmp_path):
    with serving(write_endless(tmp_path)) as server:
        slow = server.client.get("api/collocations", params=ENDLESS)
        assert slow.status_code == 202 and slow.json()["description"] != "Waiting"
        queued = server.client.get("api/collocations", params={"max_size": 2})
        assert queued.json()["description"] == "Waiting"
        assert server.ask("lines", q="(list)")["uses"] == ROWS
        server.client.delete("api/collocations", params=ENDLESS)
        assert "rows" in server.ask("collocations", max_size=2)


@needs_signals
def test_ctrl_c_ends_it_in_the_middle_of_work(tmp_path):
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with serving(write_endless(tmp_path), preexec_fn=heed_interrupts) as server:
        assert server.client.get("api/collocations", params=ENDLESS).status_code == 202
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_a_taken_port_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        run = colloc("serve", EXAMPLE, "--port", port, "--no-browser", status=1)
    assert f"port {port} is taken" in run.stderr and not run.stdout


@not_on_windows("a shell script as the browser")
def test_the_browser_gets_a_ticket_for_one_visit_and_nothing_is_written(tmp_path):
    home, seen = tmp_path / "home", tmp_path / "seen"
    home.mkdir()
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" >{seen}.part && mv {seen}.part {seen}\n')
    browser.chmod(0o755)
    root = str(Path(__file__).parents[2])
    env = {**os.environ, "BROWSER": str(browser), "HOME": str(home), "TMPDIR": str(home)}
    env["PYTHONPATH"] = os.pathsep.join([root, *filter(None, sys.path)])
    with serving(EXAMPLE, env=env, cwd=home) as server:
        deadline = time.monotonic() + 30
        while not seen.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        ticket = seen.read_text()
        assert httpx.URL(server.address).path.strip("/") not in ticket
        assert server.client.get(ticket, follow_redirects=True).url == server.address
        assert server.client.get(ticket).status_code == 403
        untouched = home.stat().st_mtime_ns
        server.ask("lines", q="の", format="xlsx")
        assert home.stat().st_mtime_ns == untouched and not list(home.iterdir())
