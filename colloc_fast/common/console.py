"""Standard error: notes, warnings, and progress bars when it is a terminal."""

from __future__ import annotations

import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from colloc_fast.common.errors import interface

REDRAW_SECONDS = 0.25  # a shorter phase gets no bar

_CONTROL_ESCAPES = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


class Progress(NamedTuple):
    """Where a phase of the work stands or, with a `warning`, why it will take long."""

    description: str
    done: int = 0
    total: int | None = None  # None where it is not known
    unit: str = ""
    warning: str = ""


_watcher: ContextVar[Callable[[Progress], object] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[Progress], object]) -> Iterator[None]:
    """Tell `watcher` of each step of the work that this thread starts. If it raises, that ends."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a corpus cannot drive the terminal."""
    return text.translate(_CONTROL_ESCAPES)


def note(message: str) -> None:
    """Print a warning or a summary."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def warn(message: str) -> None:
    """Say, in the middle of the work, that it will take long."""
    if watcher := _watcher.get():
        watcher(Progress("Warning", warning=message))
    elif interface() == "python":
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    else:
        if sys.stderr.isatty():
            sys.stderr.write("\r\x1b[K")  # wipes the bar, which is redrawn below
        note(f"Warning: {message}")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 sentence", "1,200 sentences"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(items: Sequence[object], most: int) -> str:
    """ "a, b and 3 more"."""
    more = len(items) - most
    return ", ".join(map(str, items[:most])) + f" and {more:,} more" * (more > 0)


@contextmanager
def progress_bar(
    description: str, *, unit: str = "", total: int | None = None, show: bool = True
) -> Iterator[Callable[[int], object]]:
    """Yields the function that advances the bar. Without a unit, the bar is only a clock."""
    done, watcher = 0, _watcher.get()

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        if watcher:
            watcher(Progress(description, done, total, unit))

    advance(0)
    if not (show and sys.stderr.isatty()):
        yield advance
        return
    ended = threading.Event()

    def draw() -> None:
        """On a thread of its own, so that the clock runs through a long step."""
        if ended.wait(REDRAW_SECONDS):
            return
        from tqdm import tqdm

        form = None if unit else "{desc} [{elapsed}]"
        with tqdm(
            desc=description, total=total, unit=unit, unit_scale=True, leave=False,
            initial=done, bar_format=form,
        ) as bar:  # fmt: skip
            while not ended.wait(REDRAW_SECONDS):
                bar.n = done
                bar.refresh()

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield advance
    finally:
        ended.set()
        drawer.join()
