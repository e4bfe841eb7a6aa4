"""Arranges rows in entries: each phrase under the pairs that it extends, or by itself."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.compiling import PairRow, PhraseRow
from colloc_fast.dictionary.entry import OTHER, Row
from colloc_fast.dictionary.formulas import Formula
from colloc_fast.dictionary.frames import frame
from colloc_fast.mining.settings import Settings
from colloc_fast.wording.nodes import language_of
from colloc_fast.wording.uses import GAP, Uses

LEAST_GAPPED_ASSOC = 3  # bits; below it, words that stand apart merely share a sentence

Relations = dict[str, list[Row]]


def passes(row: Row, settings: Settings) -> bool:
    """The filters that the mined collocations have passed, for the other rows."""
    return row.documents >= settings.min_docs and (GAP in row.text or not settings.gapped)


class _Parent:
    """A pair in one word's entry, while the phrases are put under it."""

    __slots__ = ("is_frame", "longer", "row")

    def __init__(self, pair: PairRow) -> None:
        self.row, self.is_frame = pair.row, pair.is_frame
        self.longer: dict[str, Row] = {}

    def finished(self) -> Row:
        if not self.longer:
            return self.row
        return self.row._replace(longer=tuple(sorted(self.longer.values(), key=lambda r: -r.uses)))


Held = list[tuple[list[int], list[_Parent]]]  # pairs' occurrences, each in its words' entries


def nest(
    corpus: Corpus,
    settings: Settings,
    pairs: tuple[list[PairRow], list[Uses]] | None,
    phrases: list[PhraseRow],
    formulas: list[Formula],
) -> dict[str, Relations]:
    """Each headword's rows. A corpus with no relations has no pairs."""
    language, (rows, occurrences) = language_of(corpus), pairs or ([], [])
    parents, sides = list(map(_Parent, rows)), defaultdict(list)
    for pair, parent in zip(rows, parents, strict=True):
        sides[pair.key].append(parent)
    is_typical = np.zeros(corpus.node_count, bool)
    is_typical[[node for phrase in phrases for node in phrase.nodes]] = True
    within: dict[int, Held] = defaultdict(list)
    for relation, found in enumerate(occurrences):
        found = found.take(is_typical[found.nodes].all(axis=1))
        for pair_number, nodes in zip(found.rows.tolist(), found.nodes.tolist(), strict=True):
            within[nodes[0]].append((nodes, sides[relation, pair_number]))

    alone: list[Row] = []
    for row, own in phrases:
        held = [(n, both) for at in own for n, both in within.get(at, ()) if set(n).issubset(own)]
        above = [pair for _, both in held for pair in both]
        found_as = [pair.row.text for pair in above]
        if corpus.label_kind == "form":
            found_as += language.uninflected(row.text, row.words[0].label)
        row = row._replace(found_as=tuple(dict.fromkeys(found_as)))
        same = [
            pair
            for nodes, both in held
            for pair in both
            if not pair.is_frame and (len(nodes) == len(own) or pair.row.text == row.text)
        ]
        for pair in same:
            if not pair.row.collocation:
                pair.row = pair.row._replace(collocation=row.collocation, slots=row.slots)
        if pairs and not same and settings.select == "core" and _is_loose(row):
            continue
        labels = [word.label for word in row.words]
        for label in dict.fromkeys(labels):
            if any(pair.row.headword == label for pair in same):
                continue
            view = frame(row.words, labels.index(label), language)
            # If it is a pair of two other words, as 結果を示す is to を, that row is listed.
            listed = (same[0].row if same else row)._replace(headword=label, frame=view)
            of_word = [pair for pair in above if pair.row.headword == label]
            # A case frame takes only what extends no pair of words.
            for pair in [pair for pair in of_word if not pair.is_frame] or of_word[:1]:
                child = listed._replace(relation=pair.row.relation, collocate=pair.row.collocate)
                pair.longer.setdefault(child.text, child)
            if not of_word:
                alone.append(listed._replace(relation=OTHER if pairs else view))

    finished = (parent.finished() for parent in parents)
    listed_rows = [*(row for row in finished if passes(row, settings) or row.longer), *alone]
    for row, headwords in formulas:
        if passes(row, settings):
            listed_rows += (row._replace(headword=word) for word in dict.fromkeys(headwords))
    entries: dict[str, Relations] = defaultdict(dict)
    for row in listed_rows:
        entries[row.headword].setdefault(row.relation, []).append(row)
    return entries


def _is_loose(row: Row) -> bool:
    return GAP in row.text and row.score("assoc") < LEAST_GAPPED_ASSOC
