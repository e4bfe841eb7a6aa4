"""Zip and tar archives, read as if they were folders: "bank.zip/dev/a.conllu" names a member.

Members are streamed, never extracted. An archive that must be expanded before it can be searched,
such as a .tar.gz or a zip within a zip, goes into one nameless temporary file.
"""

from __future__ import annotations

import os
import re
import stat
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from typing import IO, NamedTuple

from colloc_fast.common.errors import InputError
from colloc_fast.common.system import deletable
from colloc_fast.files.encodings import zip_encoding
from colloc_fast.files.paths import composed
from colloc_fast.files.streams import (
    CHUNK_BYTES,
    Chunks,
    as_file,
    compression_of,
    expanded_chunks,
    first_bytes,
)

TELLING_BYTES = 512  # at the start of a file
MAX_DEPTH = 3
# An archive may expand to the larger of these. Parsed corpora shrink about 20-fold.
MAX_RATIO = 200
MAX_EXPANDED_BYTES = 1 << 30

_ZIP = (b"PK\3\4", b"PK\5\6")
_PACKED_TAR = re.compile(r"\.(?:tar\.\w+|t[gx]z|tbz2?|tzst)$", re.IGNORECASE)
_DOCUMENT_ENDING = re.compile(r"\.(?:docx|xls[xmb]|pptx|od[tsp]|epub)$", re.IGNORECASE)
_DOCUMENT_MARKS = ("[Content_Types].xml", "mimetype")  # of a zip that is one document
_CRAWL = re.compile(r"archive/.*\.warc")  # in a WACZ file
_ENCRYPTED, _UTF8 = 0x1, 0x800  # among the flags of a zip's entry
_OPENING_LOCK = threading.RLock()

_Entry = tuple[str, int, Callable[[], IO[bytes]]]  # path, size, and what opens it


class Member(NamedTuple):
    size: int
    open: Callable[[], IO[bytes]]


def archived_files(path: str) -> list[str] | None:
    """The sorted names in an archive and in those that it holds, or None if this is no archive."""
    if (archive := _on_disk(path)) is None:
        return None
    names, room = [], archive.room
    for name, member in archive.walk():
        names.append(name)
        if (room := room - member.size) < 0:
            raise _too_large(path)
    return names


def find_member(path: str) -> Member | None:
    """The member that a path names, if it runs through an archive."""
    outer = path
    while "/" in outer and not os.path.exists(outer):
        outer = outer.rpartition("/")[0]
    archive = _on_disk(outer) if outer != path else None
    return archive.find(path[len(outer) + 1 :]) if archive else None


class _Archive:
    def __init__(self, file: IO[bytes], name: str, room: int, depth: int) -> None:
        weakref.finalize(self, file.close)
        self.name, self.room, self._depth = name, room, depth
        self._reading = threading.Lock()  # members share the file's position
        self._last_inner: tuple[str, _Archive | None] = ("", None)
        with _explained(name):
            is_zip = file.read(4) in _ZIP
            file.seek(0)
            entries = _distinct(_zip_entries(file)) if is_zip else _tar_entries(file)
            self.members = {_inner_path(path): (size, opener) for path, size, opener in entries}
        if sum(size for size, _ in self.members.values()) > room:
            raise _too_large(name)
        if "datapackage.json" in self.members and any(map(_CRAWL.match, self.members)):
            # The rest is indexes of the crawl, and its pages' text over again.
            self.members = {k: v for k, v in self.members.items() if _CRAWL.match(k)}

    def walk(self) -> Iterator[tuple[str, Member]]:
        for path in sorted(self.members, key=lambda path: composed(path).split("/")):
            if inner := self._inner(path):
                yield from ((f"{path}/{below}", member) for below, member in inner.walk())
            else:
                yield path, self._member(path)

    def find(self, path: str) -> Member | None:
        outer = path
        while outer and outer not in self.members:
            outer = outer.rpartition("/")[0]
        if not outer:
            return None
        if outer == path:
            return self._member(path)
        inner = self._inner(outer)
        return inner.find(path[len(outer) + 1 :]) if inner else None

    def _member(self, path: str) -> Member:
        return Member(self.members[path][0], lambda: as_file(self._chunks(path)))

    def _chunks(self, path: str, size: int = CHUNK_BYTES) -> Chunks:
        with _explained(f"{self.name}/{path}"), self.members[path][1]() as file:
            while True:
                with self._reading:
                    chunk = file.read(size)
                if not chunk:
                    return
                yield chunk

    def _inner(self, path: str) -> _Archive | None:
        """The member as an archive, if it is one. Members are read in order, so one is kept."""
        with _OPENING_LOCK:
            if self._last_inner[0] != path:
                self._last_inner = path, self._open_inner(path)
            return self._last_inner[1]

    def _open_inner(self, path: str) -> _Archive | None:
        name = f"{self.name}/{path}"
        if not is_archive(next(self._chunks(path, TELLING_BYTES), b""), name):
            return None
        if self._depth == MAX_DEPTH:
            raise InputError(f"{name}: archives nest more than {MAX_DEPTH} deep; unpack this one")
        file = _expanded(self._member(path).open(), name, self.room)
        return _unless_document(_Archive(file, name, self.room, self._depth + 1))


def _on_disk(path: str) -> _Archive | None:
    try:
        if not stat.S_ISREG((status := os.stat(path)).st_mode):
            return None
        if not is_archive(first_bytes(path, TELLING_BYTES), path):
            return None
    except (OSError, ValueError):  # reading it will name the cause
        return None
    with _OPENING_LOCK:
        return _opened(path, status.st_size, (status.st_ino, status.st_mtime_ns))


@lru_cache(maxsize=8)
def _opened(path: str, size: int, _version: tuple[int, int]) -> _Archive | None:
    room = max(MAX_EXPANDED_BYTES, MAX_RATIO * size)
    file: IO[bytes] = open(path, "rb", opener=deletable)  # noqa: SIM115 (the archive closes it)
    if compression_of(file.read(16)):
        file.seek(0)
        file = _expanded(file, path, room)
    file.seek(0)
    return _unless_document(_Archive(file, path, room, 1))


def is_archive(start: bytes, name: str) -> bool:
    if compression_of(start):  # looking into each one would take as long as reading it
        return bool(_PACKED_TAR.search(name))
    return looks_archived(start) and not _DOCUMENT_ENDING.search(name)


def looks_archived(start: bytes) -> bool:
    is_tar = start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]
    return is_tar or start.startswith(_ZIP)


def _unless_document(archive: _Archive) -> _Archive | None:
    return None if any(mark in archive.members for mark in _DOCUMENT_MARKS) else archive


def _expanded(file: IO[bytes], name: str, room: int) -> IO[bytes]:
    from tempfile import TemporaryFile

    with file, ExitStack() as unless_finished:
        copy = unless_finished.enter_context(TemporaryFile())
        for chunk in expanded_chunks(file, name):
            if copy.tell() + len(chunk) > room:
                raise _too_large(name)
            copy.write(chunk)
        copy.seek(0)
        unless_finished.pop_all()
    return copy


def _zip_entries(file: IO[bytes]) -> Iterator[_Entry]:
    from zipfile import ZipFile

    archive = ZipFile(file)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise PermissionError
    # Without a flag, zipfile reads a name's bytes as code page 437.
    legacy = {e: e.orig_filename.encode("cp437") for e in entries if not e.flag_bits & _UTF8}
    names = b"\n".join(legacy.values())
    codec = "utf-8" if names.isascii() else zip_encoding(names)
    for entry in entries:
        path = entry.orig_filename
        if entry in legacy:
            path = _unicode_path(entry.extra) or legacy[entry].decode(codec, "backslashreplace")
        yield path, entry.file_size, partial(archive.open, entry)


def _distinct(entries: Iterator[_Entry]) -> Iterator[_Entry]:
    """A code page makes one name, such as "?.txt", of several that it cannot spell."""
    uses: Counter[str] = Counter()
    for path, size, opener in entries:
        uses[path] += 1
        stem, ending = os.path.splitext(path)
        yield path if uses[path] == 1 else f"{stem} ({uses[path]}){ending}", size, opener


def _unicode_path(extra: bytes) -> str:
    """The name that Info-ZIP, WinRAR and 7-Zip add in UTF-8, after a version and a checksum."""
    while extra:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra.startswith(b"up"):
            return extra[9:end].decode(errors="backslashreplace")
        extra = extra[end:]
    return ""


def _tar_entries(file: IO[bytes]) -> Iterator[_Entry]:
    from tarfile import ExFileObject, TarFile

    archive = TarFile(fileobj=file)
    for entry in archive:
        if entry.isfile():
            yield entry.name, entry.size, partial(ExFileObject, archive, entry)
    # tarfile takes a cut or damaged header for the end, where there should be a block of zeros.
    file.seek(archive.offset)
    if file.read(512) != bytes(512):
        raise EOFError("it has no end mark")


def _inner_path(name: str) -> str:
    """A name that cannot be taken for one outside the archive."""
    parts = (part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    return "/".join("__" if part == ".." else part for part in parts)


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name}: the archive expands past the limit of {MAX_EXPANDED_BYTES >> 30} GB, and of "
        f"{MAX_RATIO} times its size; unpack it yourself if you trust it"
    )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, InputError):
        raise
    except PermissionError:
        raise InputError(f"{name}: the archive is encrypted; unpack it with its password") from None
    except NotImplementedError as error:
        raise InputError(f"{name}: unpack this archive yourself ({error})") from None
    except Exception as error:  # each decompressor has error classes of its own
        raise InputError(
            f"{name}: the archive is truncated or damaged ({error}); fetch or make it again"
        ) from None
