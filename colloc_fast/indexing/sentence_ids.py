"""The ids of the sentences that we parse: the document's number, a hyphen, and the sentence's."""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, number
from colloc_fast.corpus.model import Corpus, Strings

MOST_DIGITS = 10


def document_numbers(corpus: Corpus) -> Integers:
    """For an id of another kind, the number means nothing."""
    ids = corpus.strings("sentence_id")
    starts, hyphens, numbers = ids.offsets[:-1], _hyphens(ids), np.zeros(len(ids), np.int64)
    for place in range(min((hyphens - starts).max(initial=0), MOST_DIGITS)):
        digits = ids.data.take(starts + place, mode="clip") & 15
        numbers = np.where(starts + place < hyphens, 10 * numbers + digits, numbers)
    return numbers


def renumbered(ids: Strings, numbers: Integers) -> Strings:
    """With these numbers of documents. Where there is -1, an id stays."""
    if (numbers < 0).all():
        return ids
    cuts = np.where(numbers < 0, ids.offsets[:-1], _hyphens(ids))
    halves = Strings(ids.data, np.append(np.column_stack([ids.offsets[:-1], cuts]), len(ids.data)))
    kind_of, first = number(numbers)
    openings = Strings.of(str(own) * (own >= 0) for own in numbers[first].tolist())
    places = np.column_stack([len(halves) + kind_of, 2 * np.arange(len(ids)) + 1])
    pieces = Strings.joined([halves, openings]).take(places.ravel())
    return Strings(pieces.data, pieces.offsets[::2].copy())


def _hyphens(ids: Strings) -> Integers:
    """The first of each id, or its end."""
    places = np.append(np.flatnonzero(ids.data == ord("-")), len(ids.data))
    found: Integers = np.minimum(places[places.searchsorted(ids.offsets[:-1])], ids.offsets[1:])
    return found
