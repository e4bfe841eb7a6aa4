"""Output files that appear whole or not at all, and never replace an input."""

from __future__ import annotations

import errno
import os
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.system import marked_in_use, remove_unless_in_use

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_IN_USE = "open in a program, or not yours to replace"


def is_device(path: Path) -> bool:
    """Whether the path is something like /dev/null or a named pipe, which is written in place."""
    return path.is_char_device() or path.is_fifo() or str(path) == "/dev/stdout"


def check_output(
    path: Path | None, inputs: Iterable[str | os.PathLike[str]], endings: Collection[str] = ()
) -> None:
    """Refuse an output that would fail or do harm, before the work is done."""
    option = argument("output", flag="-o")
    if path is None and sys.stdout is None:
        raise CollocError(f"standard output is closed; name a file with {option}")
    if path is None or is_device(path):
        return
    if str(path) == "-":
        raise CollocError(f"leave out {option} to write to standard output")
    if path.is_dir():
        raise CollocError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise CollocError(f"{path}: the folder {path.parent} does not exist; create it first")
    if path.exists() and any(_holds(source, path) for source in inputs):
        raise CollocError(f"{path} is also an input; give the output another name")
    if endings and path.suffix.lower() not in endings:
        raise CollocError(f"{path}: end the name with {' or '.join(endings)} to pick its format")
    with _partial_file(path):
        pass


def _holds(source: str | os.PathLike[str], path: Path) -> bool:
    with suppress(OSError):  # a missing input is reported by whoever reads it
        if source == "-":
            return os.path.samestat(os.fstat(0), path.stat())
        if os.path.isdir(source):
            return any(file.exists() and path.samefile(file) for file in Path(source).rglob("*"))
        return path.samefile(source)
    return False


@contextmanager
def open_output(path: Path | None, *, is_held: bool = False) -> Iterator[BinaryIO]:
    """A stream to the file, which gets its name once complete, or to standard output.

    If it `is_held`, the caller may itself have the old file open until then.
    """
    if path is None:
        with naming_full_disk("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_device(path):
        with naming_full_disk(path), path.open("ab") as stream:
            yield stream
    else:
        with _partial_file(path, is_held) as partial, naming_full_disk(path):
            with partial.open("wb") as stream:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                yield stream
            _put_in_place(partial, path)


def _put_in_place(partial: Path, path: Path) -> None:
    try:
        partial.replace(path.resolve())
    except PermissionError:  # it was opened during the work, which must not be lost for that
        kept = partial.replace(partial.with_name(f"{path.stem}{partial.stem}{path.suffix}"))
        raise CollocError(f"{path} is {_IN_USE}, so the result is in {kept}") from None


@contextmanager
def naming_full_disk(name: Path | str) -> Iterator[None]:
    """The system's error for a write that finds no room does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise CollocError(
            f"{name} cannot be written ({error.strerror}); make room, or write it elsewhere"
        ) from None


@contextmanager
def _partial_file(path: Path, is_held: bool = False) -> Iterator[Path]:
    """A new, empty, hidden file that can take the path's place."""
    owner = f".{zlib.crc32(os.fsencode(path.resolve().name)):08x}"
    partial = path.resolve().with_name(f"{owner}{os.urandom(3).hex()}.partial")
    for earlier in partial.parent.glob(f"{owner}??????.partial"):  # of a run that was killed
        remove_unless_in_use(earlier)
    # Renaming ignores the permissions of what it replaces, and root may write to anything.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise CollocError(f"{path} is read-only; make it writable, or give the output another name")
    try:
        partial.touch(exist_ok=False)
    except OSError as error:
        raise CollocError(
            f"{path} cannot be written ({error.strerror}); choose another folder"
        ) from None
    try:
        if not is_held:
            _check_free(path)
        with marked_in_use(partial):
            yield partial
    finally:
        partial.unlink(missing_ok=True)


def _check_free(path: Path) -> None:
    """Windows cannot replace a file that Excel or `colloc serve` has open, nor rename it."""
    try:
        path.resolve().replace(path.resolve())
    except FileNotFoundError:
        pass
    except PermissionError:
        raise CollocError(
            f"{path} is {_IN_USE}; close it, or give the output another name"
        ) from None


def copied_fields(fields: Iterable[str]) -> list[str]:
    """A remark, if an output gets fields besides a document's place: a survey's may be personal."""
    others = ", ".join(field for field in fields if field not in ("document", "file", "folder"))
    remark = f"The output also holds these fields: {others}. Check them before you share it."
    return [remark] if others else []
