"""A file of named arrays, of which any range can be read and checked by itself.

header    MAGIC and the version
arrays    each one's little-endian items, then a 64-bit checksum for each 1,024 bytes of them
contents  JSON. `arrays` gives each name's NumPy type, start and length, and its checksums' CRC-32
footer    the size of the contents in 8 bytes, and their CRC-32 in 4

The contents are read once, and vouch for the rest. So a file that changes later gives an error.
"""

from __future__ import annotations

import json
import os
import struct
import weakref
import zlib
from collections.abc import Iterable, Mapping
from operator import index
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colloc_fast.common.errors import InputError
from colloc_fast.common.system import handle_of
from colloc_fast.corpus.index import MAGIC, VERSION, damaged
from colloc_fast.corpus.index._pages import PAGE_BYTES, checksums, read_bytes, read_ranges

MAX_CONTENTS_BYTES = 1 << 24
_NARROW = ("|u1", "|i1", "<i2", "<i4", "<i8")
_FOOTER = struct.Struct("<QI")


class Entry(NamedTuple):
    dtype: str
    start: int
    length: int
    checksum: int

    @property
    def size(self) -> int:
        return self.length * np.dtype(self.dtype).itemsize


class ArrayWriter:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.entries = stream, dict[str, Entry]()
        self._end = stream.write(MAGIC + VERSION.to_bytes(4, "little"))

    def write(self, name: str, dtype: str, pieces: Iterable[NDArray[Any]]) -> None:
        start, checks, rest = self._end, [], np.empty(0, np.uint8)
        for piece in pieces:
            data = np.ascontiguousarray(piece, dtype).reshape(-1).view(np.uint8)
            self._end += self._stream.write(data.data)
            rest = np.concatenate([rest, data]) if len(rest) else data
            whole = len(rest) - len(rest) % PAGE_BYTES
            checks.append(checksums(rest[:whole]))
            rest = rest[whole:].copy()
        length = (self._end - start) // np.dtype(dtype).itemsize
        table = np.concatenate([*checks, checksums(rest)]).data
        self._end += self._stream.write(table)
        self.entries[name] = Entry(dtype, start, length, zlib.crc32(table))

    def write_whole(self, name: str, array: NDArray[Any]) -> None:
        self.write(name, array.dtype.str, [array])

    def write_narrow(self, name: str, array: NDArray[Any]) -> None:
        least, most = array.min(initial=0), array.max(initial=0)
        fitting = (t for t in _NARROW if np.iinfo(t).min <= least <= most <= np.iinfo(t).max)
        self.write(name, next(fitting), [array])

    def finish(self, contents: Mapping[str, Any]) -> None:
        table = json.dumps({**contents, "arrays": self.entries}).encode()
        self._stream.write(table + _FOOTER.pack(len(table), zlib.crc32(table)))


class OpenFile:
    """An index of any version. It is closed once nothing reads from it."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        self.handle, self.size = handle_of(file.fileno()), file.seek(0, os.SEEK_END)
        self.close = weakref.finalize(self, file.close)

    def read(self, start: int, size: int) -> memoryview:
        fits = 0 <= start <= start + size <= self.size
        if not fits or (data := read_bytes(self.handle, start, size)) is None:
            raise self.damaged("it is cut short")
        return data.data

    def contents(self) -> dict[str, Any]:
        size, checksum = _FOOTER.unpack(self.read(self.size - _FOOTER.size, _FOOTER.size))
        size = min(size, MAX_CONTENTS_BYTES)
        if zlib.crc32(table := self.read(self.size - _FOOTER.size - size, size)) != checksum:
            raise ValueError
        contents: dict[str, Any] = json.loads(bytes(table))
        contents["arrays"] = {name: Entry(*entry) for name, entry in contents["arrays"].items()}
        for entry in contents["arrays"].values():
            if np.dtype(entry.dtype).kind not in "iuf":
                raise ValueError
            if not 0 <= index(entry.start) <= entry.start + index(entry.size) <= self.size:
                raise ValueError
        return contents

    def damaged(self, cause: str) -> InputError:
        return damaged(self.name, cause)


class ArrayReader:
    def __init__(self, file: OpenFile, entries: Mapping[str, Entry]) -> None:
        self.file, self.entries = file, entries
        self._checks: dict[str, NDArray[np.uint64]] = {}

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise self.file.damaged(f"{name} is missing")
        return self.entries[name]

    def read(self, name: str, first: int = 0, stop: int | None = None) -> NDArray[Any]:
        """The items that a slice would give."""
        chosen = range(self.entry(name).length)[first:stop]
        return self.ranges(name, [chosen.start], [chosen.start + len(chosen)])

    def bounds(self, name: str, chosen: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
        """The starts of some ranges in an array of offsets, and their stops."""
        return self.ranges(name, chosen, chosen + 2).astype(np.int64).reshape(-1, 2).T

    def ranges(self, name: str, firsts: ArrayLike, stops: ArrayLike) -> NDArray[Any]:
        """The items of these ranges, end to end."""
        entry = self.entry(name)
        if name not in self._checks:
            table = self.file.read(entry.start + entry.size, -(-entry.size // PAGE_BYTES) * 8)
            if zlib.crc32(table) != entry.checksum:
                raise self.file.damaged(f"the checksums of {name} are broken")
            self._checks[name] = np.frombuffer(table, np.uint64)
        width = np.dtype(entry.dtype).itemsize
        starts, ends = (np.asarray(bounds, np.int64) * width for bounds in (firsts, stops))
        place = self.file.handle, entry.start, entry.size
        if (data := read_ranges(*place, self._checks[name], starts, ends)) is None:
            raise self.file.damaged(f"{name} does not match its checksums")
        return data.view(entry.dtype)
