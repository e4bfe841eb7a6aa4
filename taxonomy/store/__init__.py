"""The SQLite store: evidence with its sentences and sources, and finished work (schema.sql)."""

from __future__ import annotations

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any, NamedTuple

from taxonomy.extraction import Evidence, Pattern, Source
from taxonomy.extraction.sentences import wording
from taxonomy.extraction.terms import head, is_under, query_keys, term_key
from taxonomy.store.database import Database


class Sighting(NamedTuple):
    """One sentence's evidence about a hyponym, in one source."""

    head: str
    sentence: int
    source: int
    pattern: int
    doubts: int
    hyponym: str  # as spelt
    hypernym: str  # as spelt
    is_fair: bool  # not picked by a search for some other word


class Citation(NamedTuple):
    hypernym: str
    pattern: Pattern
    sentence: str
    source: str


def digest(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8], signed=True)


def _source_row(source: str | Source) -> tuple[int, str]:
    name, key = (source, source) if isinstance(source, str) else source
    return digest(key.encode()), name


class Store(Database):
    def add(self, documents: Iterable[Evidence], *, local: bool = True) -> int:
        """Add documents' evidence in one transaction. Returns how many sightings were new."""
        sources, sentences, appearances, evidence = [], [], [], []
        for document in documents:
            source, name = _source_row(document.source)
            if document.statements:
                sources.append((source, name))
            for text, matches in document.statements:
                sentence = digest(wording(text).encode())
                sentences.append((sentence, text))
                appearances.append((sentence, source, local))
                for word, kind, pattern, doubts in matches:
                    keys = term_key(word), head(term_key(kind))
                    evidence.append((*keys, sentence, int(pattern), doubts, word, kind))
        for rows in (sources, sentences, appearances, evidence):
            rows.sort()  # so that each page of the file is visited once
        run = self.connection.executemany
        with self.transaction():
            run(
                "INSERT INTO sources VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name "
                "WHERE (length(excluded.name), excluded.name) < (length(name), name)",
                sources,
            )
            run(
                "INSERT INTO sentences VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET text = excluded.text WHERE excluded.text < text",
                sentences,
            )
            run(
                "INSERT INTO appearances VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET local = 1 WHERE excluded.local",
                appearances,
            )
            added = run("INSERT OR IGNORE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)", evidence)
            new = added.rowcount
            if new < len(evidence):  # of a copy's readings, keep the same one in any order
                run(
                    "UPDATE evidence SET (doubts, hyponym_spelling, hypernym_spelling) = "
                    "(?5, ?6, ?7) WHERE (hyponym, head, sentence, pattern) = (?1, ?2, ?3, ?4) "
                    "AND (?5, ?6, ?7) < (doubts, hyponym_spelling, hypernym_spelling)",
                    evidence,
                )
        return new

    def has_batch(self, batch: int) -> bool:
        return self._value("SELECT 1 FROM batches WHERE id = ?", batch) is not None

    def finish_batch(self, batch: int) -> None:
        self.connection.execute("INSERT OR IGNORE INTO batches VALUES (?)", (batch,))

    # Remembered searches.

    def query_results(self, engine: str, query: str, page: str | int) -> Any:
        """What `finish_query` was given for this page or cursor of a query, or None."""
        sql = "SELECT results FROM queries WHERE (engine, query, page) = (?, ?, ?)"
        results = self._value(sql, engine, query, str(page))
        return None if results is None else json.loads(results)

    def finish_query(self, engine: str, query: str, page: str | int, results: object) -> None:
        """Remember a page of results: anything that JSON can hold."""
        row = engine, query, str(page), json.dumps(results)
        self.connection.execute("INSERT OR REPLACE INTO queries VALUES (?, ?, ?, ?)", row)

    def page_outcome(self, address: str) -> str | None:
        """What `finish_page` was told about the address, or None."""
        outcome: str | None = self._value("SELECT outcome FROM pages WHERE address = ?", address)
        return outcome

    def finish_page(self, address: str, outcome: str, evidence: Evidence | None = None) -> int:
        """Remember a search result and add its evidence, in one transaction; returns as `add`.

        A search picks its pages, so their evidence is no fair sample of a word's hypernyms.
        It supports the relations that it states, but counts against a word's other hypernyms
        only where `add_sample` ties the page to that word.
        """
        source = _source_row(evidence.source)[0] if evidence else None
        with self.transaction():
            self.connection.execute(
                "INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", (address, outcome, source)
            )
            return self.add([evidence] if evidence else [], local=False)

    def add_sample(self, word: str, addresses: Iterable[str]) -> None:
        """Record that a search for the word's hypernyms gave these pages, fetched yet or not."""
        rows = [(key, address) for address in addresses for key in query_keys(word)]
        with self.transaction():
            self.connection.executemany("INSERT OR IGNORE INTO samples VALUES (?, ?)", rows)

    # Reading. Terms are given by key.

    def sightings(self, hyponym: str) -> list[Sighting]:
        """All the evidence about a hyponym, in a fixed order."""
        rows = self.connection.execute(
            """SELECT head, sentence, source, pattern, doubts, hyponym_spelling, hypernym_spelling,
                local OR source IN
                    (SELECT source FROM samples JOIN pages USING (address) WHERE hyponym = ?1)
                IS TRUE
            FROM evidence JOIN appearances USING (sentence)
            WHERE hyponym = ?1 ORDER BY head, sentence, pattern, source""",
            (hyponym,),
        )
        return list(map(Sighting._make, rows))

    def sentences(self, hyponym: str) -> dict[int, str]:
        """The texts of a hyponym's sightings."""
        sql = "SELECT id, text FROM evidence JOIN sentences ON id = sentence WHERE hyponym = ?"
        return dict(self.connection.execute(sql, (hyponym,)))

    def joined_names(self) -> list[str]:
        """The hyponyms that hold "and" and have been seen more than once."""
        sql = "SELECT hyponym FROM hyponyms WHERE instr(hyponym, ' and ') AND sentences > 1"
        return [key for (key,) in self.connection.execute(sql)]

    def citations(self, hyponym: str, noun: str) -> list[Citation]:
        """The sentences that put the hyponym under a head noun, the clearest first."""
        rows = self.connection.execute(
            """SELECT DISTINCT hypernym_spelling, pattern, text, name
            FROM evidence JOIN appearances USING (sentence)
                JOIN sentences ON sentences.id = sentence JOIN sources ON sources.id = source
            WHERE hyponym = ? AND head = ? ORDER BY doubts, length(text), text, pattern, name""",
            (hyponym, noun),
        )
        return [Citation(kind, Pattern(pattern), *rest) for kind, pattern, *rest in rows]

    def member_counts(self, noun: str) -> str:
        """The column of each hyponym of a head noun, then its sentences there.

        The numbers come as one text, divided by commas, which is far quicker to read than rows.
        """
        sql = "SELECT group_concat(id) || ',' || group_concat(sentences) FROM pairs WHERE head = ?"
        return self._value(sql, noun) or ""

    def column_counts(self) -> str:
        """In the same form, the sentences of each hyponym, by column from 1."""
        sql = "SELECT group_concat(sentences) FROM (SELECT sentences FROM hyponyms ORDER BY id)"
        return self._value(sql) or ""

    def members_in_two_patterns(self, noun: str, patterns: Iterable[Pattern]) -> list[int]:
        """The columns, rising, of the head noun's hyponyms seen in two or more of the patterns."""
        rows = self.connection.execute(
            "SELECT id FROM pairs WHERE head = ?1 AND patterns & ?2 & ((patterns & ?2) - 1) "
            "ORDER BY id",
            (noun, sum(1 << pattern for pattern in patterns)),
        )
        return [column for (column,) in rows]

    def column(self, hyponym: str) -> int:
        """The hyponym's place in vectors."""
        return self._value("SELECT id FROM hyponyms WHERE hyponym = ?", hyponym) or 0

    def hyponyms_under(self, noun: str) -> list[tuple[str, int, int]]:
        """Each hyponym of a head noun, with its sentences there and those in all."""
        return self.connection.execute(
            "SELECT hyponym, pairs.sentences, hyponyms.sentences "
            "FROM pairs JOIN hyponyms USING (id) WHERE head = ?",
            (noun,),
        ).fetchall()

    def hyponym_count(self, key: str, noun: str | None = None) -> int:
        """How many sentences give the term a hypernym: any, or one with this head noun."""
        if noun is None:
            return self._value("SELECT sentences FROM hyponyms WHERE hyponym = ?", key) or 0
        sql = "SELECT count(*) FROM evidence WHERE hyponym = ? AND head = ?"
        return self._value(sql, key, noun) or 0

    def hypernym_count(self, key: str) -> int:
        """How many sentences give a hyponym to the term or to a compound of it."""
        if key == head(key):
            return self._value("SELECT sum(sentences) FROM pairs WHERE head = ?", key) or 0
        rows = self.connection.execute(
            "SELECT hypernym_spelling FROM pairs CROSS JOIN hyponyms USING (id) "
            "CROSS JOIN evidence USING (hyponym, head) WHERE pairs.head = ?",
            (head(key),),
        )
        return sum(is_under(spelling, key) for (spelling,) in rows)

    def hyponym_keys(self, min_sentences: int = 1) -> list[str]:
        sql = "SELECT hyponym FROM hyponyms WHERE sentences >= ? ORDER BY hyponym"
        return [key for (key,) in self.connection.execute(sql, (min_sentences,))]

    def head_keys(self) -> list[str]:
        sql = "SELECT DISTINCT head FROM pairs ORDER BY head"
        return [key for (key,) in self.connection.execute(sql)]

    def _value(self, sql: str, *parameters: object) -> Any:
        row = self.connection.execute(sql, parameters).fetchone()
        return row[0] if row else None
