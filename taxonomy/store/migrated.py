"""Which documents of format 1 a harvested file supersedes. That format kept names, but no paths."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from sqlite3 import Connection

from taxonomy.store.evidence import Origin, place_of

EDITED_LIKENESS = 80  # per cent
SAMPLED_SENTENCES = 20
_NO_LETTER = re.compile(r"[\W_]+")

Reader = Callable[[Origin], Iterable[tuple[str, str]]]  # gives each document's name and text


class Migrated:
    """The migrated sources, each of which is one document."""

    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection = connection
        # By name, and by the path that the name is from the database's folder.
        self._named: defaultdict[str, set[int]] = defaultdict(set)
        sql = "SELECT id, name FROM sources WHERE kind = 'migrated'"
        for source, name in connection.execute(sql).fetchall():
            self._named[name].add(source)
            if "\0" not in name and os.path.exists(folder / name):
                self._named[place_of(folder / name)].add(source)

    def superseded_by(self, file: Origin, read: Reader) -> set[int]:
        """The namesakes whose sentences it has. A name alone may be another folder's."""
        if not self._named:
            return set()
        new = self._sentences_by_document(file.id)
        at_path = self._called(file.place)
        namesakes = {
            source: new.get(name, []) for name in (file.name, *new) for source in self._called(name)
        } | {source: list(chain(*new.values())) for source in at_path}
        old = {source: self._sentences(source) for source in namesakes}
        superseded = {
            source
            for source, sentences in namesakes.items()
            if _recur(old[source], sentences, may_be_edited=source in at_path)
        }
        # Today's extractor may cut a sentence elsewhere, or find nothing in it.
        is_collection = bool(superseded) and len(new) > 1
        if is_collection or any(old[source] for source in old.keys() - superseded):
            superseded |= self._standing_in(read(file), at_path, superseded)
        return superseded

    def _standing_in(
        self, documents: Iterable[tuple[str, str]], at_path: set[int], settled: set[int]
    ) -> set[int]:
        """Those most of whose sentences have their letters, in a row, in a namesake's text."""
        samples: dict[int, list[str]] = {}
        found: defaultdict[int, set[str]] = defaultdict(set)
        for name, text in documents:  # a long text comes in pieces
            for source in (self._called(name) | at_path) - settled:
                if source not in samples:
                    samples[source] = self._sentences(source)[:SAMPLED_SENTENCES]
                letters = _NO_LETTER.sub("", text)
                found[source].update(s for s in samples[source] if _NO_LETTER.sub("", s) in letters)
        return {source for source in samples if 2 * len(found[source]) > len(samples[source])}

    def _called(self, name: str) -> set[int]:
        return self._named.get(name, set())

    def _sentences(self, source: int) -> list[str]:
        return list(chain(*self._sentences_by_document(source).values()))

    def _sentences_by_document(self, source: int) -> dict[str, list[str]]:
        rows = self._connection.execute(
            """SELECT name, text FROM batches CROSS JOIN appearances ON batch = batches.id
                CROSS JOIN documents ON documents.id = document
                CROSS JOIN statements
                    ON statements.sentence = appearances.sentence AND statements.id = statement
            WHERE source = ?""",
            (source,),
        )
        texts = defaultdict(list)
        for name, text in rows:
            texts[name].append(text)
        return texts


def _recur(old: list[str], new: list[str], *, may_be_edited: bool) -> bool:
    """Whether most of the old sentences are among the new."""
    from rapidfuzz import fuzz, process

    missing = set(old).difference(new)
    if may_be_edited and 2 * len(missing) >= len(old):
        missing = {
            text
            for text in missing
            if not process.extractOne(text, new, scorer=fuzz.ratio, score_cutoff=EDITED_LIKENESS)
        }
    return 2 * len(missing) < len(old)
