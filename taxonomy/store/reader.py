"""Reading a taxonomy database. Terms are given by key."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from colloc_fast.files.inputs import PathName, is_private_path
from taxonomy.extraction import VERSION, Evidence, Pattern
from taxonomy.extraction.language import halves, head, is_under
from taxonomy.store._sightings import Sighting
from taxonomy.store.database import Database
from taxonomy.store.evidence import select_in
from taxonomy.store.writer import Forgotten, Writer

_SIGHTINGS = """SELECT hyponym, head, sentence, document, pattern, doubts, hyponym_spelling,
        hypernym_spelling, local OR EXISTS (SELECT 1 FROM samples JOIN pages USING (address)
            WHERE (samples.hyponym, pages.document) = (evidence.hyponym, appearances.document))
    FROM evidence CROSS JOIN appearances USING (sentence) WHERE hyponym IN ({})
    ORDER BY hyponym, head, sentence, pattern, statement, document"""
_SOURCE_NAME = """(SELECT sources.name FROM batches CROSS JOIN sources ON sources.id = source
    WHERE batches.id = batch)"""


class Citation(NamedTuple):
    """A sentence that states a relation, the pattern that it uses, and where it is from."""

    hypernym: str
    pattern: Pattern
    sentence: str
    source: str


class Harvested(NamedTuple):
    """What the store holds of a source."""

    source: str  # a file's full path, a page's address, or a name
    kind: str
    documents: int
    sentences: int  # that state a relation
    extractor: str  # "current", or "older" if harvesting it again may read more


class Store:
    """A taxonomy database, which must exist unless `create` is set. Close it, or use `with`."""

    def __init__(self, path: PathName, *, create: bool = False) -> None:
        self._database = database = Database(path, create=create)
        self.path, self.connection = database.path, database.connection
        self.transaction, self._value = database.transaction, database.value
        self.writer = Writer(database)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self._database.close(error)

    def add(self, documents: Iterable[Evidence]) -> int:
        """Add documents' evidence in one transaction. Returns how many sightings were new."""
        return self.writer.add(documents)

    def forget(self, names: PathName | Iterable[PathName]) -> Forgotten:
        """Take out the evidence of files, folders, pages, or documents as `why` names them.

        If a name means nothing or is ambiguous, nothing is taken out.
        """
        return self.writer.forget(names)

    def sources(self) -> list[Harvested]:
        """What has been harvested, by name."""
        rows = self.connection.execute(
            """SELECT CASE kind WHEN 'file' THEN place ELSE name END, kind, sum(documents),
                (SELECT count(DISTINCT sentence) FROM batches AS own
                    CROSS JOIN appearances ON batch = own.id WHERE own.source = sources.id),
                CASE WHEN min(extractor) < ? THEN 'older' ELSE 'current' END
            FROM sources JOIN batches ON source = sources.id GROUP BY sources.id ORDER BY 1, 2""",
            (VERSION,),
        )
        return list(map(Harvested._make, rows))

    def sightings(self, hyponym: str) -> list[Sighting]:
        """All the evidence about a hyponym, in order of head noun."""
        return self.sightings_of([hyponym])[0]

    def sightings_of(self, hyponyms: Sequence[str]) -> list[list[Sighting]]:
        """The same for each, which is quicker than one by one."""
        found: dict[str, list[Sighting]] = {hyponym: [] for hyponym in hyponyms}
        for row in select_in(self.connection, _SIGHTINGS, found):
            found[row[0]].append(Sighting(*row[1:]))
        return [found[hyponym] for hyponym in hyponyms]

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
            f"""SELECT evidence.sentence, doubts, text, pattern, hypernym_spelling, name,
                {_SOURCE_NAME}
            FROM evidence CROSS JOIN appearances USING (sentence)
                CROSS JOIN documents ON documents.id = document
                CROSS JOIN statements
                    ON statements.sentence = evidence.sentence AND statements.id = statement
            WHERE hyponym = ? AND head = ? ORDER BY size, length(name), name, text""",
            (hyponym, noun),
        )
        originals: dict[tuple[int, int], tuple[int, int, str, int, str, str]] = {}
        for sentence, doubts, text, pattern, kind, name, source in rows:
            originals.setdefault(
                (sentence, pattern), (doubts, len(text), text, pattern, kind, _cited(name, source))
            )
        return [
            Citation(kind, Pattern(pattern), text, name)
            for _, _, text, pattern, kind, name in sorted(originals.values())
        ]

    def quotations(self, sentences: set[int]) -> dict[int, tuple[str, str]]:
        """Each sentence's text and source, as `citations` gives them."""
        sql = f"""SELECT appearances.sentence, text, name, {_SOURCE_NAME}
            FROM appearances CROSS JOIN documents ON documents.id = document CROSS JOIN statements
                ON statements.sentence = appearances.sentence AND statements.id = statement
            WHERE appearances.sentence IN ({{}})
            ORDER BY 1, size DESC, length(name) DESC, name DESC, text DESC"""
        rows = select_in(self.connection, sql, sorted(sentences))
        last = {row[0]: row for row in rows}.values()
        return {sentence: (text, _cited(name, source)) for sentence, text, name, source in last}

    def member_counts(self, noun: str) -> list[tuple[int, int, int]]:
        """The columns, rising, of a head noun's hyponyms, with their sentences and patterns."""
        sql = "SELECT id, sentences, patterns FROM pairs WHERE head = ? ORDER BY id"
        return self.connection.execute(sql, (noun,)).fetchall()

    def column_counts(self) -> list[int]:
        """The sentences of each hyponym, by column from 1."""
        sql = "SELECT sentences FROM hyponyms ORDER BY id"
        return [count for (count,) in self.connection.execute(sql)]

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


def _cited(document: str, source: str) -> str:
    """A document's name as it may be passed on: without the user's folders or anyone's address."""
    if "@" in document and "://" not in document and source not in document:
        document = source  # format 2 named a row by its id
    if not is_private_path(document):
        return document
    at = -1 if is_private_path(source) else document.rfind(f"/{source}")
    return document[at + 1 :] if at >= 0 else document.rpartition("/")[2]
