"""The `.colloc` index: a corpus's arrays as they lie in memory (docs/formats.md has the layout)."""

from __future__ import annotations

import mmap
import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import InputError
from colloc_fast.common.inputs import Chunks, PathName, input_name
from colloc_fast.common.outputs import open_output
from colloc_fast.corpus._check import corpus_fault
from colloc_fast.corpus.join import concatenate, map_file
from colloc_fast.corpus.model import Corpus, LabelKind, Reading, Strings, Text, Unit

MAGIC = b"\x89colloc\0"
VERSION = 1
ALIGNMENT = 64
WINDOW_BYTES = 1 << 24

_STRINGS = ("u1", "<i8")
_TREE_TYPES = (*_STRINGS, "<i4", "<i4", "u1", "<i8", "<i4", *_STRINGS)
_TEXT_TYPES = (*_STRINGS, *_STRINGS, "<i4", "<i4")
_TYPES = [np.dtype(name) for name in _TREE_TYPES + _TEXT_TYPES]
# Magic, version, unit, label kind, whether there is text, then each array's length and CRC-32.
_HEADER = struct.Struct(f"<8sI8s8s?3x{len(_TYPES)}Q{len(_TYPES)}I")
_HEADER_CHECK = struct.Struct("<I")


def write_index(corpus: Corpus, path: PathName) -> None:
    """Saves the corpus, with its text if it was read with `keep_text`."""
    arrays = [np.ascontiguousarray(*pair) for pair in zip(_arrays(corpus), _TYPES, strict=True)]
    header = _HEADER.pack(
        MAGIC,
        VERSION,
        corpus.unit.encode(),
        corpus.label_kind.encode(),
        corpus.text is not None,
        *map(len, arrays),
        *(_checksum(_windows(array.data)) for array in arrays),
    )
    with open_output(Path(path)) as stream:
        header += _HEADER_CHECK.pack(zlib.crc32(header))
        for data in [memoryview(header), *(array.data for array in arrays)]:
            stream.writelines(_windows(data))
            stream.write(bytes(-data.nbytes % ALIGNMENT))


def _windows(data: memoryview) -> Iterator[memoryview]:
    """The data piece by piece. If it is a mapped file, no more than a piece stays in memory."""
    step = WINDOW_BYTES // data.itemsize
    for start in range(0, len(data), step):
        yield data[start : start + step]
        _release(data)


def _release(data: object) -> None:
    while isinstance(data, memoryview | np.ndarray):
        data = data.obj if isinstance(data, memoryview) else data.base
    # Only a file is mapped read-only. Releasing any other pages would clear them.
    if isinstance(data, mmap.mmap) and memoryview(data).readonly:
        data.madvise(mmap.MADV_DONTNEED)


def _checksum(pieces: Iterable[memoryview]) -> int:
    return reduce(lambda checksum, piece: zlib.crc32(piece, checksum), pieces, 0)


def _arrays(corpus: Corpus) -> list[NDArray[Any]]:
    def pair(strings: Strings) -> tuple[NDArray[Any], ...]:
        return strings.data, strings.offsets

    trees = [*pair(corpus.vocabulary), corpus.labels, corpus.heads, corpus.is_content]
    trees += [corpus.sentence_start, corpus.documents, *pair(corpus.document_names)]
    if text := corpus.text:
        return [
            *trees,
            *pair(text.sentences),
            *pair(text.sentence_ids),
            text.span_start,
            text.span_end,
        ]
    return trees + [np.empty(0, name) for name in _TEXT_TYPES]


def load_index(path: PathName, chunks: Chunks, keep_text: bool) -> Corpus:
    """Maps the file or, if it is piped or compressed, reads its chunks. Checks all it gives."""
    name = input_name(path)
    data = _mapped(path) or memoryview(b"".join(chunks))
    return _checked(_unpack(data, name, keep_text, lambda stored: [stored]), name)


def index_slices(
    path: PathName, chunks: Chunks, keep_text: bool, nodes: int
) -> Iterator[tuple[Corpus, bool]]:
    """Copies of about `nodes` nodes, and whether each is the last. The rest stays on disk."""
    import tempfile

    name = input_name(path)
    if (data := _mapped(path)) is None:
        with tempfile.TemporaryFile() as file:
            file.writelines(chunks)
            data = map_file(file)
    corpus = _unpack(data, name, keep_text, _windows)
    count = corpus.sentence_count
    step = nodes * count // max(corpus.node_count, 1) + 1
    for first in range(0, max(count, 1), step):
        try:
            part = concatenate([_checked(corpus.slice(first, first + step), name)])
        except IndexError:
            raise _damaged(name, "its arrays differ in length") from None
        _release(data)
        yield replace(part, reading=corpus.reading), first + step >= count


def _unpack(
    data: memoryview,
    name: str,
    keep_text: bool,
    pieces: Callable[[memoryview], Iterable[memoryview]],
) -> Corpus:
    unit, label_kind, has_text, *table = _read_header(data, name)
    lengths, checksums = table[: len(_TYPES)], table[len(_TYPES) :]
    sizes = [length * dtype.itemsize for length, dtype in zip(lengths, _TYPES, strict=True)]
    starts = [_aligned(_HEADER.size + _HEADER_CHECK.size)]
    for size in sizes:
        starts.append(starts[-1] + _aligned(size))
    if starts[-1] != len(data):
        raise _damaged(name, f"it has {len(data):,} bytes, not {starts[-1]:,}")
    arrays = []
    for at in range(len(_TYPES if keep_text and has_text else _TREE_TYPES)):
        stored = data[starts[at] : starts[at] + sizes[at]]
        if _checksum(pieces(stored)) != checksums[at]:
            raise _damaged(name, "a checksum does not match")
        arrays.append(np.frombuffer(stored, _TYPES[at]))
    return _corpus(unit, label_kind, arrays)


def _checked(corpus: Corpus, name: str) -> Corpus:
    if fault := corpus_fault(corpus):
        raise _damaged(name, fault)
    return corpus


def stored_label(path: str) -> LabelKind | None:
    """The label of an index on disk, which other inputs then follow. None for any other file."""
    data = _mapped(path)
    return _read_header(data, input_name(path))[1] if data else None


def _mapped(path: PathName) -> memoryview | None:
    if path == "-" or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return None
        return map_file(file)


def _read_header(data: memoryview, name: str) -> tuple[Any, ...]:
    version = int.from_bytes(data[len(MAGIC) : len(MAGIC) + 4], "little")
    if version > VERSION:
        raise InputError(
            f"{name}: this index has format version {version}, newer than the version {VERSION} "
            "that this colloc-fast reads; upgrade, or run `colloc index` again"
        )
    header, check = data[: _HEADER.size], data[_HEADER.size :][: _HEADER_CHECK.size]
    if version != VERSION or check != _HEADER_CHECK.pack(zlib.crc32(header)):
        raise _damaged(name, "its header is broken")
    _, _, *kinds = _HEADER.unpack(header)
    unit, label_kind = (kind.rstrip(b"\0").decode("latin-1") for kind in kinds[:2])
    if unit not in get_args(Unit) or label_kind not in get_args(LabelKind):
        raise _damaged(name, "its unit or label is unknown")
    return unit, label_kind, *kinds[2:]


def _corpus(unit: Unit, label_kind: LabelKind, arrays: list[NDArray[Any]]) -> Corpus:
    unread = iter(arrays)

    def strings() -> Strings:
        return Strings(next(unread), next(unread))

    return Corpus(
        unit,
        label_kind,
        vocabulary=strings(),
        labels=next(unread),
        heads=next(unread),
        is_content=next(unread),
        sentence_start=next(unread),
        documents=next(unread),
        document_names=strings(),
        text=Text(strings(), strings(), *unread) if len(arrays) == len(_TYPES) else None,
        reading=Reading(("index",)),
    )


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT


def _damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name}: the index is damaged ({cause}); run `colloc index` again")
