"""Input files: finding them, decompressing them and decoding them."""

from __future__ import annotations

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cache
from itertools import combinations, zip_longest
from typing import IO, NamedTuple, TextIO

from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import InputError, argument
from colloc_fast.files.archives import (
    TELLING_BYTES,
    archived_files,
    find_member,
    is_archive,
    looks_archived,
)
from colloc_fast.files.encodings import NotTextError, detect_encoding, named_encoding, transcoded
from colloc_fast.files.paths import composed, identity, is_hidden, local_path, matches, slashed
from colloc_fast.files.streams import (
    CHUNK_BYTES,
    Chunks,
    as_file,
    expanded_chunks,
    first_bytes,
    prefixed,
)
from colloc_fast.files.urls import (
    files_at,
    is_url,
    url_chunks,
    url_size,
    without_login,
)

PathName = str | os.PathLike[str]

_BACKUP = re.compile(r"(?:~|\.(?:~\d+~|(?:ba?k|backup|old|orig|save)[-_.\d]*+))+$", re.IGNORECASE)
# What compressing adds to a name, and what programs and people add to that of a copy.
_COPY_WORD = r"(?:\((?:\d\d?|copy)\)|(?:copy|kopie|copi[ae]|コピー|backups?|bak|old|orig)(?: ?\d)?)"
_COPY = re.compile(
    r"\.(?:gz|bz2|xz|zst|tmp)$|(?<=[a-z])\.\d$|(?<![^/])copy of "
    rf"|(?:(?: - |[ ._-]|の|(?=\()){_COPY_WORD})+(?=\.[^/]*$|/)|/{_COPY_WORD}(?=/)",
    re.IGNORECASE,
)


class Located(NamedTuple):
    """A path that other machines can open, and that is still called what the user called it."""

    place: str
    name: str

    def __fspath__(self) -> str:
        return self.place


class Peeked(str):
    """The name of a stream whose first chunk has been seen, and that can still be read whole."""

    def __init__(self, name: str) -> None:
        chunks = read_chunks(name)
        self.head = next(chunks, b"")
        self.chunks = prefixed(self.head, chunks)


class Glance(NamedTuple):
    """What one look at a regular file told. With many small files, each further look counts."""

    size: int
    magic: bytes  # its first sixteen bytes
    is_archive: bool


Inputs = dict[str, Glance | None]  # None for a stream, a URL, a member, or what cannot be read


def given_paths(paths: PathName | Iterable[PathName]) -> list[str]:
    """Each path or URL, and in place of a pattern what it matches."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [match for path in given for match in matches(local_path(os.fspath(path)))]


def find_inputs(
    paths: PathName | Iterable[PathName], failures: list[str] | None = None
) -> list[str]:
    """The files meant, each once. A folder or archive gives all in it, sorted, except hidden ones.

    An archive that cannot be read is an error or, if `failures` is given, a message added to that.
    """
    return list(survey_inputs(paths, failures))


def survey_inputs(
    paths: PathName | Iterable[PathName], failures: list[str] | None = None
) -> Inputs:
    """What `find_inputs` gives, with a glance at each."""
    found: dict[str, str] = {}
    for path in given_paths(paths):
        if is_url(path):
            urls = (url for url, parts in files_at(path) if not any(map(is_hidden, parts)))
            files = [(url, url) for url in urls]
        elif os.path.isdir(path):
            files = list(_files_below(path, ()))
        else:
            files = [(path, path if path == "-" else _real_path(path))]
        if not files:
            raise InputError(f"{input_name(path)}: the folder holds no files")
        for file, real in files:
            found.setdefault(identity(real), file)
    if not found:
        raise InputError("no input; name a file, a folder, or - for standard input")
    return _unpacked(_without_copies(list(found.values())), failures)


def leaving_out(files: Inputs, given: Collection[str], others: Iterable[object]) -> Inputs:
    """A folder's files but for those `others` that are paths, such as a run's list of terms."""
    paths = [os.path.realpath(own) for own in others if isinstance(own, str | os.PathLike)]
    names = set(map(os.path.basename, paths))
    return {
        file: glance
        for file, glance in files.items()
        if file in given
        or os.path.basename(file) not in names
        or os.path.realpath(file) not in paths
    } or files


def _without_copies(files: list[str]) -> list[str]:
    """Leaves out x~ and x.bak if x is there too, and x.gz, "x (1)" or old/x if it is equal."""
    parts = [file.rpartition("/") for file in files]
    names = {f"/{folder}/" for folder, _, _ in parts} | {name for _, _, name in parts}
    if not any(_BACKUP.search(name) or _COPY.search(name) for name in names):
        return files
    namesakes: dict[str, list[str]] = {}
    for file in files:
        if os.path.isfile(file) or (not is_url(file) and find_member(file)):
            original = _COPY.sub("", _BACKUP.sub("", slashed(os.path.abspath(file))))
            namesakes.setdefault(original, []).append(file)
    copies: dict[str, str] = {}
    for group in namesakes.values():
        group.sort(key=lambda file: (bool(_BACKUP.search(file)), len(file)))
        for first, other in combinations(group, 2):
            if first in copies or other in copies:
                continue
            if _BACKUP.search(other):  # an older state, so its bytes may differ
                copies[other] = f"is a backup of {input_name(first)}, so it is left out"
            elif _hold_the_same(first, other):
                copies[other] = f"holds the same as {input_name(first)}, so it is read once"
    for copy, fate in copies.items():
        _note_once(f"{input_name(copy)} {fate}.")
    return [file for file in files if file not in copies]


def _unpacked(files: list[str], failures: list[str] | None) -> Inputs:
    """With each archive's members in its place, but for those that lie unpacked beside it."""
    plain: set[str] = set()
    found: Inputs = {}
    for file in files:
        glance = _glance(file)
        try:
            names = archived_files(file) if glance and glance.is_archive else None
            if names is None:
                found[file] = glance
                continue
            names = [name for name in names if not any(map(is_hidden, name.split("/")))]
            if not names:
                raise InputError(f"{input_name(file)}: the archive holds no files")
        except InputError as error:
            if failures is None:
                raise
            failures.append(str(error))
            continue
        plain = plain or set(map(os.path.abspath, files))
        # Unpacking puts the files beside the archive, or in a folder of its name.
        folders = os.path.dirname(file), re.sub(r"(?:\.tar)?\.\w+$", "", file)
        new = [
            f"{file}/{name}"
            for name in names
            if not any(
                copy in plain and _hold_the_same(copy, f"{file}/{name}")
                for copy in (os.path.abspath(os.path.join(folder, name)) for folder in folders)
            )
        ]
        if copies := len(names) - len(new):
            _note_once(
                f"{input_name(file)} holds {counted(copies, 'file')} also found unpacked beside "
                "it; each is read once."
            )
        found |= dict.fromkeys(_without_copies(new))
    return found


def _glance(file: str) -> Glance | None:
    try:
        if file == "-" or not stat.S_ISREG((status := os.stat(file)).st_mode):
            return None
        start = first_bytes(file, TELLING_BYTES)
    except (OSError, ValueError):  # reading it will name the cause
        return None
    return Glance(status.st_size, start[:16], is_archive(start, file))


def _hold_the_same(first: str, other: str) -> bool:
    try:
        return all(a == b for a, b in zip_longest(read_chunks(first), read_chunks(other)))
    except InputError:  # reading it will name the damage
        return False


_note_once = cache(note)  # a command may look for its inputs more than once


def _files_below(folder: str, ancestors: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each file's path and its real path. Only links cost a call to the system."""
    real = os.path.join(os.path.realpath(folder), "")
    if real in ancestors:  # a link back up
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: composed(entry.name)):
        if is_hidden(entry.name):
            continue
        path = slashed(entry.path)
        if entry.is_dir():
            yield from _files_below(path, (*ancestors, real))
        else:
            yield path, _real_path(path) if entry.is_symlink() else real + entry.name


def _real_path(file: str) -> str:
    if not (os.path.exists(file) or find_member(file)):
        raise InputError(f"{file}: no such file or folder")
    return os.path.realpath(file)


def input_name(path: PathName) -> str:
    """What messages and results call the input."""
    if isinstance(path, Located):
        return path.name
    if isinstance(path, str) and path.isascii() and path != "-" and ":" not in path:
        return slashed(path)  # as below, but a folder may have a million files
    name = "standard input" if path == "-" else os.fsencode(path).decode(errors="replace")
    return without_login(name) if is_url(name) else composed(slashed(name))


def cited_names(files: Iterable[str], given: Iterable[str]) -> dict[str, str]:
    """For each input's name, what results call it. They are passed on, so none has a full path.

    A path from the working folder stays. Any other is cut to its part under the folder that was
    given, or to the file's own name, with more folders only if two would be called the same.
    """
    names, depths = {name: name for name in map(input_name, files)}, {}
    folders = {input_name(path).rstrip("/") for path in given}
    for name in names:
        if is_private_path(name):
            folder = name.rpartition("/")[0]
            while folder and folder not in folders:
                folder = folder.rpartition("/")[0]
            depths[name] = name[len(folder) :].count("/") if folder else 1
    for more in range(max((name.count("/") + 1 for name in depths), default=0)):
        names |= {name: "/".join(name.split("/")[-depths[name] - more :]) for name in depths}
        if len(set(names.values())) == len(names):
            break
    return names


def is_private_path(name: str) -> bool:
    """Whether it names folders outside the working one, such as the user's home."""
    return name.startswith(("../", "/", "file:/")) or name[1:3] == ":/"


def input_size(path: PathName) -> int | None:
    """The bytes stored, or None for a stream."""
    if is_url(place := os.fspath(path)):
        return url_size(place)
    try:
        status = os.stat(place)
    except OSError:
        member = find_member(place)
        return member.size if member else None
    return status.st_size if place != "-" and stat.S_ISREG(status.st_mode) else None


def open_text(path: PathName, encoding: str | None = None) -> TextIO:
    """The file's text, without a byte order mark and with "\\n" ending its lines."""
    return decoded_text(read_chunks(path), input_name(path), encoding)


def decoded_text(chunks: Chunks, name: str, encoding: str | None = None) -> TextIO:
    chunks = _checked(to_utf8(chunks, name, encoding), name)
    return io.TextIOWrapper(as_file(chunks), encoding="utf-8-sig")


def read_chunks(path: PathName, advance: Callable[[int], object] = int) -> Chunks:
    """The file's bytes, decompressed, in pieces of CHUNK_BYTES. `advance` counts stored bytes."""
    if isinstance(path, Peeked):
        yield from path.chunks
        return
    name = input_name(path)
    try:
        opened = _opened(os.fspath(path))
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    with opened as file:
        yield from expanded_chunks(file, name, advance)


def _opened(path: str) -> AbstractContextManager[IO[bytes]]:
    if is_url(path):
        return as_file(url_chunks(path, CHUNK_BYTES))
    if path == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        return nullcontext(sys.stdin.buffer)
    try:
        return open(path, "rb", buffering=io.DEFAULT_BUFFER_SIZE)
    except OSError:
        if member := find_member(path):
            return member.open()
        raise


def to_utf8(chunks: Chunks, name: str, encoding: str | None = None) -> Chunks:
    """The chunks in UTF-8. What cannot be decoded comes out as invalid UTF-8: check for it."""
    with closing(chunks):
        if encoding is not None:
            yield from transcoded(chunks, named_encoding(encoding))
            return
        for chunk in chunks:
            if is_plain(chunk):
                yield chunk
                continue
            chunk += next(chunks, b"")
            try:
                codec = detect_encoding(chunk)
            except NotTextError as error:
                raise _binary_file(chunk, name, error) from None
            yield from transcoded(prefixed(chunk, chunks), codec, is_guess=True)


def is_plain(chunk: bytes) -> bool:
    """ASCII reads alike in every candidate, so the first other byte decides.

    A last chunk in UTF-8 decides nothing either. chardet would agree, but it always goes on to tell
    the language, which takes longer than harvesting a tiny file.
    """
    if b"\0" in chunk or b"\x1b" in chunk:
        return False
    is_last = len(chunk) < CHUNK_BYTES
    return chunk.isascii() or (is_last and chunk.decode(errors="ignore").encode() == chunk)


def _binary_file(start: bytes, name: str, cause: NotTextError) -> InputError:
    if looks_archived(start):
        return InputError(
            f"{name}: this is a zip or tar archive, or an Office document; an archive must be a "
            "file on disk, and a compressed tar be named like x.tar.gz"
        )
    return NotTextError(f"{name}: {cause}")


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
                "save the whole file as UTF-8, or name its encoding with "
                f"{argument('encoding', 'NAME')}"
            ) from None
