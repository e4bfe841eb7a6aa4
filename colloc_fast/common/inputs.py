"""Input files: finding them, decompressing them and decoding them."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache
from itertools import combinations, zip_longest
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple, TextIO

from colloc_fast.common.console import note
from colloc_fast.common.errors import InputError
from colloc_fast.common.urls import (
    files_at,
    is_url,
    local_path,
    url_chunks,
    url_size,
    without_login,
)

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PathName = str | os.PathLike[str]
Chunks = Generator[bytes, None, None]
Compression = Literal["gz", "bz2", "xz", "zst"]

CHUNK_BYTES = 1 << 19
SAMPLE_BYTES = 1 << 16
# An empty bzip2 stream has the second block mark. "BZh" alone could begin a text.
_COMPRESSIONS: dict[Compression, bytes] = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
# The detector's answers that are sure enough to act on, and the codec that reads each. After any
# other the file is read as UTF-8, so that its invalid lines get named.
_CODECS = {
    **dict.fromkeys(("shift_jis", "shift_jis_2004", "cp932"), "cp932"),
    **dict.fromkeys(("euc_jp", "euc_jis_2004"), "euc_jp"),
    **{name: name for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")},
}
_UTF8_IN_CP1252 = rb"[\xc2\xc3][\x80-\xbf]|[\xe2\xe3][\x80-\xbf]{2}"
_ENDING = re.compile(r"\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}

# Encoded with "surrogateescape", this gives the byte 0xFF, which no UTF-8 holds.
codecs.register_error("colloc-mark", lambda error: ("\udcff", getattr(error, "end", 0)))


class Located(NamedTuple):
    """A path that other machines can open, and that is still called what the user called it."""

    place: str
    name: str

    def __fspath__(self) -> str:
        return self.place


def find_inputs(paths: PathName | Iterable[PathName]) -> list[str]:
    """The files meant, each once. A folder gives all below it, sorted, except hidden ones."""
    found: dict[str, str] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = local_path(os.fspath(given))
        if is_url(path):
            files = [url for url, parts in files_at(path) if not any(map(_is_hidden, parts))]
        else:
            files = list(_files_below(path, ())) if os.path.isdir(path) else [path]
        if not files:
            raise InputError(f"{input_name(path)}: the folder holds no files")
        for file in files:
            is_path = file != "-" and not is_url(file)
            if is_path and not os.path.exists(file):
                raise InputError(f"{file}: no such file or folder")
            found.setdefault(os.path.realpath(file) if is_path else file, file)
    if not found:
        raise InputError("no input; name a file, a folder, or - for standard input")
    return _without_twins(list(found.values()))


def _without_twins(files: list[str]) -> list[str]:
    """Leaves out x.gz if x, or x.xz, is there too and holds the same."""
    namesakes: dict[str, list[str]] = {}
    for file in filter(os.path.isfile, files):
        namesakes.setdefault(_ENDING.sub("", os.path.abspath(file)), []).append(file)
    twins = {
        other
        for group in namesakes.values()
        for first, other in combinations(sorted(group, key=len), 2)
        if _is_twin(first, other, (os.path.getmtime(first), os.path.getmtime(other)))
    }
    return [file for file in files if file not in twins]


@cache  # a command may look for its inputs more than once
def _is_twin(first: str, other: str, _versions: tuple[float, float]) -> bool:
    try:
        if any(a != b for a, b in zip_longest(read_chunks(first), read_chunks(other))):
            return False
    except InputError:  # reading it will name the damage
        return False
    note(f"{input_name(other)} holds the same as {input_name(first)}, so it is read once.")
    return True


def _files_below(folder: str, ancestors: tuple[str, ...]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in ancestors:  # a link back up
        return
    for name in sorted(os.listdir(folder)):
        if _is_hidden(name):
            continue
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            yield from _files_below(path, (*ancestors, real))
        else:
            yield path


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def input_name(path: PathName) -> str:
    """What messages and results call the input."""
    if isinstance(path, Located):
        return path.name
    name = "standard input" if path == "-" else os.fsencode(path).decode(errors="replace")
    return without_login(name) if is_url(name) else name


def input_size(path: PathName) -> int | None:
    """The bytes stored, or None for a stream."""
    if is_url(place := os.fspath(path)):
        return url_size(place)
    return os.path.getsize(place) if place != "-" and os.path.isfile(place) else None


def open_text(path: PathName, encoding: str | None = None) -> TextIO:
    """The file's text, without a byte order mark and with "\\n" ending its lines."""
    name = input_name(path)
    chunks = _checked(to_utf8(read_chunks(path), name, encoding), name)
    return io.TextIOWrapper(_stream(chunks), encoding="utf-8-sig")


def read_chunks(path: PathName, advance: Callable[[int], object] = int) -> Chunks:
    """The file's bytes, decompressed, in pieces of CHUNK_BYTES. `advance` counts stored bytes."""
    with ExitStack() as stack:
        try:
            if is_url(os.fspath(path)):
                file = stack.enter_context(_stream(url_chunks(os.fspath(path), CHUNK_BYTES)))
            elif path == "-" and sys.stdin is None:
                raise InputError("standard input is closed; name a file")
            else:
                file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise InputError(f"{input_name(path)}: {error.strerror}") from None
        first = file.read(CHUNK_BYTES)
        chunks = _chunks_of(file, first, advance)
        if compression := _compression_of(first):
            chunks = _decompressed(chunks, compression, input_name(path))
        yield from chunks


def is_archive(path: PathName) -> bool:
    """Whether the path is a compressed file on disk. A pipe is left unread."""
    if path == "-" or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return _compression_of(file.read(16)) is not None


def _compression_of(start: bytes) -> Compression | None:
    return next((name for name, magic in _COMPRESSIONS.items() if re.match(magic, start)), None)


def _chunks_of(file: BinaryIO, chunk: bytes, advance: Callable[[int], object] = int) -> Chunks:
    while chunk:
        advance(len(chunk))
        yield chunk
        # After a short read, a terminal would wait for a second Ctrl-D.
        chunk = file.read(CHUNK_BYTES) if len(chunk) == CHUNK_BYTES or not file.isatty() else b""


def _decompressed(chunks: Chunks, compression: Compression, name: str) -> Chunks:
    from xopen import xopen

    try:
        with xopen(_stream(chunks), "rb", format=compression, threads=0) as file:
            yield from _chunks_of(file, file.read(CHUNK_BYTES))
    except (MemoryError, InputError):
        raise
    except Exception as error:  # each decompressor has error classes of its own
        raise InputError(
            f"{name}: the {compression} archive is truncated or damaged ({error}); "
            "fetch or make it again"
        ) from None


def to_utf8(chunks: Chunks, name: str, encoding: str | None = None) -> Chunks:
    """The chunks in UTF-8. What cannot be decoded comes out as invalid UTF-8: check for it."""
    with closing(chunks):
        if encoding is not None:
            yield from _transcoded(chunks, _codec(encoding))
            return
        for chunk in chunks:
            # ASCII reads alike in every candidate, so the first other byte decides.
            if chunk.isascii() and b"\0" not in chunk and b"\x1b" not in chunk:
                yield chunk
                continue
            chunk += next(chunks, b"")
            codec = _detected_codec(chunk, name)
            rest: Iterable[bytes] = prefixed(chunk, chunks)
            if codec == "cp1252":
                # Nearly any bytes are valid Windows-1252, so UTF-8 mixed in would be garbled.
                rest = (re.sub(_UTF8_IN_CP1252, b"\x81", piece) for piece in rest)
            yield from _transcoded(rest, codec)


def prefixed(first: bytes, chunks: Chunks) -> Chunks:
    yield first
    yield from chunks


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, too
    except (LookupError, ValueError):
        raise InputError(
            f"unknown encoding {encoding!r}; try utf-8, utf-16, euc-jp, cp932 or cp1252"
        ) from None
    name = codecs.lookup(encoding).name
    return {"shift_jis": "cp932", "utf-8-sig": "utf-8"}.get(name, name)


def _detected_codec(data: bytes, name: str) -> str:
    import chardet

    telling = re.search(rb"[^\x01-\x1a\x1c-\x7f]", data)
    start = max(0, (telling.start() if telling else 0) - 1024) & ~3
    sample = data[start : start + SAMPLE_BYTES]
    guess = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        prefer_superset=True,
    )["encoding"]
    if guess is None:
        raise InputError(
            f"{name}: this is a binary file, not text; unpack it if it is a zip or tar, "
            "or else give --encoding"
        )
    guess = codecs.lookup(guess).name
    if guess.startswith("iso2022"):  # it would pass for UTF-8
        raise InputError(f"{name}: this seems to be {guess}; if so, give --encoding {guess}")
    return _CODECS.get(guess, "utf-8")


def _transcoded(chunks: Iterable[bytes], codec: str) -> Chunks:
    if codec == "utf-8":
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(codec)("colloc-mark")
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode(errors="surrogateescape")
        yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
    except UnicodeError:  # such as UTF-16 without its byte order mark
        yield b"\xff"


def _checked(chunks: Chunks, name: str) -> Chunks:
    decoder = codecs.getincrementaldecoder("utf-8")()
    line = 1
    with closing(chunks):
        try:
            for chunk in chunks:
                decoder.decode(chunk)
                line += chunk.count(b"\n")
                yield chunk
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{name}:{line}: these bytes are not valid in the file's encoding; "
                "save the whole file as UTF-8, or name its encoding with --encoding"
            ) from None


def _stream(chunks: Chunks) -> BinaryIO:
    return io.BufferedReader(_ChunkStream(chunks), SAMPLE_BYTES)


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        # Reading at once makes a missing file fail where it is opened.
        self._unread = memoryview(next(chunks, b""))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        if not self._unread:
            self._unread = memoryview(next(filter(None, self._chunks), b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._unread))
        target[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        return size

    def close(self) -> None:
        self._chunks.close()
        super().close()
