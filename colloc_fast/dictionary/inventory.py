"""The longer phrases of a dictionary, which are mined. An index keeps them, for the defaults."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocation, Usage, promising, rank
from colloc_fast.common.arrays import Ints, distinct, in_order, number, pack, run_starts
from colloc_fast.common.errors import LimitError
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.mining import core
from colloc_fast.mining._content import content_votes
from colloc_fast.mining._filter import rank_labels
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, prune
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.labels import count_nodes, is_word, label_names
from colloc_fast.mining.selection import Selection, count_patterns, select, table_room
from colloc_fast.mining.settings import Settings
from colloc_fast.search.figures import FIGURE
from colloc_fast.wording import excerpts
from colloc_fast.wording.excerpts import WORDING, even_batches, in_memory
from colloc_fast.wording.occurrences import locate
from colloc_fast.wording.spellings import Spellings, Wordings, find_wordings
from colloc_fast.wording.spread import Spread
from colloc_fast.wording.uses import Uses

CHAIN_WORDS = 3
_EMPTY_WORDS = {FIGURE, *FORMAL_NOUNS}

Words = NDArray[np.bool_]  # by label
Located = tuple[list[int], Uses]  # patterns of one size, and their occurrences with rows from 0


class Inventory(NamedTuple):
    """The collocations, best first, as a column for each of their fields.

    `depths` and `labels` have the nodes of one pattern after another, and `why_empty` one string.
    """

    columns: Kept

    def located(
        self, corpus: Corpus, ordered: bool, jobs: int, among: Words | None = None
    ) -> tuple[list[Collocation], list[Located]]:
        """Those that have any of these words, and their occurrences in batches.

        The batches go by each pattern's latest word in the vocabulary. So patterns that read alike
        stay together, and those of one sentence mostly do.
        """
        depths, labels = self.columns["depths"], self.columns["labels"]
        owners = np.cumsum(depths == 0) - 1
        ids = distinct(owners if among is None else owners[among[labels]])
        is_wanted = np.zeros(len(self.columns["size"]), bool)
        is_wanted[ids] = True
        depths, labels = depths[is_wanted[owners]], labels[is_wanted[owners]]
        names = corpus.vocabulary
        alphabet = Alphabet(names, *rank_labels(names, distinct(labels).tolist()))
        patterns = PatternSet(np.column_stack([depths, np.asarray(alphabet.ranks)[labels]]))
        cells = (self.columns[name].take(ids).tolist() for name in Collocation._fields)
        found = locate(in_memory(corpus, jobs, ()), alphabet, patterns, ordered=ordered, jobs=jobs)
        latest = np.maximum.reduceat(labels, np.flatnonzero(depths == 0))
        batches = []
        for _, alike in groupby(found, lambda batch: batch.nodes.shape[1]):
            uses = Uses.joined(alike)
            order, is_new = in_order(words := latest[uses.rows])
            bounds = np.append(np.flatnonzero(is_new), len(order))
            for first, stop in even_batches(np.diff(bounds)) if len(order) else ():
                own = uses.take(np.sort(order[bounds[first] : bounds[stop]]))
                rows, firsts = number(own.rows)
                placed = own.rows[firsts].tolist(), own.renumbered(rows)
                batches.append((words[order[bounds[first]]], placed))
        batches.sort(key=itemgetter(0))
        return list(map(Collocation, *cells)), [own for _, own in batches]


def take_inventory(
    corpus: Corpus,
    settings: Settings,
    jobs: int,
    progress: bool = False,
    *,
    among: Words | None = None,
    most_bytes: int = 0,
) -> Inventory:
    """All collocations, or just those that have any of some words, with the same scores.

    With `most_bytes`, it raises LimitError once the frequent patterns take that much.
    """
    # Rows are worded later. Only words need their text now, to tell which the parser split.
    as_written = corpus.unit == "words" and settings.select == "core" and core.is_quoted(corpus)
    load = partial(in_memory, jobs=jobs, wanted=WORDING if as_written else ("form", "upos"))
    fits = corpus.node_count <= excerpts.MOST_NODES
    trees = load(corpus) if fits else in_memory(corpus, jobs, ())
    alphabet, selection = _selected(corpus, trees, settings, jobs, progress, among, most_bytes)
    selection = promising(selection, votes := content_votes(trees, alphabet), alphabet, settings)
    patterns, is_core = selection.patterns, settings.select == "core"
    unsplit = core.count_unsplit(corpus, alphabet, patterns) if is_core else Counter()
    stored = slices(corpus, excerpts.MOST_NODES)
    parts = [(0, trees)] if fits else ((before, load(own)) for before, own in stored)
    del trees
    wordings = _wordings(corpus, parts, alphabet, patterns, settings, as_written, jobs)
    rows = rank(selection, Usage(wordings, votes, unsplit), alphabet, settings)
    depths, ranks = patterns.take(rows.ids.astype(np.int32)).items().T
    columns: dict[str, Any] = {}
    for at, name in enumerate(Collocation._fields):
        cells: list[Any] = [row[at] for row in rows]
        columns[name] = Strings.of(cells) if name in ("text", "pattern") else np.array(cells)
    columns["depths"], columns["labels"] = depths.astype(np.int32), np.take(alphabet.labels, ranks)
    return Inventory(columns | {"why_empty": Strings.of([rows.why_empty])})


def _selected(
    corpus: Corpus,
    trees: Corpus,
    settings: Settings,
    jobs: int,
    progress: bool,
    among: Words | None,
    most_bytes: int,
) -> tuple[Alphabet, Selection]:
    # A pattern with a word is judged by its parts and extensions, and all their edges are
    # frequent in that word's sentences. The parts are still counted in the whole corpus.
    part = None
    if among is not None:
        part = trees.select(corpus.sentences_with(corpus.label_kind, np.flatnonzero(among)))
    alphabet, forest = prune(trees, settings, jobs, progress, frequent_in=part)
    guard = None if most_bytes else Guard(corpus, forest, settings, table_room())
    is_content = content_votes(trees, alphabet) > 0
    is_content &= np.array(
        [is_word(name) and name not in _EMPTY_WORDS for name in label_names(alphabet)], bool
    )

    def is_chain(patterns: PatternSet) -> NDArray[np.bool_]:
        """An entry has every pair, so no pair need displace "play an important role in"."""
        return count_nodes(patterns, is_content) >= CHAIN_WORDS

    def count_subset(only: PatternSet | None) -> Iterator[bytes]:
        size = 0
        for block in count_patterns(forest, only, settings, jobs, progress, guard=guard):
            if 0 < most_bytes < (size := size + len(block)):
                raise LimitError("the corpus has too many frequent patterns")
            yield block

    may_stay = is_chain if settings.select == "core" else None
    found = select(count_subset, forest.corpus_edges, settings, jobs, progress, may_stay)
    if among is not None:
        found = found.take(np.flatnonzero(count_nodes(found.patterns, among[alphabet.labels])))
    return alphabet, found


def _wordings(
    corpus: Corpus,
    parts: Iterable[tuple[int, Corpus]],
    alphabet: Alphabet,
    patterns: PatternSet,
    settings: Settings,
    as_written: bool,
    jobs: int,
) -> Wordings:
    """Slice by slice. A document that lies in several has its sightings listed, to count once."""
    in_all = np.bincount(corpus.documents)
    spellings, spread, sightings = [], Spread.zeros(len(patterns)), [np.empty(0, np.int64)]

    def sighted(part: Corpus, is_split: Words, found: Uses) -> Uses:
        own = np.flatnonzero(is_split[found.sentences])
        sightings.append(distinct(pack(found.rows[own], part.documents[found.sentences[own]])))
        return found

    for before, part in parts:
        documents: Ints = part.documents
        is_split = np.bincount(documents)[documents] < in_all[documents]
        found = locate(part, alphabet, patterns, ordered=settings.ordered, jobs=jobs)
        own = find_wordings(
            part,
            map(partial(sighted, part, is_split), found),
            len(patterns),
            jobs,
            as_written=as_written,
            shape=settings.shape_tags,
            shard=(before, corpus.sentence_count),
        )
        spellings.append(own.spellings)
        spread.add(np.arange(len(patterns)), own.spread)
    seen = np.sort(np.concatenate(sightings))
    np.subtract.at(spread.documents, seen[~run_starts(seen)] >> 32, 1)
    return Wordings(Spellings.joined(spellings), spread)
