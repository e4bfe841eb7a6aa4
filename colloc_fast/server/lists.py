"""The views that mine: collocations, keyness and trends. Each runs as a task."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from itertools import groupby, islice
from typing import Any

import numpy as np

from colloc_fast.collocations.key_phrases import keyness, keyness_by
from colloc_fast.collocations.ranked import mine
from colloc_fast.collocations.trending import trends
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.settings import Settings
from colloc_fast.results.frames import Table
from colloc_fast.search.words import plain
from colloc_fast.server.answers import Answer, like, listing, records
from colloc_fast.server.asked import Asked, Part
from colloc_fast.server.tasks import Tasks, Work

PLOTTED = 400  # key phrases
EACH_GROUP = 10  # rows


class Lists:
    def __init__(self, part: Callable[[Part], Corpus], jobs: int | None) -> None:
        self._part, self._jobs, self.tasks = part, jobs, Tasks()

    def collocations(self, asked: Asked) -> Answer:
        rows = self._result("collocations", asked)
        return Answer(listing(rows, asked.page), lambda: rows)

    def keyness(self, asked: Asked) -> Answer:
        rows = self._result("keyness", asked)
        data = {**listing(rows, asked.page), "plotted": records(rows[:PLOTTED])}
        return Answer(data, lambda: rows)

    def groups(self, asked: Asked) -> Answer:
        found, each = self._result("groups", asked), asked.integer("each", EACH_GROUP) or None
        by_value = groupby(found, lambda row: row.value)
        rows = like(found, (row for _, own in by_value for row in islice(own, each)))
        data = listing(rows, asked.page) | {"values": found.values, "sizes": found.sizes}
        for record, row in zip(data["rows"], rows[asked.page], strict=True):
            record["group_uses"] = found.group_uses(row)
        return Answer(data, lambda: _with_uses(rows, found.values, found.group_uses))

    def trends(self, asked: Asked) -> Answer:
        rows = self._result("trends", asked)
        names = "periods", "places", "sizes", "period", "left_out"
        data = listing(rows, asked.page) | {name: getattr(rows, name) for name in names}
        return Answer(data, lambda: _with_uses(rows, rows.periods, lambda row: row.period_uses))

    def work(self, view: str, asked: Asked) -> Work:
        """What a view waits for. Turning a page or filtering the rows needs no more."""
        parts = self._two_groups(asked) if view == "keyness" else (asked.part,)
        label = asked.label or self._part(Part()).label_kind
        corpora = [self._part(part).labelled(label) for part in parts]
        options: dict[str, Any] = {}
        if view != "collocations":
            options["words"] = bool(asked.text("words"))
            options |= {"sort": asked.text("sort")} if asked.text("sort") else {}
        if view in ("groups", "trends"):
            options |= {"by": asked.text("by"), "period": asked.text("period")}
        settings = Settings(**asked.settings(without="sort" if options else ""))
        key: Hashable = view, parts, label, settings, *options.items()
        return key, partial(LISTS[view], *corpora, settings=settings, jobs=self._jobs, **options)

    def _result(self, view: str, asked: Asked) -> Any:
        rows = self.tasks.result(*self.work(view, asked))
        text = plain(asked.text("has"))
        return like(rows, (row for row in rows if text in plain(row.text))) if text else rows

    def _two_groups(self, asked: Asked) -> tuple[Part, ...]:
        where, against = asked.texts("where"), asked.texts("against")
        if not where:
            raise CollocError("choose the documents of the first group")
        parts = Part(where), Part(against) if against else Part(where, is_rest=True)
        one, other = (self._part(part).documents for part in parts)
        if shared := len(np.intersect1d(one, other)):
            raise CollocError(
                f"the two groups share {counted(shared, 'document')}; "
                "change a condition, so that each document is in one group only"
            )
        return parts


LISTS: dict[str, Callable[..., Table[Any]]] = {
    "collocations": mine,
    "keyness": keyness,
    "groups": keyness_by,
    "trends": trends,
}


def _with_uses(rows: Table[Any], groups: list[str], uses: Callable[[Any], Any]) -> Table[Any]:
    """With a further column for each group."""
    cells = ((*own, *uses(row)) for own, row in zip(rows.records(), rows, strict=True))
    return Table(cells, [*rows.columns, *(f"uses_{name}" for name in groups)])
