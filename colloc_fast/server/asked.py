"""A request's parameters, as the values that the Python API takes. None of them is a path."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import fields
from typing import Any, NamedTuple, cast

from starlette.datastructures import QueryParams

from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.model import LabelKind, check_label
from colloc_fast.mining.settings import LARGEST, Settings

PAGE_ROWS = 50


class Group(NamedTuple):
    """The documents with a field's value, or in a period. The value None is any but ""."""

    field: str
    value: str | None
    period: str = ""


class Part(NamedTuple):
    """The documents that meet these conditions or, with `is_rest`, the others, `within` groups."""

    where: tuple[str, ...] = ()
    is_rest: bool = False
    within: tuple[Group, ...] = ()


class Selection(NamedTuple):
    """What decides a concordance's lines."""

    query: str
    part: Part
    label: LabelKind | None
    ordered: bool
    sample: int
    sort: str


class Asked:
    def __init__(self, parameters: QueryParams) -> None:
        self._parameters = parameters

    def text(self, name: str, default: str = "") -> str:
        return self._parameters.get(name) or default

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(self._parameters.getlist(name))

    def integer(self, name: str, default: int = 0) -> int:
        return whole_number(self.text(name, str(default)), name)

    @property
    def page(self) -> slice:
        start = max(self.integer("page", 1) - 1, 0) * PAGE_ROWS
        return slice(start, start + PAGE_ROWS)

    @property
    def part(self) -> Part:
        return Part(
            self.texts("where"), bool(self.text("rest")), tuple(map(_group, self.texts("within")))
        )

    @property
    def label(self) -> LabelKind | None:
        if label := self.text("label"):
            check_label(label)
        return cast(LabelKind, label) or None

    @property
    def selection(self) -> Selection:
        search = self.text("q"), self.part, self.label, bool(self.text("ordered"))
        return Selection(*search, self.integer("sample"), self.text("sort"))

    def settings(self, *, without: str = "") -> dict[str, Any]:
        """The arguments of Settings that were given."""
        given: dict[str, Any] = {}
        for field in fields(Settings):
            if field.name != without and (text := self.text(field.name)):
                if isinstance(field.default, bool):
                    given[field.name] = True
                else:
                    is_number = isinstance(field.default, int)
                    given[field.name] = whole_number(text, field.name) if is_number else text
        return given


def _group(text: str) -> Group:
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case [str(field), str() | None as value, str(period)]:
                return Group(field, value, period)
    raise CollocError("within must be a JSON list of a field, a value and a period")


def whole_number(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text) <= LARGEST):
        raise CollocError(f"{name} must be a whole number from 0 to {LARGEST:,}")
    return int(text)
