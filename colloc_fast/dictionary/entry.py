"""A dictionary's entries and their rows, as objects, as tables and as JSON."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from colloc_fast.collocations.ranked import Collocation
from colloc_fast.results.frames import RowList
from colloc_fast.results.writing import Cell
from colloc_fast.wording.variants import Variant

GRAMMAR, OTHER = "grammar", "other"  # relations besides the sketch's


class Word(NamedTuple):
    """A node of a row's tree."""

    label: str
    head: int  # the parent's number in pre-order, or -1
    position: int  # in the commonest word order
    is_content: bool


class Counted(NamedTuple):
    text: str
    uses: int
    query: str  # finds exactly these uses


class Slot(NamedTuple):
    """A word at the edge of a collocation, on which other words usually hang."""

    text: str  # the word, with a ～ on the side where they stand
    fillers: tuple[Counted, ...]  # the commonest first


class Example(NamedTuple):
    parts: tuple[str, ...]  # every second one is the collocation's
    document: str
    sentence_id: str

    @property
    def sentence(self) -> str:
        return "".join(self.parts)

    @property
    def source(self) -> str:
        """The sentence's id, after its document's name unless it holds that."""
        if self.sentence_id.startswith(self.document):
            return self.sentence_id
        return f"{self.document} {self.sentence_id}".rstrip()


class Row(NamedTuple):
    """A pair of the sketch, a longer collocation or a grammatical phrase, under a headword."""

    text: str  # in dictionary form
    uses: int
    documents: int
    query: str
    variants: tuple[Variant, ...]  # the commonest wordings
    examples: tuple[Example, ...]
    headword: str = ""
    relation: str = ""
    collocate: str = ""  # of the pair that it is or extends
    log_dice: float = math.nan
    collocation: Collocation | None = None  # its scores, if the miner selected it
    words: tuple[Word, ...] = ()  # in pre-order; none for a pair
    frame: str = ""  # the construction, seen from the headword: ～を 示す
    slots: tuple[Slot, ...] = ()
    found_as: tuple[str, ...] = ()  # the pairs that it holds, or its dictionary forms
    longer: tuple[Row, ...] = ()
    head: str = ""  # its highest content word
    pattern: str = ""  # as `mine` prints it; a grammatical phrase has its query
    size: int = 0
    labels: tuple[str, ...] = ()  # of its words, in the order of `words` if it has those
    decision: str = ""  # an editor's
    note: str = ""
    mined_text: str = ""  # if the editor has reworded it

    @property
    def id(self) -> str:
        return f"{self.relation}:{self.text}"

    def score(self, name: str) -> float:
        """A column of `mine`, or NaN."""
        if name in ("uses", "log_dice") or (name == "count" and not self.collocation):
            return self.log_dice if name == "log_dice" else self.uses
        return getattr(self.collocation, name) if self.collocation else math.nan

    def shares(self, limit: int | None = None) -> list[str]:
        """The commonest variants and the rest, each with its share."""
        shown = list(self.variants[:limit])
        if rest := self.uses - sum(variant.uses for variant in shown):
            shown.append(Variant("others", rest))
        return [f"{text} ({uses}, {uses / self.uses:.0%})" for text, uses in shown]

    def to_json(self) -> dict[str, Any]:
        plain = "id", "text", "uses", "documents", "query", "headword", "relation", "collocate"
        scores = {name: self.score(name) for name in ("log_dice", "salience")}
        return {
            **{name: getattr(self, name) for name in (*plain, "note")},
            **{name: None if math.isnan(x) else x for name, x in scores.items()},
            "variants": [variant._asdict() for variant in self.variants],
            "slots": [
                {"text": text, "fillers": [filler._asdict() for filler in fillers]}
                for text, fillers in self.slots
            ],
            "examples": [{"parts": list(e.parts), "source": e.source} for e in self.examples],
            "words": [list(word) for word in self.words],
            "longer": [row.to_json() for row in self.longer],
        }


class Formula(NamedTuple):
    """A grammatical or fixed phrase."""

    row: Row
    headwords: list[str]


class Entry(NamedTuple):
    """A word's sketch, with the longer collocations under the pairs that they extend."""

    word: str
    uses: int
    per_million: float  # nodes
    query: str
    forms: tuple[Counted, ...]
    relations: dict[str, list[Row]]
    see_also: tuple[str, ...] = ()
    why_empty: str = ""

    def rows(self) -> list[Row]:
        """In print order."""
        pairs = (pair for rows in self.relations.values() for pair in rows)
        return [row for pair in pairs for row in (pair, *pair.longer)]

    def table(self) -> Rows:
        rows = self.rows()
        return Rows(rows, max((len(row.examples) for row in rows), default=0), self.why_empty)

    def to_pandas(self) -> Any:
        return self.table().to_pandas()

    def to_polars(self) -> Any:
        return self.table().to_polars()

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "forms": [form._asdict() for form in self.forms],
            "see_also": list(self.see_also),
            "relations": [
                {"name": name, "rows": [row.to_json() for row in rows]}
                for name, rows in self.relations.items()
            ],
        }


class Rows(RowList[Row]):
    """If there are none, `why_empty` says what to change."""

    is_edited = False  # and so has the editor's columns too

    def __init__(self, rows: Iterable[Row] = (), examples: int = 0, why_empty: str = "") -> None:
        super().__init__(rows)
        self.why_empty, self._examples = why_empty, examples

    @property
    def columns(self) -> list[str]:
        numbers = range(1, self._examples + 1)
        quotes = [f"{name}_{number}" for number in numbers for name in ("example", "source")]
        own = ["headword", "frame", "variants", "slots"]
        edits = ["decision", "heading", "note"] * self.is_edited
        return [*Collocation._fields, *own, *quotes, "relation", "collocate", "query", *edits]

    def records(self) -> Iterator[Sequence[Cell]]:
        for row in self:
            slots = "; ".join(f"{slot.text}: {listed(slot.fillers)}" for slot in row.slots)
            cells: list[Cell] = [*_as_collocation(row), row.headword, row.frame]
            cells += ["; ".join(row.shares()), slots]
            for example in row.examples:
                parts = list(example.parts)
                parts[1::2] = (f"【{part}】" for part in parts[1::2])
                cells += ["".join(parts), example.source]
            cells += [""] * 2 * (self._examples - len(row.examples))
            edits = [row.decision, row.mined_text and row.text, row.note] * self.is_edited
            yield [*cells, row.relation, row.collocate, row.query, *edits]

    def rows(self) -> list[dict[str, Cell]]:
        """Flat rows, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        columns = self.columns
        return [dict(zip(columns, cells, strict=True)) for cells in self.records()]


def _as_collocation(row: Row) -> Collocation:
    scores = row.collocation or Collocation(
        "", row.uses, math.nan, row.size, row.pattern, 0, 0, math.nan, 0, math.nan
    )
    own = {"text": row.text, "uses": row.uses, "documents": row.documents}
    return scores._replace(log_dice=row.log_dice, **own)  # type: ignore[arg-type]


def distinct_headings(rows: Iterable[Row]) -> list[Row]:
    """Of rows that read alike, the commonest."""
    found: dict[str, Row] = {}
    for row in rows:
        if row.uses > found.setdefault(row.text, row).uses:
            found[row.text] = row
    return list(found.values())


def listed(counts: Iterable[Counted]) -> str:
    return ", ".join(f"{count.text} ({count.uses:,})" for count in counts)
