"""Changing a taxonomy database: adding sources, replacing them and forgetting them."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from colloc_fast.common.cache import cached_property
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


class Version(NamedTuple):
    """A file as one harvest read it."""

    digests: Collection[int] = ()  # of its batches
    fields: tuple[str, ...] = ()  # of a table, those that held the text


class Move(NamedTuple):
    """Where a finished batch now stands in its source."""

    origin: Origin
    digest: int
    places: int  # as a `Batch` has them
    numbers: Iterable[tuple[str, str]]  # a document's key, and the number that ends its name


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

    def renumber(self, moves: Iterable[Move]) -> None:
        """Name the documents of batches that have moved by their new lines."""
        sql = "SELECT id FROM batches WHERE source = ? AND digest = ? AND places != ?"
        for origin, content, places, numbers in moves:
            if batch := self._value(sql, origin.id, content, places):
                scope = origin.scope
                with self.transaction(write=True):
                    self.connection.executemany(
                        "UPDATE documents SET name = rtrim(name, '0123456789') || ?2 WHERE id = ?1",
                        [(digest((scope + key).encode()), number) for key, number in numbers],
                    )
                    self.connection.execute(
                        "UPDATE batches SET places = ? WHERE id = ?", (places, batch)
                    )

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
        self, files: Mapping[Origin, Version], read: Reader = lambda _: ()
    ) -> list[Replacement]:
        """Take out the earlier versions of files, but not what their other columns gave.

        A file is `read` again only if it may supersede documents of format 1.
        """
        origins = {origin.id: origin for origin in files}
        latest = {(o.id, batch) for o, version in files.items() for batch in version.digests}
        stale: defaultdict[int, dict[int, str | None]] = defaultdict(dict)
        with self.transaction(write=True):
            for batch, source, content, fields in self._batches(origins):
                if (source, content) not in latest:
                    stale[source][batch] = fields
            replacements = []
            for source, origin in origins.items():
                migrated = self._batches(self._migrated.superseded_by(origin, read))
                if not (stale[source] or migrated):
                    continue
                own = [row[0] for row in self._batches([source]) if row[0] not in stale[source]]
                new = self._sentences(own)
                batches = [row[0] for row in migrated] + [
                    batch
                    for batch, fields in stale[source].items()
                    if not self._is_other_column(batch, fields, files[origin], new)
                ]
                if batches:
                    old = self._sentences(batches)
                    remove(self.connection, batches)
                    replacements.append(Replacement(origin.name, len(old & new), len(old - new)))
        return replacements

    def _is_other_column(
        self, batch: int, fields: str | None, latest: Version, sentences: set[int]
    ) -> bool:
        if not latest.fields:
            return False
        if fields is None:  # an older format did not record them
            return latest.fields != ("text",) and sentences.isdisjoint(self._sentences([batch]))
        is_unread = not set(json.loads(fields)) <= set(latest.fields)
        return is_unread and not self._sentences([batch]) <= sentences  # or it was only renamed

    def drop_lost_members(self, archive: PathName) -> list[Replacement]:
        """Take out the files that an earlier version of an archive held, and this one does not."""
        return self.keep_latest(dict.fromkeys(self.lost_files(archive), Version()))

    def lost_files(self, folder: PathName) -> list[Origin]:
        """The harvested files that a folder or an archive no longer holds."""
        sql = "SELECT place, name FROM sources WHERE kind = 'file' AND instr(place, ?) = 1"
        return [
            Origin.at(OriginKind.FILE, place, name)
            for place, name in self.connection.execute(sql, (_folder(place_of(folder)),)).fetchall()
            if not (os.path.exists(place) or find_member(place))
        ]

    def has_other_version(self, origin: Origin, digests: Collection[int]) -> bool:
        return bool({row[2] for row in self._batches([origin.id])}.difference(digests))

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
            remove(self.connection, [row[0] for row in self._batches(sources)])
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
        """Its batches, each with its id. Results cite a full path by its end."""
        rows = self.connection.execute(
            """SELECT DISTINCT batch, document, place
            FROM appearances CROSS JOIN batches ON batches.id = batch
                CROSS JOIN sources ON sources.id = source
            WHERE document IN (SELECT id FROM documents WHERE name = ?1 OR (
                substr(name, -length(?1) - 1) = '/' || ?1
                AND (name GLOB '/*' OR name GLOB '../*' OR name GLOB '?:/*')
                AND NOT EXISTS (SELECT 1 FROM documents WHERE name = ?1)))""",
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

    def _batches(self, sources: Iterable[int]) -> list[tuple[int, int, int, str | None]]:
        sql = "SELECT id, source, digest, fields FROM batches WHERE source IN ({})"
        return list(select_in(self.connection, sql, sources))

    def _sentences(self, batches: list[int]) -> set[int]:
        sql = "SELECT sentence FROM appearances WHERE batch IN ({})"
        return {sentence for (sentence,) in select_in(self.connection, sql, batches)}

    @cached_property
    def _migrated(self) -> Migrated:
        return Migrated(self.connection, self.database.path.parent)


def _folder(name: str) -> str:
    return name.removesuffix("/") + "/"
