"""Arranges rows in entries: each phrase under a pair that it extends, and each heading once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.compiling import PairRow, PhraseRow
from colloc_fast.dictionary.entry import OTHER, Formula, Row
from colloc_fast.dictionary.frames import frame
from colloc_fast.mining.settings import Settings
from colloc_fast.wording.uses import GAP, Uses

LEAST_EXTENDED = 0.4  # of a row's uses, for a function word to make another row: take care of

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
    pairs: tuple[list[PairRow], list[Uses]] | None,
    phrases: list[PhraseRow],
    formulas: list[Formula],
) -> dict[str, Relations]:
    """Each headword's rows. A corpus with no relations has no pairs."""
    rows, occurrences = pairs or ([], [])
    items = [_Item(pair.row, pair.is_printable, pair.is_frame) for pair in rows]
    sides = defaultdict(list)
    for pair, item in zip(rows, items, strict=True):
        sides[pair.key].append(item)
    is_vetted = pairs is not None and settings.select == "core"
    padded = _padded([*(pair.row for pair in rows), *(phrase.row for phrase in phrases)])
    for phrase, held in zip(phrases, _held(corpus, phrases, occurrences), strict=True):
        if phrase.row.query in padded:
            phrase = phrase._replace(is_printable=False)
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
    corpus: Corpus, phrases: list[PhraseRow], occurrences: list[Uses]
) -> Iterator[list[tuple[tuple[int, int], bool]]]:
    """The pairs in each phrase's typical use, and whether they are the whole of it."""
    is_typical = np.zeros(corpus.node_count, bool)
    is_typical[[node for phrase in phrases for node in phrase.nodes]] = True
    within = defaultdict(list)
    for relation, found in enumerate(occurrences):
        found = found.take(np.flatnonzero(is_typical[found.nodes].all(axis=1)))
        for pair, nodes in zip(found.rows.tolist(), found.nodes.tolist(), strict=True):
            within[nodes[0]].append(((relation, pair), set(nodes)))
    for phrase in phrases:
        near = (pair for node in phrase.nodes for pair in within.get(node, ()))
        yield [(key, len(own) == len(phrase.nodes)) for key, own in near if own <= {*phrase.nodes}]


def _padded(rows: list[Row]) -> set[str]:
    """The queries of phrases that add only a function word, which most uses do without."""
    uses = Counter[tuple[str, ...]]()
    for row in rows:
        key = tuple(sorted(row.labels))
        uses[key] = max(uses[key], row.uses)
    return {
        row.query
        for row in rows
        for at, word in enumerate(row.words)
        if not word.is_content
        and LEAST_EXTENDED * uses[tuple(sorted(row.labels[:at] + row.labels[at + 1 :]))] > row.uses
    }


def _listings(
    corpus: Corpus, phrase: PhraseRow, within: list[tuple[_Item, bool]], has_pairs: bool
) -> Iterator[_Item]:
    """A phrase for each of its words. If it is a pair over again, it only gives that its scores."""
    row, language = phrase.row, language_of(corpus)
    found_as = [item.row.text for item, _ in within]
    if corpus.label_kind == "form":
        found_as += language.uninflected(row.text, row.words[0].label)
    row = row._replace(found_as=tuple(dict.fromkeys(found_as)))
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
            # If it is a pair of two other words, as 結果を示す is to を, that row is listed.
            own = same[0] if same else phrase._replace(row=row)
            view = frame(row.words, phrase.headwords.index(word), language)
            listed = own.row._replace(
                headword=word, frame=view, relation=OTHER if has_pairs else view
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
