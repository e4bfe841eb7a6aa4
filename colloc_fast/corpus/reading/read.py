"""Reading a corpus: files to blocks, blocks to parts on a pool of threads, parts to one corpus."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, starmap, takewhile
from threading import Event
from typing import TYPE_CHECKING, Any, BinaryIO

from colloc_fast.common.console import note, progress_bar
from colloc_fast.common.errors import InputError, argument
from colloc_fast.common.lazy import np
from colloc_fast.common.threads import job_count, ordered_map, thread_pool
from colloc_fast.corpus.columns import COLUMNS
from colloc_fast.corpus.index import MAGIC
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import Corpus, LabelKind, check_label
from colloc_fast.corpus.reading._sexpr import format_trees
from colloc_fast.corpus.reading.blocks import Block, Part, cut_blocks, parse_block, wanted_columns
from colloc_fast.corpus.reading.bundles import Bundle, bundled, parse_bundle, small_block
from colloc_fast.corpus.reading.finding import find_corpora, indexes_among, joint_name, stored_size
from colloc_fast.corpus.reading.merge import Parts, Whole, merge_parts
from colloc_fast.corpus.reading.overlap import Origins
from colloc_fast.files.inputs import (
    Inputs,
    PathName,
    cited_names,
    given_paths,
    input_name,
    read_chunks,
    to_utf8,
)
from colloc_fast.files.rereading import Rereading
from colloc_fast.files.streams import compression_of, prefixed

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from colloc_fast.corpus.parse.terms import TermList
    from colloc_fast.documents import TextFields

_Blocks = Iterable[Block | Whole]
_Parts = Generator[Part | Whole | Parts, None, None]
_Parser = Callable[[Block | Whole], Part | Whole]

_SENTENCES_PER_WRITE = 4096


def read_corpus(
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
    jobs: int | None = None,
    progress: bool = False,
    besides: Iterable[PathName] = (),
    sink: Sink | None = None,
    rereading: Rereading | None = None,
) -> Corpus:
    """Reads files, folders or "-": CoNLL-U, CaboCha, KNP, S-expressions, an index or documents.

    `label=None` means an index's own label, or else "form". It reads all that the format has or,
    if `columns` are named, just those, the trees, and with `keep_text` the text. Bad sentences are
    skipped and counted in the result's `reading`; with `strict` the first one is an InputError.
    Documents are parsed as `parse_text` does, by `model`, `terms` and `text_field`, and come last.
    A `sink` gets the sentences, part by part, and the result then has only their documents. Files
    that a folder holds `besides` its corpus are left out. `rereading` is for `colloc index`.
    """
    given = given_paths(paths)
    files, documents, _ = found = find_corpora(given, [terms, *besides])
    options = {"model": model, "terms": terms, "text_field": text_field}
    note_if_unused(documents, **options)
    parse = block_parser(files, label, keep_text, columns, dedupe)
    streams = sink if not indexes_among(files) else None  # an index is checked against the rest
    rereading = rereading or Rereading()
    unread = {file: glance for file, glance in files.items() if file not in rereading.skipped}
    size, shows_bytes = _total_size(unread), progress and bool(unread)
    with progress_bar("Reading", unit="B", total=size, show=shows_bytes) as advance:

        def blocks(file: str) -> Iterable[Block | Whole]:
            glance = None if encoding else files[file]
            if glance and (block := small_block(file, glance.size)):
                advance(glance.size)
                return [block]
            return read_blocks(file, encoding=encoding, advance=advance)

        if len(files) == 1 and not (dedupe or documents) and indexes_among(files):
            whole = next(iter(blocks(*files)))  # nothing is read yet
            assert isinstance(whole, Whole)
            corpus = _adapted(whole, label, keep_text)
        else:
            # Which of two namesake documents is renamed depends on what dedupe left of the first.
            by_block = partial(_parse_by_block, in_bundles=not dedupe)
            is_by_file = not (documents or sink) and _are_even_archives(files)
            parse_all = _parse_by_file if is_by_file else by_block
            parsed = _parsed_blocks(
                documents,
                given,
                **options,
                encoding=encoding,
                jobs=jobs,
                progress=progress,
                rereading=rereading,
            )
            sources, origins = chain(map(blocks, unread), [parsed]), Origins()
            with closing(parsed), closing(parse_all(sources, parse, job_count(jobs))) as parts:
                corpus = merge_parts(
                    origins.watched(
                        _sized(parts, {*map(input_name, unread)}, rereading.sizes)
                        if sink
                        else parts
                    ),
                    strict=strict,
                    dedupe=dedupe,
                    keep_text=parse.keeps_text,
                    cite=cited_names([*files, *documents], given).__getitem__,
                    sink=streams,
                )
            if columns is not None and not streams:
                corpus = corpus.lacking(set(COLUMNS) - parse.columns)
            if not dedupe:
                origins.refuse_overlap(corpus)
    if sink and not streams:
        corpus = pour([corpus], sink)
    return replace(corpus, reading=found.reported(corpus.reading))


def _parsed_blocks(documents: list[str], given: list[str], **options: Any) -> Generator[Block]:
    """As of one file, whose CoNLL-U is never whole in memory, nor on disk."""
    if all(file in options["rereading"].skipped for file in documents):
        return
    from colloc_fast.corpus.parse.run import Parsing, Run

    parsing = Parsing(**options)
    with parsing.read(documents, given) as batches, closing(Run(parsing, batches)) as run:
        yield from cut_blocks((chunk for chunk in run), joint_name(documents))


def _sized(parts: _Parts, files: set[str], sizes: Counter[str]) -> _Parts:
    """Counts these files' sentences as they pass."""
    for item in parts:
        if isinstance(item, Parts):
            ends = item.part.corpus.documents.searchsorted([*item.firsts, 2**31 - 1])
            counts = zip(item.files, np.diff(ends).tolist(), strict=True)
        else:
            counts = zip([item.file], [item.corpus.sentence_count], strict=True)
        sizes.update({file: count for file, count in counts if file in files})
        yield item


def note_if_unused(documents: list[str], **options: object) -> None:
    """Of the options that are for parsing."""
    for name, value in options.items():
        if value and not documents:
            note(f"{argument(name)} changes nothing in a corpus that is parsed already.")


def _are_even_archives(files: Inputs) -> bool:
    """Decompressing takes longer than parsing, and only separate files can share that work."""
    sizes = []
    for glance in files.values():
        if not (glance and compression_of(glance.magic)):
            return False
        sizes.append(glance.size)
    return max(sizes) < 0.75 * sum(sizes)


def _parse_by_block(
    files: Iterable[_Blocks], parse: _Parser, jobs: int, in_bundles: bool
) -> _Parts:
    def parse_item(item: Block | Whole | Bundle) -> list[Part | Whole | Parts]:
        return parse_bundle(item, parse) if isinstance(item, Bundle) else [parse(item)]

    blocks = chain.from_iterable(files)
    for parts in ordered_map(parse_item, bundled(blocks) if in_bundles else blocks, jobs):
        yield from parts


def _parse_by_file(files: Iterable[_Blocks], parse: _Parser, jobs: int) -> _Parts:
    stopped = Event()

    def parse_file(blocks: _Blocks) -> deque[Part | Whole]:
        return deque(map(parse, takewhile(lambda _: not stopped.is_set(), blocks)))

    with thread_pool(jobs) as pool:
        try:
            for parts in pool.map(parse_file, files):
                while parts:
                    yield parts.popleft()
        finally:
            stopped.set()


@dataclass(frozen=True)
class BlockParser:
    """Parses blocks, and gives an index the same label and columns. Any process can run it."""

    label: LabelKind | None  # None leaves an index its own, and gives other inputs "form"
    columns: frozenset[str]
    keeps_text: bool  # or else any text is only for telling duplicates

    def __call__(self, item: Block | Whole) -> Part | Whole:
        if isinstance(item, Block):
            return parse_block(item, self.label or "form", columns=self.columns)
        corpus = _adapted(item, self.label, "text" in self.columns)
        return item._replace(corpus=corpus.only(self.columns))


def block_parser(
    files: Inputs,
    label: LabelKind | None,
    keep_text: bool,
    columns: Iterable[str] | None,
    dedupe: bool,
) -> BlockParser:
    label = label or next((_index(file, ()).label_kind for file in indexes_among(files)), None)
    check_label(label or "form")
    wanted = wanted_columns(label or "form", keep_text, columns)
    # Duplicates are told by their text, whatever the label.
    return BlockParser(label, frozenset(wanted | {"text"} if dedupe else wanted), "text" in wanted)


def _adapted(index: Whole, label: LabelKind | None, needs_text: bool) -> Corpus:
    corpus = index.corpus
    if label and label not in corpus.columns:
        raise InputError(
            f"{index.file}: this index is labelled by {corpus.label_kind} alone, not {label}; "
            f"give {argument('label', corpus.label_kind)}, or run `colloc index` again"
        )
    if needs_text and "text" not in corpus.columns:
        raise InputError(
            f"{index.file}: this index was saved without its sentences, which examples and "
            f"{argument('dedupe')} need; run `colloc index` on the corpus again"
        )
    return corpus.labelled(label) if label else corpus


def read_blocks(
    path: PathName,
    *,
    encoding: str | None = None,
    block_bytes: int | None = None,
    index_nodes: int | None = None,
    advance: Callable[[int], object] = int,
) -> Iterator[Block | Whole]:
    """One file's blocks, for `parse_block` and then `merge_parts`.

    An index comes whole, or in slices of about `index_nodes` that are copied out of it.
    """
    name = input_name(path)
    with closing(read_chunks(path, advance)) as stored:
        first = next(stored, b"")
        chunks = prefixed(first, stored)
        if not first.startswith(MAGIC):
            yield from cut_blocks(to_utf8(chunks, name, encoding), name, block_bytes)
        elif index_nodes is None:
            yield Whole(name, _index(path, chunks))
        else:
            parts = list(_index(path, chunks).slices(index_nodes))
            while parts:
                yield Whole(name, parts.pop(0), is_last=not parts)


def _index(path: PathName, chunks: Iterable[bytes]) -> Corpus:
    from colloc_fast.corpus.index.opening import open_index  # which brings NumPy

    return open_index(path, chunks)


def corpus_from_docs(
    docs: Doc | Iterable[Doc],
    *,
    label: LabelKind = "form",
    strict: bool = False,
    dedupe: bool = False,
    keep_text: bool = False,
) -> Corpus:
    """The corpus of parsed spaCy Docs, one document each. GiNZA's give bunsetsu."""
    from spacy.tokens import Doc

    from colloc_fast.corpus.parse.conllu import doc_to_conllu

    parse = block_parser({}, label, keep_text, None, dedupe)
    chunks = (
        f"# newdoc id = doc{number}\n{doc_to_conllu(doc)}".encode(errors="surrogatepass")
        for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1)
    )
    parts = map(parse, cut_blocks(chunks, "Docs"))
    return merge_parts(parts, strict=strict, dedupe=dedupe)


def write_trees(corpus: Corpus, stream: BinaryIO) -> None:
    """Writes each tree as an S-expression on a line, with siblings in sentence order."""
    for first in range(0, corpus.sentence_count, _SENTENCES_PER_WRITE):
        stream.write(format_trees(corpus.slice(first, first + _SENTENCES_PER_WRITE)))


def _total_size(files: Inputs) -> int | None:
    sizes = list(starmap(stored_size, files.items()))
    return None if None in sizes else sum(filter(None, sizes))
