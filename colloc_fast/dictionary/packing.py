"""A dictionary's rows as JSON, for an index to keep."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

from colloc_fast.collocations.ranked import Collocation
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.index.extras import SOUGHT, Kept
from colloc_fast.dictionary.entry import Counted, Example, Formula, Row, Slot, Word
from colloc_fast.dictionary.nesting import Relations
from colloc_fast.wording.variants import Variant

BLOCK = 32  # records that are compressed together
# A row is in the entry of each of its words, and these fields differ between those. The rest are
# kept once.
_OWN = ("headword", "relation", "collocate", "log_dice", "frame", "found_as")
_SHARED = ("text", "uses", "documents", "query", "head", "pattern", "size", "labels")
_NESTED = ("variants", "examples", "collocation", "words", "slots")
_FIELDS = (*_SHARED, *_NESTED, *_OWN, "longer", "decision", "note", "mined_text")
_in_row_order = itemgetter(*map(_FIELDS.index, Row._fields))
_own, _shared = attrgetter(*_OWN), attrgetter(*_SHARED, *_NESTED)
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_new: Any = tuple.__new__  # as `_make`, but with no Python code to run

Record = Sequence[Any]


def packed_entries(entries: dict[str, Relations], jobs: int) -> Kept:
    shared: list[Record] = []
    numbers: dict[tuple[object, ...], int] = {}

    def listed(row: Row) -> Record:
        key = row.query, row.text, id(row.variants), id(row.collocation)
        if (number := numbers.setdefault(key, len(shared))) == len(shared):
            shared.append(_shared(row))
        return number, *_own(row), list(map(listed, row.longer))

    lists = [[listed(row) for rows in own.values() for row in rows] for own in entries.values()]
    return {
        SOUGHT: Strings.of(entries),
        **_blocks("lists", lists, jobs),
        **_blocks("rows", shared, jobs),
    }


def _blocks(name: str, records: list[Any], jobs: int) -> Kept:
    texts = (_json(records[at : at + BLOCK]).encode() for at in range(0, len(records), BLOCK))
    blocks = Strings.of(list(ordered_map(partial(zlib.compress, level=1), texts, jobs)))
    return {name: blocks.data, f"{name}_starts": blocks.offsets}


class PackedEntries:
    """`read` gives a column of what `packed_entries` made, or a range of it."""

    def __init__(self, read: Callable[..., Any], examples: int) -> None:
        self._read, self._examples = read, examples

    def all(self) -> dict[str, Relations]:
        return self._entries(dict(enumerate(self._read(SOUGHT))))

    def among(self, words: Collection[str]) -> dict[str, Relations]:
        places = dict(zip(self._read(SOUGHT).find_all(list(words)), words, strict=True))
        return self._entries({at: word for at, word in places.items() if at >= 0})

    def _entries(self, words: dict[int, str]) -> dict[str, Relations]:
        lists = self._records("lists", words)
        used = {own[0] for rows in lists.values() for row in rows for own in (row, *row[-1])}
        records = self._records("rows", used).items()
        shared = {number: _shared_fields(own, self._examples) for number, own in records}

        entries: dict[str, Relations] = {word: {} for word in words.values()}
        for at, word in words.items():
            for own in (_listed_row(shared, record) for record in lists[at]):
                entries[word].setdefault(own.relation, []).append(own)
        return entries

    def _records(self, name: str, numbers: Collection[int]) -> dict[int, Any]:
        starts = self._read(f"{name}_starts").tolist()
        blocks = {
            at: json.loads(zlib.decompress(self._read(name, starts[at], starts[at + 1])))
            for at in {number // BLOCK for number in numbers}
        }
        return {number: blocks[number // BLOCK][number % BLOCK] for number in numbers}


def packed_formulas(formulas: list[Formula]) -> Strings:
    return Strings.of(_json([_shared(row), _own(row)[:-1], words]) for row, words in formulas)


def unpacked_formulas(records: Strings, examples: int) -> list[Formula]:
    return [
        Formula(_row(_shared_fields(shared, examples), own, (), ()), words)
        for shared, own, words in map(json.loads, records)
    ]


def _shared_fields(record: Record, limit: int) -> Record:
    *plain, labels, variants, examples, scores, words, slots = record
    return (
        *plain,
        tuple(labels),
        tuple([_new(Variant, own) for own in variants]),
        tuple([_new(Example, (tuple(parts), name, id)) for parts, name, id in examples[:limit]]),
        scores and _new(Collocation, scores),
        tuple([_new(Word, own) for own in words]),
        tuple([Slot(text, tuple([_new(Counted, own) for own in found])) for text, found in slots]),
    )


def _listed_row(shared: dict[int, Record], record: Record) -> Row:
    number, *own, found_as, longer = record
    longer = tuple([_listed_row(shared, other) for other in longer])
    return _row(shared[number], own, tuple(found_as), longer)


def _row(shared: Record, own: Record, found_as: Record, longer: Record) -> Row:
    row: Row = _new(Row, _in_row_order((*shared, *own, found_as, longer, "", "", "")))
    return row
