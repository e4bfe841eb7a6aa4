"""The databases beside this file were written by the releases that name them.

That of 0.1.0 is from three files, `Store.add` and a search; that of 0.2.0 from a text and a table.
"""

import gzip
import os
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from colloc_fast.common.errors import CollocError
from taxonomy import Store, Taxonomy, harvest
from taxonomy.store.searches import Searches
from tests.systems import WINDOWS
from tests.taxonomy.helpers import contents

RELEASED = gzip.decompress(Path(__file__).with_name("release-0.1.0.db.gz").read_bytes())
KILLED = """
import os, sys
from taxonomy.store import Store, database, migration

def insert(*arguments, insert=migration.insert):
    insert(*arguments)
    os.kill(os.getpid(), 9)

database.CACHE_KIB, migration.BATCHES_AT_ONCE, migration.insert = 1, 4, insert
Store(sys.argv[1])
"""


@pytest.fixture
def old():
    with TemporaryDirectory() as folder:  # other users cannot enter pytest's
        Path(folder, "taxonomy.db").write_bytes(RELEASED)
        with chdir(folder):
            yield Path(folder, "taxonomy.db")


def kill_half_way(path):
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode in (9, -9)
    assert path.read_bytes() != RELEASED


def unupgraded(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA writable_schema = ON")  # for SQLite before 3.35
    return closing(connection)


@contextmanager
def read_only(folder):
    if WINDOWS:
        pytest.skip("needs Unix's permissions")
    for file in folder.iterdir():
        file.chmod(0o444)
    folder.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # nothing is read-only for root
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def evidence(store):
    return list(store.connection.execute("SELECT * FROM evidence"))


def documents(word, hypernym):
    with Store("taxonomy.db") as store:
        relations = Taxonomy(store, min_score=0).hypernyms(word)
    return sum(relation.documents for relation in relations if relation.hypernym == hypernym)


def test_every_sighting_and_search_is_kept(old):
    with unupgraded(old) as connection:
        sightings = connection.execute(
            "SELECT hyponym, head, text, name, pattern, doubts, local "
            "FROM evidence JOIN sentences ON sentences.id = sentence "
            "JOIN appearances USING (sentence) JOIN sources ON sources.id = source"
        ).fetchall()
    with Store(old) as store:
        kept = store.connection.execute(
            "SELECT hyponym, head, text, name, pattern, doubts, local "
            "FROM evidence JOIN statements USING (sentence) "
            "JOIN appearances USING (sentence) JOIN documents ON documents.id = document"
        ).fetchall()
        assert sorted(kept) == sorted(sightings)
        assert len(kept) > 15
        assert Searches(store.writer).query_results("wikipedia", '"such as owls"', 0)
        assert Searches(store.writer).page_outcome("https://example.org/gone") == "HTTP 404"
        assert Searches(store.writer).page_outcome("https://example.org/plain") is None
        assert [store.sightings(word)[0].is_fair for word in ("owl", "vole")] == [True, False]
        assert {source.extractor for source in store.sources()} == {"older"}
    assert (documents("heron", "bird"), documents("copper", "metal")) == (2, 2)


@pytest.mark.parametrize("state", ["closed", "killed", "with a log"])
@pytest.mark.parametrize("writable", [True, False])
def test_it_opens_whole_in_any_state(old, tmp_path, state, writable):
    (tmp_path / "plain.db").write_bytes(RELEASED)
    with Store(tmp_path / "plain.db") as store:
        expected = evidence(store)
    if state == "killed":
        kill_half_way(old)
    elif state == "with a log":  # as a stopped harvest left it
        with unupgraded(old) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    if writable:
        with Store(old) as store:
            assert evidence(store) == expected
        assert contents(old, sources=True) == contents(tmp_path / "plain.db", sources=True)
        assert old.read_bytes()[18:20] == b"\1\1"  # no write-ahead log
        return
    before = old.read_bytes()
    with read_only(old.parent):
        with Store(old) as store:
            assert evidence(store) == expected
        with pytest.raises(CollocError, match="written to"), Store(old) as store:
            store.forget("bay.txt")
        with pytest.raises(CollocError, match="written to"):
            Store(old, create=True)
    assert old.read_bytes() == before


def test_a_killed_upgrade_leaves_format_1(old):
    kill_half_way(old)
    with unupgraded(old) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    assert old.read_bytes() == RELEASED


def test_further_harvests_add_and_replace(old):
    Path("bay.txt").write_text("We saw mammals such as whales in the bay.")
    Path("new.txt").write_text("Shy birds such as herons stand still.")
    report = harvest(old.parent, old, jobs=1)
    assert [Path(replacement.file).name for replacement in report.replaced] == ["bay.txt"]
    assert (documents("whale", "fish"), documents("whale", "mammal")) == (0, 1)
    assert documents("heron", "bird") == 3


def test_a_document_that_is_read_otherwise_today_is_replaced(old, monkeypatch):
    with Store(old) as store:
        sentences = store.connection.execute(
            "SELECT text FROM documents JOIN appearances ON document = documents.id "
            "JOIN statements USING (sentence) WHERE name = 'bay.txt'"
        ).fetchall()
    monkeypatch.setattr("taxonomy.extraction.find_matches", lambda found, _: [[]] * len(found))
    Path("bay.txt").write_text("\n".join(text for (text,) in sentences))
    assert harvest("bay.txt", old, jobs=1).replaced == [("bay.txt", 0, len(sentences))]


def test_a_namesake_with_other_content_costs_nothing(old):
    Path("bay.txt").write_text("Rocks such as granite line the northern shore.")
    assert harvest("bay.txt", old, jobs=1).replaced == []
    assert documents("whale", "fish") == 1


def test_migrated_documents_are_forgotten_by_file_or_folder(old):
    with Store(old) as store:
        store.forget(["notes", "posts.jsonl", "first", "https://example.org/owls"])
        left = [source.source for source in store.sources()]
    assert left == ["bay.txt", "https://example.org/lake", "memo"]


@pytest.mark.parametrize("writable", [True, False])
def test_format_2_opens_whole(old, writable):
    old.write_bytes(gzip.decompress(Path(__file__).with_name("release-0.2.0.db.gz").read_bytes()))
    with unupgraded(old) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)
        expected = list(connection.execute("SELECT * FROM evidence"))
    with nullcontext() if writable else read_only(old.parent), Store(old) as store:
        assert evidence(store) == expected
        assert [source.documents for source in store.sources()] == [1, 2]


def test_format_2_keeps_a_column_that_it_did_not_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("s.csv").write_text("a,b\nWe fed birds such as owls.,I buy metals such as tin.\n")
    harvest("s.csv", text_field="a")
    with unupgraded("taxonomy.db") as connection, connection:
        connection.execute("UPDATE batches SET fields = NULL")
    harvest("s.csv", text_field="b")
    assert (documents("owl", "bird"), documents("tin", "metal")) == (1, 1)
