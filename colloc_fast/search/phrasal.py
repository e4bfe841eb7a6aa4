"""Phrasal verbs as words of their own: "make up" is not "make", nor stattfinden finden."""

from __future__ import annotations

from collections import Counter

import numpy as np

from colloc_fast.common.arrays import Ints, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import dependents, has, language_of
from colloc_fast.languages.vetting import PARTICLES

Source = tuple[int, int]  # a lemma, and that of its particle or -1


def particle_nodes(corpus: Corpus) -> Ints:
    """For each node its particle, or -1."""
    return corpus.cached(_particle_nodes)


def _particle_nodes(corpus: Corpus) -> Ints:
    return dependents(corpus, has(corpus, "rel", PARTICLES, np.arange(corpus.node_count)))


def sources(corpus: Corpus, headword: str) -> list[Source]:
    """The ways in which a corpus may have a headword."""
    splits = [(headword, ""), *language_of(corpus).phrasal_splits(headword)]
    words = list({word for split in splits for word in split if word})
    ids = dict(zip(words, corpus.values("lemma").find_all(words), strict=True))
    known = (
        split for split in splits if split[0] and all(ids[word] >= 0 for word in split if word)
    )
    return [(ids[verb], ids.get(particle, -1)) for verb, particle in known]


def is_from(corpus: Corpus, wanted: list[Source]) -> Ints:
    """For each node, 1 if it is one of these."""
    lemmas, particles = corpus.coded("lemma").ids, particle_nodes(corpus)
    found = np.zeros(len(lemmas), np.int32)
    for lemma, particle in wanted:
        own = np.flatnonzero(lemmas == lemma)
        found[own] |= np.where(particles[own] < 0, -1, lemmas[particles[own]]) == particle
    return found


def names(corpus: Corpus, verbs: Ints, particles: Ints) -> list[str]:
    """Of phrasal verbs, which are given as lemmas."""
    lemmas = corpus.values("lemma")
    return list(map(language_of(corpus).phrasal, lemmas.take(verbs), lemmas.take(particles)))


def phrasal_uses(corpus: Corpus) -> Counter[str]:
    """Each phrasal verb's, where it stands apart from its particle."""
    if language_of(corpus).head_is_last or not corpus.has("lemma", "rel"):
        return Counter()
    lemmas, particles = corpus.coded("lemma").ids, particle_nodes(corpus)
    verbs = np.flatnonzero(particles >= 0)
    verb_of, first = number(lemmas[verbs], lemmas[particles[verbs]])
    found = names(corpus, lemmas[verbs[first]], lemmas[particles[verbs[first]]])
    return Counter(dict(zip(found, np.bincount(verb_of).tolist(), strict=True)))
