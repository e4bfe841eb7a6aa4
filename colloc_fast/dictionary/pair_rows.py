"""A sketch's pairs as a dictionary's rows."""

from __future__ import annotations

from itertools import accumulate, pairwise
from math import log2, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags, language_of
from colloc_fast.dictionary.entry import Row
from colloc_fast.dictionary.vetting import bonus, tokens_of
from colloc_fast.languages.relations import BLANK, COORDINATION
from colloc_fast.languages.vetting import Token
from colloc_fast.search import phrasal
from colloc_fast.search.query import escaped
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import Finder
from colloc_fast.sketching.sketches import Lexicon, bare_pattern
from colloc_fast.wording.excerpts import Excerpts
from colloc_fast.wording.uses import GAP, Uses
from colloc_fast.wording.variants import in_commonest_order


class PairRow(NamedTuple):
    row: Row  # in one word's entry
    key: int  # its number among the pairs of all batches
    is_frame: bool  # it has a function word: ～を示す
    is_printable: bool


class PairBatch(NamedTuple):
    relation: int
    uses: Uses
    first: int  # key
    queries: list[str]  # of its rows


def pair_rows(
    excerpts: Excerpts,
    whole: Corpus,
    min_count: int,
    totals: Ints,
    among: Flags | None = None,
    phrase: Target | None = None,
) -> tuple[list[PairRow], list[PairBatch]]:
    """In the order of sketches, with their occurrences.

    `totals` are those of the `whole`. If the excerpts are of a part, `among` marks the headwords.
    """
    lexicon, language = Lexicon(excerpts.corpus, False), language_of(whole)
    relations = lexicon.relations = phrase.relations if phrase else lexicon.relations
    finder = Finder(whole, relations) if phrase else whole.cached(Finder, relations)
    pairs, described = finder.pairs(excerpts, min_count, among, describe=_typical_tokens)
    typical = [tokens for batch in described for tokens in batch.details]
    starts = [0, *accumulate(len(batch.details) for batch in described)]
    queries = [""] * len(typical)
    first_keys = {
        batch.relation: start for batch, start in reversed([*zip(described, starts, strict=False)])
    }
    order, words, collocates, all_roles = lexicon.rows(pairs._replace(totals=totals))
    found, rows = [], pairs.rows[order]
    for word, collocate, roles, (at, number, query_at, relation_uses), (strength, share) in zip(
        words,
        collocates,
        all_roles,
        rows[["relation", "number", "query", "relation_uses"]].tolist(),
        _strengths(whole, rows, all_roles, phrase),
        strict=True,
    ):
        relation, other, count, score, text, documents, query = collocate
        tokens = typical[key := first_keys[at] + number]
        queries[key] = query
        terms = language.vet(tokens, GAP in text or ", " in text, True)
        if terms.share:  # a few uses of a common preposition may be chance
            strength += log2(1 - 1.4 / sqrt(count + 1))
        is_printable = strength >= terms.strength and share >= terms.share
        is_printable |= count >= max(terms.ample, terms.share * relation_uses)
        pattern, size = bare_pattern(relations[at].queries[query_at])
        fields = text, count, documents, query, (), (), word, relation, other, score
        row = Row(
            *fields,
            frame=f"{relation} {word}" if relation[0] == BLANK else f"{word} {relation}",
            head=roles[0],
            pattern=pattern.format(*map(escaped, roles)),
            size=size,
            labels=tuple([token.label for token in tokens]),
        )
        is_frame = relations[at].inverse is None and relation != COORDINATION
        found.append(PairRow(row, key, is_frame, is_printable))
    batches = [
        PairBatch(batch.relation, batch.uses, first, queries[first:stop])
        for batch, (first, stop) in zip(described, pairwise(starts), strict=True)
    ]
    return found if phrase else _one_way(found), batches


def _typical_tokens(corpus: Corpus, uses: Uses) -> list[list[Token]]:
    return tokens_of(corpus, in_commonest_order(corpus, uses))


def _strengths(
    whole: Corpus, rows: NDArray[np.void], roles: list[tuple[str, str, str]], phrase: Target | None
) -> list[tuple[float, float]]:
    """Each pair's PMI, and its share of the governor's uses."""
    counts, is_inverse = whole.frequencies("lemma"), rows["is_inverse"]
    own, others = counts[rows["headword"]], counts[rows["collocate"]]
    own = np.full_like(own, phrase.headword.uses) if phrase else own
    governors, dependents = np.where(is_inverse, [others, own], [own, others])
    for at in np.flatnonzero(rows["particle"] >= 0).tolist():
        governors[at] = whole.cached(phrasal.phrasal_uses)[roles[at][0]]
    shares = rows["uses"] / governors
    strengths = (np.log2(shares * whole.node_count / dependents) + bonus(whole)).round(9)
    return list(zip(strengths.tolist(), shares.tolist(), strict=True))


def _one_way(pairs: list[PairRow]) -> list[PairRow]:
    """Either of two coordinated words may be the governor. Both entries give the row of the first
    by code point, so that it has one query."""
    rows = {(p.row.headword, p.row.collocate): p for p in pairs if p.row.relation == COORDINATION}
    for at, pair in enumerate(pairs):
        word, other = pair.row.headword, pair.row.collocate
        if (
            pair.row.relation == COORDINATION
            and other < word
            and (first := rows.get((other, word)))
        ):
            own = {
                name: getattr(pair.row, name)
                for name in ("headword", "collocate", "log_dice", "frame")
            }
            pairs[at] = pair._replace(
                row=first.row._replace(**own), is_printable=first.is_printable
            )
    return pairs
