"""What is worked out from a corpus or a vocabulary is kept with it, and goes when it does."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar, cast

Made = TypeVar("Made")


class Cache:
    def cached(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """`make(self, *arguments)`, made once."""
        if (key := (make, *arguments)) not in self._made:
            self._made[key] = make(self, *arguments)
        return cast(Made, self._made[key])

    @cached_property
    def _made(self) -> dict[Hashable, object]:
        return {}
