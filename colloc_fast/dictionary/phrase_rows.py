"""Mined collocations as a dictionary's rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colloc_fast.collocations.ranked import Collocation
from colloc_fast.common.arrays import Integers, count_distinct, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags, language_of
from colloc_fast.dictionary.entry import Row, Word
from colloc_fast.dictionary.frames import row_query
from colloc_fast.dictionary.inventory import Inventory, Located
from colloc_fast.dictionary.pair_rows import PairRow
from colloc_fast.dictionary.slots import find_slots
from colloc_fast.dictionary.vetting import bonus, tokens_of
from colloc_fast.languages.vetting import PARTICLES, Token
from colloc_fast.mining.settings import Settings
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.excerpts import Excerpts
from colloc_fast.wording.headings import headings
from colloc_fast.wording.uses import GAP, Uses
from colloc_fast.wording.variants import in_commonest_order

# The least strengths are for the PMI of two words. Assoc is a mean over edges, with particles too.
ASSOC_TO_PMI = 2
LEAST_EXTENDED = 0.4  # of a row's uses, for a function word to make another row: take care of

Labels = tuple[str, ...]  # a row's, sorted
Source = tuple[Uses, list[str]]  # occurrences, and the query of each of their rows


class PhraseRow(NamedTuple):
    row: Row
    nodes: tuple[int, ...]  # of its typical use
    headwords: list[str]  # for each of its words
    is_printable: bool


def phrase_rows(
    excerpts: Excerpts,
    whole: Corpus,
    inventory: Inventory,
    settings: Settings,
    among: Flags | None,
    pairs: list[PairRow] | None,
) -> tuple[list[PhraseRow], list[Source]]:
    """Those that have any of these words, best first. A corpus with no relations has no pairs."""
    scores, batches = inventory.located(excerpts.whole, settings.ordered, excerpts.jobs, among)
    uses, borrowers = Counter[Labels](), set[str | Labels]()
    for row, _, is_frame, is_printable in pairs or ():
        labels = tuple(sorted(row.labels))
        uses[labels] = max(uses[labels], row.uses)
        if is_printable and not is_frame:
            borrowers |= {row.text, labels}
    is_vetted = pairs is not None and settings.select == "core"
    maker = _Maker(scores, borrowers if is_vetted else None, bonus(whole), settings.ordered)
    phrases, sources = dict[int, PhraseRow](), []
    for made, counts, source in excerpts.map(maker.make, ((own[1], own) for own in batches)):
        phrases |= made
        sources.append(source)
        for labels, count in counts:
            uses[labels] = max(uses[labels], count)
    found = (phrases[id] for id in sorted(phrases))
    return [
        p._replace(is_printable=False) if _is_padded(p.row, uses) else p for p in found
    ], sources


@dataclass(frozen=True)
class _Maker:
    scores: list[Collocation]
    # The texts and labels of the pairs to be printed. With these, a phrase that is not to be
    # printed gets a row only if it may lend its scores to one.
    borrowers: set[str | Labels] | None
    bonus: float
    ordered: bool

    def make(
        self, corpus: Corpus, found: Uses, located: Located
    ) -> tuple[dict[int, PhraseRow], Iterator[tuple[Labels, int]], Source]:
        """Also the uses of all, wanted or not. Those that read alike join the first."""
        (ids, in_whole), seen = located, dict[str, int]()
        typical = in_commonest_order(corpus, found.distinct())
        spelt = Speller(corpus, "labels").spell(typical)[0]
        row_of, firsts = number(np.array([seen.setdefault(text, len(seen)) for text in spelt]))
        uses = found.renumbered(row_of[found.rows]).distinct()
        scores = [self.scores[ids[at]] for at in firsts]
        texts, tokens = headings(corpus, uses), tokens_of(corpus, typical.take(firsts))
        labels = [tuple(sorted([token.label for token in own])) for own in tokens]
        vet = language_of(corpus).vet
        are_printable = [
            own.assoc + ASSOC_TO_PMI + self.bonus >= vet(words, GAP in text, False).strength
            for own, words, text in zip(scores, tokens, texts, strict=True)
        ]
        is_wanted = np.array(are_printable) | [
            self.borrowers is None or not self.borrowers.isdisjoint(own)
            for own in zip(texts, labels, strict=True)
        ]
        trees, queries = self._trees(corpus, typical.take(is_wanted[row_of]), row_of)
        places = np.full(len(ids), -1)
        places[firsts[is_wanted]] = np.arange(len(trees))
        own = found.renumbered(places[found.rows]).take(places[found.rows] >= 0)
        slots = find_slots(corpus, list(trees.values()), own) if trees else []
        counts = np.bincount(uses.rows).tolist()
        documents = count_distinct(uses.rows, corpus.documents[uses.sentences], len(texts)).tolist()
        shifts = np.empty(corpus.sentence_count, np.int32)
        shifts[found.sentences] = in_whole.tops - found.tops
        nodes, phrases = (typical.nodes + shifts[typical.sentences, None])[firsts].tolist(), {}
        for (at, tree), filled in zip(trees.items(), slots, strict=True):
            headwords = _headwords(corpus, tree, tokens[at])
            fields = texts[at], counts[at], documents[at], queries[at], (), ()
            row = Row(
                *fields,
                log_dice=scores[at].log_dice,
                collocation=scores[at],
                words=tree,
                slots=filled,
                head=headwords[next((n for n, word in enumerate(tree) if word.is_content), 0)],
                pattern=scores[at].pattern,
                size=scores[at].size,
                labels=tuple([word.label for word in tree]),
            )
            phrases[ids[firsts[at]]] = PhraseRow(
                row, tuple(nodes[at]), headwords, are_printable[at]
            )
        all_queries = [queries.get(at, "") for at in range(len(texts))]
        source = in_whole.renumbered(row_of[found.rows]), all_queries
        return phrases, zip(labels, counts, strict=True), source

    def _trees(
        self, corpus: Corpus, typical: Uses, row_of: Integers
    ) -> tuple[dict[int, tuple[Word, ...]], dict[int, str]]:
        """For each row its first pattern's tree, and the query for all its patterns."""
        nodes = typical.nodes
        parents = corpus.sentence_start[typical.sentences, np.newaxis] + corpus.heads[nodes]
        heads = (parents[:, :, np.newaxis] == nodes[:, np.newaxis]).argmax(axis=2)
        heads[:, 0] = -1
        columns = heads, nodes.argsort().argsort(), corpus.is_content[nodes] != 0
        labels = corpus.vocabulary.take(corpus.labels[nodes].ravel())
        words = list(map(Word, labels, *(column.ravel().tolist() for column in columns)))
        bounds = pairwise(range(0, nodes.size + 1, nodes.shape[1]))
        trees, queries = dict[int, tuple[Word, ...]](), defaultdict(list)
        for at, (first, stop) in zip(row_of[typical.rows].tolist(), bounds, strict=True):
            trees.setdefault(at, tree := tuple(words[first:stop]))
            queries[at].append(row_query(tree, f"{corpus.label_kind}=", self.ordered))
        return trees, {at: "|".join(sorted(own)) for at, own in queries.items()}


def _headwords(corpus: Corpus, tree: tuple[Word, ...], tokens: list[Token]) -> list[str]:
    """Its labels, but a verb with its particle is a word of its own."""
    headwords = [word.label for word in tree]
    for word in tree[1:]:
        if tokens[word.position].rel in PARTICLES and corpus.label_kind == "lemma":
            headwords[word.head] = language_of(corpus).phrasal(tree[word.head].label, word.label)
    return headwords


def _is_padded(row: Row, uses: Counter[Labels]) -> bool:
    """Whether it adds only a function word, which most uses of its other words do without."""
    return any(
        LEAST_EXTENDED * uses[tuple(sorted(row.labels[:at] + row.labels[at + 1 :]))] > row.uses
        for at, word in enumerate(row.words)
        if not word.is_content
    )
