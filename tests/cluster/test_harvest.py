"""`taxonomy harvest --cluster`."""

import sqlite3
from contextlib import closing
from functools import partial

from tests.cluster.processes import command, said

taxonomy = partial(command, "taxonomy")


def tables(database):
    """Every row, but for the hyponyms' ids, which follow the order of writing."""
    pairs = "SELECT head, hyponym, h.sentences, p.sentences, patterns FROM pairs p JOIN hyponyms h"
    numbered = 'INSERT INTO "hyponyms"', 'INSERT INTO "pairs"'
    with closing(sqlite3.connect(database)) as connection:
        rows = {row for row in connection.iterdump() if not row.startswith(numbered)}
        return rows | set(connection.execute(f"{pairs} USING (id)"))


def test_harvesting_survives_a_worker_and_resumes(pool, shared, tmp_path):
    web, english = shared / "data" / "web", shared / "data" / "english"
    cut = tmp_path / "cut.xz"
    cut.write_bytes((english / "cues-simplewiki.jsonl.xz").read_bytes()[:300_000])
    files = [
        cut,
        english / "cues-openstax.jsonl.xz",
        web / "whirlwind.warc.gz",
        web / "wikipedia.html",
    ]
    for name in "alone", "together":
        (tmp_path / name).mkdir()
    pool.resize(3)
    pool.doom("use_piece")
    for _ in "first", "again":
        expected = taxonomy("harvest", *files, cwd=tmp_path / "alone")
        found = taxonomy("harvest", *files, "--cluster", pool.address, cwd=tmp_path / "together")
        assert said(found) == said(expected)
    assert "passed over" in found.stderr
    assert "cut.xz: the xz archive is truncated" in found.stderr
    assert len(pool.workers()) == 2
    for query in ["hyponyms", "animal"], ["senses", "mercury"], ["why", "iron", "metal"]:
        expected = taxonomy(*query, cwd=tmp_path / "alone", check=True)
        assert said(taxonomy(*query, cwd=tmp_path / "together")) == said(expected)
    alone, together = (tables(tmp_path / name / "taxonomy.db") for name in ("alone", "together"))
    assert list(alone ^ together)[:10] == []
