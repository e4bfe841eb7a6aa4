"""Leaves out of a list what is only a piece of a phrase, or another row over again."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocations
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import has, language_of, values_at
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import label_names
from colloc_fast.wording.uses import GAP

COLUMNS = ("lemma", "upos", "rel", "token_xpos")  # those that it reads
_DIGITS = re.compile(r"\d+")


def whole_phrases(
    corpus: Corpus,
    rows: Collocations,
    patterns: PatternSet,
    alphabet: Alphabet,
    is_content: NDArray[np.bool_],
) -> Collocations:
    """`rank`'s rows without fragments such as て … を行う, and with each phrase once.

    Of rows that differ only in inflection, a figure, an article or a last particle, the commonest
    stays.
    """
    node_of = np.zeros(len(corpus.vocabulary), np.intp)
    node_of[corpus.labels] = np.arange(corpus.node_count)
    nodes, names = node_of[alphabet.labels], label_names(alphabet)
    column = "lemma" if corpus.label_kind == "form" and corpus.has("lemma") else corpus.label_kind
    ids, values = values_at(corpus, column, nodes)
    lemmas, language = values.take(ids).tolist(), language_of(corpus)
    is_article = (has(corpus, "upos", ("DET",), nodes) & ~is_content).tolist()
    is_link = has(corpus, "upos", ("CCONJ",), nodes).tolist()
    is_formal = [name in language.formal_nouns for name in names]
    head_is_last, is_word = language.head_is_last, is_content.tolist()
    patterns = patterns.take(rows.ids.astype(np.int32))
    items, bounds = patterns.items().tolist(), pairwise([0, *np.cumsum(patterns.sizes()).tolist()])
    commonest: dict[tuple[str, ...], int] = {}
    for at, (row, (first, stop)) in enumerate(zip(rows, bounds, strict=True)):
        depths, ranks = zip(*items[first:stop], strict=True)
        is_leaf = [depth >= after for depth, after in pairwise([*depths, 0])]
        # A particle follows its word, so it cannot open a phrase; nor can an article close one.
        dangles = any(
            row.text.startswith(names[rank])
            if head_is_last
            else row.text.endswith(f" {names[rank]}")
            for rank, leaf in zip(ranks, is_leaf, strict=True)
            if (leaf and not is_word[rank] if head_is_last else is_article[rank])
        )
        kept = ranks if is_word[ranks[0]] else ranks[1:]
        words = sum(is_word[rank] and not is_formal[rank] for rank in ranks)
        is_loose = GAP in row.text and (words < 2 or any(is_link[rank] for rank in ranks))
        if dangles or is_loose or is_formal[kept[0]]:
            continue
        key = tuple(sorted(_DIGITS.sub("0", lemmas[rank]) for rank in kept if not is_article[rank]))
        if key not in commonest or row.uses > rows[commonest[key]].uses:
            commonest[key] = at
    places = sorted(commonest.values())
    why_empty = rows.why_empty or ("" if places else "every collocation is a piece of a phrase")
    whole = Collocations((rows[at] for at in places), why_empty)
    whole.ids = rows.ids[places]
    return whole
