"""How version 3 holds a corpus in arrays.

A node or a token is one record of two ids: its *word*, which is its form, lemma and extent, and
its *role*, which is its tags, its head's distance and its step from the item before it. Tables give
each column's value for each word or role. LEVEL is `node` or `token`.

LEVEL                     the records; `Packing` says how
LEVEL.postings, .starts   for each word, the sentences that have it, as gaps
LEVEL.uses                how often each word occurs
COLUMN                    its table, in the narrowest type that fits; or a number for each sentence
COLUMN.data, .offsets     its strings or its values, as UTF-8
COLUMN.bucket_*           where to find a word among those (`strings.Buckets`)
COLUMN.counts             how often each value occurs
extra.NAME                what later stages keep, such as the table behind word sketches

Beside `arrays`, the contents have `unit`, `label`, `columns`, `packings`, the columns that were
`left_out`, and the `recipe` that the index was built by.
"""

from __future__ import annotations

from typing import NamedTuple

from colloc_fast.corpus.columns import FIELDS

WORD, ROLE = 0, 1


class Packing(NamedTuple):
    """A record has `width` bytes. The word is in its lowest bits, and the role above `shift`."""

    shift: int
    width: int

    @classmethod
    def of(cls, words: int, roles: int) -> Packing:
        return cls(words.bit_length(), max(-(-(words.bit_length() + roles.bit_length()) // 8), 1))

    def bits(self, part: int) -> tuple[int, int]:
        """The lowest and the number of those that hold this part."""
        return (
            (0, self.shift) if part == WORD else (self.shift, min(8 * self.width - self.shift, 63))
        )


def is_position(name: str) -> bool:
    return FIELDS[name].kind not in ("coded", "flag")


def part_of(name: str) -> int:
    return WORD if FIELDS[name].is_lexical or FIELDS[name].after else ROLE
