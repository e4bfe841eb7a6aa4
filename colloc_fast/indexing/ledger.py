"""An index's files, each with a digest and its sentences, so that `--add` reads only others."""

from __future__ import annotations

import os
import re
from collections import Counter
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.index._pages import checksums
from colloc_fast.corpus.index.extras import Kept, flattened, restored
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import Flags
from colloc_fast.corpus.parse.texts import short_names
from colloc_fast.corpus.reading.finding import find_corpora, indexes_among, joint_name
from colloc_fast.corpus.source import Source
from colloc_fast.corpus.views.metadata import file_records
from colloc_fast.files.inputs import cited_names, input_name
from colloc_fast.indexing.sentence_ids import document_numbers

TABLE = "files_1"  # renumber it with any change to what is read from a file
BYTES_AT_ONCE = 1 << 20


class Ledger(NamedTuple):
    """The files in the order of reading. Those that are parsed already come first."""

    files: list[str]
    parsed: int
    digests: list[str]  # of all that decides a file's sentences; empty for a member of an archive
    record: str  # with which the metadata of every document that we parse opens

    @classmethod
    def of(cls, source: Source) -> Ledger | None:
        """None unless each file will stand whole in the index, whatever the others hold."""
        given = list(source.paths)
        if source.has_view or source.dedupe or not source.lasts:
            return None
        besides = source.arguments((), True)["besides"]
        corpora, documents, _ = find_corpora(given, [source.terms, *besides])
        files, parsed = [*corpora, *documents], list(map(input_name, corpora))
        # Sizes are counted by name, and names in other encodings or spellings may read alike.
        if indexes_among(corpora) or len(set(map(input_name, files))) < len(files):
            return None
        cited = cited_names(files, given)
        parsing = documents and (source.parser(), source.text_field)
        facts: list[object] = list(zip(map(cited.get, parsed), file_records(parsed), strict=True))
        names = short_names(documents, set(given)) if documents else []
        facts += (
            (name, file in given, parsing) for file, name in zip(documents, names, strict=True)
        )
        shared = source.label, source.encoding, source.strict
        facts = [(shared, own) for own in facts]
        digests = ordered_map(_digest, zip(files, facts, strict=True), job_count(source.jobs))
        record = next(file_records([joint_name(documents)])) if documents else ""
        return cls(files, len(corpora), list(digests), record)

    def stops(self, corpus: Corpus, sizes: Integers) -> Integers:
        """Where each file's sentences end, from the sizes that `Rereading` gives."""
        stops = np.cumsum(sizes[: self.parsed])
        first, last_documents = int(stops[-1:].sum()), np.cumsum(sizes[self.parsed :])
        numbers = document_numbers(corpus.slice(first, corpus.sentence_count))
        return np.append(stops, first + numbers.searchsorted(last_documents, "right"))

    def sizes(self, counted: Counter[str]) -> Integers:
        return np.array([counted[input_name(file)] for file in self.files], np.int64)

    def to_keep(self, index: Corpus, sizes: Integers, formats: list[str]) -> Kept:
        """Nothing if one file bears on another: by a document's name, or by lacking a column."""
        if len(formats) > 1 and "token_rel" not in index.columns:
            return {}
        stops, names = self.stops(index, sizes), set(index.document_names)
        cuts = stops[(stops > 0) & (stops < index.sentence_count)]
        latest = np.maximum.accumulate(index.documents)
        earliest = np.minimum.accumulate(index.documents[::-1])[::-1]
        if (latest[cuts - 1] >= earliest[cuts]).any() or any(_is_renamed(n, names) for n in names):
            return {}
        notes, parsed = Strings.of([self.record, *formats]), np.array([self.parsed])
        files = {"digests": Strings.of(self.digests), "sizes": sizes, "stops": stops}
        return flattened(TABLE, {**files, "notes": notes, "parsed": parsed})


class Unchanged(NamedTuple):
    """For each file of a ledger, what an old index has of it."""

    is_known: Flags
    sizes: Integers
    firsts: Integers  # sentence
    stops: Integers
    before: Integers  # the sizes of the files before it, for a file of documents
    record: str
    formats: tuple[str, ...]

    @classmethod
    def of(cls, ledger: Ledger, old: Corpus) -> Unchanged | None:
        if not (kept := restored(old, TABLE)):
            return None
        known = {digest: at for at, digest in enumerate(kept["digests"]) if digest}
        places = np.array([known.get(digest, -1) for digest in ledger.digests], int)
        sizes, stops, (record, *formats) = kept["sizes"], kept["stops"], kept["notes"]
        documents = np.where(np.arange(len(sizes)) < kept["parsed"][0], 0, sizes)
        columns = sizes, np.append(0, stops[:-1]), stops, documents.cumsum() - documents
        is_known = places >= 0
        sizes, firsts, stops, before = (own[places] * is_known for own in columns)
        found = cls(is_known, sizes, firsts, stops, before, record, tuple(formats))
        return found if is_known.any() else None


def _is_renamed(name: str, names: set[str]) -> bool:
    """As the second of two documents of one name is, after its file."""
    return name.endswith(")") and any(
        name[: found.start()] in names for found in re.finditer(r" \(", name)
    )


def _digest(described: tuple[str, object]) -> str:
    """Of its pages' checksums, which are several times as fast as a digest of its bytes."""
    file, facts = described
    if not os.path.isfile(file):
        return ""
    digest = blake2b(ascii(facts).encode(), digest_size=16)
    with open(file, "rb") as stream:
        while chunk := stream.read(BYTES_AT_ONCE):
            digest.update(checksums(np.frombuffer(chunk, np.uint8)).data)
    return digest.hexdigest()
