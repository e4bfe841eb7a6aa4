"""`colloc index`: reads, takes what it can from the old index, applies any view, and writes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.index.opening import open_index
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.index.stored import InFile
from colloc_fast.corpus.index.writing import (
    NODES_AT_ONCE,
    build_index,
    scratch_index,
)
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.source import Source
from colloc_fast.files.inputs import PathName, given_paths
from colloc_fast.files.outputs import check_output
from colloc_fast.indexing.recipes import are_read_again, recipe_of, updated_source
from colloc_fast.indexing.reuse import Reuse, lone_documents

Reader = Callable[[Sink], Corpus]  # hands over the sentences, and returns their documents


class Indexed(NamedTuple):
    documents: Corpus  # with only the columns `document` and `metadata`
    reused: int = 0  # documents that were not parsed again
    dropped: tuple[str, ...] = ()  # the old index's documents that the new one lacks


def index_inputs(
    paths: PathName | Iterable[PathName], output: PathName, *, add: bool = False, **options: Any
) -> Indexed:
    """Does what `colloc index` does, whose options it takes. The corpus need not fit in memory."""
    return index_source(Source(tuple(given_paths(paths)), **options), Path(output), add)


def for_output(source: Source, output: Path) -> Source:
    """An index may lie in the folder that it is made from, unless that is a folder of indexes."""
    folders = (Path(path) for path in source.paths if Path(path).is_dir())
    of_indexes = (own for own in folders if all(f.suffix == ".colloc" for f in own.iterdir()))
    check_output(output, [*source.named_files, *of_indexes], [".colloc"])
    return replace(source, besides=(output,))


def index_source(source: Source, output: Path, add: bool) -> Indexed:
    source = for_output(source, output)
    with ExitStack() as files:
        scratch = partial(scratch_index, near=output, files=files)
        if add and output.exists():
            update = _Update(source, output, scratch)
            files.callback(update.close)
            source, read = update.source, update.read
        else:
            update, read = None, source.pour
        if source.has_view:
            read = partial(_pour_view, source, scratch(read))

        def read_and_close(sink: Sink) -> Corpus:
            with files:  # Windows replaces no file that is open
                return read(sink)

        recipe = update.recipe if update else partial(recipe_of, source, output)
        documents = build_index(read_and_close, output, recipe=recipe, jobs=source.jobs)
    return update.summary(documents) if update else Indexed(documents)


def _pour_view(source: Source, whole: Corpus, sink: Sink) -> Corpus:
    return pour([source.view(whole)], sink)


class _Update:
    """Reads the index's own inputs again, with the new ones. What none of them has, stays."""

    def __init__(self, given: Source, output: Path, scratch: Callable[[Reader], Corpus]) -> None:
        old = open_index(output)
        columns = cast(InFile, old.columns)
        self.close, was = columns.file.close, columns.recipe
        self._names = old.document_names.tolist()
        source, is_whole = updated_source(was, given, output)
        self.source, self._output, self._was = source, output, was
        is_read = np.ones(len(self._names), bool)
        is_read[:] = is_whole or are_read_again(was, output, self._names)
        kept = old.select((old.documents < was.lone) | ~is_read[old.documents])
        is_same = bool(was.parser) and was.parser == source.parser()
        if kept.sentence_count:
            self._check(old, is_same)
        # Labels are changed for good, so those parses cannot be used again.
        is_usable = is_same and not was.relabels
        self._reuse = Reuse(
            old,
            int(np.count_nonzero(old.documents < was.lone)) if is_usable else old.sentence_count,
        )
        unique = replace(source, dedupe=False, dedupe_near=False)
        self._fresh = scratch(partial(unique.pour, rewrite=self._reuse.stand_in))
        self._lone = lone_documents(kept, self._parts()) if kept.sentence_count else kept
        self._lone_names = set(self._lone.document_names.take(np.unique(self._lone.documents)))

    def _check(self, old: Corpus, is_same_parser: bool) -> None:
        if not old.has("text"):
            cause = "lacks the sentences' text"
        elif self._was.parser and not is_same_parser:
            cause = "has another parser's trees, or other terms"
        elif self.source.open or self.source.classes:
            cause = f"cannot change labels by {argument('open')} or {argument('classes')} again"
        else:
            return
        raise CollocError(
            f"{self._output} {cause}, and not all that it was made from is where it was; "
            f"name all the inputs, and leave out {argument('add', True)}"
        )

    def _parts(self) -> Iterator[Corpus]:
        return self._reuse.spliced(self._fresh)

    def read(self, sink: Sink) -> Corpus:
        lone = self._lone.slices(NODES_AT_ONCE) if self._lone.sentence_count else ()
        documents = pour(chain(lone, self._parts()), sink, self.source.drops_copies_early)
        duplicates = documents.reading.duplicates
        return replace(documents, reading=self._fresh.reading._replace(duplicates=duplicates))

    def recipe(self, documents: Corpus) -> Recipe:
        recipe = recipe_of(self.source, self._output, documents)
        lone = len(self._lone_names.intersection(documents.document_names))
        return recipe._replace(
            lone=lone, parser=recipe.parser or (self._was.parser if lone else "")
        )

    def summary(self, documents: Corpus) -> Indexed:
        # A name gains its folder when another folder joins, and a lone one may gain a remark.
        left = {
            short
            for name in documents.document_names
            for short in (name, name.partition("/")[2], name.rpartition(" (")[0])
        }
        left.update(self._reuse.names)
        dropped = tuple(name for name in self._names if name not in left)
        return Indexed(documents, len(self._reuse.names), dropped)
