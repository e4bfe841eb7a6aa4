"""Writes an index from a stream of corpora, with what later stages keep in it."""

from __future__ import annotations

import gc
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TypeAlias

from colloc_fast.common.system import give_back_memory
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.index.arrays import ArrayWriter, OpenFile
from colloc_fast.corpus.index.builder import Builder, NewFile
from colloc_fast.corpus.index.extras import SOUGHT, Kept
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.index.stored import stored_corpus
from colloc_fast.corpus.index.strings import write_strings
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import Corpus
from colloc_fast.files.inputs import PathName
from colloc_fast.files.outputs import check_output, is_device, naming_full_disk, open_output

Extras: TypeAlias = Callable[[Corpus], Kept]
# Past this size memory is freed between stages, which is slow in a caller with many objects.
TIDIED_BYTES = 1 << 26


def write_index(corpus: Corpus, path: PathName, extras: Extras | None = None) -> None:
    """Saves the corpus as `colloc index` does, with its sketches and its dictionary.

    `extras` makes other arrays in their place, for `Columns.extra`.
    """
    write_parts([corpus], Path(path), extras)


def write_parts(parts: Iterable[Corpus], path: Path, extras: Extras | None) -> None:
    check_output(path, ())
    build_index(partial(pour, parts), path, extras and [extras])


def build_index(
    read: Callable[[Sink], Corpus],
    path: Path,
    stages: Sequence[Extras] | None = None,
    recipe: Callable[[Corpus], Recipe] = lambda _: Recipe(),
    jobs: int | None = None,
) -> Corpus:
    """`read` hands the sentences to a sink, and returns their documents, which this returns too.

    Each of the `stages` gets the index as it is so far, and makes more of its extras.
    """
    # The usual ones stand on this package, so it cannot import them.
    usual = import_module("colloc_fast.dictionary.storing").stages
    stages = stages or usual(job_count(jobs), scratch_folder(path))
    with ExitStack() as files:
        files.enter_context(naming_full_disk(path))
        builder = Builder(_file_maker(path, files), job_count(jobs))
        documents = read(builder.add)
        output = files.enter_context(open_output(path, is_held=True))
        stream: IO[bytes] = output
        if is_device(path):  # a pipe cannot be read back
            stream = files.enter_context(tempfile.NamedTemporaryFile())
        arrays = ArrayWriter(stream)
        contents = builder.write(arrays, documents) | {"recipe": recipe(documents)._asdict()}
        del builder
        for stage in stages:
            stream.flush()
            if stream.tell() > TIDIED_BYTES:
                gc.collect()
                give_back_memory()
            with closing(OpenFile(open(stream.name, "rb"), str(path))) as file:
                index = contents | {"arrays": dict(arrays.entries)}
                _write_extras(arrays, stage(stored_corpus(file, index)))
        arrays.finish(contents)
        if stream is not output:
            stream.seek(0)
            shutil.copyfileobj(stream, output)
    return documents


def _write_extras(arrays: ArrayWriter, extras: Kept) -> None:
    for name, column in extras.items():
        if isinstance(column, Strings):
            write_strings(arrays, f"extra.{name}", column, name.endswith(f".{SOUGHT}"))
        else:
            arrays.write_whole(f"extra.{name}", column)


def scratch_index(read: Callable[[Sink], Corpus], near: Path, files: ExitStack) -> Corpus:
    """What `read` hands over, in a nameless index that lasts until `files` are closed."""
    new_file = _file_maker(near, files)
    arrays, builder = ArrayWriter(stream := new_file()), Builder(new_file, 1)
    documents = read(builder.add)
    contents = builder.write(arrays, documents) | {"arrays": arrays.entries, "recipe": {}}
    stream.flush()
    corpus = stored_corpus(OpenFile(stream, f"a temporary file beside {near}"), contents)
    return replace(corpus, reading=documents.reading)


def scratch_folder(near: Path) -> Path | None:
    """The usual temporary folder is often small, or in memory."""
    return None if is_device(near) else near.resolve().parent


def _file_maker(near: Path, files: ExitStack) -> NewFile:
    # On Windows it has a name, which must be hidden from a reading of that folder.
    return lambda: files.enter_context(tempfile.TemporaryFile(prefix=".", dir=scratch_folder(near)))
