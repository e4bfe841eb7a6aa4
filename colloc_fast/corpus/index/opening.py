"""Opens an index of any version."""

from __future__ import annotations

import os
import struct
from collections.abc import Callable, Iterable
from typing import IO, get_args

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.columns import with_prerequisites
from colloc_fast.corpus.index import MAGIC, VERSION, earlier
from colloc_fast.corpus.index.arrays import OpenFile
from colloc_fast.corpus.index.stored import stored_corpus
from colloc_fast.corpus.model import Corpus, LabelKind, Unit
from colloc_fast.files.inputs import PathName, input_name

_READERS: dict[int, Callable[[OpenFile], Corpus]] = {
    1: earlier.corpus_of_version_1,
    2: earlier.corpus_of_version_2,
    VERSION: lambda file: stored_corpus(file, file.contents()),
}


def open_index(path: PathName, chunks: Iterable[bytes] = ()) -> Corpus:
    """If it is piped or compressed, its `chunks` go to a temporary file."""
    file = OpenFile(_seekable(path, chunks), input_name(path))
    version = int.from_bytes(file.read(len(MAGIC), 4), "little")
    if version > VERSION:
        raise InputError(
            f"{file.name}: this index has format version {version}, newer than the version "
            f"{VERSION} that this colloc-fast reads; upgrade, or run `colloc index` again"
        )
    try:
        corpus = _READERS[version](file)
        is_sound = corpus.unit in get_args(Unit) and corpus.label_kind in get_args(LabelKind)
    except (ValueError, TypeError, LookupError, AttributeError, struct.error):
        is_sound = False
    if not is_sound:
        raise file.damaged("it is cut short, or its table of contents is broken")
    columns = corpus.columns
    if missing := sorted(with_prerequisites([*columns, corpus.label_kind]) - columns.keys()):
        raise columns.error(missing[0], "is missing")
    return corpus


def _seekable(path: PathName, chunks: Iterable[bytes]) -> IO[bytes]:
    if path != "-" and os.path.isfile(path):
        file = open(path, "rb")  # noqa: SIM115
        if file.read(len(MAGIC)) == MAGIC:
            return file
        file.close()
    from tempfile import TemporaryFile  # slow to import, and few look-ups need it

    copy = TemporaryFile()  # noqa: SIM115
    copy.writelines(chunks)
    copy.flush()
    return copy
