"""Office files: which kind one is, and why one cannot be read."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from colloc_fast.common.errors import InputError
from colloc_fast.files.archives import MAX_EXPANDED_BYTES

_SAVE_AS = "save it as .docx, .xlsx or PDF"


def is_spreadsheet(content: bytes, name: str) -> bool:
    """Whether a zip or OLE file is a spreadsheet and not a .docx. Any other kind is an error."""
    if not content.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{name}: this Office file is encrypted; save it without a password")
        is_word = "WordDocument".encode("utf-16-le") in content
        if not is_word and "Workbook".encode("utf-16-le") in content:
            return True
        kind = "an old Word file (.doc)" if is_word else "an old Office file"
        raise InputError(f"{name}: this is {kind}; {_SAVE_AS}")
    with explained(f"{name}: "), zipfile.ZipFile(BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_EXPANDED_BYTES:
            raise InputError(f"{name}: it expands past the limit of {MAX_EXPANDED_BYTES >> 30} GB")
        parts = package.namelist()
        media_type = package.read("mimetype").decode() if "mimetype" in parts else ""
    folders = {part.partition("/")[0] for part in parts}
    if "word" in folders or "xl" in folders or "spreadsheet" in media_type:
        return "word" not in folders
    if kind := "PowerPoint" if "ppt" in folders else media_type[:80]:
        raise InputError(f"{name}: this kind of document ({kind}) is not read; {_SAVE_AS}")
    raise InputError(f"{name}: a zip archive is read only as a file on disk; save it first")


@contextmanager
def explained(prefix: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:  # zip, XML and each library have error classes of their own
        is_locked = "password" in str(error).lower()
        cause = "encrypted" if is_locked else f"truncated or damaged ({error})"
        raise InputError(f"{prefix}this Office file is {cause}; save it again") from None
