"""How memory is got and given back."""

from __future__ import annotations

import gc
import mmap

from colloc_fast.common.system import blank_pages, drop_pages

# Smaller arrays come from the heap, where AddressSanitizer guards their ends.
MAPPED_FROM = 1 << 20
# A huge page takes one fault for 512, but 2 MB however little of it is written.
HUGE_FROM = 1 << 24


def zeroed(size: int) -> memoryview:
    """Bytes that, if many, take memory only once they are written."""
    if size < MAPPED_FROM:
        return memoryview(bytearray(size))
    try:
        return memoryview(blank_pages(size, huge=size >= HUGE_FROM))
    except OSError as error:
        raise MemoryError from error


def release(data: object) -> None:
    """If this array or view is of a mapped file, give up the file's pages until they are read."""
    while data is not None and not isinstance(data, mmap.mmap):
        data = data.obj if isinstance(data, memoryview) else getattr(data, "base", None)
    # Only a file is mapped read-only. Releasing any other pages would clear them.
    if data is not None and memoryview(data).readonly:
        drop_pages(data)


def collect_rarely() -> None:
    """For a process of our own: its work makes millions of objects, and next to no cycles."""
    gc.set_threshold(1_000_000)
