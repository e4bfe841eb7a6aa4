"""Every pair of words in every relation of the sketch grammar, for a whole corpus at once.

The matcher lists each of the grammar's queries with its places as slots, so a pair's uses are
by construction the lines of its query.
"""

from __future__ import annotations

from functools import cache
from itertools import count
from string import Formatter
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, count_distinct, number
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
) -> tuple[Pairs, list[Uses]]:
    """The pairs, and for each relation their occurrences, whose rows are the pairs' numbers.

    `bases` has a word for each lemma. `among` marks words, and leaves out pairs that have none.
    """
    corpus = corpus if corpus.label_kind == "lemma" else corpus.labelled("lemma")
    relations = relations or grammar(corpus)
    words = corpus.labels if bases is None else bases[corpus.labels]
    searches = [
        [Search(corpus, opened(q)[0], max_steps=2**62) for q in r.queries] for r in relations
    ]
    is_phrasal = bases is None and any(relation.is_phrasal for relation in relations)
    verbs = _verbs(corpus) if is_phrasal else None

    def related(at: int) -> tuple[Pairs, Uses]:
        relation = relations[at]
        found = _occurrences(corpus, relation, searches[at])
        governors, particles = words[found[3]], np.full(found.shape[1], -1)
        if verbs and relation.is_phrasal:
            governors, particles = (column[found[3]] for column in verbs)
            own = phrasal.particle_nodes(corpus)[found[3]]
            found = np.vstack([found, np.where(own < 0, found[5], own)])
        markers = np.where(found[4] < 0, -1, corpus.labels[found[4]])
        keys = np.stack([governors, particles, markers, words[found[5]]])
        if among is not None:
            is_wanted = among[keys[0]] | among[keys[3]]
            found, keys = found[:, is_wanted], keys[:, is_wanted]
        pairs, occurrences = _counted(corpus, relation, found, keys, min_count)
        pairs.rows["relation"] = at
        return pairs, occurrences

    parts, occurrences = zip(
        *ordered_map(related, range(len(relations)), job_count(jobs)), strict=True
    )
    rows, texts, totals = zip(*parts, strict=True)
    pairs = Pairs(np.concatenate(rows), Strings.joined(list(texts)), sum(totals[1:], totals[0]))
    return pairs, list(occurrences)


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


def _occurrences(corpus: Corpus, relation: Relation, searches: list[Search]) -> Ints:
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


def _counted(
    corpus: Corpus, relation: Relation, found: Ints, keys: Integers, least: int
) -> tuple[Pairs, Uses]:
    """`keys` has each occurrence's governor, particle, marker and dependent."""
    (queries, sentences, tops), nodes = found[:3], found[3:]
    pair_of, first = number(*(keys + 1))
    governors, particles, markers, dependents = keys[:, first]
    counts = count_distinct(pair_of, tops, len(first))
    is_kept = counts >= least
    if relation.is_linked:
        nodes[1] = corpus.sentence_start[sentences] + corpus.heads[nodes[2]]
    nodes = nodes if relation.is_linked or relation.has_marker else np.delete(nodes, 1, axis=0)
    occurrences = Uses.of((np.cumsum(is_kept) - 1)[pair_of], sentences, tops, nodes.T)
    occurrences = occurrences.take(is_kept[pair_of])
    uses = occurrences.distinct()
    texts = headings(corpus, uses, are_pairs=True) if len(uses.rows) else []
    if relation.is_frame:
        texts = [text.replace(GAP, "") for text in texts]

    pairs = np.zeros(len(texts), PAIR)
    pairs["particle"], pairs["marker"] = particles[is_kept], markers[is_kept]
    pairs["uses"] = counts[is_kept]
    pairs["number"], pairs["query"] = np.arange(len(pairs)), queries[first[is_kept]]
    pairs["documents"] = count_distinct(uses.rows, corpus.documents[uses.sentences], len(pairs))
    sides, totals = [], np.zeros(len(corpus.vocabulary), np.int32)
    for is_inverse in relation.directions:
        headwords, collocates = (dependents, governors) if is_inverse else (governors, dependents)
        group_of, _ = number(headwords, markers + 1, (particles + 1) * (not is_inverse))
        sides.append(side := pairs.copy())
        side["headword"], side["collocate"] = headwords[is_kept], collocates[is_kept]
        side["is_inverse"] = is_inverse
        side["relation_uses"] = np.bincount(group_of, counts)[group_of[is_kept]]
        totals += np.bincount(collocates, counts, len(totals)).astype(np.int32)
    listed = Strings.joined([Strings.of(texts)] * len(sides))
    return Pairs(np.concatenate(sides), listed, totals), occurrences
