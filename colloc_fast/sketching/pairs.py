"""Every pair of words in every relation of the sketch grammar, for a whole corpus at once.

The matcher lists each of the grammar's queries with its places as slots, so a pair's uses are
by construction the lines of its query.
"""

from __future__ import annotations

from functools import cache
from string import Formatter
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints, count_distinct, number
from colloc_fast.common.errors import CollocError
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.languages.relations import BLANK, Relation
from colloc_fast.search.binding import Search
from colloc_fast.search.query import Subtrees, parse_query
from colloc_fast.wording.headings import headings
from colloc_fast.wording.nodes import language_of
from colloc_fast.wording.uses import GAP, Uses

NODE_COLUMNS = ("form", "lemma", "pos", "upos", "rel")
ROLES = ("governor", "marker", "dependent")

PAIR = np.dtype(
    [
        ("headword", "<i4"),
        ("collocate", "<i4"),
        ("marker", "<i4"),  # a lemma, or -1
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

    def take(self, chosen: NDArray[np.intp]) -> Pairs:
        return Pairs(self.rows[chosen], self.texts.take(chosen), self.totals)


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
) -> tuple[Pairs, list[Uses]]:
    """The pairs, and for each relation their occurrences, whose rows are the pairs' numbers.

    `bases` has a word for each lemma. `among` marks words, and leaves out pairs that have none.
    """
    corpus, relations = corpus.labelled("lemma"), grammar(corpus)
    words = corpus.labels if bases is None else bases[corpus.labels]
    searches = [
        [
            (Search(corpus, opened(query)[0], max_steps=2**62), opened(query)[1])
            for query in r.queries
        ]
        for r in relations
    ]

    def related(at: int) -> tuple[Pairs, Uses]:
        found = _occurrences(corpus, searches[at])
        if among is not None:
            found = found[:, among[words[found[[3, 5]]]].any(axis=0)]
        return _counted(corpus, at, found, words, min_count)

    parts, occurrences = zip(
        *ordered_map(related, range(len(relations)), job_count(jobs)), strict=True
    )
    rows, texts, totals = zip(*parts, strict=True)
    pairs = Pairs(np.concatenate(rows), Strings.joined(list(texts)), sum(totals[1:], totals[0]))
    return pairs, list(occurrences)


@cache
def opened(query: str) -> tuple[Subtrees, list[int]]:
    """A query of the grammar with slots in its places, and each slot's role."""
    roles = [ROLES.index(role) for _, role, _, _ in Formatter().parse(query) if role]
    return cast(Subtrees, parse_query(query.format_map(dict.fromkeys(ROLES, "?")))), roles


def _occurrences(corpus: Corpus, searches: list[tuple[Search, list[int]]]) -> Ints:
    """Lines (query, sentence, top, governor, marker, dependent), with -1 for no marker."""
    found = [np.empty((6, 0), np.int32)]
    for query, (search, roles) in enumerate(searches):
        if not search.unknown:
            rows = search.matcher(corpus).fillers().T
            found.append(np.full((6, rows.shape[1]), -1, np.int32))
            found[-1][0], found[-1][1] = query, rows[0]
            found[-1][[2, *(3 + role for role in roles)]] = (
                rows[1:] + corpus.sentence_start[rows[0]]
            )
    return np.concatenate(found, axis=1)


def _counted(corpus: Corpus, at: int, found: Ints, words: Ints, least: int) -> tuple[Pairs, Uses]:
    """One relation's pairs."""
    relation, (queries, sentences, tops), nodes = grammar(corpus)[at], found[:3], found[3:]
    markers = np.where(nodes[1] < 0, -1, corpus.labels[nodes[1]])
    pair_of, first = number(words[nodes[0]], markers + 1, words[nodes[2]])
    governors, markers, dependents = words[nodes[0, first]], markers[first], words[nodes[2, first]]
    counts = count_distinct(pair_of, tops, len(first))
    is_kept = counts >= least
    if relation.is_linked:
        nodes[1] = corpus.sentence_start[sentences] + corpus.heads[nodes[2]]
    nodes = nodes if relation.is_linked or relation.has_marker else nodes[::2]
    occurrences = Uses.of((np.cumsum(is_kept) - 1)[pair_of], sentences, tops, nodes.T)
    occurrences = occurrences.take(is_kept[pair_of])
    uses = occurrences.distinct()
    texts = headings(corpus, uses, are_pairs=True) if len(uses.rows) else []
    if relation.is_frame:
        texts = [BLANK + text.replace(GAP, "") for text in texts]

    pairs = np.zeros(len(texts), PAIR)
    pairs["relation"], pairs["marker"], pairs["uses"] = at, markers[is_kept], counts[is_kept]
    pairs["number"], pairs["query"] = np.arange(len(pairs)), queries[first[is_kept]]
    pairs["documents"] = count_distinct(uses.rows, corpus.documents[uses.sentences], len(pairs))
    directions = [(governors, dependents), (dependents, governors)][: 1 + bool(relation.inverse)]
    sides, totals = [], np.zeros(len(corpus.vocabulary), np.int32)
    for is_inverse, (headwords, collocates) in enumerate(directions):
        group_of, _ = number(headwords, markers + 1)
        sides.append(side := pairs.copy())
        side["headword"], side["collocate"] = headwords[is_kept], collocates[is_kept]
        side["is_inverse"] = is_inverse
        side["relation_uses"] = np.bincount(group_of, counts)[group_of[is_kept]]
        totals += np.bincount(collocates, counts, len(totals)).astype(np.int32)
    listed = Strings.joined([Strings.of(texts)] * len(sides))
    return Pairs(np.concatenate(sides), listed, totals), occurrences
