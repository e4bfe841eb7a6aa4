"""A corpus in shards, which stay on the workers.

Line numbers, document names and the verdict on a file depend on all that came before. So the
client runs the single machine's merge, on outlines of the blocks that have no trees in them.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from dask.sizeof import sizeof
from distributed import Client, Future
from numpy.typing import NDArray

from colloc_fast.cluster.connection import Cluster, explained
from colloc_fast.cluster.documents import parsed_pieces
from colloc_fast.cluster.duplicates import drop_duplicates
from colloc_fast.cluster.streams import Reader, read_pieces, shared_files
from colloc_fast.common.console import progress_bar
from colloc_fast.corpus import lemmas
from colloc_fast.corpus.columns import COLUMNS, Coded, Column, Strings, arrays_of
from colloc_fast.corpus.join import Joiner
from colloc_fast.corpus.model import Corpus, LabelKind, ReadReport, Unit
from colloc_fast.corpus.parse.run import Parsing
from colloc_fast.corpus.parse.terms import TermList
from colloc_fast.corpus.reading.blocks import Block, Part, wanted_columns
from colloc_fast.corpus.reading.finding import find_corpora, joint_name
from colloc_fast.corpus.reading.merge import Whole, merge_parts, with_documents
from colloc_fast.corpus.reading.overlap import Origins, fingerprints
from colloc_fast.corpus.reading.read import BlockParser, block_parser, note_if_unused, read_blocks
from colloc_fast.corpus.store import Columns
from colloc_fast.documents import TextFields
from colloc_fast.files.inputs import PathName, cited_names, given_paths
from colloc_fast.files.rereading import Rereading

NO_STRINGS = Strings.of([])
# Memory allowing, a shard has a thread's share of the input, but is worth its fixed costs.
STORED_BYTES_PER_NODE = 200
LEAST_NODES = 2_000_000
# With no text and no tokens, a shard may be this many times as long as a partition.
LEAN_COLUMNS = frozenset(wanted_columns("lemma", False, ["pos", "upos"]))
LEAN_FACTOR = 3
SUM_FACTOR = 6  # the same for the nodes whose counts a task sums


class Shard(NamedTuple):
    trees: Future[Corpus]  # with a vocabulary of its own, and marks in place of documents
    documents: NDArray[np.int32]  # by mark
    sentence_count: int
    node_count: int


@dataclass(frozen=True, eq=False)
class ShardedCorpus:
    """What `read_corpus` leaves on a cluster. The workers free it when this is dropped."""

    cluster: Cluster
    shards: list[Shard]
    partition_nodes: int  # how many nodes' subtrees a task can mine
    unit: Unit
    document_names: Strings
    metadata: Strings
    reading: ReadReport
    sizes: Counter[str]  # of the files, as `Rereading` has them

    @property
    def sentence_count(self) -> int:
        return sum(shard.sentence_count for shard in self.shards)

    @property
    def node_count(self) -> int:
        return sum(shard.node_count for shard in self.shards)

    @property
    def sum_count(self) -> int:
        """Among how many tasks the shards' counts are divided, to be summed."""
        return max(self.cluster.threads, ceil(self.node_count / SUM_FACTOR / self.partition_nodes))


class _Tally(NamedTuple):
    """A mark is the number of a document name among those of a shard's parts, end to end."""

    marks: NDArray[np.int32]  # those that have sentences
    sentence_count: int
    node_count: int


class _Outline(NamedTuple):
    parts: list[Part | Whole]  # with document names, but no sentences
    tally: _Tally
    sentence_counts: list[int]  # that the parts had


@explained()
def read_corpus(
    client: Client,
    paths: PathName | Iterable[PathName],
    *,
    label: LabelKind | None = None,
    columns: Iterable[str] | None = None,
    model: PathName | None = None,
    terms: TermList = None,
    text_field: TextFields = None,
    encoding: str | None = None,
    strict: bool = False,
    dedupe: bool = False,
    keep_text: bool = False,
    progress: bool = False,
    besides: Iterable[PathName] = (),
    shard_nodes: int | None = None,
    block_bytes: int | None = None,
) -> ShardedCorpus:
    """As `colloc_fast.read_corpus`. Shards end with the block that takes them to `shard_nodes`."""
    given = given_paths(paths)
    names, texts, _ = found = find_corpora(given, [terms, *besides])
    note_if_unused(texts, model=model, terms=terms, text_field=text_field)
    merge = partial(_merge, strict=strict, cited=cited_names([*names, *texts], given))
    parse, files = block_parser(names, label, keep_text, columns, dedupe), shared_files(names)
    cluster = Cluster(client)
    share = sum(file.size or 0 for file in files) // cluster.threads
    most = shard_nodes or cluster.task_nodes * (LEAN_FACTOR if parse.columns <= LEAN_COLUMNS else 1)
    nodes = shard_nodes or min(most, max(share // STORED_BYTES_PER_NODE, LEAST_NODES))
    blocks = partial(
        read_blocks, encoding=encoding, block_bytes=block_bytes, index_nodes=nodes // 4 + 1
    )
    reader = Reader(blocks, partial(_make_shard, parse=parse, least=nodes, most=most, share=share))
    outlines: list[_Outline] = []
    trees: list[Future[Corpus]] = []
    rereading = Rereading()

    def pieces() -> Iterator[tuple[_Outline, Future[Corpus]]]:
        if files:
            run_bytes = STORED_BYTES_PER_NODE * nodes
            for outline, shard in read_pieces(cluster, files, reader, lambda _: _keep, run_bytes):
                for part, count in zip(outline.parts, outline.sentence_counts, strict=True):
                    rereading.sizes[part.file] += count
                yield outline, shard
        if texts:
            parsing = Parsing(
                model, terms, encoding, text_field, progress=progress, rereading=rereading
            )
            with parsing.read(texts, given) as batches:
                pack = partial(_make_shard, parse=parse, least=sys.maxsize, most=sys.maxsize)
                yield from parsed_pieces(cluster, batches, joint_name(texts), pack)

    def read() -> Iterator[_Outline]:
        with progress_bar("Reading", unit="sentence", show=progress) as advance:
            for outline, future in pieces():
                outlines.append(outline)
                trees.append(future)
                advance(outline.tally.sentence_count)
                yield outline

    merged = merge(read())
    if dedupe:
        trees = drop_duplicates(cluster, trees, parse.keeps_text)
        tallies = [cluster.submit(_tally, shard) for shard in trees]
        duplicates = 0
        for at, tally in enumerate(cluster.results(tallies, "Dropping duplicates", progress)):
            duplicates += outlines[at].tally.sentence_count - tally.sentence_count
            outlines[at] = outlines[at]._replace(tally=tally)
        merged = merge(outlines)
        merged = replace(merged, reading=merged.reading._replace(duplicates=duplicates))
    trees = _printed_alike(cluster, trees)
    if not dedupe:
        _refuse_overlap(cluster, trees, outlines, merged)
    shards = list(_shards(trees, [outline.tally for outline in outlines], merged.documents))
    documents = merged.document_names, merged.strings("metadata")
    reading = found.reported(merged.reading)
    partition_nodes = shard_nodes or cluster.task_nodes
    return ShardedCorpus(
        cluster, shards, partition_nodes, merged.unit, *documents, reading, rereading.sizes
    )


def _refuse_overlap(
    cluster: Cluster, trees: list[Future[Corpus]], outlines: list[_Outline], merged: Corpus
) -> None:
    """As on one machine. The client gets a few numbers for each sentence, and only if it must."""
    origins = Origins()
    parts = [part for outline in outlines for part in outline.parts]
    if len(set(numbers := list(map(origins.number, parts)))) < 2:
        return
    # The marks of all shards, end to end.
    counts = [sum(len(part.corpus.document_names) for part in one.parts) for one in outlines]
    firsts = np.cumsum([0, *counts[:-1]])
    used = np.concatenate([o.tally.marks + at for o, at in zip(outlines, firsts, strict=True)])
    futures = [
        cluster.submit(_fingerprints, shard, first=int(at))
        for shard, at in zip(trees, firsts, strict=True)
    ]
    found = cluster.results(futures, "Comparing inputs", False)
    marks, hashes, sizes = map(np.concatenate, zip(*found, strict=True))
    by_mark = np.repeat(numbers, [len(part.corpus.document_names) for part in parts])
    documents = merged.documents[np.searchsorted(used, marks)]
    origins.check(by_mark[marks], hashes, sizes, documents, merged.strings("metadata"))


def _fingerprints(shard: Corpus, first: int) -> tuple[NDArray[Any], ...]:
    return shard.documents + first, *fingerprints(shard)


def _printed_alike(cluster: Cluster, trees: list[Future[Corpus]]) -> list[Future[Corpus]]:
    """Each shard chose its own spelling of a lemma; now the whole corpus chooses."""

    def of_each(function: Callable[..., Any]) -> Iterable[Any]:
        futures = [cluster.submit(function, shard) for shard in trees]
        return cluster.results(futures, "Spelling lemmas", False)

    names = {}
    for column in set().union(*of_each(lemmas.standardised)):
        counts = lemmas.Tally()
        for own in of_each(partial(lemmas.tally, column=column)):
            counts.update(own)
        names[column] = lemmas.commonest(counts)
    return (
        [cluster.submit(partial(lemmas.printed, names=names), s) for s in trees] if names else trees
    )


def _make_shard(
    blocks: Iterator[Block | Whole], parse: BlockParser, least: int, most: int, share: int = 0
) -> tuple[Corpus, _Outline]:
    """It ends once it has `least` nodes and `share` bytes of input, or else `most` nodes."""
    joiner = Joiner()
    parts: list[Part | Whole] = []
    marks, counts, mark_count, nodes = [], [], 0, 0
    for block in blocks:
        part = parse(block)
        corpus, first = part.corpus, (parts[0] if parts else part).corpus
        marks.append(corpus.documents + mark_count)
        counts.append(corpus.sentence_count)
        mark_count += len(corpus.document_names)
        parts.append(part._replace(corpus=_skeleton(corpus, np.empty(0, np.int32))))
        # The merge refuses parts of different kinds, and names their files.
        reading = ReadReport((part.format.name,)) if isinstance(part, Part) else corpus.reading
        joiner.add(replace(corpus, unit=first.unit, label_kind=first.label_kind, reading=reading))
        nodes += corpus.node_count
        share -= sum(map(len, block.pieces)) if isinstance(block, Block) else share
        if nodes >= (most if share > 0 else least):
            break
    shard = renumbered(joiner.corpus().lacking(set(COLUMNS) - parse.columns), np.concatenate(marks))
    return shard, _Outline(parts, _tally(shard), counts)


def renumbered(shard: Corpus, documents: NDArray[np.int32]) -> Corpus:
    """With these documents, whose names only the client has."""
    return with_documents(shard, Coded(documents, NO_STRINGS), NO_STRINGS)


def bare_trees(
    labels: NDArray[np.int32], heads: NDArray[np.int32], sentence_start: NDArray[np.int64]
) -> dict[str, Column]:
    """The columns of trees whose labels have no names."""
    return {
        "sentence_start": sentence_start,
        "document": Coded(np.zeros(len(sentence_start) - 1, np.int32), Strings.blank(1)),
        "metadata": Strings.blank(1),
        "head": heads,
        "is_content": np.zeros(len(heads), np.uint8),
        "form": Coded(labels, Strings.blank(1)),
    }


def _keep(shard: Corpus) -> Corpus:
    return shard


def _tally(shard: Corpus) -> _Tally:
    return _Tally(np.unique(shard.documents), shard.sentence_count, shard.node_count)


def _skeleton(corpus: Corpus, documents: NDArray[np.int32]) -> Corpus:
    """A one-node sentence in each of these documents."""
    count = len(documents)
    columns = bare_trees(
        np.zeros(count, np.int32), np.full(count, -1, np.int32), np.arange(count + 1)
    )
    columns[corpus.label_kind] = columns.pop("form")
    columns["document"] = Coded(documents, corpus.document_names)
    columns["metadata"] = corpus.strings("metadata")
    return replace(corpus, columns=Columns(columns))


def _merge(outlines: Iterable[_Outline], strict: bool, cited: dict[str, str]) -> Corpus:
    """A corpus with a sentence for each mark in use."""

    def parts() -> Iterator[Part | Whole]:
        for outline in outlines:
            marks, first = outline.tally.marks, 0
            for part in outline.parts:
                stop = first + len(part.corpus.document_names)
                used = marks[slice(*np.searchsorted(marks, (first, stop)))] - first
                yield part._replace(corpus=_skeleton(part.corpus, used))
                first = stop

    return merge_parts(parts(), strict=strict, cite=cited.__getitem__)


def _shards(
    trees: list[Future[Corpus]], tallies: list[_Tally], documents: NDArray[np.int32]
) -> Iterator[Shard]:
    for future, (marks, sentence_count, node_count) in zip(trees, tallies, strict=True):
        if sentence_count:
            by_mark = np.full(marks[-1] + 1, -1, np.int32)
            by_mark[marks], documents = documents[: len(marks)], documents[len(marks) :]
            yield Shard(future, by_mark, sentence_count, node_count)


def _array_bytes(value: Corpus | Strings) -> int:
    """Dask goes by this in moving data, and in spilling it to disk."""
    columns = value.columns.values() if isinstance(value, Corpus) else [value]
    return sum(array.nbytes for column in columns for array in arrays_of(column).values())


sizeof.register((Corpus, Strings), _array_bytes)
