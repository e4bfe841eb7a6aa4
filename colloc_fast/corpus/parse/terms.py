"""The user's own terms, each of which is kept as one word, whatever the tokenizer."""

from __future__ import annotations

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from colloc_fast.documents.terms import checked_terms, read_term_list
from colloc_fast.documents.text import plain_characters
from colloc_fast.files.inputs import PathName

TermList = PathName | Iterable[str] | None  # a file with one on each line, or the terms themselves

# Case and width, character by character so that offsets hold.
_FOLDED = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {ord("İ"): "i"}
_INSIDE_SPACED_WORD = re.compile(r"(?<=[0-9a-z\u00df-\u052f])[0-9a-z\u00df-\u052f]")


def read_terms(terms: TermList) -> str:
    """The terms, one on each line."""
    if isinstance(terms, str | os.PathLike):
        found = read_term_list(terms)
    else:
        found = checked_terms((f"term {at}", term) for at, term in enumerate(terms or (), 1))
    return "\n".join(filter(None, (plain_characters(term).strip() for term in found)))


class Piece(NamedTuple):
    """A token, a term, or what a term leaves of a token."""

    start: int
    end: int
    token: int  # the number of the last that it overlaps
    is_token: bool
    term: str = ""  # as the user spells it


class Terms:
    def __init__(self, terms: list[str]) -> None:
        # Each beginning of a term, with the term if it is whole.
        self._prefixes = {_fold(term)[:end]: "" for term in terms for end in range(1, len(term))}
        self._prefixes |= {_fold(term): term for term in reversed(terms)}
        initials = "".join({_fold(term)[0] for term in terms})
        self._initial = re.compile(f"[{re.escape(initials)}]" if terms else "(?!)")

    def __bool__(self) -> bool:
        return bool(self._prefixes)

    def regroup(self, text: str, tokens: Iterable[tuple[int, int]]) -> list[Piece]:
        """The words that tokens with these offsets become, or none if the text holds no term.

        The first and then the longest term wins. It may take part of a token, but must start or
        end where one does, and not lie inside one: 京都 is not found in 東京都.
        """
        if not (self and (matches := list(self._matches(_fold(text))))):
            return []
        starts, ends = zip(*tokens, strict=True)
        terms: list[Piece] = []
        for start, end, term in matches:
            first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
            is_whole = starts[first] == start, ends[last] == end
            fits = any(is_whole) if first < last else all(is_whole)
            if fits and not (terms and start < terms[-1].end):
                terms.append(Piece(start, end, last, first == last, term))
        pieces = list(terms)
        for token, (start, end) in enumerate(zip(starts, ends, strict=True)):
            left, right, following = start, end, bisect_left(terms, (start + 1,))
            for piece in terms[max(0, following - 1) : following + 1]:
                if piece.start <= start:
                    left = max(left, piece.end)
                else:
                    right = min(right, piece.start)
            if left < right:
                pieces.append(Piece(left, right, token, (left, right) == (start, end)))
        return sorted(pieces)

    def _matches(self, text: str) -> Iterator[tuple[int, int, str]]:
        for initial in self._initial.finditer(text):
            start = end = initial.start()
            found = []
            while (
                end < len(text) and (term := self._prefixes.get(text[start : end + 1])) is not None
            ):
                end += 1
                if term and not any(_INSIDE_SPACED_WORD.match(text, at) for at in (start, end)):
                    found.append((start, end, term))
            yield from reversed(found)


def _fold(text: str) -> str:
    return text.translate(_FOLDED).lower()
