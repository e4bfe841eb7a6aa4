"""The `.colloc` index: arrays, and a table of contents.

Version 2 is little-endian. The header and each array are padded with zeros to 64 bytes.

header    MAGIC, and the version in 4 bytes; a newer one is refused
arrays    COLUMN: numbers, or ids of values, in the narrowest of 8, 16 and 32 bits; offsets in 64
          COLUMN.data, COLUMN.offsets: its strings or values, as UTF-8
          COLUMN.counts: how often each value occurs
          COLUMN.sentences, COLUMN.starts: for forms and lemmas, the sentences with each value
          left_out.COLUMN: empty; the source had this column, but it was not read
          extra.NAME: what later stages keep, such as the table behind word sketches
contents  JSON: `unit`, `label`, and `arrays`, with each name's NumPy type, start, length and CRC-32
footer    the size of the contents in 8 bytes, and their CRC-32 in 4

A column is compared with its checksum when it is first used whole. A look-up reads only the
sentences that it needs, without checksums. Either way ids and trees are checked before a kernel
sees them. Version 1 is `_HEADER_1`, that header's own CRC-32, and the arrays of `_VERSION_1`.
"""

from __future__ import annotations

import json
import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from itertools import compress, pairwise
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast, get_args

from colloc_fast.common.errors import InputError
from colloc_fast.common.lazy import np
from colloc_fast.common.memory import release
from colloc_fast.corpus._check import are_strings
from colloc_fast.corpus._ranges import count_ids, gather, invert
from colloc_fast.corpus.columns import (
    FIELDS,
    OFFSETS,
    Coded,
    Column,
    Strings,
    arrays_of,
    with_prerequisites,
)
from colloc_fast.corpus.join import concatenate, map_file
from colloc_fast.corpus.model import Corpus, LabelKind, Reading, Unit
from colloc_fast.corpus.store import Columns, Ids
from colloc_fast.files.inputs import PathName, input_name
from colloc_fast.files.outputs import open_output
from colloc_fast.files.streams import Chunks

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAGIC = b"\x89colloc\0"
VERSION = 2
ALIGNMENT = 64
WINDOW_BYTES = 1 << 24
POSTINGS_AT_ONCE = 1 << 25

Extras: TypeAlias = "Callable[[Corpus], Mapping[str, NDArray[Any]]]"
_Array: TypeAlias = "tuple[str, np.dtype[Any], Iterable[NDArray[Any]]]"  # name, type and pieces

_FOOTER = struct.Struct("<QI")  # the size of the table of contents, and its CRC-32
_NARROW = ("|u1", "<i2", "<i4")
# Version 1 has these arrays, in this order. "" stands for its one label.
_VERSION_1 = {
    ".data": "|u1",
    ".offsets": "<i8",
    "": "<i4",
    "head": "<i4",
    "is_content": "|u1",
    "sentence_start": "<i8",
    "document": "<i4",
    **{
        f"{name}.{part}": dtype
        for name in ("document", "text", "sentence_id")
        for part, dtype in (("data", "|u1"), ("offsets", "<i8"))
    },
    "span_start": "<i4",
    "span_end": "<i4",
}
_TREE_ARRAYS_1 = 9
# Magic, version, unit, label kind, whether there is text, then each array's length and CRC-32.
_HEADER_1 = struct.Struct(f"<8sI8s8s?3x{len(_VERSION_1)}Q{len(_VERSION_1)}I")


class Entry(NamedTuple):
    dtype: str
    start: int
    length: int
    checksum: int


class Contents(NamedTuple):
    unit: Unit
    label: LabelKind
    arrays: dict[str, Entry]


def write_index(corpus: Corpus, path: PathName, extras: Extras | None = None) -> None:
    """Saves the corpus as `colloc index` does, with its sketches and its dictionary.

    `extras` makes other arrays in their place, for `Columns.extra`.
    """
    if extras is None:
        # They are made by later stages, which stand on this one, so it cannot import them.
        extras = import_module("colloc_fast.dictionary.model").arrays_to_store
        if not corpus.frequencies("document").all():  # a subset still has the others' words
            corpus = concatenate([corpus])
    arrays = {}
    with open_output(Path(path)) as stream:
        stream.write((MAGIC + VERSION.to_bytes(4, "little")).ljust(ALIGNMENT, b"\0"))
        start = ALIGNMENT
        for name, dtype, pieces in _arrays(corpus, extras):
            length = checksum = 0
            for piece in pieces:
                data = np.ascontiguousarray(piece, dtype).data
                stream.write(data)
                length, checksum = length + len(piece), zlib.crc32(data, checksum)
            arrays[name] = Entry(dtype.str, start, length, checksum)
            stream.write(bytes(-length * dtype.itemsize % ALIGNMENT))
            start += _aligned(length * dtype.itemsize)
        table = json.dumps(Contents(corpus.unit, corpus.label_kind, arrays)._asdict()).encode()
        stream.write(table + _FOOTER.pack(len(table), zlib.crc32(table)))


def _arrays(corpus: Corpus, extras: Extras) -> Iterator[_Array]:
    for name, column in corpus.columns.items():
        field = FIELDS[name]
        for ending, array in arrays_of(column).items():
            # Mining maps the heads as they are; other numbers are widened when they are used.
            is_narrowed = array.dtype == np.int32 and name != "head"
            yield _whole(name + ending, array, _narrowest(array) if is_narrowed else array.dtype)
        if isinstance(column, Coded) and field.level in OFFSETS:
            offsets = corpus.numbers(OFFSETS[field.level])
            counts, holders = count_ids(column.ids, offsets, len(column.values))
            yield _whole(f"{name}.counts", counts, counts.dtype)
            if field.is_lexical:
                starts = np.append(0, np.cumsum(holders))
                yield _whole(f"{name}.starts", starts, starts.dtype)
                yield f"{name}.sentences", np.dtype("<i4"), _postings(column.ids, offsets, starts)
            release(column.ids)
    for name in sorted(corpus.reading.left_out - corpus.columns.keys()):
        yield f"left_out.{name}", np.dtype("u1"), ()
    for name, array in extras(corpus).items():
        yield _whole(f"extra.{name}", array, array.dtype)


def _whole(name: str, array: NDArray[Any], dtype: np.dtype[Any]) -> _Array:
    return name, dtype.newbyteorder("<"), _windows(array)


def _narrowest(array: NDArray[np.int32]) -> np.dtype[Any]:
    ends = [0, *(end for piece in _windows(array) for end in (piece.min(), piece.max()))]
    fits = (np.iinfo(name).min <= min(ends) <= max(ends) <= np.iinfo(name).max for name in _NARROW)
    return np.dtype(next(compress(_NARROW, fits)))


def _postings(
    ids: NDArray[np.int32], offsets: NDArray[np.int64], starts: NDArray[np.int64]
) -> Iterator[NDArray[np.int32]]:
    """Each value's sentences, for as many values at a time as keeps memory bounded."""
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], POSTINGS_AT_ONCE)).tolist()
    for first, stop in pairwise([*cuts, len(starts) - 1]):
        yield invert(ids, offsets, starts, first, stop)


def _windows(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The array piece by piece. If it is a mapped file, no more than a piece stays in memory."""
    step = WINDOW_BYTES // array.itemsize
    for start in range(0, len(array), step):
        yield array[start : start + step]
        release(array)


class Stored(Columns):
    """The columns of an index. Each is checked when it is first used, so opening costs nothing."""

    def __init__(self, data: memoryview, file: str, entries: dict[str, Entry]) -> None:
        names = {name.removesuffix(".data") for name in entries}
        super().__init__({}, {*names, "metadata"})
        self._data, self._file, self._entries = data, file, entries
        self._vocabularies: dict[str, Strings] = {}

    def _array(self, name: str, *dtypes: str) -> NDArray[Any]:
        entry = self._entries.get(name)
        if entry is None or (dtypes and entry.dtype not in dtypes):
            raise self.error(name, "is missing")
        return np.frombuffer(self._data, entry.dtype, entry.length, entry.start)

    def verify(self, names: Iterable[str], *, in_windows: bool = False) -> None:
        """Compares these arrays, where there are such, with their checksums."""
        for name in self._entries.keys() & set(names):
            array, checksum = self._array(name), 0
            for piece in _windows(array) if in_windows else [array]:
                checksum = zlib.crc32(piece.data, checksum)
            if checksum != self._entries[name].checksum:
                raise self.error(name, "does not match its checksum")

    def _strings(self, name: str) -> Strings:
        return Strings(self._array(f"{name}.data", "|u1"), self._array(f"{name}.offsets", "<i8"))

    def _make(self, name: str) -> Column:
        column = self.unchecked(name)
        if isinstance(column, Coded):
            self.verify([name])
            return self.checked(name, Coded(column.ids, self.vocabulary(name)))
        self.verify(name + ending for ending in arrays_of(column))
        return self.checked(name, column)

    def unchecked(self, name: str) -> Column:
        kind = FIELDS[name].kind
        if name == "metadata" and "metadata.data" not in self._entries:  # version 1
            return Strings.blank(len(self.vocabulary("document")))
        if kind == "strings":
            return self._strings(name)
        array = self._array(name, *{"offsets": ["<i8"], "flag": ["|u1"]}.get(kind, _NARROW))
        return Coded(array, self._strings(name)) if kind == "coded" else array

    def error(self, name: str, fault: str) -> InputError:
        return _damaged(self._file, f"{name} {fault}")

    def vocabulary(self, name: str) -> Strings:
        if name not in self._vocabularies:
            self.verify([f"{name}.data", f"{name}.offsets"])
            if not are_strings(values := self._strings(name)):
                raise self.error(name, "holds a broken string")
            self._vocabularies[name] = values
        return self._vocabularies[name]

    def frequencies(self, name: str) -> NDArray[np.int64]:
        if f"{name}.counts" not in self._entries:
            return super().frequencies(name)
        self.verify([f"{name}.counts"])
        if len(counts := self._array(f"{name}.counts", "<i8")) != len(self.vocabulary(name)):
            raise self.error(name, "has too few or too many counts")
        return counts

    def holders(self, name: str, ids: Ids) -> NDArray[np.bool_] | None:
        if f"{name}.starts" not in self._entries:
            return None
        starts = self._array(f"{name}.starts", "<i8")
        found = np.zeros(self.size("document"), bool)
        try:
            found[gather(self._array(f"{name}.sentences", "<i4"), starts, ids)[0]] = True
        except IndexError:
            raise self.error(name, "lists a sentence that is not there") from None
        return found

    def extra(self, name: str) -> NDArray[Any] | None:
        return self._array(f"extra.{name}") if f"extra.{name}" in self._entries else None


def load_index(path: PathName, chunks: Chunks) -> Corpus:
    """Maps the file or, if it is piped or compressed, reads its chunks."""
    return _opened(_mapped(path) or memoryview(b"".join(chunks)), input_name(path))


def index_slices(path: PathName, chunks: Chunks, nodes: int) -> Iterator[tuple[Corpus, bool]]:
    """Subsets of about `nodes` nodes, and whether each is the last. The rest stays on disk."""
    import tempfile

    if (data := _mapped(path)) is None:
        with tempfile.TemporaryFile() as file:
            file.writelines(chunks)
            data = map_file(file)
    corpus = _opened(data, input_name(path))
    arrays = (name + ending for name in FIELDS for ending in ("", ".data", ".offsets"))
    cast(Stored, corpus.columns).verify(arrays, in_windows=True)
    count = corpus.sentence_count
    step = nodes * count // max(corpus.node_count, 1) + 1
    for first in range(0, max(count, 1), step):
        yield corpus.select(np.arange(first, min(first + step, count))), first + step >= count
        release(data)


def stored_label(path: str) -> LabelKind | None:
    """The label of an index on disk, which other inputs then follow. None for any other file."""
    data = _mapped(path)
    return _contents(data, input_name(path)).label if data else None


def _mapped(path: PathName) -> memoryview | None:
    if path == "-" or not os.path.isfile(path):
        return None
    with open(path, "rb", buffering=0) as file:
        return map_file(file) if file.read(len(MAGIC)) == MAGIC else None


def _opened(data: memoryview, name: str) -> Corpus:
    unit, label, entries = _contents(data, name)
    columns = Stored(data, name, entries)
    if missing := sorted(with_prerequisites([*columns, label]) - columns.keys()):
        raise columns.error(missing[0], "is missing")
    starts = cast("Ids", columns.unchecked("sentence_start"))
    if (len(starts), starts[-1:].tolist()) != (
        columns.size("document") + 1,
        [columns.size("head")],
    ):
        raise columns.error("sentence_start", "does not fit the nodes or the documents")
    left_out = frozenset(name for name in FIELDS if f"left_out.{name}" in entries)
    return Corpus(unit, label, columns, Reading(("index",), left_out=left_out))


def _contents(data: memoryview, name: str) -> Contents:
    version = int.from_bytes(data[len(MAGIC) : len(MAGIC) + 4], "little")
    if version > VERSION:
        raise InputError(
            f"{name}: this index has format version {version}, newer than the version {VERSION} "
            "that this colloc-fast reads; upgrade, or run `colloc index` again"
        )
    try:
        contents = {1: _contents_1, 2: _contents_2}[version](data)
        is_sound = contents.unit in get_args(Unit) and contents.label in get_args(LabelKind)
        for dtype, start, length, _ in contents.arrays.values():
            is_sound &= np.dtype(dtype).kind in "iuf" and index(start) % ALIGNMENT == 0
            is_sound &= 0 <= start <= start + index(length) * np.dtype(dtype).itemsize <= len(data)
    except (ValueError, TypeError, LookupError, AttributeError, struct.error):
        is_sound = False
    if not is_sound:
        raise _damaged(name, "it is cut short, or its table of contents is broken")
    return contents


def _contents_2(data: memoryview) -> Contents:
    size, checksum = _FOOTER.unpack(data[-_FOOTER.size :])
    if size > WINDOW_BYTES or zlib.crc32(table := data[: -_FOOTER.size][-size:]) != checksum:
        raise ValueError
    unit, label, arrays = Contents(**json.loads(bytes(table)))
    return Contents(unit, label, {name: Entry(*entry) for name, entry in arrays.items()})


def _contents_1(data: memoryview) -> Contents:
    header, check = data[: _HEADER_1.size], data[_HEADER_1.size :][:4]
    _, _, *kinds = _HEADER_1.unpack(header)
    unit, label = (kind.rstrip(b"\0").decode() for kind in kinds[:2])
    has_text, lengths, checksums = kinds[2], kinds[3 : -len(_VERSION_1)], kinds[-len(_VERSION_1) :]
    entries, start = [], _aligned(len(header) + len(check))
    for (name, dtype), length, checksum in zip(_VERSION_1.items(), lengths, checksums, strict=True):
        own = name if name[:1].isalpha() else label + name
        entries.append((own, Entry(dtype, start, length, checksum)))
        start += _aligned(length * np.dtype(dtype).itemsize)
    if start != len(data) or int.from_bytes(check, "little") != zlib.crc32(header):
        raise ValueError
    return Contents(unit, label, dict(entries if has_text else entries[:_TREE_ARRAYS_1]))


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT


def _damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name}: the index is damaged ({cause}); run `colloc index` again")
