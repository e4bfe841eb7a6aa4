"""Tables of words and their classes, and where a hierarchy's terms stand in a corpus."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.tree_view import TreeView
from colloc_fast.files.inputs import PathName

WITHIN_TERM = -2
_COLUMNS = ("word", "class", "hyponym", "hypernym", "documents", "term", "score")
_JOINTS = re.compile("[-‐–' ]")  # where a parser may or may not cut a term


class Classes(NamedTuple):
    of_word: Mapping[str, str]
    is_hierarchy: bool = False  # then the words are nouns or noun phrases, and the classes slots


def read_classes(path: PathName) -> Classes:
    """Each word's class, from a table of the two or from what `taxonomy export` writes."""
    from colloc_fast.documents.tables import read_table

    name, columns, rows = read_table(path, optional=_COLUMNS, needs_header=False)
    if not rows:
        raise InputError(f"{name}: the table has a header, but no words")
    if {"hyponym", "hypernym"} <= {*columns}:
        return Classes(_hierarchy_classes([row.cells for row in rows]), is_hierarchy=True)
    if columns[:2] == ["term", "score"]:
        raise InputError(
            f"{name}: this lists terms, but no classes; "
            "write them with `taxonomy export --root WORD`"
        )
    pair = ["word", "class"] if {"word", "class"} <= {*columns} else [*columns, "class"][:2]
    classes: dict[str, str] = {}
    for row in rows:
        word, own = (row.cells[column] for column in pair)
        if not (word and own):
            raise InputError(
                f"{row.place}: the row {word or own!r} needs two cells, a word and a class"
            )
        if classes.setdefault(word, own) != own:
            raise InputError(f"{row.place}: {word} is in both {classes[word]} and {own}; keep one")
    return Classes(classes)


def _hierarchy_classes(edges: list[dict[str, str]]) -> dict[str, str]:
    """The root, if there is just one, or else each word's best-attested hypernym."""
    edges = [edge for edge in edges if edge.get("hyponym") and edge.get("hypernym")]
    roots = {edge["hypernym"] for edge in edges} - {edge["hyponym"] for edge in edges}
    root = roots.pop() if len(roots) == 1 else None

    def documents(edge: dict[str, str]) -> int:
        return int(count) if (count := edge.get("documents", "")).isdecimal() else 0

    classes: dict[str, str] = {}
    for edge in sorted(edges, key=documents, reverse=True):
        classes.setdefault(edge["hyponym"].lower(), root or edge["hypernym"])
    return classes


def term_heads(corpus: TreeView, terms: Mapping[str, int]) -> NDArray[np.int32]:
    """For each node, the number of the longest term of several words that it heads.

    The term's other words get WITHIN_TERM, and the rest -1.
    """
    joined = {_JOINTS.sub("", term): at for term, at in terms.items() if _JOINTS.search(term)}
    found, parents = np.full(corpus.node_count, -1, np.int32), corpus.parents()
    columns = [name for name in ("lemma", "form") if joined and corpus.has(name)]
    runs = (run for name in columns for run in _runs(corpus, corpus.coded(name), joined))
    for nodes, numbers in sorted(runs, key=lambda run: run[0].shape[1]):
        is_top = (parents[nodes] < nodes[:, :1]) | (parents[nodes] > nodes[:, -1:])
        is_subtree = is_top.sum(axis=1) == 1
        found[nodes[is_subtree]] = WITHIN_TERM
        found[nodes[is_subtree][is_top[is_subtree]]] = numbers[is_subtree]
    return found


def _runs(
    corpus: TreeView, last_words: Coded, terms: Mapping[str, int]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.int32]]]:
    """For each length, the runs of nodes that spell a term, and its number. They grow leftwards."""
    backwards = sorted(term[::-1] for term in terms)

    def ends_a_term(text: str) -> bool:
        at = bisect_left(backwards, text[::-1])
        return bool(text) and at < len(backwards) and backwards[at].startswith(text[::-1])

    forms = corpus.coded("form")
    words = [_JOINTS.sub("", word) or word for word in forms.values]
    opens_sentence = np.zeros(corpus.node_count, bool)
    opens_sentence[corpus.sentence_start[:-1]] = True
    texts = [_JOINTS.sub("", word) for word in last_words.values]
    firsts, text_of, length = np.arange(corpus.node_count), last_words.ids.astype(np.int64), 1
    while len(firsts):
        grows = np.array(list(map(ends_a_term, texts)))[text_of] & ~opens_sentence[firsts]
        firsts, length = firsts[grows] - 1, length + 1
        pairs = text_of[grows] * len(words) + forms.ids[firsts]
        different, text_of = np.unique(pairs, return_inverse=True)
        texts = [
            words[pair % len(words)] + texts[pair // len(words)] for pair in different.tolist()
        ]
        numbers = np.array([terms.get(text, -1) for text in texts], np.int32)[text_of]
        yield firsts[numbers >= 0, np.newaxis] + np.arange(length), numbers[numbers >= 0]
