"""Paths as users give them, made alike on every system: folders are parted by "/"."""

from __future__ import annotations

import os

from colloc_fast.common.system import SPELLINGS_AGREE
from colloc_fast.files.urls import is_url

_SYSTEM_FILES = {
    *("thumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *("__macosx", "icon\r"),
}


def local_path(name: str) -> str:
    """A file:// URL becomes the path that it is, so that no output can replace it unnoticed."""
    if name.startswith("file:///"):
        from urllib.parse import unquote

        name = unquote(name.removeprefix("file://"), errors="surrogateescape")
        if os.path.splitdrive(name[1:])[0]:  # /C:/corpus
            name = name[1:]
    return name if is_url(name) else slashed(name)


def matches(pattern: str) -> list[str]:
    """What `*` and `?` stand for, as no shell says on Windows, or else the name as it is."""
    if not ("*" in pattern or "?" in pattern) or is_url(pattern) or os.path.lexists(pattern):
        return [pattern]
    from glob import glob

    found = map(slashed, glob(pattern.replace("[", "[[]")))
    shown = (path for path in found if not is_hidden(os.path.basename(path)))
    return sorted(shown, key=composed) or [pattern]


def slashed(path: str) -> str:
    """Windows takes either stroke. Names reach results, which are the same everywhere."""
    return path.replace(os.sep, "/")


def composed(name: str) -> str:
    """macOS often spells a file's name with が as か and a separate mark."""
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFC", name)


def identity(real_path: str) -> str:
    """One spelling for a file, whether its name was typed or listed."""
    return slashed(composed(real_path) if SPELLINGS_AGREE else real_path)


def is_hidden(name: str) -> bool:
    """Word and Excel keep a file named like ~$a.docx while a.docx is open."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES
