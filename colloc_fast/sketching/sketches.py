"""Word sketches: a word's collocates by grammatical relation, scored by logDice (Rychlý, 2008)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints, run_starts
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.system import quoted
from colloc_fast.corpus.columns import ENTRY_COLUMNS
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_words import LIGHT_VERB
from colloc_fast.results.frames import Row, Table
from colloc_fast.search.concordance import find
from colloc_fast.search.labels import bases
from colloc_fast.search.query import LABEL, Value, equals
from colloc_fast.search.words import EXACT, meanings
from colloc_fast.sketching.pairs import Pairs, find_pairs, grammar, opened
from colloc_fast.sketching.storing import STORED_MIN_COUNT, pairs_of

MIN_COUNT = STORED_MIN_COUNT


class Collocate(NamedTuple):
    """A row of a sketch. `text` is the pair's commonest wording, and `query` finds its uses."""

    relation: str
    collocate: str
    uses: int
    log_dice: float
    text: str  # the commonest wording
    documents: int
    query: str  # finds exactly these uses


class Headword(NamedTuple):
    lemma: str
    uses: int
    per_million: float  # nodes
    query: str


class Sketch(Table[Row]):
    """Rows by relation, and within each, best first."""

    def __init__(
        self, rows: Iterable[Row], columns: Sequence[str], *headwords: Headword, why_empty: str = ""
    ) -> None:
        super().__init__(rows, columns, why_empty)
        self.headwords, self.headword = headwords, headwords[0]

    def relations(self) -> dict[str, list[Row]]:
        return {name: list(rows) for name, rows in groupby(self, itemgetter(0))}


def sketch(
    corpus: Corpus,
    word: str,
    *,
    min_count: int = MIN_COUNT,
    compounds: bool = False,
    top: int | None = None,
    jobs: int | None = None,
) -> Sketch[Collocate]:
    """Every collocate with `min_count` uses, or the `top` ones of each relation.

    The word is a lemma, or a form of one. With `compounds`, 精度向上 counts as 向上.
    """
    lexicon = Lexicon(corpus, compounds)
    id, headword = lexicon.look_up(word)
    if id is None:
        return Sketch([], Collocate._fields, headword, why_empty=why_unknown(corpus, word))
    pairs = pairs_of(corpus, id, min_count=min_count, compounds=compounds, jobs=jobs)
    if rows := lexicon.rows(pairs, top)[1]:
        return Sketch(rows, Collocate._fields, headword)
    why_empty = (
        f"{headword.lemma} has {counted(headword.uses, 'use')}, but no collocate with {min_count}; "
        f"lower {argument('min_count')} or, if it is a particle or another function word, "
        f"list its heads with `colloc count {quoted(f'(?{headword.query})')}`"
    )
    return Sketch([], Collocate._fields, headword, why_empty=why_empty)


def sketches(
    corpus: Corpus,
    *,
    min_count: int = MIN_COUNT,
    compounds: bool = False,
    top: int | None = None,
    jobs: int | None = None,
) -> Iterator[Sketch[Collocate]]:
    """The sketch of every word that has a collocate, from one pass over the corpus."""
    lexicon = Lexicon(corpus, compounds)
    pairs, _ = find_pairs(corpus, min_count, jobs, bases(corpus).ids if compounds else None)
    order, rows = lexicon.rows(pairs, top)
    owners = pairs.rows["headword"][order]
    ids, unread = owners[run_starts(owners)], iter(rows)
    for lemma, uses, size in zip(
        lexicon.names.take(ids).tolist(),
        lexicon.frequencies()[ids].tolist(),
        np.bincount(owners)[ids].tolist(),
        strict=True,
    ):
        yield Sketch(islice(unread, size), Collocate._fields, lexicon.headword(lemma, uses))


def see_also(corpus: Corpus, word: str) -> list[Headword]:
    """The other words that may be meant: found besides find, and 検討する for 検討."""
    lexicon, found = Lexicon(corpus, compounds=False), meanings(corpus, word)
    if found and corpus.unit == "bunsetsu":
        verbs = meanings(corpus, EXACT + found[0].lemma + LIGHT_VERB)
        found += [verb for verb in verbs if verb.uses > found[0].uses]
    return [lexicon.headword(other.lemma, other.uses) for other in found[1:]]


def why_unknown(corpus: Corpus, word: str) -> str:
    try:
        uses = len(find(corpus, word))
    except CollocError:  # it is no query either
        uses = 0
    if not uses:
        return f"the corpus lacks {word}" + "; a sketch is of one word" * (" " in word.strip())
    if corpus.has("class"):
        return f"{word} is not a headword; a word in {argument('classes')} goes by its class"
    return (
        f"{word} is not a headword by itself; sketch the word that it belongs to, "
        f"or see its {counted(uses, 'use')} with `colloc find`"
    )


class Lexicon:
    """A corpus's headwords, which are its lemmas or else their bases, and their pairs as rows."""

    def __init__(self, corpus: Corpus, compounds: bool) -> None:
        corpus.needs(ENTRY_COLUMNS)
        self.corpus, self.compounds, self.relations = corpus, compounds, grammar(corpus)
        self.lemmas = corpus.values("lemma")
        self.names = bases(corpus).values if compounds else self.lemmas
        self.test = "*&base=" if compounds else "lemma="

    def frequencies(self) -> NDArray[np.int64]:
        counts = self.corpus.frequencies("lemma")
        if self.compounds:
            return np.bincount(bases(self.corpus).ids, counts).astype(np.int64)
        return counts

    def look_up(self, word: str) -> tuple[int | None, Headword]:
        """A headword, with its id if the corpus has it. A form stands for its commonest lemma."""
        if (id := self._find(word)) is None:
            return None, self.headword(word, 0)
        return id, self.headword_at(id)

    def headword_at(self, id: int) -> Headword:
        return self.headword(self.names[id], int(self.frequencies()[id]))

    def _find(self, word: str) -> int | None:
        if self.compounds and (id := self.names.find(word)) >= 0 and self.frequencies()[id]:
            return id
        for meaning in meanings(self.corpus, word):
            return int(bases(self.corpus).ids[meaning.id]) if self.compounds else meaning.id
        return None

    def headword(self, lemma: str, uses: int) -> Headword:
        per_million = uses * 1e6 / max(self.corpus.node_count, 1)
        return Headword(lemma, uses, per_million, f"({self.test}{Value(lemma)})")

    def rows(
        self, pairs: Pairs, top: int | None = None
    ) -> tuple[NDArray[np.intp], list[Collocate]]:
        """The order of the pairs in their headwords' sketches, and their rows in that order."""
        rows = pairs.rows
        totals = rows["relation_uses"].astype(np.int64) + pairs.totals[rows["collocate"]]
        with np.errstate(divide="ignore"):  # a contrast has pairs with no use
            scores = 14 + np.log2(2 * rows["uses"] / totals)
        order = _ranked(rows, scores, *self._words(rows)[1:], top)
        rows = rows[order]
        _, markers, collocates = self._words(rows)
        kinds = [
            (self.relations[at], side) for at, side in rows[["relation", "is_inverse"]].tolist()
        ]
        places = {
            "governor": self.test + "{0}",
            "marker": "lemma={1}",
            "dependent": self.test + "{2}",
        }
        queries = ["|".join(own.queries).format_map(places) for own in self.relations]
        found = map(
            Collocate,
            (own[side].format(marker) for (own, side), marker in zip(kinds, markers, strict=True)),
            collocates,
            rows["uses"].tolist(),
            scores[order].tolist(),
            pairs.texts.take(order),
            rows["documents"].tolist(),
            map(str.format, (queries[at] for at in rows["relation"].tolist()), *self._roles(rows)),
        )
        return order, list(found)

    def patterns(self, rows: NDArray[np.void]) -> Iterator[tuple[str, int]]:
        """Each pair as `mine` would print it, with its size: (示す(を(結果)))."""
        kinds = rows[["relation", "query"]].tolist()
        bare = {(at, query): _bare(self.relations[at].queries[query]) for at, query in set(kinds)}
        for kind, *words in zip(kinds, *self._roles(rows), strict=True):
            yield bare[kind][0].format(*words), bare[kind][1]

    def _words(self, rows: NDArray[np.void]) -> tuple[list[str], list[str], list[str]]:
        headwords, collocates = (self.names.take(rows[c].copy()) for c in ("headword", "collocate"))
        markers = self.lemmas.take(np.maximum(rows["marker"], 0))
        return headwords.tolist(), markers.tolist(), collocates.tolist()

    def _roles(self, rows: NDArray[np.void]) -> list[Iterator[str]]:
        """The governors, markers and dependents, as a query writes them."""
        rows, is_inverse = rows.copy(), rows["is_inverse"]
        swapped = rows[["collocate", "headword"]][is_inverse]
        rows["headword"][is_inverse], rows["collocate"][is_inverse] = (
            swapped["collocate"],
            swapped["headword"],
        )
        escaped = cache(lambda word: str(Value(word)))
        return [map(escaped, words) for words in self._words(rows)]


def _bare(query: str) -> tuple[str, int]:
    """A query of the grammar with nothing but a numbered place for each word, and its size."""
    tree, roles = opened(query)
    places = (equals(LABEL, f"{{{role}}}") for role in roles)
    root = tree.roots[0].changed(
        lambda node: node._replace(tests=(next(places),), is_slot=False) if node.is_slot else node
    )
    return str(root), len(list(root.walk()))


def _ranked(
    pairs: NDArray[np.void],
    scores: NDArray[np.float64],
    markers: list[str],
    collocates: list[str],
    top: int | None,
) -> NDArray[np.intp]:
    """Relations in the grammar's order, then by size; rows by logDice, uses and code point."""
    relations = [pairs["headword"], pairs["relation"], -pairs["relation_uses"], pairs["is_inverse"]]
    relations.append(_ranks(markers))
    order = np.lexsort([_ranks(collocates), -pairs["uses"], -scores, *reversed(relations)])
    if top is None:
        return order
    places = np.arange(len(order))
    opens = np.any([run_starts(key[order]) for key in relations], axis=0)
    return order[places - np.maximum.accumulate(places * opens) < top]


def _ranks(words: list[str]) -> Ints:
    ranks = {word: rank for rank, word in enumerate(sorted(set(words)))}
    return np.array([ranks[word] for word in words], np.int32)
