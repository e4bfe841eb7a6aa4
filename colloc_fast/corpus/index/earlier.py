"""Indexes of versions 1 and 2, which hold each column as plain arrays, aligned to 64 bytes.

Version 2 has the contents and footer of version 3, but a checksum is of a whole array. So a column
is read whole even for a look-up. Its postings and extras are not used. Version 1 is `_HEADER_1`,
that header's own CRC-32, and the arrays of `_ARRAYS_1`.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus._check import are_strings
from colloc_fast.corpus.columns import FIELDS, Coded, Column, Strings
from colloc_fast.corpus.index.arrays import Entry, OpenFile
from colloc_fast.corpus.index.stored import InFile
from colloc_fast.corpus.model import Corpus, ReadReport

_ARRAYS_1 = {  # in this order. "" stands for the one label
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
_HEADER_1 = struct.Struct(f"<8sI8s8s?3x{len(_ARRAYS_1)}Q{len(_ARRAYS_1)}I")


def corpus_of_version_1(file: OpenFile) -> Corpus:
    header, check = file.read(0, _HEADER_1.size), file.read(_HEADER_1.size, 4)
    _, _, *kinds = _HEADER_1.unpack(header)
    unit, label = (kind.rstrip(b"\0").decode() for kind in kinds[:2])
    has_text, lengths, checksums = kinds[2], kinds[3 : -len(_ARRAYS_1)], kinds[-len(_ARRAYS_1) :]
    entries, start = [], _aligned(len(header) + len(check))
    for (name, dtype), length, checksum in zip(_ARRAYS_1.items(), lengths, checksums, strict=True):
        entry = Entry(dtype, start, length, checksum)
        entries.append((name if name[:1].isalpha() else label + name, entry))
        start += _aligned(entry.size)
    if start != file.size or int.from_bytes(check, "little") != zlib.crc32(header):
        raise ValueError
    columns = _Plain(file, dict(entries if has_text else entries[:_TREE_ARRAYS_1]))
    return Corpus(unit, label, columns, ReadReport(("index",)))


def corpus_of_version_2(file: OpenFile) -> Corpus:
    contents = file.contents()
    if "packings" in contents:
        raise ValueError
    columns = _Plain(file, contents["arrays"])
    return Corpus(contents["unit"], contents["label"], columns, ReadReport(("index",)))


class _Plain(InFile):
    def __init__(self, file: OpenFile, entries: Mapping[str, Entry]) -> None:
        super().__init__(file, {"metadata", *(name.removesuffix(".data") for name in entries)})
        self._entries = entries

    def _array(self, name: str) -> NDArray[Any]:
        if (entry := self._entries.get(name)) is None:
            raise self.error(name, "is missing")
        if zlib.crc32(data := self.file.read(entry.start, entry.size)) != entry.checksum:
            raise self.error(name, "does not match its checksum")
        return np.frombuffer(data, entry.dtype)

    def _strings(self, name: str) -> Strings:
        offsets = self._array(f"{name}.offsets").astype(np.int64, copy=False)
        strings = Strings(self._array(f"{name}.data").view(np.uint8), offsets)
        if not are_strings(strings):
            raise self.error(name, "holds a broken string")
        return strings

    def _make(self, name: str) -> Column:
        kind = FIELDS[name].kind
        if name == "metadata" and "metadata.data" not in self._entries:  # version 1
            return Strings.blank(len(self.vocabulary("document")))
        if kind == "strings":
            return self.checked(name, self._strings(name))
        array = self._array(name)
        return self.checked(name, Coded(array, self._strings(name)) if kind == "coded" else array)


def _aligned(size: int) -> int:
    return size + -size % 64
