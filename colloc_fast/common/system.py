"""All that differs between Linux, macOS and Windows. No other module asks which it is on.

Every command imports this one, so libraries are imported where they are used.
"""

from __future__ import annotations

import errno
import mmap
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")  # where Linux says what a container may use
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # versions 2 and 1
MEMORY_FILES = ("memory.max", "memory/memory.limit_in_bytes")
# Windows sees Ctrl-C only between waits, so the main thread's waits take this as their timeout.
WAIT_SECONDS = 0.1 if sys.platform == "win32" else None
# Whether が and its decomposed spelling, か and a mark, name one file.
SPELLINGS_AGREE = sys.platform == "darwin"
_M_ARENA_MAX = -8


def core_count() -> int:
    """The cores that this process may use."""
    # loky.cpu_count does this too, but importing loky would slow every command's start.
    affinity = getattr(os, "sched_getaffinity", None)
    counts = [len(affinity(0)) if affinity else os.cpu_count() or 1]
    # A container sees all of its host's cores, but is held to a quota of time in each period.
    for files in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = (int(n) for file in files for n in (CGROUP / file).read_text().split())
            if quota > 0:
                counts.append(ceil(quota / period))
    return min(counts)


def memory_limit() -> int:
    """In bytes: the least of the machine's memory, the container's and `ulimit -v`."""
    limits: list[int] = []
    if sys.platform == "win32":
        import psutil

        limits.append(psutil.virtual_memory().total)
    else:
        import resource

        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space)
    for file in MEMORY_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int((CGROUP / file).read_text()))
    return min(limits)


def blank_pages(size: int, *, huge: bool) -> mmap.mmap:
    """Zeros that take memory once they are written. Only Linux gives `huge` pages."""
    if sys.platform == "win32":
        return mmap.mmap(-1, size)
    else:
        pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        if sys.platform == "linux" and huge:
            with suppress(OSError):  # the kernel has none
                pages.madvise(mmap.MADV_HUGEPAGE)
        return pages


def give_back_memory() -> None:
    """glibc keeps what has been freed, and does not use it for large arrays."""
    _call_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """For a process of our own. Else each thread keeps up to 64 MB that it has freed."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)


def handle_of(descriptor: int) -> int:
    """What the system's own calls take for an open file."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(descriptor)
    else:
        return descriptor


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Processes started in here inherit a deafness to Ctrl-C, and so print no traceback."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # if a worker's start did this, it would unblock Ctrl-C
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def outlive(parent: int) -> None:
    """Returns once this process's parent has ended."""
    if sys.platform == "win32":  # an orphan keeps its parent's id there
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.2)


def allow_escapes() -> None:
    """Windows' older console obeys the escapes for colour and the cursor only when asked."""
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def quoted(text: str) -> str:
    """As one argument of a command that a message suggests. cmd.exe knows no single quotes."""
    if text.isalnum():
        return text
    if sys.platform == "win32":
        return '"' + text.replace('"', '""') + '"'
    else:
        import shlex

        return shlex.quote(text)


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader, such as `head` or `more`, has had enough."""
    causes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return error.errno in causes and error.filename is None


def deletable(path: str, flags: int) -> int:
    """An `opener` to read with, which leaves the file free to be deleted or renamed meanwhile."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        share_all = 7  # reading, writing and deleting
        handle = _winapi.CreateFile(
            path, _winapi.GENERIC_READ, share_all, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return msvcrt.open_osfhandle(handle, flags)
    else:
        return os.open(path, flags)


@contextmanager
def marked_in_use(path: Path) -> Iterator[None]:
    """Keeps `remove_unless_in_use` off the file. On Windows, having it open does that."""
    if sys.platform == "win32":
        yield
    else:
        import fcntl

        with path.open("rb") as file:
            with suppress(OSError):  # where there are no locks, nothing is removed either
                fcntl.flock(file, fcntl.LOCK_SH)
            yield


@contextmanager
def locked_folder(path: Path) -> Iterator[None]:
    """Makes our other processes wait their turn, and then has what was renamed written to disk.

    Windows can do neither with a folder.
    """
    if sys.platform == "win32":
        yield
    else:
        import fcntl

        folder = os.open(path, os.O_RDONLY)
        try:
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(folder, fcntl.LOCK_EX)
            yield
            with suppress(OSError):
                os.fsync(folder)
        finally:
            os.close(folder)


def remove_unless_in_use(path: Path) -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            import fcntl

            with path.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        path.unlink()
