"""What a language needs of a row, to say on what terms a dictionary prints it."""

from __future__ import annotations

from itertools import pairwise
from math import log2

import numpy as np

from colloc_fast.common.arrays import number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import values_at
from colloc_fast.languages.vetting import Token
from colloc_fast.wording.uses import Uses

LEAST_NODES = 5000


def bonus(corpus: Corpus) -> float:
    """In a tiny corpus every word is common, so strengths get these bits more."""
    return log2(max(LEAST_NODES / corpus.node_count, 1))


def tokens_of(corpus: Corpus, typical: Uses) -> list[list[Token]]:
    """Each use's words, in sentence order."""
    nodes = np.sort(typical.nodes)
    is_new = np.diff(nodes, prepend=-1) > 0
    is_head, nodes = (nodes == typical.nodes[:, :1])[is_new], nodes[is_new]
    columns = [values_at(corpus, name, nodes) for name in (corpus.label_kind, "upos", "rel")]
    flags = corpus.is_content[nodes] != 0, is_head
    kind_of, first = number(*(column.ids for column in columns), *flags)
    names = (values.take(ids[first]) for ids, values in columns)
    kinds = list(map(Token, *names, *(own[first].tolist() for own in flags)))
    tokens = [kinds[kind] for kind in kind_of.tolist()]
    return [tokens[a:b] for a, b in pairwise([0, *np.cumsum(is_new.sum(axis=1)).tolist()])]
