"""How much memory this process can count on, and how large arrays get theirs."""

from __future__ import annotations

import ctypes
import mmap
import os
import resource
from contextlib import suppress
from pathlib import Path

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# Smaller arrays come from the heap, where AddressSanitizer guards their ends.
MAPPED_FROM = 1 << 20
# Huge pages speed up reading at random, but under this size getting them costs more than that.
HUGE_FROM = 1 << 28


def memory_limit() -> int:
    """In bytes: the least of the machine's memory, the container's and `ulimit -v`."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space)
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(Path(path).read_text()))
    return min(limits)


def zeroed(size: int) -> memoryview:
    """Bytes that, if many, take memory only once they are written."""
    if size < MAPPED_FROM:
        return memoryview(bytearray(size))
    if size >= HUGE_FROM and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc holds on to what the last stage freed
    try:
        pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError from error
    if size >= HUGE_FROM and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # the kernel has none
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)


def release(data: object) -> None:
    """If this array or view is of a mapped file, give up the file's pages until they are read."""
    while data is not None and not isinstance(data, mmap.mmap):
        data = data.obj if isinstance(data, memoryview) else getattr(data, "base", None)
    # Only a file is mapped read-only. Releasing any other pages would clear them.
    if data is not None and memoryview(data).readonly:
        data.madvise(mmap.MADV_DONTNEED)
