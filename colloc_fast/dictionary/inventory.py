"""All that a dictionary must search the whole corpus for. An index keeps it, for the defaults."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocation, count_wordings, rank
from colloc_fast.common.arrays import Ints
from colloc_fast.common.errors import InputError, LimitError
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.entry import Example, Formula, Row
from colloc_fast.dictionary.formulas import find_formulas
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.mining._content import content_votes
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, prune
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.labels import count_nodes, is_word, label_names
from colloc_fast.mining.selection import count_patterns, select, table_room
from colloc_fast.mining.settings import Settings
from colloc_fast.search.figures import FIGURE
from colloc_fast.wording.occurrences import locate
from colloc_fast.wording.uses import Uses
from colloc_fast.wording.variants import Variant

CHAIN_WORDS = 3
_EMPTY_WORDS = {FIGURE, *FORMAL_NOUNS}
STORED = "dictionary_7"  # renumber it with any change to what is mined


class Inventory(NamedTuple):
    alphabet: Alphabet
    patterns: PatternSet
    collocations: list[Collocation]  # by pattern, best first
    formulas: list[Formula]
    why_empty: str
    found: list[Uses] | None = None  # the patterns' occurrences, unless it came from an index

    def occurrences(self, corpus: Corpus, ordered: bool, jobs: int) -> list[Uses]:
        if self.found is None:
            return list(locate(corpus, self.alphabet, self.patterns, ordered=ordered, jobs=jobs))
        return self.found

    def occurrences_with(
        self, words: NDArray[np.bool_], corpus: Corpus, part: Corpus, sentences: Ints, ordered: bool
    ) -> list[Uses]:
        """Of the patterns that have any of these words, in the part that has those sentences."""
        is_wanted = count_nodes(self.patterns, words[self.alphabet.labels]) > 0
        if self.found is not None:
            return [
                own.take(is_wanted[own.rows]).within(corpus, part, sentences) for own in self.found
            ]
        ids = np.flatnonzero(is_wanted).astype(np.int32)
        found = locate(part, self.alphabet, self.patterns.take(ids), ordered=ordered, jobs=1)
        return [own.renumbered(ids[own.rows]) for own in found]


def take_inventory(
    corpus: Corpus,
    settings: Settings,
    examples: int,
    jobs: int,
    progress: bool = False,
    most_bytes: int = 0,
) -> Inventory:
    """With `most_bytes`, it raises LimitError once the frequent patterns take that much."""
    await_formulas = meanwhile(lambda: find_formulas(corpus, settings.min_count, examples), jobs)
    alphabet, forest = prune(corpus, settings, jobs, progress=progress)
    guard = None if most_bytes else Guard(corpus, forest, settings, table_room())
    is_content = content_votes(corpus, alphabet) > 0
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
    selection = select(count_subset, forest.corpus_edges, settings, jobs, progress, may_stay)
    # Rows are worded later. Only words need their text now, to tell which the parser split.
    quote = corpus.unit == "words"
    patterns = selection.patterns
    found = list(
        locate(corpus, alphabet, patterns, ordered=settings.ordered, jobs=jobs, progress=progress)
    )
    usage = count_wordings(corpus, alphabet, patterns, settings, jobs, quote=quote, located=found)
    rows = rank(selection, usage, alphabet, settings)
    places = np.full(len(patterns), -1)
    places[rows.ids] = np.arange(len(rows))
    found = [own.renumbered(places[own.rows]).take(places[own.rows] >= 0) for own in found]
    patterns = patterns.take(rows.ids.astype(np.int32))
    return Inventory(alphabet, patterns, rows, await_formulas(), rows.why_empty, found)


def packed(inventory: Inventory) -> NDArray[np.uint8]:
    """zlib's checksum guards it, as the index does not check what it stores for others."""
    alphabet, patterns, *rest, _ = inventory
    fields = [alphabet.labels.tolist(), patterns.items().ravel().tolist(), *rest]
    return np.frombuffer(zlib.compress(json.dumps(fields, ensure_ascii=False).encode(), 1), "u1")


def unpacked(stored: NDArray[Any], corpus: Corpus, examples: int) -> Inventory:
    try:
        labels, items, rows, formulas, why_empty = json.loads(zlib.decompress(stored.tobytes()))
        ranks = np.full(len(corpus.vocabulary), -1, np.int32)
        ranks[labels] = np.arange(len(labels))
    except (zlib.error, IndexError):
        raise InputError("the index is damaged; run `colloc index` again") from None
    return Inventory(
        Alphabet(corpus.vocabulary, np.array(labels, np.int32), ranks),
        PatternSet(np.array(items, np.int32).reshape(-1, 2)),
        list(map(Collocation._make, rows)),
        [Formula(_row(row, examples), headwords) for row, headwords in formulas],
        why_empty,
    )


def _row(fields: list[Any], limit: int) -> Row:
    row = Row._make(tuple(field) if isinstance(field, list) else field for field in fields)
    examples = tuple(Example(tuple(parts), *source) for parts, *source in fields[5][:limit])
    return row._replace(variants=tuple(map(Variant._make, row.variants)), examples=examples)
