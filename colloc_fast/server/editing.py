"""The editing screen's routes. `save` is the only one in the server that writes."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from itertools import islice, pairwise
from typing import Any

from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import CollocError
from colloc_fast.dictionary.editing.sheet import marked
from colloc_fast.dictionary.editing.table import DROP, KEEP, Changed, Decision, tidy
from colloc_fast.dictionary.entry import Example, Row
from colloc_fast.search.concordance import Line, find
from colloc_fast.search.words import plain
from colloc_fast.server.answers import Answer
from colloc_fast.server.asked import PAGE_ROWS, Asked
from colloc_fast.server.explorer import MAX_STEPS, Explorer
from colloc_fast.server.tasks import Work

MOST_BYTES = 1 << 20  # of one decision
SHOWN = {"undecided": ("",), "kept": (KEEP,), "dropped": (DROP,), "all": (KEEP, DROP, "")}

Data = dict[str, Any]


class Editor:
    def __init__(self, explorer: Explorer) -> None:
        self._edition, self._tasks = explorer.edition, explorer.compilation
        self._dictionary, self._decisions = self._edition.dictionary, self._edition.decisions

    def edit(self, asked: Asked) -> Answer:
        """How much is left, and the next rows from the rank `start` on."""
        self._tasks.result(*self.listing(asked))
        self._decisions.refresh()
        if not (shown := SHOWN.get(asked.text("show", "undecided"))):
            raise CollocError(f"show must be one of {', '.join(SHOWN)}")
        rows, wanted = list(self._rows.values()), plain(asked.text("has"))
        decided = list(map(self._decisions.of, rows))
        ranks = (
            rank
            for rank in range(asked.integer("start"), len(rows))
            for row, own in [(rows[rank], decided[rank])]
            if own.decision in shown
            and (not wanted or wanted in plain(f"{row.text}\n{own.heading}\n{row.headword}"))
        )
        page = list(islice(ranks, PAGE_ROWS))
        tally, table = Counter(own.decision for own in decided), self._decisions.tables[-1]
        gone = [] if asked.integer("start") else self._edition.gone()
        data = {
            "rows": [_listed(rows[rank], decided[rank]) for rank in page],
            "next": next(ranks, None),
            "tally": {verdict: tally[verdict] for verdict in SHOWN["all"]},
            "gone": [(own.text or own.query, own.place) for own in gone],
            "file": table.path.name,
            "why_unsaved": self._decisions.why_unsaved(),
        }
        return Answer(data)

    def uses(self, asked: Asked) -> Answer:
        """A page of a row's concordance, to pick its example from."""
        query, dictionary = self._row(asked.text("q")).query, self._dictionary
        ordered = dictionary.settings.ordered
        lines = find(dictionary.corpus, query, ordered=ordered, max_steps=MAX_STEPS)
        quotes = [_quoted(_example(line)) for line in lines[asked.page]]
        return Answer({"examples": quotes, "has_more": len(lines) > asked.page.stop})

    def listing(self, asked: Asked) -> Work:
        return "rows", lambda: self._rows

    def save(self, body: bytes) -> tuple[Data, int]:
        try:
            sent = json.loads(body)
            row, seen, wanted = (
                self._row(sent["query"]),
                *map(_decision, (sent["seen"], sent["to"])),
            )
        except (ValueError, TypeError, KeyError, RecursionError):
            raise CollocError("the request is not a decision") from None
        try:
            self._decisions.save(row, wanted, seen)
        except Changed as error:
            return {"error": str(error), "saved": self._decisions.of(row)._asdict()}, 409
        except OSError as error:
            path = self._decisions.tables[-1].path
            raise CollocError(f"{path} cannot be written ({error.strerror})") from None
        return {"saved": self._decisions.of(row)._asdict()}, 200

    @cached_property
    def _rows(self) -> dict[str, Row]:
        """As they were mined, best first."""
        return {row.query: row for row in self._dictionary.entries()}

    def _row(self, query: str) -> Row:
        if query not in self._rows:
            raise CollocError(f"the dictionary has no row with the query {query}")
        return self._rows[query]


def _decision(fields: dict[str, str]) -> Decision:
    """As it will be read back. Encoding refuses half of a surrogate pair."""
    texts = (unicodedata.normalize("NFC", own).encode().decode() for own in Decision(**fields))
    if (decision := Decision(*map(tidy, texts))).decision not in SHOWN["all"]:
        raise ValueError
    return decision


def _listed(row: Row, decision: Decision) -> Data:
    return {
        **{name: getattr(row, name) for name in ("query", "text", "uses", "headword", "relation")},
        "examples": list(map(_quoted, row.examples)),
        "saved": decision._asdict(),
    }


def _quoted(example: Example) -> Data:
    return {"example": marked(example), "source": example.source}


def _example(line: Line) -> Example:
    sentence, start = line.left + line.match + line.right, len(line.left)
    cuts = [0, *(start + edge for mark in line.marks for edge in mark), len(sentence)]
    return Example(tuple(sentence[a:b] for a, b in pairwise(cuts)), line.document, line.sentence)
