"""From a corpus's pairs and mined patterns to rows, each with its heading, variants and examples.

One word's entry and the whole dictionary come from the same code: for a word it runs on that word's
sentences alone, which hold every use of every row that has the word.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocation
from colloc_fast.common.arrays import Ints, count_distinct, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.entry import Example, Row, Word
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.frames import subtree
from colloc_fast.dictionary.slots import Dependents
from colloc_fast.languages.relations import BLANK, COORDINATION
from colloc_fast.sketching.pairs import find_pairs
from colloc_fast.sketching.sketches import Lexicon
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.headings import headings
from colloc_fast.wording.uses import Uses
from colloc_fast.wording.variants import Variant, in_commonest_order, variants

Details = tuple[tuple[Variant, ...], tuple[Example, ...]]


class PairRow(NamedTuple):
    row: Row  # in one word's entry
    key: tuple[int, int]  # its relation and its number there
    is_frame: bool  # it has a function word: ～を示す


class PhraseRow(NamedTuple):
    row: Row
    nodes: tuple[int, ...]  # of its typical use


class Compiler:
    def __init__(self, corpus: Corpus, examples: int) -> None:
        self.corpus, self._picker = corpus, Picker(corpus, examples)

    def pairs(
        self, min_count: int, jobs: int, totals: Ints | None, among: NDArray[np.bool_] | None = None
    ) -> tuple[list[PairRow], list[Uses]]:
        """In the order of sketches, with each relation's occurrences.

        If this is a part of a corpus, `totals` are the whole's, and `among` marks the headwords.
        """
        corpus, lexicon = self.corpus, Lexicon(self.corpus, False)
        pairs, occurrences = find_pairs(corpus, min_count, jobs, among=among)
        details = [self._details(found.distinct()) for found in occurrences]
        order, collocates = lexicon.rows(pairs if totals is None else pairs._replace(totals=totals))
        found, ordered = [], pairs.rows[order]
        coordinations: dict[frozenset[str], tuple[str, str]] = {}
        for word, (at, own, is_inverse), (pattern, size), collocate in zip(
            corpus.vocabulary.take(ordered["headword"].copy()),
            ordered[["relation", "number", "is_inverse"]].tolist(),
            lexicon.patterns(ordered),
            collocates,
            strict=True,
        ):
            relation, other, uses, score, text, documents, query = collocate
            if relation == COORDINATION:  # either word may be the governor, of the same uses
                text, query = coordinations.setdefault(frozenset((word, other)), (text, query))
            row = Row(
                *(text, uses, documents, query, *details[at][own], word, relation, other, score),
                frame=f"{relation} {word}" if relation[0] == BLANK else f"{word} {relation}",
                head=other if is_inverse else word,
                pattern=pattern,
                size=size,
            )
            is_frame = lexicon.relations[at].inverse is None and relation != COORDINATION
            found.append(PairRow(row, (at, own), is_frame))
        return found, occurrences

    def phrases(self, collocations: list[Collocation], batches: list[Uses]) -> list[PhraseRow]:
        """Best first. The batches' rows are places in `collocations`, and their sizes rise."""
        dependents, phrases = Dependents(self.corpus), {}
        for _, alike in groupby(batches, lambda batch: batch.nodes.shape[1]):
            found = Uses.joined(alike)
            if not len(found.rows):
                continue
            rows, first = number(found.rows)
            for at, row, nodes in self._described(found.renumbered(rows), dependents):
                scores = collocations[id := int(found.rows[first[at]])]
                row = row._replace(
                    collocation=scores,
                    log_dice=scores.log_dice,
                    pattern=scores.pattern,
                    size=scores.size,
                )
                phrases[id] = PhraseRow(row, nodes)
        return [phrases[id] for id in sorted(phrases)]

    def _described(
        self, found: Uses, dependents: Dependents
    ) -> Iterator[tuple[int, Row, tuple[int, ...]]]:
        """Patterns of one size. Those that read alike, parsed in two ways, join the first."""
        corpus = self.corpus
        typical = in_commonest_order(corpus, found.distinct())
        trees = self._trees(typical)
        slots = dependents.slots(trees, found)
        seen: dict[str, int] = {}
        spelt = Speller(corpus, "labels").spell(typical)[0]
        row_of, firsts = number(np.array([seen.setdefault(text, len(seen)) for text in spelt]))
        queries: list[list[str]] = [[] for _ in firsts]
        for at, tree in zip(row_of.tolist(), trees, strict=True):
            queries[at].append("".join(subtree(tree, f"{corpus.label_kind}=")))
        uses = found.renumbered(row_of[found.rows]).distinct()
        for first, text, count, documents, own, details, nodes in zip(
            firsts.tolist(),
            headings(corpus, uses),
            np.bincount(uses.rows).tolist(),
            count_distinct(uses.rows, corpus.documents[uses.sentences], len(firsts)).tolist(),
            queries,
            self._details(uses),
            typical.nodes[firsts].tolist(),
            strict=True,
        ):
            words = trees[first]
            head = next((word.label for word in words if word.is_content), words[0].label)
            fields = text, count, documents, "|".join(own), *details
            yield first, Row(*fields, words=words, slots=slots[first], head=head), tuple(nodes)

    def _details(self, uses: Uses) -> list[Details]:
        if not len(uses.rows):
            return []
        wordings, wording_of = variants(self.corpus, uses)
        return list(zip(wordings, self._picker.pick(uses, wording_of), strict=True))

    def _trees(self, typical: Uses) -> list[tuple[Word, ...]]:
        corpus, nodes = self.corpus, typical.nodes
        parents = corpus.sentence_start[typical.sentences, np.newaxis] + corpus.heads[nodes]
        heads = (parents[:, :, np.newaxis] == nodes[:, np.newaxis]).argmax(axis=2)
        heads[:, 0] = -1
        columns = heads, nodes.argsort().argsort(), corpus.is_content[nodes] != 0
        labels = corpus.vocabulary.take(corpus.labels[nodes].ravel())
        words = list(map(Word, labels, *(column.ravel().tolist() for column in columns)))
        return [tuple(words[a:b]) for a, b in pairwise(range(0, nodes.size + 1, nodes.shape[1]))]
