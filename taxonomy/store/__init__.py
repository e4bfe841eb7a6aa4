"""The SQLite store: evidence with its sentences and sources, and finished work (schema.sql)."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from taxonomy.extraction import VERSION, Evidence, Pattern
from taxonomy.extraction.language import halves, head, is_under, query_keys
from taxonomy.store._sightings import Sighting, read_sightings
from taxonomy.store.evidence import Batch, Kind, Origin, document_of, select_in
from taxonomy.store.sources import Sources
from taxonomy.store.statements import pack

__all__ = ["Citation", "Sighting", "Store"]

_SIGHTING_COLUMNS = (
    *("hyponym", "head", "sentence", "document", "pattern", "doubts"),
    *("hyponym_spelling", "hypernym_spelling"),
    """CASE WHEN local THEN 1 ELSE (hyponym, document) IN
        (SELECT hyponym, document FROM samples JOIN pages USING (address) WHERE hyponym IN ({0}))
    IS TRUE END""",
)
# As `read_sightings` takes them. The primary key gives their order.
_SIGHTINGS = (
    "SELECT CAST("
    + " || x'ff' || ".join(f"group_concat({column}, x'ff')" for column in _SIGHTING_COLUMNS)
    + " AS BLOB) FROM evidence CROSS JOIN appearances USING (sentence) WHERE hyponym IN ({0})"
)


class Citation(NamedTuple):
    """A sentence that states a relation, the pattern that it uses, and where it is from."""

    hypernym: str
    pattern: Pattern
    sentence: str
    source: str


class Store(Sources):
    """A taxonomy database, which must exist unless `create` is set. Close it, or use `with`."""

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
        """What `finish_page` was told about the address, or None if it must be read (again)."""
        outcome: str | None = self._value(
            "SELECT outcome FROM pages WHERE address = ? AND (document IS NULL OR EXISTS "
            "(SELECT 1 FROM batches WHERE source = ? AND extractor = ? AND finished))",
            address,
            Origin.at(Kind.PAGE, address).id,
            VERSION,
        )
        return outcome

    def finish_page(self, address: str, outcome: str, evidence: Evidence | None = None) -> int:
        """Remember a search result and add its evidence, in one transaction; returns as `add`.

        A search picks its pages, so their evidence is no fair sample of a word's hypernyms.
        It supports the relations that it states, but counts against a word's other hypernyms
        only where `add_sample` ties the page to that word.
        """
        run = self.connection.execute
        with self.transaction():
            if evidence is None:  # a page that has gone since it was read keeps its evidence
                run("INSERT OR IGNORE INTO pages VALUES (?, ?, NULL)", (address, outcome))
                run("UPDATE pages SET outcome = ? WHERE address = ?", (outcome, address))
                return 0
            origin, document = (
                Origin.at(Kind.PAGE, address),
                document_of(evidence.source, pack(evidence.statements)),
            )
            run("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", (address, outcome, document.id))
            # A page's versions have one digest, so each replaces the last.
            return self.add_batches([Batch(origin, 0, 1, [document])])

    def add_sample(self, word: str, addresses: Iterable[str]) -> None:
        """Record that a search for the word's hypernyms gave these pages, fetched yet or not."""
        rows = [(key, address) for address in addresses for key in query_keys(word)]
        with self.transaction():
            self.connection.executemany("INSERT OR IGNORE INTO samples VALUES (?, ?)", rows)

    # Reading. Terms are given by key.

    def sightings(self, hyponym: str) -> list[Sighting]:
        """All the evidence about a hyponym, in order of head noun."""
        return self.sightings_of([hyponym])[0]

    def sightings_of(self, hyponyms: Sequence[str]) -> list[list[Sighting]]:
        """The same for each of up to 900, which is quicker than one by one."""
        places = ",".join(f"?{number + 1}" for number in range(len(hyponyms)))
        cells = self._value(_SIGHTINGS.format(places), *hyponyms)
        found = read_sightings(cells, self._heads) if cells else {}
        return [found.get(hyponym, []) for hyponym in hyponyms]

    @cached_property
    def _heads(self) -> dict[str, str]:
        return {}

    def sentences(self, hyponym: str) -> dict[int, str]:
        """The texts of a hyponym's sightings."""
        rows = self.connection.execute(
            "SELECT sentence, min(text) FROM evidence JOIN statements USING (sentence) "
            "WHERE hyponym = ? GROUP BY sentence",
            (hyponym,),
        )
        return dict(rows)

    def joined_names(self) -> list[str]:
        """The hyponyms that join two names and have been seen more than once."""
        sql = "SELECT hyponym FROM hyponyms WHERE sentences > 1 ORDER BY id"
        return [key for (key,) in self.connection.execute(sql) if halves(key)]

    def citations(self, hyponym: str, noun: str) -> list[Citation]:
        """The sentences that put the hyponym under a head noun, the clearest first.

        Each is cited once, from the smallest document that has it: a part before a joined copy.
        """
        rows = self.connection.execute(
            """SELECT evidence.sentence, doubts, text, pattern, hypernym_spelling, name
            FROM evidence CROSS JOIN appearances USING (sentence)
                CROSS JOIN documents ON documents.id = document
                CROSS JOIN statements
                    ON statements.sentence = evidence.sentence AND statements.id = statement
            WHERE hyponym = ? AND head = ? ORDER BY size, length(name), name, text""",
            (hyponym, noun),
        )
        originals: dict[tuple[int, int], tuple[int, int, str, int, str, str]] = {}
        for sentence, doubts, text, pattern, kind, name in rows:
            originals.setdefault(
                (sentence, pattern), (doubts, len(text), text, pattern, kind, name)
            )
        return [
            Citation(kind, Pattern(pattern), text, name)
            for _, _, text, pattern, kind, name in sorted(originals.values())
        ]

    def quotations(self, sentences: set[int]) -> dict[int, tuple[str, str]]:
        """Each sentence's text and source, as `citations` gives them."""
        sql = """SELECT appearances.sentence, text, name
            FROM appearances CROSS JOIN documents ON documents.id = document CROSS JOIN statements
                ON statements.sentence = appearances.sentence AND statements.id = statement
            WHERE appearances.sentence IN ({})
            ORDER BY 1, size DESC, length(name) DESC, name DESC, text DESC"""
        rows = select_in(self.connection, sql, sorted(sentences))
        return {sentence: (text, name) for sentence, text, name in rows}  # the last of each

    def member_counts(self, noun: str) -> str:
        """The column of each hyponym of a head noun, then its sentences there, then its patterns.

        The numbers come as one text, divided by commas, which is far quicker to read than rows.
        """
        sql = (
            "SELECT group_concat(id) || ',' || group_concat(sentences) || ',' || "
            "group_concat(patterns) FROM pairs WHERE head = ?"
        )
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

    def hyponyms_under(self, noun: str | None, enough_alone: Iterable[Pattern]) -> list[str]:
        """The hyponyms that have some head noun in two sentences or in one of these patterns.

        With a noun, only its own hyponyms, and also any that may have another noun twice.
        """
        patterns = sum(1 << pattern for pattern in enough_alone)
        sql = (
            "SELECT hyponym FROM hyponyms WHERE id IN "
            "(SELECT id FROM pairs WHERE ?1 IS NULL AND (sentences > 1 OR patterns & ?2))"
            if noun is None
            else "SELECT hyponym FROM pairs JOIN hyponyms USING (id) WHERE head = ?1 "
            "AND (pairs.sentences > 1 OR patterns & ?2 OR hyponyms.sentences > 2)"
        )
        rows = self.connection.execute(f"{sql} ORDER BY hyponym", (noun, patterns))
        return [key for (key,) in rows]

    def words_before(self, words: Iterable[str]) -> Counter[tuple[str, str]]:
        """For any word and one of these, the sentences where it stands before that one's first use.

        It reads every sentence.
        """
        spaced = [(word, f" {word} ") for word in words]
        # Python finds a word in a text far quicker than SQLite does.
        found = {
            (sentence, text.partition(whole)[0].rpartition(" ")[2], word)
            for sentence, text in self.connection.execute("SELECT sentence, text FROM statements")
            for word, whole in spaced
            if whole in text
        }
        return Counter([(before, word) for _, before, word in found])

    def is_searched(self) -> bool:
        """Whether most of the sentences were found by searching the Web."""
        # Sentences are in order of their digests, so the first are a fair sample.
        sql = (
            "SELECT avg(is_local) < 0.5 FROM "
            "(SELECT max(local) AS is_local FROM appearances GROUP BY sentence LIMIT 5000)"
        )
        return bool(self._value(sql))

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
        sql = "SELECT hyponym FROM hyponyms WHERE sentences >= max(?, 1) ORDER BY hyponym"
        return [key for (key,) in self.connection.execute(sql, (min_sentences,))]

    def head_keys(self) -> list[str]:
        sql = "SELECT DISTINCT head FROM pairs ORDER BY head"
        return [key for (key,) in self.connection.execute(sql)]
