"""Statements as the store writes them. Packing one needs no database, so any process may."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import groupby
from json.encoder import encode_basestring
from operator import itemgetter

from taxonomy.extraction import VERSION, Pattern, Statement
from taxonomy.extraction.language import head, term_key, wording

# Rows of two tables, as plain tuples, which are the quickest to make and to send.
Row = tuple[str, str, int, int, int, str, str]  # of `evidence`
Stored = tuple[int, int, int, str, str]  # of `statements`
Packed = tuple[Stored, list[Row]]  # with the evidence that it gives by itself
Extraction = tuple[int, list[Row]]  # a statement's extractor and evidence


def digest(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8], signed=True)


def pack(statements: Iterable[Statement], extractor: int = VERSION) -> list[Packed]:
    packed = []
    quoted = encode_basestring  # `json.dumps` takes longer to set itself up than to write a row
    for text, found in statements:
        sentence = digest(wording(text).encode())
        rows, parts = [], []
        for word, kind, pattern, doubts in found:
            key, noun, number = term_key(word), head(term_key(kind)), int(pattern)
            rows.append((key, noun, sentence, number, doubts, word, kind))
            parts.append(
                f"[{quoted(key)},{quoted(noun)},{number},{int(doubts)},{quoted(word)},{quoted(kind)}]"
            )
        matches = f"[{','.join(parts)}]"
        own = digest(f"{extractor} {text}{matches}".encode())
        packed.append(((sentence, own, extractor, text, matches), _distinct(rows)))
    return packed


def unpack(sentence: int, matches: str) -> list[Row]:
    return _distinct(
        [
            (key, noun, sentence, pattern, doubts, word, kind)
            for key, noun, pattern, doubts, word, kind in json.loads(matches)
        ]
    )


def _distinct(rows: list[Row]) -> list[Row]:
    """Of rows with one key, that with the fewest doubts."""
    if len(rows) < 2 or len(set(map(itemgetter(0), rows))) == len(rows):
        return rows
    return list({row[:4]: row for row in sorted(rows, reverse=True)}.values())


def agreed(readings: Sequence[Extraction]) -> list[Row]:
    """A sentence's evidence: the newest extractor's, and of each relation the best reading."""
    newest = max((extractor for extractor, _ in readings), default=0)
    rivals: dict[tuple[str, str], list[list[Row]]] = {}
    for extractor, rows in readings:
        if extractor == newest:
            for relation, group in groupby(sorted(rows), lambda row: row[:2]):
                rivals.setdefault(relation, []).append(list(group))
    return [row for groups in rivals.values() for row in min(groups, key=_rank)]


def _rank(rows: list[Row]) -> tuple[bool, list[Row]]:
    # A sentence that opens its own file does not open a joined copy.
    return all(row[3] != Pattern.FIRST_SENTENCE for row in rows), rows
