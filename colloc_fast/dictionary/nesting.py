"""Arranges rows in entries: each phrase under a pair that it extends, and each heading once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.entry import OTHER, Formula, Row
from colloc_fast.dictionary.frames import frame
from colloc_fast.dictionary.pair_rows import PairBatch, PairRow
from colloc_fast.dictionary.phrase_rows import PhraseRow
from colloc_fast.mining.settings import Settings
from colloc_fast.wording.uses import GAP

Relations = dict[str, list[Row]]


def passes(row: Row, settings: Settings) -> bool:
    """The filters that the mined collocations have passed, for the other rows."""
    return row.documents >= settings.min_docs and (GAP in row.text or not settings.gapped)


@dataclass(slots=True, eq=False)
class _Item:
    """A row in one word's entry."""

    row: Row
    is_printable: bool = True
    is_frame: bool = False
    parents: list[_Item] | None = None  # the pairs that it extends, if it is a mined phrase
    longer: list[Row] = field(default_factory=list)


def nest(
    corpus: Corpus,
    settings: Settings,
    pairs: list[PairRow] | None,
    batches: list[PairBatch],
    phrases: list[PhraseRow],
    formulas: list[Formula],
) -> dict[str, Relations]:
    """Each headword's rows. A corpus with no relations has no pairs."""
    rows = pairs or []
    items = [_Item(pair.row, pair.is_printable, pair.is_frame) for pair in rows]
    sides = defaultdict(list)
    for pair, item in zip(rows, items, strict=True):
        sides[pair.key].append(item)
    is_vetted = pairs is not None and settings.select == "core"
    for phrase, held in zip(phrases, _held(corpus, phrases, batches), strict=True):
        within = [(item, is_whole) for key, is_whole in held for item in sides[key]]
        items += _listings(corpus, phrase, within, pairs is not None)
    for row, headwords in formulas:
        items += (_Item(row._replace(headword=word)) for word in dict.fromkeys(headwords))
    by_word = defaultdict(list)
    for item in items:
        if item.is_printable or not is_vetted:
            by_word[item.row.headword].append(item)
    return {word: _entry(own, settings) for word, own in by_word.items()}


def _held(
    corpus: Corpus, phrases: list[PhraseRow], batches: list[PairBatch]
) -> Iterator[list[tuple[int, bool]]]:
    """The pairs in each phrase's typical use, and whether they are the whole of it."""
    is_typical = np.zeros(corpus.node_count, bool)
    is_typical[[node for phrase in phrases for node in phrase.nodes]] = True
    within = defaultdict(list)
    for relation, found, first, _ in batches:
        found = found.take(is_typical[found.nodes[:, 0]])
        found = found.take(np.flatnonzero(is_typical[found.nodes].all(axis=1)))
        for pair, nodes in zip((found.rows + first).tolist(), found.nodes.tolist(), strict=True):
            within[nodes[0]].append((relation, nodes, pair))
    for phrase in phrases:
        own = set(phrase.nodes)
        near = (pair for node in phrase.nodes for pair in sorted(within.get(node, ())))
        yield [(key, own == {*nodes}) for _, nodes, key in near if own.issuperset(nodes)]


def _listings(
    corpus: Corpus, phrase: PhraseRow, within: list[tuple[_Item, bool]], has_pairs: bool
) -> Iterator[_Item]:
    """A phrase for each of its words. If it is a pair over again, it only gives that its scores."""
    row, language = phrase.row, language_of(corpus)
    found_as = [item.row.text for item, _ in within]
    if corpus.label_kind == "form":
        found_as += language.uninflected(row.text, row.words[0].label)
    same = [
        item
        for item, is_whole in within
        if not item.is_frame and (is_whole or item.row.text == row.text)
    ]
    for item in same:
        if not item.row.collocation:
            item.row = item.row._replace(collocation=row.collocation, slots=row.slots)
    for word in dict.fromkeys(phrase.headwords):
        parents = [item for item, _ in within if item.row.headword == word]
        if not any(item in same for item in parents):
            # A function word lists the pair that it links, as を does 結果を示す.
            node = phrase.headwords.index(word)
            own = same[0] if same and not row.words[node].is_content else phrase
            view = frame(row.words, node, language)
            listed = own.row._replace(
                headword=word,
                frame=view,
                relation=OTHER if has_pairs else view,
                found_as=tuple(dict.fromkeys(found_as)) if own is phrase else (),
            )
            yield _Item(listed, own.is_printable, parents=parents)


def _entry(items: list[_Item], settings: Settings) -> Relations:
    """Of rows that read alike, a pair beats a mined phrase, and otherwise the commonest wins."""
    best: dict[str, _Item] = {}
    for item in sorted(items, key=lambda item: (item.parents is not None, -item.row.uses)):
        best.setdefault(item.row.text, item)
    kept, tops = set(best.values()), []
    for item in filter(kept.__contains__, items):
        fitting = [
            own for own in item.parents or () if own in kept and own.row.uses >= item.row.uses
        ]
        if not fitting:
            tops.append(item)
            continue
        # The closest pair; a case frame takes only what extends no pair of words.
        parent = min(fitting, key=lambda own: (own.is_frame, own.row.uses))
        above = {"relation": parent.row.relation, "collocate": parent.row.collocate}
        parent.longer.append(item.row._replace(**above))  # type: ignore[arg-type]
    relations: Relations = {}
    for item in tops:
        if item.longer:
            item.row = item.row._replace(longer=tuple(sorted(item.longer, key=lambda r: -r.uses)))
        if item.longer or passes(item.row, settings):
            relations.setdefault(item.row.relation, []).append(item.row)
    return relations
