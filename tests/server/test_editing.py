"""The one route that writes."""

from contextlib import suppress
from itertools import count
from threading import Event, Thread

import httpx
import pytest

from colloc_fast.dictionary.editing.table import Decision, DecisionTable
from tests.cli.running import EXAMPLE
from tests.server.serving import serving


def put(server, row, to, **headers):
    body = {"query": row["query"], "seen": row["saved"], "to": to._asdict()}
    origin = {"origin": server.address.rsplit("/", 2)[0]}
    return server.client.put("api/decision", json=body, headers=headers or origin)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("editing") / "decisions.csv"


@pytest.fixture(scope="module")
def server(path):
    with serving(EXAMPLE, "--min-count", 3, "--decisions", path) as server:
        yield server


def test_only_our_own_page_may_write(server, path):
    row, before = server.ask("edit")["rows"][0], list(path.parent.iterdir())
    for headers in {"origin": "http://example.org"}, {"origin": "null"}, {"accept": "*/*"}:
        assert put(server, row, Decision("drop"), **headers).status_code == 403
    origin = server.address.rsplit("/", 2)[0]
    keyless = server.client.put(f"{origin}/api/decision", headers={"origin": origin})
    assert keyless.status_code == 403
    assert put(server, row, Decision("perhaps")).status_code == 400
    assert put(server, row | {"query": "(lemma=幻)"}, Decision("drop")).status_code == 400
    assert put(server, row, Decision("keep", note="x" * 2**20)).status_code == 400
    assert list(path.parent.iterdir()) == before


def test_entries_follow_the_decisions_and_a_second_tab_is_told(server):
    def is_listed():
        return row["query"] in str(server.ask("entry", word=row["headword"]))

    row = (before := server.ask("edit", has="役割を果たす"))["rows"][0]
    assert is_listed()
    assert put(server, row, Decision("drop")).status_code == 200
    assert not is_listed()
    assert server.ask("edit")["tally"][""] == before["tally"][""] - 1
    late = put(server, row, Decision("keep"))
    assert (late.status_code, late.json()["saved"]["decision"]) == (409, "drop")


def test_a_kill_during_saves_loses_none_that_was_confirmed(tmp_path):
    path, confirmed, is_under_way = tmp_path / "decisions.tsv", [], Event()
    path.write_text("query\tdecision\n" + "".join(f"(lemma=w{n})\tkeep\n" for n in range(3000)))

    def keep_saving():
        with suppress(httpx.TransportError):
            for number in count():
                row["saved"] = put(server, row, Decision("keep", note=str(number))).json()["saved"]
                confirmed.append(number)
                if number == 20:
                    is_under_way.set()

    with serving(EXAMPLE, "--decisions", path) as server:
        row = server.ask("edit")["rows"][0]
        (saver := Thread(target=keep_saving)).start()
        assert is_under_way.wait(60)
        server.process.kill()
        saver.join()
    *earlier, last = DecisionTable(path).records
    assert len(earlier) == 3000
    assert int(last.decision.note) - confirmed[-1] in (0, 1)
