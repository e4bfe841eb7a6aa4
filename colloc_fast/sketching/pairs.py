"""Every pair of words in every relation of the sketch grammar, for a whole corpus at once.

The matcher lists each of the grammar's queries with its places as slots, so a pair's uses are
by construction the lines of its query. logDice needs each collocate's total over the corpus, so
an index stores the finished table, and a sketch is a slice of it.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, count_distinct, number, run_starts
from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.relations import GRAMMARS, VERSION, Relation
from colloc_fast.search.binding import Search
from colloc_fast.search.labels import bases
from colloc_fast.search.lattice import CONTRACTIONS, contraction_sentences
from colloc_fast.search.query import Query, parse_query

NODE_COLUMNS = ("form", "lemma", "pos", "upos", "rel")
ROLES = ("governor", "marker", "dependent")
STORED_MIN_COUNT = 2  # the pairs that are used once are most of the table
LONGEST_WORDING = 6  # nodes, if it is to have no gap
SUBJECTS = ("nsubj", "nsubj:pass", "nsubjpass", "expl")
UNGAPPED_WEIGHT = 4  # "play a role" heads its row, though "play … role" stands for more uses

PAIR = np.dtype(
    [
        ("collocate", "<i4"),
        ("marker", "<i4"),  # a lemma, or -1
        ("uses", "<i4"),
        ("documents", "<i4"),
        ("relation_uses", "<i4"),  # f(w, r, ·)
        ("collocate_uses", "<i4"),  # f(·, ·, c)
        # An occurrence with the commonest wording: its sentence, and a position for each role.
        ("sentence", "<i4"),
        ("nodes", "<i4", len(ROLES)),
        ("check", "<i4"),  # an index's checksums cover whole arrays, but a sketch reads a slice
        ("relation", "u1"),  # in the grammar
        ("is_inverse", "?"),  # the headword is the dependent
        ("is_gapped", "?"),
        ("queries", "u1"),  # a bit for each of the relation's queries that finds the pair
    ]
)


@dataclass(frozen=True, eq=False)
class PairTable:
    """Pairs by headword. Words are ids of lemmas, or of bases."""

    starts: NDArray[np.int64]
    pairs: NDArray[np.void]
    totals: Ints  # f(·, ·, c) for each word

    def of(self, word: int) -> NDArray[np.void]:
        return self.pairs[self.starts[word] : self.starts[word + 1]]


class PairOccurrences(NamedTuple):
    """Those of one relation's pairs."""

    pairs: NDArray[np.void]
    pair_of: Integers
    sentences: Ints
    tops: Ints
    positions: Ints  # a row for each role


_TABLES: WeakKeyDictionary[Corpus, dict[tuple[bool, int], PairTable]] = WeakKeyDictionary()


def grammar(corpus: Corpus) -> tuple[Relation, ...]:
    if corpus.unit not in GRAMMARS:
        raise CollocError("a sketch needs relations and parts of speech; S-expressions have none")
    return GRAMMARS[corpus.unit]


def has_pairs(corpus: Corpus) -> bool:
    return corpus.unit in GRAMMARS and all(name in corpus.columns for name in NODE_COLUMNS)


def _stored_names(corpus: Corpus) -> list[str]:
    """A pair knows its relation and queries by place, so only its own grammar may read it."""
    edition = zlib.crc32(repr((VERSION, PAIR.names, GRAMMARS.get(corpus.unit))).encode())
    return [f"sketch_{edition:08x}_{name}" for name in ("starts", "pairs", "totals")]


def pairs_of(
    corpus: Corpus, word: int, *, min_count: int, compounds: bool, jobs: int | None = None
) -> NDArray[np.void]:
    """A headword's pairs, from the index or else from a table that is made once for the corpus."""
    starts, rows, totals = map(corpus.stored, _stored_names(corpus))
    if compounds or starts is None or rows is None or totals is None:
        tables = _TABLES.setdefault(corpus, {})
        key = compounds, min(min_count, STORED_MIN_COUNT)
        if key not in tables:
            tables[key] = pair_table(corpus, key[1], compounds, jobs)
        pairs = tables[key].of(word)
    elif min_count >= STORED_MIN_COUNT:
        first, stop = starts[word : word + 2].tolist()
        pairs = rows.view(PAIR)[first:stop]
        if (_checks(pairs) != word + stop - first).any():
            raise InputError("the index is damaged; run `colloc index` again")
    else:  # the word's own sentences give all but the collocates' totals
        sentences = corpus.sentences_with("lemma", [word])
        among = np.arange(len(totals)) == word
        pairs = pair_table(corpus.select(sentences), 1, False, 1, among).of(word)
        pairs["sentence"] = sentences[pairs["sentence"]]
        pairs["collocate_uses"] = totals[pairs["collocate"]]
    return pairs[pairs["uses"] >= min_count]


def arrays_to_store(corpus: Corpus, jobs: int | None = None) -> dict[str, NDArray[Any]]:
    """What `write_index` should keep, so that sketches and phrases are instant."""
    if not has_pairs(corpus):
        return {}
    table = pair_table(corpus, STORED_MIN_COUNT, False, jobs)
    sizes = np.diff(table.starts)
    table.pairs["check"] = np.repeat(np.arange(len(sizes)) + sizes, sizes) - _checks(table.pairs)
    parts: list[NDArray[Any]] = [table.starts, table.pairs.view("<i4"), table.totals]
    arrays = dict(zip(_stored_names(corpus), parts, strict=True))
    if corpus.unit == "words" and "token_span_start" in corpus.columns:
        arrays[CONTRACTIONS] = contraction_sentences(corpus)
    return arrays


def _checks(pairs: NDArray[np.void]) -> Ints:
    """The sum of each row, which `check` makes its headword's id plus its number of pairs."""
    sums: Ints = pairs.view("<i4").reshape(-1, PAIR.itemsize // 4).sum(axis=1, dtype=np.int32)
    return sums


def stored_totals(corpus: Corpus) -> Ints | None:
    """`PairTable.totals`, if the corpus is an index that has them."""
    return corpus.stored(_stored_names(corpus)[-1])


def pair_table(
    corpus: Corpus,
    min_count: int,
    compounds: bool,
    jobs: int | None,
    among: NDArray[np.bool_] | None = None,
    keep: Callable[[PairOccurrences], None] | None = None,
) -> PairTable:
    """`among` marks words, and leaves out the pairs that have none of them."""
    relations, lemmas = grammar(corpus), corpus.coded("lemma")
    words = bases(corpus).ids[lemmas.ids] if compounds else lemmas.ids
    word_count = len(bases(corpus).values if compounds else lemmas.values)
    searches = [[_listing(corpus, query) for query in relation.queries] for relation in relations]

    def found(relation: int) -> Ints:
        rows = _occurrences(corpus, searches[relation])
        if among is None:
            return rows
        return rows[:, among[words[corpus.sentence_start[rows[1]] + rows[[3, 5]]]].any(axis=0)]

    sides = [
        side
        for both in ordered_map(
            lambda at: list(_sides(corpus, at, found(at), words, word_count, min_count, keep)),
            range(len(relations)),
            job_count(jobs),
        )
        for side in both
    ]
    headwords, parts, uses = zip(*sides, strict=True)
    order = np.argsort(np.concatenate(headwords), kind="stable")
    pairs = np.concatenate(parts)[order]
    totals = sum(uses, np.zeros(word_count)).astype(np.int32)
    pairs["collocate_uses"] = totals[pairs["collocate"]]
    sizes = np.bincount(np.concatenate(headwords) + 1, minlength=word_count + 1)
    return PairTable(np.cumsum(sizes, dtype=np.int64), pairs, totals)


def _listing(corpus: Corpus, query: str) -> tuple[Search, list[int]]:
    """The search for all of a query's pairs, and the role of each of its slots."""
    opened, roles = _opened(query)
    return Search(corpus, opened, max_steps=2**62), roles


@cache
def _opened(query: str) -> tuple[Query, list[int]]:
    roles = [ROLES.index(role) for role in re.findall(r"\{(\w+)\}", query)]
    return parse_query(query.format_map(dict.fromkeys(ROLES, "?"))), roles


def _occurrences(corpus: Corpus, searches: list[tuple[Search, list[int]]]) -> Ints:
    """Rows (query, sentence, top, governor, marker, dependent), with -1 for no marker."""
    found = [np.empty((6, 0), np.int32)]
    for query, (search, roles) in enumerate(searches):
        if not search.unknown:
            rows = search.matcher(corpus).fillers()
            found.append(np.full((6, len(rows)), -1, np.int32))
            found[-1][0] = query
            found[-1][[1, 2, *(3 + role for role in roles)]] = rows.T
    return np.concatenate(found, axis=1)


def _sides(
    corpus: Corpus,
    relation: int,
    found: Ints,
    words: Ints,
    word_count: int,
    min_count: int,
    keep: Callable[[PairOccurrences], None] | None,
) -> Iterator[tuple[Integers, NDArray[np.void], NDArray[Any]]]:
    """For each direction: the headwords, their pairs, and each word's uses as a collocate."""
    queries, sentences, tops, positions = found[0], found[1], found[2], found[3:]
    origins = corpus.sentence_start[sentences]
    governors, dependents = words[origins + positions[0]], words[origins + positions[2]]
    markers = np.where(positions[1] < 0, -1, corpus.coded("lemma").ids[origins + positions[1]])
    pair_of, first = number(governors, markers + 1, dependents)
    governors, markers, dependents = governors[first], markers[first], dependents[first]
    uses = count_distinct(pair_of, origins + tops, len(first))

    is_kept = uses >= min_count
    rows = np.flatnonzero(is_kept[pair_of])
    pair_of = (np.cumsum(is_kept) - 1)[pair_of[rows]]
    pairs = np.zeros(int(is_kept.sum()), PAIR)
    pairs["relation"], pairs["marker"], pairs["uses"] = relation, markers[is_kept], uses[is_kept]
    pairs["documents"] = count_distinct(pair_of, corpus.documents[sentences[rows]], len(pairs))
    for query in range(len(grammar(corpus)[relation].queries)):
        pairs["queries"][pair_of[queries[rows] == query]] |= 1 << query
    wording = grammar(corpus)[relation].wording
    keys, is_gapped = _wordings(corpus, origins[rows], positions[:, rows], wording == "written")
    examples = _commonest(pair_of, keys, is_gapped)
    pairs["sentence"], pairs["nodes"] = sentences[rows[examples]], positions[:, rows[examples]].T
    pairs["is_gapped"] = is_gapped[examples]
    if keep and len(pairs):
        keep(PairOccurrences(pairs, pair_of, sentences[rows], tops[rows], positions[:, rows]))

    sides = [(governors, dependents), (dependents, governors)]
    for is_inverse, (headwords, collocates) in enumerate(sides):
        if is_inverse and not grammar(corpus)[relation].inverse:
            break
        group_of, _ = number(headwords, markers + 1)
        side = pairs.copy()
        side["is_inverse"], side["collocate"] = is_inverse, collocates[is_kept]
        side["relation_uses"] = np.bincount(group_of, uses)[group_of[is_kept]]
        yield headwords[is_kept], side, np.bincount(collocates, uses, word_count)


def _wordings(
    corpus: Corpus, origins: Integers, positions: Ints, as_written: bool
) -> tuple[Integers, NDArray[np.bool_]]:
    """A number that is the same for a pair's occurrences if they read alike, and which have a gap.

    Japanese is cited without what stands between. Elsewhere function words are kept: play a role.
    """
    forms = corpus.coded("form").ids
    governors, markers, dependents = positions
    if corpus.unit == "bunsetsu":
        keys, _ = number(forms[origins + governors], forms[origins + dependents])
        return keys, np.zeros(len(origins), bool)
    first, last = np.minimum(governors, dependents), np.maximum(governors, dependents)
    is_gapped = (last - first >= LONGEST_WORDING) | ((markers >= 0) & (markers < first))
    rel = corpus.coded("rel")
    # A subject cannot follow a verb's dictionary form: geht es um is not cited as "gehen es um".
    is_subject = np.array([name in SUBJECTS and not as_written for name in rel.values], bool)
    between = np.zeros(len(origins), np.int64)
    for step in range(1, LONGEST_WORDING - 1):
        rows = np.flatnonzero(first + step < last)
        nodes = origins[rows] + first[rows] + step
        is_gapped[rows] |= (corpus.is_content[nodes] != 0) & (first[rows] + step != markers[rows])
        is_gapped[rows] |= is_subject[rel.ids[nodes]] & (first[rows] == governors[rows])
        between[rows] = (between[rows] * 1_000_003 + forms[nodes] + 1) % (2**31 - 1)
    is_written = as_written | (governors > dependents)
    keys, _ = number(
        np.where(is_gapped, 0, between + 1),
        np.where(is_written, forms[origins + governors] + 1, 0),
        forms[origins + dependents] * np.int64(2) + (governors > dependents),
    )
    return keys, is_gapped


def _commonest(pair_of: Integers, keys: Integers, is_gapped: NDArray[np.bool_]) -> Integers:
    """For each pair, the first occurrence of its commonest wording."""
    wording_of, first = number(pair_of, keys)
    weights = np.bincount(wording_of) * np.where(is_gapped[first], 1, UNGAPPED_WEIGHT)
    # The earliest wins a tie, since the order of ids depends on how the corpus was read.
    merits = weights << 32 | (2**31 - 1 - first)
    best = np.maximum.reduceat(merits, np.flatnonzero(run_starts(pair_of[first])))
    examples: Integers = 2**31 - 1 - (best & 2**32 - 1)
    return examples
