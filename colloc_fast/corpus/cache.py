"""What is worked out from a corpus or a vocabulary is kept with it, and goes when it does."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from threading import Lock
from typing import TypeVar, cast

Made = TypeVar("Made")


class Cache:
    def cached(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """`make(self, *arguments)`, made once, however many threads ask."""
        if (key := (make, *arguments)) not in (made := vars(self).setdefault("_made", {})):
            with made.setdefault((Lock, key), Lock()):
                if key not in made:
                    made[key] = make(self, *arguments)
        return cast(Made, made[key])
