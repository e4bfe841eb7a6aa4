"""Changing a taxonomy database: adding sources, replacing them and forgetting them."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from colloc_fast.common.errors import CollocError
from colloc_fast.files.archives import find_member
from colloc_fast.files.inputs import PathName, input_name
from colloc_fast.files.paths import local_path
from taxonomy.extraction import VERSION, Evidence
from taxonomy.store.database import Database
from taxonomy.store.evidence import (
    Batch,
    Origin,
    OriginKind,
    document_of,
    insert,
    place_of,
    remove,
    select_in,
)
from taxonomy.store.migrated import Migrated, Reader
from taxonomy.store.statements import digest, pack


class Replacement(NamedTuple):
    """A file's earlier version, whose sentences gave way to the latest's."""

    file: str
    kept: int
    removed: int


class Forgotten(NamedTuple):
    documents: int
    sightings: int  # that no other document has


class Writer:
    def __init__(self, database: Database) -> None:
        self.database, self.connection = database, database.connection
        self.transaction, self._value = database.transaction, database.value

    def add(self, documents: Iterable[Evidence]) -> int:
        """Returns how many sightings were new."""
        batches = {}
        for source, statements, _ in documents:
            if statements:
                document = document_of(source, pack(statements))
                origin = Origin.at(OriginKind.TEXT, document.name)
                content = digest(ascii((document.id, [s[0] for s in statements])).encode())
                batches[content] = Batch(origin, content, 1, [document])
        return self.add_batches(list(batches.values()))

    def add_batches(self, batches: Sequence[Batch]) -> int:
        """As `add`. A batch replaces an earlier reading of the same content of its source."""
        sql = "SELECT id FROM batches WHERE source = ? AND digest = ?"
        with self.transaction(write=True):
            sources = {batch.origin.id for batch in batches}
            known = set(
                select_in(self.connection, "SELECT id FROM sources WHERE id IN ({})", sources)
            )
            earlier = {
                self._value(sql, batch.origin.id, batch.digest)
                for batch in batches
                if (batch.origin.id,) in known
            }
            new = insert(self.connection, batches)
            remove(self.connection, earlier - {None})
        return new

    def is_finished(self, origin: Origin, content: int) -> bool:
        """Whether the source's batch with this digest needs no more reading."""
        sql = "SELECT finished FROM batches WHERE source = ? AND digest = ? AND extractor = ?"
        return bool(self._value(sql, origin.id, content, VERSION))

    def finished_batches(self, sources: Iterable[int]) -> dict[int, set[int]]:
        """The digests of all such batches, for each source that has any."""
        sql = "SELECT source, digest, extractor FROM batches WHERE finished AND source IN ({})"
        found = defaultdict(set)
        for source, content, extractor in select_in(self.connection, sql, sources):
            if extractor == VERSION:
                found[source].add(content)
        return found

    def close_stream(self, origin: Origin, digests: Sequence[int]) -> None:
        """Make the text in these batches a document of its own, now that all of it is known."""
        unfinished, whole = (digest(f"{key}\0".encode()) for key in (origin.place, digests))
        sql = "SELECT id FROM batches WHERE source = ? AND digest = ?"
        run = self.connection.execute
        with self.transaction(write=True):
            run("INSERT OR IGNORE INTO documents VALUES (?, ?, 0)", (whole, origin.name))
            for batch in [self._value(sql, origin.id, content) for content in digests]:
                # A batch that an earlier stream had too belongs to both.
                added = run(
                    """INSERT OR IGNORE INTO appearances
                    SELECT sentence, statement, ?, batch, local
                    FROM appearances CROSS JOIN documents ON documents.id = document
                    WHERE batch = ? AND name = ?""",
                    (whole, batch, origin.name),
                ).rowcount
                run("UPDATE documents SET size = size + ? WHERE id = ?", (added, whole))
                run("DELETE FROM appearances WHERE batch = ? AND document = ?", (batch, unfinished))
            run("DELETE FROM documents WHERE id = ? AND size = 0", (whole,))

    def keep_latest(
        self, files: Mapping[Origin, Collection[int]], read: Reader = lambda _: ()
    ) -> list[Replacement]:
        """Take out all of each file but the batches with these digests: its latest version.

        A file is `read` again only if it may supersede documents of format 1.
        """
        origins = {origin.id: origin for origin in files}
        latest = {(source, batch) for source, origin in origins.items() for batch in files[origin]}
        stale: defaultdict[int, list[int]] = defaultdict(list)
        with self.transaction(write=True):
            for batch, source, content in self._batches(origins):
                if (source, content) not in latest:
                    stale[source].append(batch)
            replacements = []
            for source, origin in origins.items():
                migrated = self._batches(self._migrated.superseded_by(origin, read))
                batches = stale[source] + [batch for batch, _, _ in migrated]
                if not batches:
                    continue
                old = self._sentences(batches)
                remove(self.connection, batches)
                kept = len(old & self._sentences([row[0] for row in self._batches([source])]))
                replacements.append(Replacement(origin.name, kept, len(old) - kept))
        return replacements

    def drop_lost_members(self, archive: PathName) -> list[Replacement]:
        """Take out the files that an earlier version of an archive held, and this one does not."""
        sql = "SELECT place, name FROM sources WHERE kind = 'file' AND instr(place, ?) = 1"
        members = self.connection.execute(sql, (_folder(place_of(archive)),)).fetchall()
        lost = [
            Origin.at(OriginKind.FILE, *member) for member in members if not find_member(member[0])
        ]
        return self.keep_latest(dict.fromkeys(lost, ()))

    def has_other_version(self, origin: Origin, digests: Collection[int]) -> bool:
        return bool({content for _, _, content in self._batches([origin.id])}.difference(digests))

    def forget(self, names: PathName | Iterable[PathName]) -> Forgotten:
        names = [names] if isinstance(names, str | os.PathLike) else names
        with self.transaction(write=True):
            before = self._totals()
            sources: set[int] = set()
            documents: set[tuple[int, int]] = set()
            for name in [os.fspath(name) for name in names]:
                if found := self._sources_named(name):
                    sources.update(found)
                else:
                    documents.update(self._document_named(input_name(name)))
            for batch, document in documents:
                remove(self.connection, [batch], document)
            remove(self.connection, [batch for batch, _, _ in self._batches(sources)])
            return Forgotten(*(a - b for a, b in zip(before, self._totals(), strict=True)))

    def _sources_named(self, name: str) -> list[int]:
        if not name:  # as a path, it would mean the whole working folder
            return []
        place, name = place_of(local_path(name)), input_name(name)
        rows = self.connection.execute(
            """SELECT id, kind, place, place = ?1 OR instr(place, ?2) = 1 FROM sources
            WHERE name = ?3 OR kind = 'file' AND (place = ?1 OR instr(place, ?2) = 1)
                OR kind = 'migrated' AND 1 IN
                    (instr(name, ?4), instr(name, ?3 || '#'), instr(name, ?3 || ':') * ?5)""",
            (place, _folder(place), name, _folder(name), "." in name),
        ).fetchall()
        files = [row for row in rows if row[1] == OriginKind.FILE]
        here = [row for row in files if row[3]]
        if not here and len(files) > 1:
            raise self._ambiguous(name, [row[2] for row in files])
        return [
            row[0] for row in (here or files) + [row for row in rows if row[1] != OriginKind.FILE]
        ]

    def _document_named(self, name: str) -> list[tuple[int, int]]:
        """Its batches, each with its id."""
        rows = self.connection.execute(
            """SELECT DISTINCT batch, document, place
            FROM appearances CROSS JOIN batches ON batches.id = batch
                CROSS JOIN sources ON sources.id = source
            WHERE document IN (SELECT id FROM documents WHERE name = ?)""",
            (name,),
        ).fetchall()
        if not rows:
            raise CollocError(
                f"{self.database.path} has no source {name!r}; `taxonomy sources` lists them"
            )
        if len({document for _, document, _ in rows}) > 1:
            raise self._ambiguous(name, [place for *_, place in rows])
        return [(batch, document) for batch, document, _ in rows]

    @staticmethod
    def _ambiguous(name: str, places: list[str]) -> CollocError:
        examples = ", ".join(sorted(set(places))[:3])
        return CollocError(f"{name!r} names several sources; give a full path, such as {examples}")

    def _totals(self) -> tuple[int, int]:
        documents = self._value("SELECT sum(documents) FROM batches")
        return documents or 0, self._value("SELECT sum(sentences) FROM hyponyms") or 0

    def _batches(self, sources: Iterable[int]) -> list[tuple[int, ...]]:
        """The id, source and digest of each."""
        sql = "SELECT id, source, digest FROM batches WHERE source IN ({})"
        return list(select_in(self.connection, sql, sources))

    def _sentences(self, batches: list[int]) -> set[int]:
        sql = "SELECT sentence FROM appearances WHERE batch IN ({})"
        return {sentence for (sentence,) in select_in(self.connection, sql, batches)}

    @cached_property
    def _migrated(self) -> Migrated:
        return Migrated(self.connection, self.database.path.parent)


def _folder(name: str) -> str:
    return name.removesuffix("/") + "/"
