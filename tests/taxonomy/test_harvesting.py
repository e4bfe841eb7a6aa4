"""Any order, any number of cores and any interruption give the same database."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress

import pytest

from colloc_fast.common.errors import CollocError
from taxonomy import Store, Taxonomy, batches, extract, harvest
from taxonomy.store.searches import Searches
from tests.systems import needs_signals
from tests.taxonomy.helpers import COMMAND, DEMO, contents, run


def corpus(documents, items=3):
    """Random lists, in which some sentences recur in other documents with other punctuation."""
    chance = random.Random(0)
    kinds = ["birds", "tools", "small birds", "metals", "pets", "cities"]
    for number in range(documents):
        kind = chance.randrange(len(kinds))
        names = [f"Name{chance.randrange(9 * kind, 9 * kind + 5 * items)}" for _ in range(items)]
        text = f"We saw {kinds[kind]} such as {', '.join(names)}. "
        text += f"They had {kinds[kind]}{chance.choice(['', ','])} including {names[0]}."
        yield json.dumps({"id": f"doc{number}", "text": text}) + "\n"


def all_relations(database, method):
    with Store(database) as store:
        return list(Taxonomy(store, method, 0).relations())


def test_order_and_cores_make_no_difference(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 5000)
    monkeypatch.setattr("taxonomy.harvesting.PIECE_BYTES", 5000)
    lines = list(corpus(400))
    (tmp_path / "all").write_text("".join(lines))
    (tmp_path / "late").write_text("".join(lines[:150:-1]))
    (tmp_path / "early").write_text("".join(lines[:200]))
    harvest(tmp_path / "all", tmp_path / "one.db", jobs=1)
    harvest([tmp_path / "late", tmp_path / "early"], tmp_path / "two.db", jobs=2)
    one, two = tmp_path / "one.db", tmp_path / "two.db"
    assert contents(two, sources=True) == contents(one, sources=True)
    for method in ("default", "paper"):
        assert all_relations(two, method) == all_relations(one, method)


def test_a_second_harvest_does_no_work_unless_the_file_changed(tmp_path):
    text, database = tmp_path / "text", tmp_path / "a.db"
    text.write_bytes(DEMO.read_bytes())
    harvest(tmp_path, database)
    before = contents(database)
    report = harvest(tmp_path, database)  # the folder now holds the database too
    assert (report.documents, report.known_documents, report.failures) == (0, 1, [])
    assert contents(database) == before
    text.write_bytes(DEMO.read_bytes() + b"\nWe saw fish such as cod.")
    assert harvest(text, database).new_sightings == 1


def documents_of(database):
    with closing(sqlite3.connect(database)) as connection:
        sql = "SELECT sentence, documents.* FROM appearances JOIN documents ON id = document"
        return sorted(connection.execute(sql))


@pytest.mark.parametrize("name", ["a.jsonl", "a.tsv"])
def test_an_edit_is_read_with_its_neighbours_only_and_renumbers_the_rest(
    tmp_path, monkeypatch, name
):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1000)
    rows = [json.loads(line) for line in corpus(100)]
    for number, row in enumerate(rows):  # some ids look like the names that lines give
        row["id"] = ["", str(number), f"{name}:{number + 1}"][number % 3]
    rows += rows[20:60]  # and so some batches are equal
    if name == "a.tsv":
        lines = ["id\ttext", *(f"{row['id']}\t{row['text']}" for row in rows)]
    else:
        lines = list(map(json.dumps, rows))
    file, edited = tmp_path / name, tmp_path / "edited.db"
    versions = [lines, [*lines, lines[5]], [*lines[:2], lines[9], *lines[2:], lines[5]]]
    for number, version in enumerate([*versions, [lines[0], *lines[3:], lines[5]]]):
        file.write_text("\n".join(version) + "\n")
        report = harvest(file, edited, jobs=1)
        assert number == 0 or report.documents < 25
        harvest(file, fresh := tmp_path / f"{number}.db", jobs=1)
        assert contents(edited) == contents(fresh)
        assert documents_of(edited) == documents_of(fresh)


def finished_batches(database):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{database}?mode=rw", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM batches").fetchone()[0]
    return 0


@needs_signals
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_harvest_resumes(tmp_path, stop):
    text = "".join(line.replace('."}', "." + " Filler." * 200 + '"}') for line in corpus(1500, 20))
    database = tmp_path / "stopped.db"
    command = [*COMMAND, "harvest", "-", "--db", database, "-j", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(text.encode())  # the input stays open, so the run cannot finish
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not finished_batches(database) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(signal.Signals[stop])
        process.stdin.close()  # Python sees a signal that comes just before a read only after it
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert run("hyponyms", "bird", "--db", database).returncode == 0
    assert "harvested before" in run("harvest", "-", "--db", database, stdin=text).stderr
    run("harvest", "-", "--db", tmp_path / "whole.db", stdin=text)
    assert contents(database, sources=True) == contents(tmp_path / "whole.db", sources=True)


@needs_signals
def test_a_wait_for_a_lock_can_be_interrupted_and_goes_on_when_it_is_freed(tmp_path):
    path = tmp_path / "a.db"
    with Store(path, create=True) as store, Store(path, create=True) as other:
        other.connection.execute("BEGIN IMMEDIATE")
        # The handler frees the lock, so the write succeeds only if signals are seen while it waits.
        before = signal.signal(signal.SIGUSR1, lambda *_: other.connection.rollback())
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGUSR1)).start()
        try:
            assert store.add([extract("a", "We saw birds such as owls.")]) == 1
        finally:
            signal.signal(signal.SIGUSR1, before)


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(KeyError), store.transaction():
        Searches(store.writer).finish_page(
            "http://a/", "read", extract("a", "We saw birds such as owls.")
        )
        raise KeyError
    assert (Searches(store.writer).page_outcome("http://a/"), store.hyponym_keys()) == (None, [])


def test_searches_are_remembered(store):
    assert Searches(store.writer).query_results("wiki", "such as owls", 1) is None
    Searches(store.writer).finish_query("wiki", "such as owls", 1, [])
    assert Searches(store.writer).query_results("wiki", "such as owls", 1) == []
    Searches(store.writer).finish_page("http://a/", "HTTP 404")
    assert Searches(store.writer).page_outcome("http://a/") == "HTTP 404"


@pytest.mark.parametrize("create", [False, True])
@pytest.mark.parametrize("kind", ["text", "byte", "other database", "newer"])
def test_another_file_is_refused_and_left_alone(tmp_path, kind, create):
    path = tmp_path / "file"
    if kind in ("text", "byte"):
        path.write_text("notes\n" * 100 if kind == "text" else "x")
    else:
        if kind == "newer":
            Store(path, create=True).close()
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("CREATE TABLE mine (x); PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(CollocError, match="upgrade" if kind == "newer" else "not a taxonomy"):
        Store(path, create=create)
    assert path.read_bytes() == before
