"""A dictionary's entries, and the rows that they make in a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from colloc_fast.common.tables import Cell
from colloc_fast.lexicon.collocations import Collocation


class Word(NamedTuple):
    """A node of an entry's tree."""

    label: str
    head: int  # the parent's place in pre-order, or -1
    position: int  # in the commonest word order
    is_content: bool


class Phrase(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]  # hides tuple.count


class Slot(NamedTuple):
    """A word of the pattern on which other words hang."""

    place: int  # in Entry.words
    text: str  # the word, with a ～ on the side where they stand
    fillers: tuple[Phrase, ...]  # the commonest first


class Example(NamedTuple):
    sentence: str
    marks: tuple[tuple[int, int], ...]  # the characters of each of Entry.words
    document: str
    sentence_id: str

    @property
    def source(self) -> str:
        """The sentence's id, after its document's name unless it holds that."""
        if self.sentence_id.startswith(self.document):
            return self.sentence_id
        return f"{self.document} {self.sentence_id}".rstrip()

    def parts(self) -> list[str]:
        """The sentence in pieces, of which every second one is marked."""
        cuts = [0]
        for start, end in sorted(self.marks):
            if len(cuts) > 1 and not self.sentence[cuts[-1] : start].strip():
                cuts[-1] = max(cuts[-1], end)
            else:
                cuts += [start, end]
        return [self.sentence[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]


@dataclass(frozen=True)
class Entry:
    collocation: Collocation
    headword: str
    frame: str  # the construction, seen from the headword: ～を 示す
    words: tuple[Word, ...]  # in pre-order
    variants: tuple[Phrase, ...]  # the commonest first; their counts add up to the collocation's
    slots: tuple[Slot, ...]
    examples: tuple[Example, ...]

    def shares(self, limit: int) -> list[str]:
        """The commonest variants and the rest, each with its share."""
        shown = list(self.variants[:limit])
        if rest := self.variants[limit:]:
            others = Phrase(f"{len(rest)} others", sum(variant.count for variant in rest))
            shown.append(others if len(rest) > 1 else rest[0])
        return [f"{text} ({count}, {count / self.collocation.count:.0%})" for text, count in shown]


class Entries(list[Entry]):
    """Best first. If there are none, `why_empty` says what to change."""

    VARIANTS_IN_A_CELL = 20

    def __init__(
        self, entries: Iterable[Entry] = (), examples: int = 0, why_empty: str = ""
    ) -> None:
        super().__init__(entries)
        self.why_empty = why_empty
        self.columns = [*Collocation._fields, "headword", "frame", "variants", "slots"]
        for number in range(1, examples + 1):
            self.columns += [f"example_{number}", f"source_{number}"]

    def rows(self) -> list[dict[str, Cell]]:
        """One flat row for each entry, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        return [dict(zip(self.columns, self._cells(entry), strict=True)) for entry in self]

    def _cells(self, entry: Entry) -> list[Cell]:
        variants = "; ".join(entry.shares(self.VARIANTS_IN_A_CELL))
        slots = "; ".join(f"{slot.text}: {listed(slot.fillers)}" for slot in entry.slots)
        cells: list[Cell] = [*entry.collocation, entry.headword, entry.frame, variants, slots]
        for example in entry.examples:
            parts = example.parts()
            parts[1::2] = (f"【{part}】" for part in parts[1::2])
            cells += ["".join(parts), example.source]
        return cells + [""] * (len(self.columns) - len(cells))


def listed(phrases: Iterable[Phrase]) -> str:
    return ", ".join(f"{text} ({count})" for text, count in phrases)
