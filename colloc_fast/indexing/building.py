"""`colloc index`: reads, takes what it can from the old index, applies any view, and writes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from colloc_fast.common.threads import job_count
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.index.writing import build_index, scratch_folder, scratch_index
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.source import Source
from colloc_fast.dictionary.storing import stages
from colloc_fast.files.inputs import PathName, given_paths
from colloc_fast.files.outputs import check_output
from colloc_fast.files.rereading import Rereading
from colloc_fast.indexing.ledger import Ledger
from colloc_fast.indexing.recipes import recipe_of
from colloc_fast.indexing.updating import Update


class Indexed(NamedTuple):
    documents: Corpus  # with only the columns `document` and `metadata`
    reused: int = 0  # documents that were not parsed again
    dropped: tuple[str, ...] = ()  # the old index's documents that the new one lacks
    is_unfinished: bool = False  # its sketches and entries will be made when they are looked up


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


def index_source(
    source: Source,
    output: Path,
    add: bool,
    reader: Callable[[Source, Sink, Rereading], Corpus] = Source.pour,
) -> Indexed:
    """A cluster has its own `reader`, for a new index."""
    source = for_output(source, output)
    with ExitStack() as files:
        scratch = partial(scratch_index, near=output, files=files)
        update = Update(source, output, scratch, files) if add and output.exists() else None
        if update and (documents := update.if_needless()):
            return Indexed(documents, len(documents.document_names))
        if update:
            source, ledger, read = update.source, update.ledger, update.read
        else:
            ledger, rereading = Ledger.of(source), Rereading()

            def read(sink: Sink) -> Corpus:
                return reader(source, sink, rereading)

        if source.has_view:
            read = partial(_pour_view, source, scratch(read))
        change, formats = update.change if update else None, list[str]()

        def read_and_note(sink: Sink) -> Corpus:
            formats.extend((documents := read(sink)).reading.formats)
            if not change:
                files.close()  # which makes room on the disk
            return documents

        def finish(index: Corpus) -> Kept:
            files.close()  # Windows replaces no file that is open
            if not ledger:
                return {}
            sizes = update.sizes if update else ledger.sizes(rereading.sizes)
            return ledger.to_keep(index, sizes, formats)

        usual = stages(job_count(source.jobs), scratch_folder(output), change)
        recipe = update.recipe if update else partial(recipe_of, source, output)
        documents = build_index(read_and_note, output, [*usual, finish], recipe, source.jobs)
    if update:
        return Indexed(documents, *update.summary(documents), is_unfinished=bool(change))
    return Indexed(documents)


def _pour_view(source: Source, whole: Corpus, sink: Sink) -> Corpus:
    return pour([source.view(whole)], sink)
