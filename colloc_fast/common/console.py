"""Standard error: notes, and progress bars when it is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROL_ESCAPES = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a corpus cannot drive the terminal."""
    return text.translate(_CONTROL_ESCAPES)


def note(message: str) -> None:
    """Print a warning or a summary."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 sentence", "1,200 sentences"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress_bar(
    description: str, *, unit: str, total: int | None = None, show: bool = True
) -> Iterator[Callable[[int], object]]:
    """Yields the function that advances the bar."""
    if not (show and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=description, total=total, unit=unit, unit_scale=True, leave=False) as bar:
        yield bar.update
