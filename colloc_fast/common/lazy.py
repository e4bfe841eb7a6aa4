"""NumPy, imported when it is first used. That takes as long as reading two million nodes."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["np"]


class _LazyNumPy:
    """Unlike importlib's LazyLoader before Python 3.12.3, it is safe among threads."""

    def __getattr__(self, name: str) -> object:
        value = vars(self)[name] = getattr(import_module("numpy"), name)
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _LazyNumPy()
