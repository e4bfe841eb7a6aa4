"""Output files that appear whole or not at all, and never replace an input."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from colloc_fast.common.errors import CollocError


def is_device(path: Path) -> bool:
    """Whether the path is something like /dev/null or a named pipe, which is written in place."""
    return path.is_char_device() or path.is_fifo() or str(path) == "/dev/stdout"


def check_output(
    path: Path | None, inputs: Iterable[str | os.PathLike[str]], endings: Collection[str] = ()
) -> None:
    """Refuse an output that would fail or do harm, before the work is done."""
    if path is None and sys.stdout is None:
        raise CollocError("standard output is closed; name a file with -o")
    if path is None or is_device(path):
        return
    if str(path) == "-":
        raise CollocError("leave out -o to write to standard output")
    if path.is_dir():
        raise CollocError(f"{path} is a folder; give -o a file name")
    if not path.parent.is_dir():
        raise CollocError(f"{path}: the folder {path.parent} does not exist; create it first")
    if path.exists() and any(_holds(source, path) for source in inputs):
        raise CollocError(f"{path} is also an input; give -o another name")
    if endings and path.suffix.lower() not in endings:
        raise CollocError(f"{path}: end the name with {' or '.join(endings)} to pick its format")


def _holds(source: str | os.PathLike[str], path: Path) -> bool:
    with suppress(OSError):  # a missing input is reported by whoever reads it
        if source == "-":
            return os.path.samestat(os.fstat(0), path.stat())
        if os.path.isdir(source):
            return any(file.exists() and path.samefile(file) for file in Path(source).rglob("*"))
        return path.samefile(source)
    return False


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A stream to the file, which gets its name once complete, or to standard output."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif is_device(path):
        with path.open("ab") as stream:
            yield stream
    else:
        target = path.resolve()
        partial = target.with_name(f".{os.urandom(6).hex()}.partial")
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield stream
            partial.replace(target)
        except OSError as error:
            if error.filename == str(partial):
                error.filename = str(path)
            raise
        finally:
            partial.unlink(missing_ok=True)
