"""From format 1. Its evidence is added anew, so that keys and sums are those of today."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from sqlite3 import Connection, sqlite_version_info

from taxonomy.extraction import Match, Pattern, Statement
from taxonomy.store.evidence import Batch, Document, Origin, OriginKind, insert
from taxonomy.store.statements import pack

EXTRACTOR = 1
BATCHES_AT_ONCE = 5000
_UNCHANGED = ("queries", "pages", "samples")
_CHANGED = ("sources", "sentences", "appearances", "evidence")


def set_aside(connection: Connection) -> None:
    """Make room for the new tables."""
    if sqlite_version_info < (3, 35):
        connection.execute("DELETE FROM sqlite_master WHERE name = 'count_evidence'")
    else:
        connection.execute("DROP TRIGGER count_evidence")
    for table in ("hyponyms", "pairs", "batches"):
        connection.execute(f"DROP TABLE {table}")
    for table in _UNCHANGED + _CHANGED:
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")


def carry_over(connection: Connection) -> None:
    """Fill the new tables, and drop the old."""
    for table in _UNCHANGED:
        connection.execute(f"INSERT INTO {table} SELECT * FROM old_{table}")
    # Release 0.1.0 said this of sound pages too, so they get another try.
    connection.execute("DELETE FROM pages WHERE outcome = 'badly compressed'")
    batches = _batches(connection)
    while some := list(islice(batches, BATCHES_AT_ONCE)):
        insert(connection, some)
    for table in _UNCHANGED + _CHANGED:
        connection.execute(f"DROP TABLE old_{table}")


def _batches(connection: Connection) -> Iterator[Batch]:
    addresses = dict(connection.execute("SELECT source, address FROM old_pages"))
    rows = connection.execute(
        """SELECT source, local, name, text, hyponym_spelling, hypernym_spelling, pattern, doubts
        FROM old_evidence CROSS JOIN old_appearances USING (sentence)
            CROSS JOIN old_sentences ON old_sentences.id = sentence
            CROSS JOIN old_sources ON old_sources.id = source
        ORDER BY source, local, sentence"""
    )
    for (source, local, name), document in groupby(rows, itemgetter(0, 1, 2)):
        address = addresses.get(source, name)
        origin = (
            Origin.at(OriginKind.MIGRATED, str(source), name)
            if local
            else Origin.at(OriginKind.PAGE, address)
        )
        statements = [
            Statement(text, [Match(row[4], row[5], Pattern(row[6]), row[7]) for row in matches])
            for text, matches in groupby(document, itemgetter(3))
        ]
        yield Batch(
            origin, 0, 1, [Document(source, name, pack(statements, EXTRACTOR))], extractor=EXTRACTOR
        )
