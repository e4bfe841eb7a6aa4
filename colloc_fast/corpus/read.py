"""Reading a corpus: files to blocks, blocks to parts on a pool of threads, parts to one corpus."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, takewhile
from threading import Event
from typing import TYPE_CHECKING, BinaryIO, get_args

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.common.inputs import (
    PathName,
    find_inputs,
    input_name,
    input_size,
    is_archive,
    prefixed,
    read_chunks,
    to_utf8,
)
from colloc_fast.common.threads import job_count, ordered_map, thread_pool
from colloc_fast.corpus._sexpr import format_trees
from colloc_fast.corpus.blocks import Block, Part, cut_blocks, parse_block
from colloc_fast.corpus.index import MAGIC, index_slices, load_index, stored_label
from colloc_fast.corpus.merge import Whole, merge_parts
from colloc_fast.corpus.model import Corpus, LabelKind

if TYPE_CHECKING:
    from spacy.tokens import Doc

_Blocks = Iterator[Block | Whole]
_Parts = Generator[Part | Whole, None, None]
_Parser = Callable[[Block | Whole], Part | Whole]

_SENTENCES_PER_WRITE = 4096


def read_corpus(
    paths: PathName | Iterable[PathName],
    *,
    label: LabelKind | None = None,
    encoding: str | None = None,
    strict: bool = False,
    dedupe: bool = False,
    keep_text: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Corpus:
    """Reads files, folders or "-": CoNLL-U, CaboCha, KNP, S-expressions or an index.

    `label=None` means an index's own label, or else "form". Bad sentences are skipped and counted
    in the result's `reading`; with `strict` the first one is an InputError.
    """
    files = find_corpora(paths)
    # Duplicates are told by their text, whatever the label.
    with_text = keep_text or dedupe
    parse = block_parser(files, label, with_text)
    with progress_bar("Reading", unit="B", total=_total_size(files), show=progress) as advance:
        blocks = partial(read_blocks, encoding=encoding, keep_text=with_text, advance=advance)
        if len(files) == 1 and stored_label(files[0]) and not dedupe:
            return parse(next(blocks(files[0]))).corpus  # as mapped, with nothing copied
        parse_all = _parse_by_file if _are_even_archives(files) else _parse_by_block
        with closing(parse_all(map(blocks, files), parse, job_count(jobs))) as parts:
            return merge_parts(parts, strict=strict, dedupe=dedupe, keep_text=keep_text)


def find_corpora(paths: PathName | Iterable[PathName]) -> list[str]:
    """The files meant. An index that lies among parsed files is likely made of them."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    for folder in filter(os.path.isdir, given):
        files = find_inputs(folder)
        indexes = list(filter(stored_label, files))
        if 0 < len(indexes) < len(files):
            raise InputError(
                f"{indexes[0]}: this index lies among other inputs, which it may count a second "
                "time; name the index alone, or move it out of the folder"
            )
    return find_inputs(given)


def _are_even_archives(files: list[str]) -> bool:
    """Decompressing takes longer than parsing, and only separate files can share that work."""
    if len(files) == 1 or not all(map(is_archive, files)):
        return False
    sizes = list(map(os.path.getsize, files))
    return max(sizes) < 0.75 * sum(sizes)


def _parse_by_block(files: Iterable[_Blocks], parse: _Parser, jobs: int) -> _Parts:
    yield from ordered_map(parse, chain.from_iterable(files), jobs)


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


def block_parser(files: list[str], label: LabelKind | None, with_text: bool) -> _Parser:
    """What parses these files' blocks. Any process can run it."""
    _check_label(label)
    kind = label or next(filter(None, map(stored_label, files)), None) or "form"
    return partial(_parse, label, kind, with_text)


def _parse(
    label: LabelKind | None, kind: LabelKind, with_text: bool, item: Block | Whole
) -> Part | Whole:
    if isinstance(item, Block):
        return parse_block(item, kind, with_text)
    _check_index(item, label, with_text)
    return item


def read_blocks(
    path: PathName,
    *,
    encoding: str | None = None,
    keep_text: bool = False,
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
            yield Whole(name, load_index(path, chunks, keep_text))
        else:
            for corpus, is_last in index_slices(path, chunks, keep_text, index_nodes):
                yield Whole(name, corpus, is_last)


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

    from colloc_fast.parsing.conllu import doc_to_conllu

    _check_label(label)
    chunks = (
        f"# newdoc id = doc{number}\n{doc_to_conllu(doc)}".encode(errors="surrogatepass")
        for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1)
    )
    parts = (parse_block(block, label, keep_text or dedupe) for block in cut_blocks(chunks, "Docs"))
    return merge_parts(parts, strict=strict, dedupe=dedupe, keep_text=keep_text)


def write_trees(corpus: Corpus, stream: BinaryIO) -> None:
    """Writes each tree as an S-expression on a line, with siblings in sentence order."""
    for first in range(0, corpus.sentence_count, _SENTENCES_PER_WRITE):
        stream.write(format_trees(corpus.slice(first, first + _SENTENCES_PER_WRITE)))


def _check_label(label: str | None) -> None:
    if label is not None and label not in get_args(LabelKind):
        raise CollocError(f"the label must be form, lemma or pos, not {label!r}")


def _check_index(index: Whole, label: LabelKind | None, with_text: bool) -> None:
    if label not in (None, index.corpus.label_kind):
        raise InputError(
            f"{index.file}: this index is labelled by {index.corpus.label_kind}, not {label}; "
            f"leave out --label, or run `colloc index --label {label}` on the corpus"
        )
    if with_text and index.corpus.text is None:
        raise InputError(
            f"{index.file}: this index was saved without its sentences, which examples and "
            "--dedupe need; make it with `colloc index`, or from a corpus read with keep_text=True"
        )


def _total_size(files: list[str]) -> int | None:
    sizes = list(map(input_size, files))
    return None if None in sizes else sum(filter(None, sizes))
