"""What a corpus says of some nodes. Where it lacks a column, every value is empty."""

from __future__ import annotations

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.languages.conventions import Language, language_for

Flags = NDArray[np.bool_]


def language_of(corpus: Corpus) -> Language:
    return corpus.cached(_language)


def _language(corpus: Corpus) -> Language:
    columns = "rel", "tag" if "tag" in corpus.columns else "token_xpos"
    names = (corpus.values(c) if corpus.has(c) else () for c in columns)
    return language_for(corpus.unit, *map(set, names))


def values_at(corpus: Corpus, column: str, nodes: Integers) -> Coded:
    if not corpus.has(column):
        return Coded(np.zeros(nodes.shape, np.int32), Strings.blank(1))
    ids, values = corpus.coded(column)
    return Coded(ids[nodes], values)


def own_tags(corpus: Corpus, sentences: Integers, nodes: Integers) -> Coded:
    """The tag set's own tags of these words. `nodes` may have a line for each sentence."""
    if not corpus.has("token_xpos", "first_token"):
        return values_at(corpus, "tag", nodes)
    tokens = corpus.numbers("token_start")[sentences] + corpus.numbers("first_token")[nodes].T
    return values_at(corpus, "token_xpos", tokens.T)


def passing(tags: Coded, test: Callable[[str], object]) -> Flags:
    found: Flags = np.array([bool(test(name)) for name in tags.values], bool)[tags.ids]
    return found


def has(corpus: Corpus, column: str, names: Collection[str], nodes: Integers) -> Flags:
    """For a column with few values, such as relations."""
    return passing(values_at(corpus, column, nodes), names.__contains__)


def dependents(corpus: Corpus, is_wanted: Flags) -> Ints:
    """For each node, the last of these that hangs on it, or -1."""
    found, nodes = np.full(corpus.node_count, -1, np.int32), np.flatnonzero(is_wanted)
    nodes = nodes[corpus.heads[nodes] >= 0]
    origins = corpus.sentence_start[corpus.sentence_start.searchsorted(nodes, "right") - 1]
    found[origins + corpus.heads[nodes]] = nodes
    return found
