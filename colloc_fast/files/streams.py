"""Bytes as a stream of chunks, and how compressed ones are told and expanded."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Generator
from typing import IO, TYPE_CHECKING, BinaryIO, Literal, cast

from colloc_fast.common.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Chunks = Generator[bytes, None, None]
Compression = Literal["gz", "bz2", "xz", "zst"]

CHUNK_BYTES = 1 << 19
# An empty bzip2 stream has the second block mark. "BZh" alone could begin a text.
_COMPRESSIONS: dict[Compression, bytes] = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_MAGIC = re.compile(b"|".join(b"(?P<%s>%s)" % (k.encode(), v) for k, v in _COMPRESSIONS.items()))
_WARC_DICTIONARY = b"\x5d\x2a\x4d\x18"  # the Zstandard frame in which a WARC file keeps one


def first_bytes(path: str, count: int) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(count)


def expanded_chunks(file: IO[bytes], name: str, advance: Callable[[int], object] = int) -> Chunks:
    """The file's bytes, decompressed, in pieces of CHUNK_BYTES. `advance` counts stored bytes."""
    first = file.read(CHUNK_BYTES)
    chunks = _chunks_of(file, first, advance)
    if not (compression := compression_of(first)):
        yield from chunks
        return
    try:
        with _decompressor(as_file(chunks), compression, first) as expanded:
            yield from _chunks_of(expanded, expanded.read(CHUNK_BYTES))
    except (MemoryError, InputError):
        raise
    except Exception as error:  # each decompressor has error classes of its own
        raise InputError(
            f"{name}: the {compression} archive is truncated or damaged ({error}); "
            "fetch or make it again"
        ) from None


def compression_of(start: bytes) -> Compression | None:
    found = _MAGIC.match(start)
    return cast("Compression", found.lastgroup) if found else None


def _decompressor(file: BinaryIO, compression: Compression, start: bytes) -> BinaryIO:
    if start.startswith(_WARC_DICTIONARY):
        from fastwarc.stream_io import ZstdReader

        reader = ZstdReader(file)
        return as_file(chunk for chunk in iter(lambda: reader.read(CHUNK_BYTES), b""))
    from xopen import xopen

    return xopen(file, "rb", format=compression, threads=0)


def _chunks_of(file: IO[bytes], chunk: bytes, advance: Callable[[int], object] = int) -> Chunks:
    while chunk:
        advance(len(chunk))
        yield chunk
        # After a short read, a terminal would wait for a second Ctrl-D.
        chunk = file.read(CHUNK_BYTES) if len(chunk) == CHUNK_BYTES or not file.isatty() else b""


def prefixed(first: bytes, chunks: Chunks) -> Chunks:
    yield first
    yield from chunks


def as_file(chunks: Chunks) -> BinaryIO:
    return io.BufferedReader(_ChunkStream(chunks), 1 << 16)


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._position = 0
        # Reading at once makes a missing file fail where it is opened.
        self._unread = memoryview(next(chunks, b""))

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: WriteableBuffer) -> int:
        if not self._unread:
            self._unread = memoryview(next(filter(None, self._chunks), b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._unread))
        target[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        self._position += size
        return size

    def close(self) -> None:
        self._chunks.close()
        super().close()
