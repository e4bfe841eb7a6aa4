"""Small stores, the command, and a database's contents for comparing."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from taxonomy import Store, extract

DEMO = Path(__file__).parents[2] / "examples" / "animals-and-sports.txt"
COMMAND = [sys.executable, "-m", "taxonomy"]


def run(*arguments, stdin=None):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")


def pairs(text, **options):
    statements = extract("test", text, **options).statements
    return {(match.hyponym, match.hypernym) for _, matches in statements for match in matches}


def say(store, sentence, times=1):
    """Add the sentence, worded a little differently in each of so many documents."""
    known = store.connection.execute("SELECT count(*) FROM sources").fetchone()[0]
    store.add(
        extract(f"doc{n}", f"{sentence.removesuffix('.')}; see page {n}.")
        for n in range(known, known + times)
    )


def contents(database, sources=False):
    """All the evidence, in an order that does not depend on how it was harvested."""
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        tables = [
            "SELECT * FROM evidence",
            "SELECT sentence, min(text) FROM statements GROUP BY sentence",
            "SELECT head, hyponym, pairs.sentences, patterns, hyponyms.sentences "
            "FROM pairs JOIN hyponyms USING (id)",
        ]
        tables += sources * [
            "SELECT DISTINCT sentence, name FROM appearances JOIN documents ON id = document"
        ]
        return [sorted(connection.execute(sql)) for sql in tables]


def harvested_pairs(database):
    with Store(database) as store:
        return set(store.connection.execute("SELECT hyponym_spelling, head FROM evidence"))
