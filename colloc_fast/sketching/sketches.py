"""Word sketches: a word's collocates by grammatical relation, scored by logDice (Rychlý, 2008)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from string import Formatter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints, number, run_starts
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.system import quoted
from colloc_fast.corpus.columns import ENTRY_COLUMNS
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import language_of
from colloc_fast.languages.relations import Relation
from colloc_fast.results.frames import Row, Table
from colloc_fast.search import phrasal
from colloc_fast.search.concordance import find
from colloc_fast.search.labels import bases
from colloc_fast.search.query import LABEL, Value, equals, escaped
from colloc_fast.search.words import EXACT, meanings
from colloc_fast.sketching.headwords import Headword as Headword
from colloc_fast.sketching.headwords import braced, headword, look_up
from colloc_fast.sketching.pairs import ROLES, Pairs, find_pairs, grammar, opened, own_particles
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

    The word is a lemma or a form of one, or a phrase that has one head: make up, 目の前. With
    `compounds`, 精度向上 counts as 向上.
    """
    lexicon = Lexicon(corpus, compounds)
    if (target := look_up(corpus, word, compounds)) is None:
        unknown = headword(corpus, word, 0)
        return Sketch([], Collocate._fields, unknown, why_empty=why_unknown(corpus, word))
    pairs = pairs_of(corpus, target, min_count=min_count, compounds=compounds, jobs=jobs)
    lexicon.relations, own = target.relations or lexicon.relations, target.headword
    if rows := lexicon.rows(pairs, top).collocates:
        return Sketch(rows, Collocate._fields, own)
    why_empty = (
        f"{own.lemma} has {counted(own.uses, 'use')}, but no collocate with {min_count}; "
        f"lower {argument('min_count')} or, if it is a particle or another function word, "
        f"list its heads with `colloc count {quoted(f'(?{own.query})')}`"
    )
    return Sketch([], Collocate._fields, own, why_empty=why_empty)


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
    pairs = find_pairs(corpus, min_count, jobs, bases(corpus).ids if compounds else None)
    counts = corpus.frequencies("lemma")
    counts = np.bincount(bases(corpus).ids, counts) if compounds else counts
    order, names, rows, _ = lexicon.rows(pairs, top)
    keys = zip(names, pairs.rows["headword"][order].tolist(), strict=True)
    unread, verbs = iter(rows), corpus.cached(phrasal.phrasal_uses)
    for (name, id), own in groupby(keys):
        is_word = name == lexicon.names[id]
        query = f"({lexicon.test if is_word else 'headword='}{Value(name)})"
        found = headword(corpus, name, int(counts[id]) if is_word else verbs[name], query)
        yield Sketch(islice(unread, len(list(own))), Collocate._fields, found)


def see_also(corpus: Corpus, word: str) -> list[Headword]:
    """The other words that may be meant: found besides find, and 検討する for 検討."""
    found = meanings(corpus, word)
    if found and (light_verb := language_of(corpus).light_verb):
        verbs = meanings(corpus, EXACT + found[0].lemma + light_verb)
        found += [verb for verb in verbs if verb.uses > found[0].uses]
    return [headword(corpus, other.lemma, other.uses) for other in found[1:]]


def why_unknown(corpus: Corpus, word: str) -> str:
    try:
        uses = len(find(corpus, word))
    except CollocError:  # it is no query either
        uses = 0
    if not uses:
        return f"the corpus lacks {word}"
    if corpus.has("class"):
        return f"{word} is not a headword; a word in {argument('classes')} goes by its class"
    return (
        f"{word} is no word, nor a phrase with one head; sketch a word of it, "
        f"or see its {counted(uses, 'use')} with `colloc find`"
    )


class Listing(NamedTuple):
    order: NDArray[np.intp]  # of the pairs
    headwords: list[str]
    collocates: list[Collocate]
    roles: list[tuple[str, str, str]]


class Lexicon:
    """Turns pairs into rows. Its words are a corpus's lemmas, or else their bases."""

    def __init__(self, corpus: Corpus, compounds: bool) -> None:
        corpus.needs(ENTRY_COLUMNS)
        self.corpus, self.compounds, self.relations = corpus, compounds, grammar(corpus)
        self.lemmas = corpus.values("lemma")
        self.names = bases(corpus).values if compounds else self.lemmas
        self.test = "*&base=" if compounds else "lemma="

    def rows(self, pairs: Pairs, top: int | None = None) -> Listing:
        """In the order of their headwords' sketches."""
        rows = pairs.rows
        totals = rows["relation_uses"].astype(np.int64) + pairs.totals[rows["collocate"]]
        with np.errstate(divide="ignore"):  # a contrast has pairs with no use
            scores = 14 + np.log2(2 * rows["uses"] / totals)
        roles = self._roles(rows)
        is_inverse = rows["is_inverse"].tolist()
        collocates = [own[0 if side else 2] for own, side in zip(roles, is_inverse, strict=True)]
        order = _ranked(rows, scores, [own[1] for own in roles], collocates, top)
        queries = list(map(self._query, self.relations))
        headwords, found = [], []
        for at, (relation, uses, documents), score, text in zip(
            order.tolist(),
            rows[order][["relation", "uses", "documents"]].tolist(),
            scores[order].tolist(),
            pairs.texts.take(order),
            strict=True,
        ):
            name = self.relations[relation][is_inverse[at]].format(roles[at][1])
            query = queries[relation].format(*map(escaped, roles[at]))
            headwords.append(roles[at][2 if is_inverse[at] else 0])
            found.append(Collocate(name, collocates[at], uses, score, text, documents, query))
        return Listing(order, headwords, found, [roles[at] for at in order.tolist()])

    def _roles(self, rows: NDArray[np.void]) -> list[tuple[str, str, str]]:
        """Each pair's governor, marker and dependent."""
        ids = rows["headword"], rows["collocate"]
        verbs, dependents = (np.where(rows["is_inverse"], *own) for own in (ids[::-1], ids))
        governors, own = _shared(self.names, verbs), np.flatnonzero(rows["particle"] >= 0)
        names = phrasal.names(self.corpus, verbs[own], rows["particle"][own])
        for at, name in zip(own.tolist(), names, strict=True):
            governors[at] = name
        markers = _shared(self.lemmas, np.maximum(rows["marker"], 0))
        return list(zip(governors, markers, _shared(self.names, dependents), strict=True))

    def _query(self, relation: Relation) -> str:
        """With all of its schemes, so that it is the same whatever the corpus comes to hold."""
        test = "headword=" if relation.is_phrasal and not self.compounds else self.test
        places = {"governor": test + "{0}", "marker": "lemma={1}", "dependent": self.test + "{2}"}
        pieces = Formatter().parse("|".join(relation.queries))
        return "".join(braced(text) + places.get(name or "", "") for text, name, _, _ in pieces)


@cache
def bare_pattern(query: str) -> tuple[str, int]:
    """A query of the grammar with nothing but a numbered place for each word, and its size."""
    tree, roles = opened(query)
    places = ((equals(LABEL, f"{{{role}}}"),) if role < len(ROLES) else () for role in roles)
    root = tree.roots[0].changed(
        lambda node: (
            node._replace(tests=next(places) or node.tests, is_slot=False) if node.is_slot else node
        )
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
    relations = [pairs["headword"], own_particles(pairs)]
    relations += [pairs["relation"], -pairs["relation_uses"], pairs["is_inverse"]]
    relations.append(_ranks(markers))
    order = np.lexsort([_ranks(collocates), -pairs["uses"], -scores, *reversed(relations)])
    if top is None:
        return order
    places = np.arange(len(order))
    opens = np.any([run_starts(key[order]) for key in relations], axis=0)
    return order[places - np.maximum.accumulate(places * opens) < top]


def _shared(names: Strings, ids: Ints) -> list[str]:
    """With one string for each name, as a whole dictionary's rows take much memory."""
    kind_of, first = number(ids)
    return list(map(names.take(ids[first]).tolist().__getitem__, kind_of.tolist()))


def _ranks(words: list[str]) -> Ints:
    ranks = {word: rank for rank, word in enumerate(sorted(set(words)))}
    return np.array([ranks[word] for word in words], np.int32)
