"""How large arrays get their memory, and how often garbage is collected."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from colloc_fast.common.system import blank_pages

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


def collect_rarely() -> None:
    """For a process of our own: its work makes millions of objects, and next to no cycles."""
    gc.set_threshold(1_000_000)


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes millions of objects and keeps them. To search them takes a tenth."""
    if was_enabled := gc.isenabled():  # else another thread may be about to turn it on
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
