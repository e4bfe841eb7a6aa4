"""Adds to a row's uses the words without which its heading would say something else."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags, dependents, has, language_of, own_tags, passing
from colloc_fast.languages.conventions import (
    DECLINED_TAGS,
    NEGATIONS,
    NEGATORS,
    REFLEXIVES,
    TOPIC_MARKERS,
)
from colloc_fast.languages.vetting import SUBJECTS
from colloc_fast.wording.uses import Uses, best_of

MOST_BETWEEN = 4  # words that a heading takes in: play a role
LEAST_USES = 3  # for a word that is not the row's own to join its heading
MOST, USUALLY, ALWAYS = 0.5, 0.75, 0.9  # shares of a row's uses


def negators(corpus: Corpus, uses: Uses) -> Ints:
    """For each use, a word such as "not" that hangs on one of its nodes, or -1."""
    if language_of(corpus).head_is_last:
        return np.full(len(uses.rows), -1, np.int32)
    found: Ints = reduce(np.maximum, corpus.cached(_negators)[uses.nodes].T)
    return found


def _negators(corpus: Corpus) -> Ints:
    is_negator = np.zeros(len(corpus.vocabulary) + 1, bool)
    is_negator[[corpus.vocabulary.find(word) for word in NEGATORS]] = True
    is_negation = has(corpus, "rel", NEGATIONS, np.arange(corpus.node_count))
    return dependents(corpus, is_negator[corpus.labels] | is_negation)


def reflexives(corpus: Corpus, uses: Uses) -> dict[int, str]:
    """What goes before the rows whose verb is mostly reflexive: sich freuen auf."""
    found: dict[int, str] = {}
    for tag, word in REFLEXIVES.items() if language_of(corpus).verbs_go_last else ():
        pronouns = corpus.cached(_tagged_dependents, tag)[uses.nodes[:, 0]]
        is_missing = (pronouns >= 0) & (uses.nodes != pronouns[:, np.newaxis]).all(axis=1)
        is_usual = np.bincount(uses.rows, is_missing) > USUALLY * np.bincount(uses.rows)
        found |= dict.fromkeys(np.flatnonzero(is_usual).tolist(), f"{word} ")
    return found


def _tagged_dependents(corpus: Corpus, tag: str) -> Ints:
    sentences = np.repeat(np.arange(corpus.sentence_count), np.diff(corpus.sentence_start))
    tags = own_tags(corpus, sentences, np.arange(corpus.node_count))
    return dependents(corpus, passing(tags, tag.__eq__))


def leaning_rows(corpus: Corpus, uses: Uses) -> list[int]:
    """Those that open with a noun which usually leans on a modifier: ～方が安心だ."""
    first = uses.first_nodes
    leans = _is_among(corpus, first, language_of(corpus).leaning_words) & _hangs_on(
        corpus, uses, first - 1, first
    )
    rows: list[int] = np.flatnonzero(
        np.bincount(uses.rows, leans) > USUALLY * np.bincount(uses.rows)
    ).tolist()
    return rows


def with_node(uses: Uses, nodes: Integers) -> Uses:
    """Where there is none, a use repeats its last node instead."""
    if (nodes < 0).all():
        return uses
    nodes = np.where(nodes < 0, uses.nodes[:, -1], nodes).astype(np.int32)
    return uses._replace(nodes=np.column_stack([uses.nodes, nodes]))


def with_needed_start(corpus: Corpus, uses: Uses) -> Uses:
    """With what most uses have just before a first word that is not the head.

    That is a word, as in "at least two". In Japanese it is a particle, and its word only if that
    is mostly the same too: 頻度の高い語, ～を示す情報.
    """
    sizes, first = np.bincount(uses.rows), uses.first_nodes
    is_open, tags = first != uses.nodes[:, 0], own_tags(corpus, uses.sentences, first)
    if not language_of(corpus).head_is_last:
        # An adjective's ending may agree with a word before it: zum ersten Mal.
        agrees = passing(tags, DECLINED_TAGS.__contains__) & (corpus.is_content[first - 1] == 0)
        is_needed = (np.bincount(uses.rows, agrees) > MOST * sizes)[uses.rows]
        is_cut = _follow_hyphens(corpus, uses)  # the "term" of long-term
        is_cut &= (np.bincount(uses.rows, is_cut) > MOST * sizes)[uses.rows]
        is_own = _hangs_on(corpus, uses, first - 1, first) & ~has(
            corpus, "upos", ("DET",), first - 1
        )
        is_modifier = _hangs_on(corpus, uses, first - 1, uses.nodes[:, 0])
        is_word = is_own | (is_modifier & (corpus.is_content[first - 1] != 0))
        is_open = is_cut | is_open & np.where(is_needed, agrees & is_modifier, is_word)
        return _extended(corpus, uses, is_open, sizes, np.where(is_needed | is_cut, 0, USUALLY))
    is_open &= (corpus.is_content[first] != 0) & has(corpus, "upos", ("ADP",), first - 1)
    is_open &= _hangs_on(corpus, uses, first - 1, first)
    is_open &= ~_is_among(corpus, first - 1, TOPIC_MARKERS)
    is_predicate = has(corpus, "upos", ("VERB", "ADJ"), first)
    is_open &= is_predicate | passing(tags, language_of(corpus).is_relational)
    shares = np.bincount(uses.rows, is_open * np.where(is_predicate, 1 / MOST, 1 / ALWAYS))
    is_needed = shares > sizes
    uses = _extended(corpus, uses, is_open & is_needed[uses.rows], sizes, np.zeros(len(first)))
    is_open = is_needed[uses.rows] & (corpus.is_content[uses.first_nodes] == 0)
    is_open &= _hangs_on(corpus, uses, uses.first_nodes - 1, uses.first_nodes)
    return _extended(corpus, uses, is_open, sizes, np.full(len(is_open), MOST))


def _follow_hyphens(corpus: Corpus, uses: Uses) -> Flags:
    first, text = uses.first_nodes, corpus.strings("text")
    starts = corpus.numbers("span_start")[first]
    is_joined = (starts > 0) & (corpus.numbers("span_end")[first - 1] == starts - 1)
    follow: Flags = is_joined & (text.data[text.offsets[uses.sentences] + starts - 1] == ord("-"))
    return follow & (first > corpus.sentence_start[uses.sentences])


def _hangs_on(corpus: Corpus, uses: Uses, nodes: Integers, heads: Integers) -> Flags:
    origins = corpus.sentence_start[uses.sentences]
    hangs: Flags = (nodes >= origins) & (origins + corpus.heads[nodes] == heads)
    return hangs


def _extended(
    corpus: Corpus, uses: Uses, is_open: Flags, sizes: Integers, shares: NDArray[np.float64]
) -> Uses:
    """A row keeps the uses with its commonest word there, if more than their share have it."""
    first = uses.first_nodes
    open_uses = np.flatnonzero(is_open & (sizes[uses.rows] >= LEAST_USES))
    word_of, earliest = number(uses.rows[open_uses], corpus.labels[first[open_uses] - 1])
    rows, counts = uses.rows[open_uses[earliest]], np.bincount(word_of)
    best = best_of(rows, counts, earliest)
    best = best[counts[best] > shares[open_uses[earliest[best]]] * sizes[rows[best]]]
    is_best, is_longer = np.zeros(len(rows), bool), np.zeros(len(sizes), bool)
    is_best[best] = is_longer[rows[best]] = True
    has_it = np.zeros(len(first), bool)
    has_it[open_uses] = is_best[word_of]
    return with_node(uses, np.where(has_it, first - 1, -1)).take(has_it | ~is_longer[uses.rows])


def spans(corpus: Corpus, uses: Uses, is_cited: Flags) -> tuple[Uses, Flags]:
    """The uses with all that lies between their words, if that is little; and which of them have
    only function words there. `is_cited` says whose head word is in dictionary form."""
    first, last = uses.first_nodes, uses.last_nodes
    size = (np.diff(np.sort(uses.nodes)) > 0).sum(axis=1) + 1
    steps = np.arange(1, int(size.max(initial=0)) + MOST_BETWEEN - 1, dtype=np.int32)
    inner = np.minimum(first[:, np.newaxis] + steps, last[:, np.newaxis])
    is_other = ~reduce(np.logical_or, (inner == own[:, np.newaxis] for own in uses.nodes.T))
    # A subject cannot follow a dictionary form: geht es gut is not cited as "gehen es gut".
    is_subject = has(corpus, "rel", SUBJECTS, inner) & is_cited[:, np.newaxis]
    stays = (is_other & is_subject).any(axis=1) | (last - first >= size + MOST_BETWEEN)
    is_light = ~stays & ~(is_other & (corpus.is_content[inner] != 0)).any(axis=1)
    inner[stays] = first[stays, np.newaxis]
    return uses._replace(nodes=np.hstack([uses.nodes, inner])), is_light


def _is_among(corpus: Corpus, nodes: Integers, words: Iterable[str]) -> Flags:
    ids = np.array([corpus.vocabulary.find(word) for word in words], np.int32)
    return np.isin(corpus.labels[nodes], ids, kind="table")  # the other kind imports numpy.ma
