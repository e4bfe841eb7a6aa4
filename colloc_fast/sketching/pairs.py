"""Every pair of words in every relation of the sketch grammar, for a whole corpus at once.

The matcher lists each of the grammar's queries with its places as slots, so a pair's uses are
by construction the lines of its query.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, count, groupby
from operator import itemgetter
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints, count_distinct, in_order, number
from colloc_fast.common.errors import CollocError
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import Flags, language_of
from colloc_fast.corpus.slicing import is_one_slice
from colloc_fast.languages.relations import Relation
from colloc_fast.search import phrasal
from colloc_fast.search.binding import Search
from colloc_fast.search.query import Subtrees, parse_query
from colloc_fast.wording.excerpts import Excerpts
from colloc_fast.wording.headings import headings
from colloc_fast.wording.uses import GAP, Uses

NODE_COLUMNS = ("form", "lemma", "pos", "upos", "rel")
ROLES = ("governor", "marker", "dependent")
PART = "part"  # a place for a further word of a headword that is a phrase
NO_PAIR = 2**31 - 1  # as a least count, for the totals alone
DEEPEST_PLACE = 2  # below the root of any query of the grammar
KEYS = 4  # numbers that tell a pair: its governor, particle, marker and dependent

Choice = Callable[[Ints], Flags]  # of pairs, from what `tallied` gives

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
    folder: Path | None = None,
) -> Pairs:
    """All of a corpus's. `bases` has a word for each lemma. A temporary file goes in `folder`."""
    excerpts = Excerpts(lemmas := corpus.labelled("lemma"), job_count(jobs), min_count < NO_PAIR)
    return Finder(lemmas, grammar(corpus), bases).pairs(excerpts, min_count, None, folder)[0]


class Batch(NamedTuple):
    """Some pairs of one relation, whose numbers follow each other."""

    relation: int
    uses: Uses  # all their occurrences, with rows from 0
    details: Any  # what was asked for


class Finder:
    """Finds the pairs of a corpus of lemmas, in all of it or in any part."""

    def __init__(
        self, corpus: Corpus, relations: tuple[Relation, ...], bases: Ints | None = None
    ) -> None:
        self.relations, self._bases = relations, bases
        self._searches = [
            [Search(corpus, opened(q)[0], max_steps=2**62) for q in r.queries] for r in relations
        ]

    def pairs(
        self,
        excerpts: Excerpts,
        chosen: int | Choice,
        among: Flags | None = None,
        folder: Path | None = None,
        describe: Callable[[Corpus, Uses], object] | None = None,
    ) -> tuple[Pairs, list[Batch]]:
        """Those with a least count, or that a function chooses.

        `among` marks words, and leaves out pairs that have none, and the totals.
        With `describe`, which gets each batch's distinct uses, it keeps those, and has no totals.
        """
        choice = chosen if callable(chosen) else lambda tally: tally[KEYS] >= chosen
        corpus, places = excerpts.corpus, range(len(self.relations))

        def find(part: Corpus) -> list[Ints]:
            if among is None:
                return [self.occurrences(part, at, None) for at in places]
            tops = self._tops(part, among)
            found = (self.occurrences(part, at, tops) for at in places)
            return [own[:, among[own[0]] | among[own[3]]] for own in found]

        def counted(found: tuple[int, Ints]) -> tuple[Uses, tuple[Ints, Batch]]:
            tally, uses = tallied(found[1], choice)
            return uses.distinct(), (tally, Batch(found[0], uses, None))

        def word(part: Corpus, uses: Uses, given: tuple[Ints, Batch]) -> tuple[Any, ...]:
            tally, batch = given
            kept = [batch._replace(details=describe(part, uses))] if describe else []
            return batch.relation, tally, *worded(part, self.relations[batch.relation], uses), kept

        if not is_one_slice(corpus):
            from colloc_fast.sketching.batches import in_batches  # few look-ups need it

            found = in_batches(corpus, find, KEYS + 1, excerpts.jobs, folder)
        else:
            found = enumerate(find(corpus))
        done = excerpts.map(word, ordered_map(counted, found, excerpts.jobs))
        size = len(corpus.vocabulary) * (among is None and not describe)
        parts, batches = [], list[Batch]()
        for at, own in groupby(sorted(done, key=itemgetter(0)), itemgetter(0)):
            _, tallies, rows, texts, kept = zip(*own, strict=True)
            joined = np.hstack(tallies), np.concatenate(rows), Strings.joined([*texts])
            parts.append(self.both_ways(at, *joined, choice, size))
            batches += chain(*kept)
        return Pairs.joined(parts), batches

    def _tops(self, part: Corpus, among: Flags) -> NDArray[np.uint8]:
        """The nodes that have these words, and those above them that a query can reach."""
        is_own = among[part.labels if self._bases is None else self._bases[part.labels]]
        if language_of(part).has_prefixes:
            is_own |= among[part.cached(_verbs)[0]]
        nodes = np.flatnonzero(is_own)
        origins = part.sentence_start[part.sentence_start.searchsorted(nodes, "right") - 1]
        for _ in range(DEEPEST_PLACE):
            nodes = np.where(part.heads[nodes] < 0, nodes, origins + part.heads[nodes])
            is_own[nodes] = True
        return is_own.view(np.uint8)

    def occurrences(self, part: Corpus, at: int, tops: NDArray[np.uint8] | None) -> Ints:
        """Of one relation. The lines are the KEYS, then the query, the sentence and the nodes."""
        relation, bases = self.relations[at], self._bases
        found = _matches(part, relation, self._searches[at], tops)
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
        self,
        at: int,
        tally: Ints,
        rows: NDArray[np.void],
        texts: Strings,
        choice: Choice,
        size: int,
    ) -> Pairs:
        """A relation's pairs, from all that `tallied` and `worded` gave, with `size` totals."""
        governors, particles, markers, dependents, counts, queries = tally
        is_kept = choice(tally)
        rows["particle"], rows["marker"] = particles[is_kept], markers[is_kept]
        rows["uses"], rows["number"], rows["relation"] = counts[is_kept], np.arange(len(rows)), at
        rows["query"] = queries[is_kept]
        sides, totals = [], np.zeros(size, np.int32)
        for is_inverse in self.relations[at].directions:
            words, collocates = (dependents, governors) if is_inverse else (governors, dependents)
            is_listed = np.zeros(words.max(initial=0) + 1, bool)
            is_listed[words[is_kept]] = True
            near = np.flatnonzero(is_listed[words])
            group_of, _ = number(words[near], markers[near], particles[near] * (not is_inverse))
            sides.append(side := rows.copy())
            side["headword"], side["collocate"] = words[is_kept], collocates[is_kept]
            side["is_inverse"] = is_inverse
            side["relation_uses"] = np.bincount(group_of, counts[near])[group_of[is_kept[near]]]
            if size:
                np.add.at(totals, collocates, counts)
        return Pairs(np.concatenate(sides), Strings.joined([texts] * len(sides)), totals)


def tallied(found: Ints, choice: Choice) -> tuple[Ints, Uses]:
    """Every pair's KEYS, uses and first query; and the occurrences of the chosen ones."""
    order, is_new = in_order(*found[:KEYS])
    pair_of, firsts = np.cumsum(is_new, dtype=np.int32) - 1, np.flatnonzero(is_new)
    counts = count_distinct(pair_of, found[KEYS + 2][order], len(firsts))
    queries = np.minimum.reduceat(found[KEYS][order], firsts)
    tally = np.vstack([found[:KEYS, order[firsts]], counts, queries], dtype=np.int32)
    is_kept = choice(tally)
    chosen = np.flatnonzero(is_kept[pair_of])
    places = found.T.take(order[chosen], axis=0)[:, KEYS + 1 :]
    rows = (np.cumsum(is_kept) - 1)[pair_of[chosen]]
    return tally, Uses.of(rows, *map(np.ascontiguousarray, (*places.T[:2], places[:, 2:])))


def worded(corpus: Corpus, relation: Relation, uses: Uses) -> tuple[NDArray[np.void], Strings]:
    """What only the corpus can tell of the pairs that `tallied` kept, from their distinct uses."""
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
        ids = dict(zip(set(names), corpus.vocabulary.find_all(list(set(names))), strict=True))
        joined = np.array([ids[name] for name in names], int)[verb_of]
        lemmas[verbs[joined >= 0]], particles[verbs[joined >= 0]] = joined[joined >= 0], -1
    return lemmas, particles


def _matches(
    corpus: Corpus, relation: Relation, searches: list[Search], tops: NDArray[np.uint8] | None
) -> Ints:
    """Lines (query, sentence, top, governor, marker, dependent, parts), with -1 for no marker."""
    height = 4 + max(opened(relation.queries[0])[1])
    found = [np.empty((height, 0), np.int32)]
    for at, (query, search) in enumerate(zip(relation.queries, searches, strict=True)):
        if not search.unknown:
            rows = search.matcher(corpus).fillers(tops).T
            lines = [3 + own for own in opened(query)[1]]
            found.append(own := np.full((height, rows.shape[1]), -1, np.int32))
            own[0], own[1], own[[2, *lines]] = (
                at,
                rows[0],
                rows[1:] + corpus.sentence_start[rows[0]],
            )
    return np.concatenate(found, axis=1)
