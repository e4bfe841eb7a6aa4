"""The `.colloc` index: named arrays in a file (`arrays.py`), which hold a corpus (`layout.py`).

This module needs no NumPy, as every command asks whether its input is an index.
"""

from colloc_fast.common.errors import InputError

MAGIC = b"\x89colloc\0"
VERSION = 3  # in the four bytes after MAGIC


def damaged(file: str, cause: str) -> InputError:
    return InputError(
        f"{file}: the index is damaged ({cause}); run `colloc index` again. "
        "If it was overwritten while in use, just open it again"
    )
