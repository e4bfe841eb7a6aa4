"""How rows are worded in the text, for many rows of one size at once."""

from __future__ import annotations

from functools import cached_property, reduce
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, number, run_starts
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.dictionary.entry import Variant
from colloc_fast.wording.spellings import close_brackets

GAP = " … "
MOST_VARIANTS = 10
MOST_WITH_ONE_USE = 5  # one-offs only fill the list up to this length
_MIXER = np.int64(0x2545F4914F6CDD1D)

Item = TypeVar("Item")


class Uses(NamedTuple):
    """Occurrences of rows that are numbered from 0, one row after another."""

    rows: Integers
    sentences: Integers
    tops: Integers  # like `nodes`, numbered through the corpus
    nodes: Integers  # a row for each occurrence

    def take(self, chosen: Integers) -> Uses:
        return Uses(*(column.take(chosen, axis=0) for column in self))

    def distinct(self) -> Uses:
        """The first occurrence of each use."""
        return self.take(number(self.rows, self.tops)[1])


class Text:
    """A corpus's nodes as they are written. A node that stands for a class keeps its name."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.is_quoted = corpus.unit != "nodes" and corpus.label_kind != "pos"
        self.forms = corpus.coded("form" if self.is_quoted else corpus.label_kind)
        self.starts, self.ends = corpus.numbers("span_start"), corpus.numbers("span_end")

    def in_order(self, nodes: Integers) -> Integers:
        return nodes if self.corpus.unit == "nodes" else np.sort(nodes, axis=1)

    def arrangements(self, nodes: Integers, words: Integers, joints: bool = False) -> Integers:
        """A hash of each occurrence's words and gaps, and if asked for, of what joins them."""
        nodes = self.in_order(nodes)
        keys = words[nodes[:, 0]] * _MIXER
        for before, node in zip(nodes.T, nodes.T[1:], strict=False):
            joint = self.starts[node] - self.ends[before] if joints and self.is_quoted else 0
            is_gap = (node > before + 1) & (self.corpus.unit != "nodes")
            keys = (keys ^ keys >> 29) * _MIXER + np.where(is_gap, -1, joint)
            keys = keys * _MIXER + words[node]
        hashes: Integers = keys * _MIXER
        return hashes

    def tally(self, uses: Uses, keys: Integers) -> tuple[Integers, Integers, Integers]:
        """Each use's variant, by row and commonest first; each variant's best use and its uses."""
        variant_of, first = number(keys + uses.rows)
        counts = np.bincount(variant_of)
        leftmost = reduce(np.minimum, uses.nodes.T)  # far faster than a min along short rows
        # A word at the start of its sentence may owe its capital to that.
        inner = np.flatnonzero(leftmost > self.corpus.sentence_start[uses.sentences])
        best = first.copy()
        best[variant_of[inner[::-1]]] = inner[::-1]
        order = np.lexsort([first, -counts, uses.rows[first]])
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        return ranks[variant_of], best[order], counts[order]

    def typical(self, uses: Uses) -> Uses:
        """For each row, a use with the commonest wording of its commonest word order."""
        order_of, best, _ = self.tally(uses, self.arrangements(uses.nodes, self.corpus.labels))
        uses = uses.take(np.flatnonzero(run_starts(uses.rows[best])[order_of]))
        best = self.tally(uses, self.arrangements(uses.nodes, self.forms.ids, joints=True))[1]
        return uses.take(best[run_starts(uses.rows[best])])

    def variants(self, uses: Uses) -> tuple[list[tuple[Variant, ...]], Integers, Integers]:
        """Each row's commonest wordings; and for each use, its variant and that one's uses."""
        keys = self.arrangements(uses.nodes, self.forms.ids, joints=True)
        variant_of, best, counts = self.tally(uses, keys)
        rows = uses.rows[best]
        kept = np.flatnonzero(ranks(rows) < np.where(counts > 1, MOST_VARIANTS, MOST_WITH_ONE_USE))
        found = list(map(Variant, self.spell(uses.take(best[kept])), counts[kept].tolist()))
        return split(found, rows[kept], int(rows[-1]) + 1), variant_of, counts[variant_of]

    def spell(self, uses: Uses, cited: dict[int, str] | None = None) -> list[str]:
        """`cited` has, by the use's number, a word to write for its top node."""
        sentences, nodes = self.corpus.strings("text"), self.in_order(uses.nodes)
        origins = sentences.offsets[uses.sentences, np.newaxis]
        starts, ends = origins + self.starts[nodes], origins + self.ends[nodes]
        is_named = self._is_name[self.forms.ids[nodes]]
        cited_at = np.array(list(cited or ()), np.intp)
        extra = Strings.joined(
            [
                Strings.of([GAP, " ", *(cited or {}).values()]),
                self.forms.values.take(self.forms.ids[nodes[is_named]]),
            ]
        )
        # A piece for each word, after one for what joins it to the last; `extra` is negative.
        bounds = extra.offsets - len(extra.data)
        spans = np.column_stack([bounds[:-1], bounds[1:]])
        pieces = np.zeros((*nodes.shape, 2, 2), np.int64)
        pieces[:, :, 1] = np.stack([starts, ends], axis=-1)
        pieces[:, 1:, 0] = np.stack([ends[:, :-1], np.maximum(starts[:, 1:], ends[:, :-1])], -1)
        if self.corpus.unit == "nodes":
            pieces[:, 1:, 0] = spans[1]
        else:
            pieces[:, 1:, 0][np.diff(nodes) > 1] = spans[0]
            pieces[:, 1:][np.diff(starts) == 0] = 0  # zum is zu and dem
        pieces[:, :, 1][is_named] = spans[2 + len(cited_at) :]
        tops = (nodes[cited_at] == uses.tops[cited_at, np.newaxis]).argmax(axis=1)
        pieces[cited_at, tops, 1] = spans[2 : 2 + len(cited_at)]
        firsts, lengths = pieces[..., 0].ravel(), np.diff(pieces).ravel()
        at = ranges(firsts, lengths)
        data = sentences.data[np.maximum(at, 0)]
        data[at < 0] = extra.data[at[at < 0]]
        offsets = np.append(0, np.cumsum(lengths)[2 * nodes.shape[1] - 1 :: 2 * nodes.shape[1]])
        return list(map(close_brackets, Strings(data, offsets).tolist()))

    @cached_property
    def _is_name(self) -> NDArray[np.bool_]:
        is_name = np.full(len(self.forms.values), not self.is_quoted)
        used = np.flatnonzero(np.bincount(self.forms.ids))
        names = self.forms.values.take(used)
        found = np.flatnonzero(names.data[:-1] == "⟨".encode()[0])
        found = found[names.data[found + 1] == "⟨".encode()[1]]
        is_name[used[np.searchsorted(names.offsets, found, "right") - 1]] = True
        return is_name


def ranges(firsts: Integers, lengths: Integers) -> Integers:
    """The numbers of these ranges, one range after another."""
    skips = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    found: Integers = skips + np.arange(len(skips))
    return found


def ranks(groups: Integers) -> Integers:
    """Each item's number within its run."""
    numbers = np.arange(len(groups))
    found: Integers = numbers - np.maximum.accumulate(numbers * run_starts(groups))
    return found


def split(items: list[Item], rows: Integers, row_count: int) -> list[tuple[Item, ...]]:
    """The items of each row. `rows` is sorted."""
    bounds = np.searchsorted(rows, np.arange(row_count + 1)).tolist()
    return [tuple(items[first:stop]) for first, stop in pairwise(bounds)]
