"""Many strings in two arrays, and how one is found among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from colloc_fast.common.cache import Cache, cached_property
from colloc_fast.common.lazy import np
from colloc_fast.corpus._ranges import decode, encode, find_range, gather

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from colloc_fast.common.arrays import Integers

DECODED_AT_ONCE = 1 << 12  # strings
PER_BUCKET = 8

# An array, or a memoryview of the same numbers. Readers make the latter, and kernels take both, so
# a command that only runs kernels never imports NumPy.
Buffer: TypeAlias = Any
DTYPES = {"B": "uint8", "i": "int32", "q": "int64"}  # by a memoryview's format


def as_array(buffer: Buffer) -> NDArray[Any]:
    return np.frombuffer(buffer, DTYPES[buffer.format]) if type(buffer) is memoryview else buffer


class Buckets(NamedTuple):
    """The strings' places, by the hash of their outlines (`_outlines.pyx`)."""

    starts: Integers  # of each bucket in `places`
    places: Integers


class Strings(Cache):
    """UTF-8 strings end to end. String i is `data[offsets[i]:offsets[i + 1]]`."""

    def __init__(self, data: Buffer, offsets: Buffer) -> None:
        self._buffers = data, offsets

    @property
    def buffers(self) -> tuple[Buffer, Buffer]:
        return self._buffers

    @cached_property
    def data(self) -> NDArray[np.uint8]:
        return as_array(self.buffers[0])

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        return as_array(self.buffers[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.data, self.offsets)

    @classmethod
    def of(cls, strings: Iterable[str | bytes]) -> Strings:
        data, offsets = encode(strings)
        return cls(memoryview(data), memoryview(offsets).cast("q"))

    @classmethod
    def blank(cls, count: int) -> Strings:
        return cls(np.empty(0, np.uint8), np.zeros(count + 1, np.int64))

    @classmethod
    def joined(cls, parts: list[Strings]) -> Strings:
        shifts = accumulate((len(part.data) for part in parts), initial=0)
        stops = (part.offsets[1:] + shift for part, shift in zip(parts, shifts, strict=False))
        return cls(np.concatenate([part.data for part in parts]), np.concatenate([[0], *stops]))

    def __len__(self) -> int:
        return max(len(self.buffers[1]) - 1, 0)

    def __getitem__(self, index: int) -> str:
        data, offsets = self.buffers
        return str(data[offsets[index] : offsets[index + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        data, offsets = self.buffers
        for first in range(0, len(self), DECODED_AT_ONCE):
            yield from decode(data, offsets[first : first + DECODED_AT_ONCE + 1])

    def tolist(self) -> list[str]:
        return decode(*self.buffers)

    def find(self, string: str) -> int:
        """Its first place, or -1."""
        return self._find(string.encode(errors="surrogatepass"))

    @cached_property
    def _find(self) -> Callable[[bytes], int]:
        """Every look-up asks for the same few words of grammar, and a miss reads all."""
        return lru_cache(1024)(partial(find_range, *self.buffers))

    def find_all(self, words: list[str]) -> list[int]:
        """The first place of each, or -1."""
        return [
            next((place for place, own in found if own == word), -1)
            for word, found in zip(words, self.alike(words), strict=True)
        ]

    def alike(self, words: list[str]) -> list[tuple[tuple[int, str], ...]]:
        """For each word the strings that may differ from it only in case, width and accents."""
        from colloc_fast.common.arrays import split

        hashes = Strings.of([word.encode(errors="replace") for word in words]).outlines()
        sizes, places = self._in_buckets(self._bucket_of(hashes), words)
        owners, near = np.repeat(np.arange(len(words)), sizes), self.take(places)
        kept = np.flatnonzero(near.outlines() == hashes[owners])
        found = list(zip(places[kept].tolist(), near.take(kept), strict=True))
        return split(found, owners[kept], len(words))

    def outlines(self) -> NDArray[np.uint32]:
        from colloc_fast.corpus._outlines import outlines

        return outlines(self.data, self.offsets)

    @cached_property
    def buckets(self) -> Buckets:
        from colloc_fast.common.arrays import in_order

        own = self._bucket_of(self.outlines())
        sizes = np.bincount(own + 1, minlength=len(self) // PER_BUCKET + 2)
        return Buckets(sizes.cumsum(dtype=np.int32), in_order(own)[0].astype(np.int32))

    def _bucket_of(self, hashes: NDArray[np.uint32]) -> Integers:
        return hashes.astype(np.int64) * (len(self) // PER_BUCKET + 1) >> 32

    def _in_buckets(self, numbers: Integers, words: list[str]) -> tuple[Integers, Integers]:
        """Their sizes, and their places end to end."""
        from colloc_fast.common.arrays import ranges

        starts, places = self.buckets
        sizes = starts[numbers + 1] - starts[numbers]
        return sizes, places[ranges(starts[numbers], sizes)]

    def unkept(self) -> Strings:
        """Itself, or else a copy from its file which it does not keep."""
        return self

    def take(self, ids: ArrayLike) -> Strings:
        return Strings(*gather(self.data, self.offsets, ids))

    def slice(self, first: int, stop: int) -> Strings:
        offsets = self.offsets[first : stop + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])
