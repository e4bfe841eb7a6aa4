"""Every pair of words in every relation of the sketch grammar, for a whole corpus at once.

The matcher lists each of the grammar's queries with its places as slots, so a pair's uses are
by construction the lines of its query.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import count
from string import Formatter
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints, count_distinct, number
from colloc_fast.common.errors import CollocError
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import language_of
from colloc_fast.languages.relations import Relation
from colloc_fast.search import phrasal
from colloc_fast.search.binding import Search
from colloc_fast.search.query import Subtrees, parse_query
from colloc_fast.search.words import find_words
from colloc_fast.wording.headings import headings
from colloc_fast.wording.uses import GAP, Uses

NODE_COLUMNS = ("form", "lemma", "pos", "upos", "rel")
ROLES = ("governor", "marker", "dependent")
PART = "part"  # a place for a further word of a headword that is a phrase
KEYS = 4  # numbers that tell a pair: its governor, particle, marker and dependent

PAIR = np.dtype(
    [
        ("headword", "<i4"),
        ("collocate", "<i4"),
        ("marker", "<i4"),  # a lemma, or -1
        ("particle", "<i4"),  # the same, if the governor is a phrasal verb that is no lemma
        ("uses", "<i4"),
        ("documents", "<i4"),
        ("relation_uses", "<i4"),  # f(w, r, ·)
        ("number", "<i4"),  # among the relation's pairs; both directions have the same
        ("relation", "u1"),  # in the grammar
        ("is_inverse", "?"),  # the headword is the dependent
        ("query", "<u2"),  # the first of the relation's that finds the pair
    ]
)


class Pairs(NamedTuple):
    """Each pair once for each word that lists it. Words are ids of lemmas, or of bases."""

    rows: NDArray[np.void]
    texts: Strings  # the rows' headings
    totals: Ints  # f(·, ·, c) for each word

    @classmethod
    def joined(cls, parts: Iterable[Pairs]) -> Pairs:
        rows, texts, totals = zip(*parts, strict=True)
        return cls(np.concatenate(rows), Strings.joined(list(texts)), sum(totals[1:], totals[0]))

    def take(self, chosen: NDArray[np.intp]) -> Pairs:
        return Pairs(self.rows[chosen], self.texts.take(chosen), self.totals)


def own_particles(rows: NDArray[np.void]) -> Ints:
    """Those of the headwords."""
    return np.where(rows["is_inverse"], np.int32(-1), rows["particle"])


def grammar(corpus: Corpus) -> tuple[Relation, ...]:
    if corpus.unit == "nodes":
        raise CollocError("a sketch needs relations and parts of speech; S-expressions have none")
    return language_of(corpus).relations


def has_pairs(corpus: Corpus) -> bool:
    return corpus.unit != "nodes" and corpus.has(*NODE_COLUMNS)


def find_pairs(
    corpus: Corpus,
    min_count: int,
    jobs: int | None,
    bases: Ints | None = None,
    among: NDArray[np.bool_] | None = None,
    relations: tuple[Relation, ...] = (),
    whole: Corpus | None = None,
) -> tuple[Pairs, list[Uses]]:
    """The pairs, and for each relation their occurrences, whose rows are the pairs' numbers.

    `bases` has a word for each lemma. `among` marks words, and leaves out pairs that have none,
    and the totals. If the corpus is a part of a `whole`, that keeps the grammar's bound queries.
    """
    corpus = corpus if corpus.label_kind == "lemma" else corpus.labelled("lemma")
    if whole is None or bases is not None or relations not in ((), grammar(corpus)):
        finder = Finder(corpus, relations or grammar(corpus), bases)
    else:
        finder = whole.cached(Finder, grammar(corpus))
    words = len(corpus.vocabulary) if among is None else 0

    def related(at: int) -> tuple[Pairs, Uses]:
        found = finder.occurrences(corpus, at)
        if among is not None:
            found = found[:, among[found[0]] | among[found[3]]]
        tally, uses = tallied(found, min_count)
        rows, texts = worded(corpus, finder.relations[at], uses)
        return finder.both_ways(at, tally, min_count, rows, texts, words), uses

    places = range(len(finder.relations))
    parts, occurrences = zip(*ordered_map(related, places, job_count(jobs)), strict=True)
    return Pairs.joined(parts), list(occurrences)


class Finder:
    """Finds the pairs of a corpus of lemmas, in all of it or in one part after another."""

    def __init__(
        self, corpus: Corpus, relations: tuple[Relation, ...], bases: Ints | None = None
    ) -> None:
        self.relations, self._bases = relations, bases
        self._searches = [
            [Search(corpus, opened(q)[0], max_steps=2**62) for q in r.queries] for r in relations
        ]

    def occurrences(self, part: Corpus, at: int) -> Ints:
        """Of one relation. The lines are the KEYS, then the query, the sentence and the nodes."""
        relation, bases = self.relations[at], self._bases
        found = _matches(part, relation, self._searches[at])
        governors, dependents = (part.labels[found[line]] for line in (3, 5))
        particles = np.full_like(governors, -1)
        if bases is not None:
            governors, dependents = bases[governors], bases[dependents]
        elif relation.is_phrasal:
            governors, particles = (column[found[3]] for column in part.cached(_verbs))
            own = phrasal.particle_nodes(part)[found[3]]
            found = np.vstack([found, np.where(own < 0, found[5], own)])
        markers = np.where(found[4] < 0, -1, part.labels[found[4]])
        if relation.is_linked:
            found[4] = part.sentence_start[found[1]] + part.heads[found[5]]
        elif not relation.has_marker:
            found = np.delete(found, 4, axis=0)
        return np.vstack([governors, particles, markers, dependents, found], dtype=np.int32)

    def both_ways(
        self, at: int, tally: Ints, least: int, rows: NDArray[np.void], texts: Strings, size: int
    ) -> Pairs:
        """A relation's pairs, from all that `tallied` and `worded` gave, with `size` totals."""
        governors, particles, markers, dependents, counts, queries = tally
        is_kept = counts >= least
        rows["particle"], rows["marker"] = particles[is_kept], markers[is_kept]
        rows["uses"], rows["number"], rows["relation"] = counts[is_kept], np.arange(len(rows)), at
        rows["query"] = queries[is_kept]
        sides, totals = [], np.zeros(size, np.int32)
        for is_inverse in self.relations[at].directions:
            words, collocates = (dependents, governors) if is_inverse else (governors, dependents)
            group_of, _ = number(words, markers + 1, (particles + 1) * (not is_inverse))
            sides.append(side := rows.copy())
            side["headword"], side["collocate"] = words[is_kept], collocates[is_kept]
            side["is_inverse"] = is_inverse
            side["relation_uses"] = np.bincount(group_of, counts)[group_of[is_kept]]
            if size:
                np.add.at(totals, collocates, counts)
        return Pairs(np.concatenate(sides), Strings.joined([texts] * len(sides)), totals)


def tallied(found: Ints, least: int) -> tuple[Ints, Uses]:
    """Every pair's KEYS, uses and first query; and the occurrences of those with enough uses."""
    pair_of, first = number(*(found[:KEYS] + 1))
    counts = count_distinct(pair_of, found[KEYS + 2], len(first))
    queries = found[KEYS, first]
    np.minimum.at(queries, pair_of, found[KEYS])
    is_kept = counts >= least
    chosen = np.flatnonzero(is_kept[pair_of])
    sentences, tops, *nodes = (line.take(chosen) for line in found[KEYS + 1 :])
    rows = (np.cumsum(is_kept) - 1)[pair_of[chosen]]
    tally = np.vstack([found[:KEYS, first], counts, queries], dtype=np.int32)
    return tally, Uses.of(rows, sentences, tops, np.column_stack(nodes))


def worded(corpus: Corpus, relation: Relation, found: Uses) -> tuple[NDArray[np.void], Strings]:
    """What only the corpus can tell of the pairs that `tallied` kept."""
    uses = found.distinct()
    texts = headings(corpus, uses, are_pairs=True) if len(uses.rows) else []
    if relation.is_frame:
        texts = [text.replace(GAP, "") for text in texts]
    rows = np.zeros(len(texts), PAIR)
    rows["documents"] = count_distinct(uses.rows, corpus.documents[uses.sentences], len(rows))
    return rows, Strings.of(texts)


@cache
def opened(query: str) -> tuple[Subtrees, list[int]]:
    """A query of the grammar with slots in its places, and each slot's role. Parts come last."""
    parts, names = count(len(ROLES)), [name for _, name, _, _ in Formatter().parse(query) if name]
    roles = [next(parts) if name == PART else ROLES.index(name) for name in names]
    return cast(Subtrees, parse_query(query.format(**dict.fromkeys(ROLES, "?"), part="?&"))), roles


def _verbs(corpus: Corpus) -> tuple[Ints, Ints]:
    """For each node its lemma, and its particle's. The two are one where that is a lemma too."""
    lemmas, nodes = corpus.labels.copy(), phrasal.particle_nodes(corpus)
    particles, verbs = np.full(len(nodes), -1, np.int32), np.flatnonzero(nodes >= 0)
    particles[verbs] = lemmas[nodes[verbs]]
    if language_of(corpus).has_prefixes:
        verb_of, first = number(lemmas[verbs], particles[verbs])
        names = phrasal.names(corpus, lemmas[verbs[first]], particles[verbs[first]])
        ids = dict(zip(set(names), find_words(corpus.vocabulary, list(set(names))), strict=True))
        joined = np.array([ids[name] for name in names], int)[verb_of]
        lemmas[verbs[joined >= 0]], particles[verbs[joined >= 0]] = joined[joined >= 0], -1
    return lemmas, particles


def _matches(corpus: Corpus, relation: Relation, searches: list[Search]) -> Ints:
    """Lines (query, sentence, top, governor, marker, dependent, parts), with -1 for no marker."""
    height = 4 + max(opened(relation.queries[0])[1])
    found = [np.empty((height, 0), np.int32)]
    for at, (query, search) in enumerate(zip(relation.queries, searches, strict=True)):
        if not search.unknown:
            rows, lines = search.matcher(corpus).fillers().T, [3 + own for own in opened(query)[1]]
            found.append(own := np.full((height, rows.shape[1]), -1, np.int32))
            own[0], own[1], own[[2, *lines]] = (
                at,
                rows[0],
                rows[1:] + corpus.sentence_start[rows[0]],
            )
    return np.concatenate(found, axis=1)
