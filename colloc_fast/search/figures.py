"""Words that differ only in a figure, as one: 表3 and 表12 are 表⟨NUM⟩.

This goes by spelling, not by tag, so 一歩 and "one" stay words, and a query can name the result.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from colloc_fast.common.arrays import Ints, run_starts
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Overlay, Recoded
from colloc_fast.corpus.views.relabel import slot

FIGURE = slot("NUM")
# Not beside a Latin letter: CO2 and 3D are words.
_DIGITS = re.compile(
    r"[0-9０-９](?<![A-Za-z0-9０-９].)[0-9０-９]*(?:[.,．，][0-9０-９]+)*(?![A-Za-z0-9０-９])"
)


def ids_with_figure(values: Strings, word: str) -> Ints:
    """The values that become this word."""
    ids = _with_digits(values, word.partition(FIGURE)[0].encode(), word.split(FIGURE)[-1].encode())
    is_same = [_DIGITS.sub(FIGURE, own) == word for own in values.take(ids)]
    return ids[np.flatnonzero(is_same)]


def folded_ids(values: Strings, kept: Kept | None = None) -> Coded:
    """Each value's id in a vocabulary that has the folded words after the old ones."""
    ids = np.arange(len(values), dtype=np.int32)
    if kept:
        ids[kept["changed"]] = kept["ids"]
        return Coded(ids, Strings.joined([values.unkept(), kept["new"].unkept()]))
    if FIGURE.encode() in values.data.tobytes():  # the user has folded numbers already
        return Coded(ids, values)
    changing, size = _with_digits(values), len(values)
    words = values.take(changing).tolist()
    # One call for all is several times as fast. No UTF-8 gives a lone surrogate.
    folded = _DIGITS.sub(FIGURE, "\ud800".join(words)).split("\ud800")
    new: dict[str, int] = {}
    ids[changing] = [
        id if own == word else new.setdefault(own, size + len(new))
        for id, word, own in zip(changing.tolist(), words, folded, strict=False)
    ]
    return Coded(ids, Strings.joined([values, Strings.of(new)]))


def folds_to_keep(table: Coded) -> Kept:
    """What lets `folded_ids` give this again without a search."""
    ids, values = table
    changed = np.flatnonzero(ids >= len(ids)).astype(np.int32)
    return {"changed": changed, "ids": ids[changed], "new": values.slice(len(ids), len(values))}


def with_figures_folded(corpus: Corpus, tables: dict[str, Coded]) -> Corpus:
    """`tables` has the `folded_ids` of each column to change."""
    changes = {name: Recoded(name, table) for name, table in tables.items()}
    return replace(corpus, columns=Overlay(corpus.columns, changes))


def _with_digits(values: Strings, start: bytes = b"", end: bytes = b"") -> Ints:
    data, offsets = values.data, values.offsets
    is_digit = data - np.uint8(ord("0")) < 10
    wide = np.flatnonzero(data[:-2] == 0xEF)  # ０ is EF BC 90
    is_digit[wide] = (data[wide + 1] == 0xBC) & (data[wide + 2] - np.uint8(0x90) < 10)
    ids = np.searchsorted(offsets, np.flatnonzero(is_digit), "right") - 1
    ids = ids[run_starts(ids)]
    ids = ids[offsets[ids + 1] - offsets[ids] > len(start) + len(end)]
    for at, byte in enumerate(start):
        ids = ids[data[offsets[ids] + at] == byte]
    for at, byte in enumerate(end, -len(end)):
        ids = ids[data[offsets[ids + 1] + at] == byte]
    return ids.astype(np.int32)
