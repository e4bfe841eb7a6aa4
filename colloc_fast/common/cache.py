"""What is worked out from an object is kept with it. It is made once, however many threads ask."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from threading import Lock
from typing import TYPE_CHECKING, TypeVar, cast

Made = TypeVar("Made")


class Cache:
    def cached(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """`make(self, *arguments)`."""
        if (key := (make, *arguments)) not in (made := vars(self).setdefault("_made", {})):
            with made.setdefault((Lock, key), Lock()):
                if key not in made:
                    made[key] = make(self, *arguments)
        return cast(Made, made[key])


class cached_property(functools.cached_property[Made]):  # noqa: TID251
    """With a lock for each object. Python 3.11's has one for all objects, on which threads can
    deadlock. Later ones have none, so a kernel could point into a copy that is then dropped."""

    def __init__(self, func: Callable[..., Made]) -> None:
        super().__init__(func)
        self._locks: dict[int, Lock] = {}

    if not TYPE_CHECKING:  # the types are those of the base

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            with self._locks.setdefault(id(instance), Lock()):
                if self.attrname not in (made := vars(instance)):
                    made[self.attrname] = self.func(instance)
                self._locks.pop(id(instance), None)  # after a failure, others still wait on it
                return made[self.attrname]
