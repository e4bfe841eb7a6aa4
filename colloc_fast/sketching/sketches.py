"""Word sketches: a word's collocates by grammatical relation, scored by logDice (Rychlý, 2008)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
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
from colloc_fast.search.query import Value
from colloc_fast.search.words import EXACT, meanings
from colloc_fast.sketching.citation import cite
from colloc_fast.sketching.pairs import STORED_MIN_COUNT, grammar, pair_table, pairs_of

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
    if rows := lexicon.rows(np.full(len(pairs), id, np.int32), pairs, top)[1]:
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
    lexicon, table = Lexicon(corpus, compounds), pair_table(corpus, min_count, compounds, jobs)
    owners = np.repeat(np.arange(len(lexicon.names), dtype=np.int32), np.diff(table.starts))
    order, rows = lexicon.rows(owners, table.pairs, top)
    owners = owners[order]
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
        self, headwords: Ints, pairs: NDArray[np.void], top: int | None
    ) -> tuple[NDArray[np.intp], list[Collocate]]:
        """The order of sketches for pairs with these headwords, and their rows in that order."""
        totals = pairs["relation_uses"].astype(np.int64) + pairs["collocate_uses"]
        with np.errstate(divide="ignore"):  # a contrast has pairs with no use
            scores = 14 + np.log2(2 * pairs["uses"] / totals)
        collocates = self.names.take(pairs["collocate"].copy()).tolist()
        markers = self.lemmas.take(np.maximum(pairs["marker"], 0)).tolist()
        order = _ranked(headwords, pairs, scores, markers, collocates, top)
        headwords, pairs, places = headwords[order], pairs[order], order.tolist()
        collocates, markers = [collocates[at] for at in places], [markers[at] for at in places]
        names = self.names.take(headwords).tolist()
        sides = [
            (collocate, name) if is_inverse else (name, collocate)
            for name, collocate, is_inverse in zip(
                names, collocates, pairs["is_inverse"].tolist(), strict=True
            )
        ]
        kinds = pairs[["relation", "is_inverse", "queries"]].tolist()
        templates = {kind: self._templates(*kind) for kind in set(kinds)}
        escaped = {word: str(Value(word)) for word in {*names, *collocates, *markers}}
        rows = map(
            Collocate,
            (templates[k][0].format(marker) for k, marker in zip(kinds, markers, strict=True)),
            collocates,
            pairs["uses"].tolist(),
            scores[order].tolist(),
            cite(self.corpus, pairs, [governor for governor, _ in sides]),
            pairs["documents"].tolist(),
            (
                templates[kind][1].format(escaped[governor], escaped[marker], escaped[dependent])
                for kind, marker, (governor, dependent) in zip(kinds, markers, sides, strict=True)
            ),
        )
        return order, list(rows)

    def _templates(self, at: int, is_inverse: bool, queries: int) -> tuple[str, str]:
        """For a relation's name, and for the query of a governor, marker and dependent."""
        relation = self.relations[at]
        query = "|".join(query for bit, query in enumerate(relation.queries) if queries >> bit & 1)
        return (
            relation.inverse if is_inverse and relation.inverse else relation.name,
            query.format(
                governor=self.test + "{0}", marker="lemma={1}", dependent=self.test + "{2}"
            ),
        )


def _ranked(
    headwords: Ints,
    pairs: NDArray[np.void],
    scores: NDArray[np.float64],
    markers: list[str],
    collocates: list[str],
    top: int | None,
) -> NDArray[np.intp]:
    """Relations in the grammar's order, then by size; rows by logDice, uses and code point."""
    relations = [headwords, pairs["relation"], -pairs["relation_uses"], pairs["is_inverse"]]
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
