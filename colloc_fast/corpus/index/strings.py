"""Strings in an index. A look-up reads the few that it needs, as a vocabulary may be huge."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from unicodedata import ucd_3_2_0

import numpy as np
from numpy.typing import ArrayLike

from colloc_fast.common.arrays import Integers
from colloc_fast.common.cache import cached_property
from colloc_fast.corpus._check import are_strings
from colloc_fast.corpus.index.arrays import ArrayReader, ArrayWriter
from colloc_fast.corpus.strings import Buffer, Strings

# To read a string by itself costs as much as to read so many with all the rest, and so does a call.
STRINGS_PER_READ, STRINGS_PER_CALL = 32, 2048


def write_strings(arrays: ArrayWriter, name: str, strings: Strings, is_sought: bool) -> None:
    arrays.write_whole(f"{name}.data", strings.data)
    arrays.write_narrow(f"{name}.offsets", strings.offsets)
    for part, array in strings.buckets._asdict().items() if is_sought else ():
        arrays.write_narrow(f"{name}.bucket_{part}", array)


class StoredStrings(Strings):
    """All are read once that would have cost less than the reading so far."""

    def __init__(self, arrays: ArrayReader, name: str) -> None:
        self._arrays, self._name, self._lock = arrays, name, Lock()
        self._whole: Strings | None = None
        self._has_buckets = f"{name}.bucket_starts" in arrays.entries
        self._credit = len(self)

    def __len__(self) -> int:
        return max(self._arrays.entry(f"{self._name}.offsets").length - 1, 0)

    @property
    def buffers(self) -> tuple[Buffer, Buffer]:
        with self._lock:  # kernels point into them, so no thread may make others
            self._whole = self.unkept()
        return self._whole.buffers

    def unkept(self) -> Strings:
        parts = (self._arrays.read(f"{self._name}.{own}") for own in ("data", "offsets"))
        return self._checked(*parts) if self._whole is None else self._whole

    def __getitem__(self, index: int) -> str:
        return self.take([index])[0] if self._whole is None else self._whole[index]

    def take(self, ids: ArrayLike) -> Strings:
        self._credit -= STRINGS_PER_CALL + STRINGS_PER_READ * np.size(ids)
        if self._credit < 0 or self._whole is not None:
            return super().take(ids)
        starts, stops = self._arrays.bounds(f"{self._name}.offsets", np.asarray(ids, np.int64))
        data = self._arrays.ranges(f"{self._name}.data", starts, stops)
        return self._checked(data, np.append(0, np.cumsum(stops - starts)))

    @cached_property
    def _find(self) -> Callable[[bytes], int]:
        if not self._has_buckets or len(self) < 16 * STRINGS_PER_CALL:
            return super()._find
        return lru_cache(1024)(lambda word: self.find_all([word.decode(errors="replace")])[0])

    def _in_buckets(self, numbers: Integers, words: list[str]) -> tuple[Integers, Integers]:
        # The outline of a recent character may have been another in the Python that wrote these.
        is_recent = "Cn" in map(ucd_3_2_0.category, set("".join(words)))
        if is_recent or not self._has_buckets:
            return super()._in_buckets(numbers, words)
        starts, stops = self._arrays.bounds(f"{self._name}.bucket_starts", numbers)
        places = self._arrays.ranges(f"{self._name}.bucket_places", starts, stops).astype(np.int64)
        if not ((places >= 0) & (places < len(self))).all():
            raise self._arrays.file.damaged(f"{self._name} has an id that is not there")
        return stops - starts, places

    def _checked(self, data: Buffer, offsets: Buffer) -> Strings:
        strings = Strings(data.view(np.uint8), offsets.astype(np.int64, copy=False))
        if not are_strings(strings):
            raise self._arrays.file.damaged(f"{self._name} holds a broken string")
        return strings
