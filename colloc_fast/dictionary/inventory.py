"""All that a dictionary must search the whole corpus for. An index keeps it, for the defaults."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocation, count_wordings, rank
from colloc_fast.common.errors import InputError, LimitError
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.entry import GRAMMAR, Example, Row, Variant
from colloc_fast.dictionary.formulas import Formula, find_formulas
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.mining._content import content_votes
from colloc_fast.mining._listing import Printer
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, prune
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.labels import count_nodes, is_word, label_names
from colloc_fast.mining.selection import count_patterns, select, table_room
from colloc_fast.mining.settings import Settings
from colloc_fast.search.figures import FIGURE

CHAIN_WORDS = 3
_EMPTY_WORDS = {FIGURE, *FORMAL_NOUNS}
STORED = "dictionary_2"  # renumber it with any change to what is mined


class Inventory(NamedTuple):
    alphabet: Alphabet
    patterns: PatternSet
    collocations: list[Collocation]  # by pattern, best first
    formulas: list[Formula]
    why_empty: str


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
    usage = count_wordings(
        corpus, alphabet, selection.patterns, settings, jobs, progress, quote=quote
    )
    rows = rank(selection, usage, alphabet, settings)
    ids = {text: id for id, text in enumerate(Printer(alphabet).texts(selection.patterns))}
    patterns = selection.patterns.take(np.array([ids[row.pattern] for row in rows], np.int32))
    return Inventory(alphabet, patterns, rows, await_formulas(), rows.why_empty)


def packed(inventory: Inventory) -> NDArray[np.uint8]:
    """zlib's checksum guards it, as the index does not check what it stores for others."""
    alphabet, patterns, *rest = inventory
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
    text, uses, documents, query, _, quoted, *_ = fields
    examples = tuple(Example(tuple(parts), *source) for parts, *source in quoted[:limit])
    return Row(text, uses, documents, query, (Variant(text, uses),), examples, relation=GRAMMAR)
