"""From a corpus's pairs and mined patterns to rows, each with its heading, variants and examples.

One word's entry and the whole dictionary come from the same code: for a word it runs on that word's
sentences alone, which hold every use of every row that has the word.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import log2, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocation
from colloc_fast.common.arrays import Ints, count_distinct, distinct, number, run_starts
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of, values_at
from colloc_fast.corpus.slicing import gathered
from colloc_fast.dictionary.entry import Example, Row, Word
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.frames import row_query
from colloc_fast.dictionary.slots import Dependents
from colloc_fast.languages.relations import BLANK, COORDINATION
from colloc_fast.languages.vetting import PARTICLES, Token
from colloc_fast.search import phrasal
from colloc_fast.search.query import Value
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import find_pairs
from colloc_fast.sketching.sketches import Lexicon, bare_pattern
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.headings import headings
from colloc_fast.wording.uses import GAP, Uses, excerpt
from colloc_fast.wording.variants import Variant, in_commonest_order, variants

# The least strengths are for the PMI of two words. Assoc is a mean over edges, with particles too.
ASSOC_TO_PMI = 2
LEAST_NODES = 5000  # in a smaller corpus every word is common, so scores get a bonus
# A larger index is compiled in parts, whose number is bounded, as each reads its sentences again.
MOST_NODES, SHARES, MOST_SHARES = 5_000_000, 4, 32

Details = tuple[tuple[Variant, ...], tuple[Example, ...]]


class PairRow(NamedTuple):
    row: Row  # in one word's entry
    key: tuple[int, int]  # its relation and its number there
    is_frame: bool  # it has a function word: ～を示す
    is_printable: bool


class PhraseRow(NamedTuple):
    row: Row
    nodes: tuple[int, ...]  # of its typical use
    headwords: list[str]  # for each of its words
    is_printable: bool


class Compiler:
    """`corpus` may be a part of `whole`. If rows are `vetted`, only printable ones get details."""

    def __init__(
        self, corpus: Corpus, whole: Corpus, examples: int, ordered: bool, vetted: bool
    ) -> None:
        self._vetted = vetted
        self._whole, self._bonus = whole, log2(max(LEAST_NODES / whole.node_count, 1))
        self.corpus, self._examples, self._ordered = corpus, examples, ordered
        self._picker = Picker(corpus, examples)
        # Reading sentences again for each part takes time, and saves memory only with an index.
        self.works_in_parts = corpus.node_count > MOST_NODES and "index" in corpus.reading.formats
        self._language = language_of(corpus)

    def pairs(
        self,
        min_count: int,
        jobs: int,
        totals: Ints | None = None,
        among: NDArray[np.bool_] | None = None,
        phrase: Target | None = None,
    ) -> tuple[list[PairRow], list[Uses]]:
        """In the order of sketches, with each relation's occurrences.

        If this is a part of a corpus, `totals` are the whole's, and `among` marks the headwords.
        """
        corpus, lexicon = self.corpus, Lexicon(self.corpus, False)
        relations = lexicon.relations = phrase.relations if phrase else lexicon.relations
        if self.works_in_parts and among is None:
            from colloc_fast.sketching.whole import all_pairs

            pairs, occurrences, typical = all_pairs(corpus, min_count, jobs, None, self._typical)
        else:
            pairs, occurrences = find_pairs(
                corpus, min_count, jobs, None, among, relations, self._whole
            )
            typical = [self._typical(corpus, found) for found in occurrences]
        order, words, rows = lexicon.rows(
            pairs if totals is None else pairs._replace(totals=totals)
        )
        found, ordered = [], pairs.rows[order]
        for word, collocate, roles, (at, own, query_at, relation_uses), (strength, share) in zip(
            words,
            rows,
            all_roles := lexicon.roles(ordered),
            ordered[["relation", "number", "query", "relation_uses"]].tolist(),
            self._strengths(ordered, all_roles, phrase),
            strict=True,
        ):
            relation, other, uses, score, text, documents, query = collocate
            pattern, size = bare_pattern(relations[at].queries[query_at])
            tokens = typical[at][own]
            terms = self._language.vet(tokens, GAP in text or ", " in text, True)
            if terms.share:  # a few uses of a common preposition may be chance
                strength += log2(1 - 1.4 / sqrt(uses + 1))
            is_printable = strength >= terms.strength and share >= terms.share
            is_printable |= uses >= max(terms.ample, terms.share * relation_uses)
            fields = text, uses, documents, query, (), (), word, relation, other, score
            row = Row(
                *fields,
                frame=f"{relation} {word}" if relation[0] == BLANK else f"{word} {relation}",
                head=roles[0],
                pattern=pattern.format(*(str(Value(role)) for role in roles)),
                size=size,
                labels=tuple(token.label for token in tokens),
            )
            is_frame = relations[at].inverse is None and relation != COORDINATION
            found.append(PairRow(row, (at, own), is_frame, is_printable))
        wanted = [np.zeros(len(own), bool) for own in typical]
        for pair in found:
            wanted[pair.key[0]][pair.key[1]] |= pair.is_printable
        details = list(map(self._details, occurrences, wanted))
        for at, pair in enumerate(found):
            wordings, quotes = details[pair.key[0]][pair.key[1]]
            if wordings:
                found[at] = pair._replace(row=pair.row._replace(variants=wordings, examples=quotes))
        return found if phrase else _one_way(found), occurrences

    def _of_part(self, part: Corpus) -> Compiler:
        return Compiler(part, self._whole, self._examples, self._ordered, self._vetted)

    def _typical(self, part: Corpus, found: Uses) -> list[list[Token]]:
        return self._of_part(part)._tokens(in_commonest_order(part, found.distinct()))

    def _strengths(
        self, rows: NDArray[np.void], roles: list[tuple[str, str, str]], phrase: Target | None
    ) -> list[list[float]]:
        """Each pair's PMI, and its share of the governor's uses."""
        counts, is_inverse = self._whole.frequencies("lemma"), rows["is_inverse"]
        own, others = counts[rows["headword"]], counts[rows["collocate"]]
        own = np.full_like(own, phrase.headword.uses) if phrase else own
        governors, dependents = np.where(is_inverse, [others, own], [own, others])
        for at in np.flatnonzero(rows["particle"] >= 0).tolist():
            governors[at] = self._whole.cached(phrasal.phrasal_uses)[roles[at][0]]
        shares = rows["uses"] / governors
        strengths = (np.log2(shares * self._whole.node_count / dependents) + self._bonus).round(9)
        found: list[list[float]] = np.column_stack([strengths, shares]).tolist()
        return found

    def phrases(self, collocations: list[Collocation], batches: list[Uses]) -> list[PhraseRow]:
        """Best first. The batches' rows are places in `collocations`, and their sizes rise."""
        if not self.works_in_parts:
            phrases = self._phrases(collocations, batches)
        else:
            phrases = {}
            for share in _shares(self.corpus, collocations, batches):
                part, within, sentences = excerpt(self.corpus, share)
                starts = part.sentence_start
                shifts = self.corpus.sentence_start[sentences] - starts[:-1]
                for id, own in self._of_part(part)._phrases(collocations, within).items():
                    shift = int(shifts[starts.searchsorted(own.nodes[0], "right") - 1])
                    phrases[id] = own._replace(nodes=tuple(node + shift for node in own.nodes))
        return [phrases[id] for id in sorted(phrases)]

    def _phrases(
        self, collocations: list[Collocation], batches: list[Uses]
    ) -> dict[int, PhraseRow]:
        dependents, phrases = Dependents(self.corpus), {}
        for _, alike in groupby(batches, lambda batch: batch.nodes.shape[1]):
            found = Uses.joined(alike)
            if not len(found.rows):
                continue
            rows, first = number(found.rows)
            ids = found.rows[first].tolist()
            scored = [collocations[id] for id in ids]
            for at, phrase in self._described(found.renumbered(rows), scored, dependents):
                phrases[ids[at]] = phrase
        return phrases

    def _described(
        self, found: Uses, scored: list[Collocation], dependents: Dependents
    ) -> Iterator[tuple[int, PhraseRow]]:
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
            queries[at].append(row_query(tree, f"{corpus.label_kind}=", self._ordered))
        uses = found.renumbered(row_of[found.rows]).distinct()
        texts, all_tokens = headings(corpus, uses), self._tokens(typical.take(firsts))
        are_printable = [
            scored[first].assoc + ASSOC_TO_PMI + self._bonus
            >= self._language.vet(tokens, GAP in text, False).strength
            for first, text, tokens in zip(firsts.tolist(), texts, all_tokens, strict=True)
        ]
        for first, text, count, documents, own, details, nodes, tokens, is_printable in zip(
            firsts.tolist(),
            texts,
            np.bincount(uses.rows).tolist(),
            count_distinct(uses.rows, corpus.documents[uses.sentences], len(firsts)).tolist(),
            queries,
            self._details(uses, np.array(are_printable)),
            typical.nodes[firsts].tolist(),
            all_tokens,
            are_printable,
            strict=True,
        ):
            words = trees[first]
            labels = tuple(word.label for word in words)
            headwords = list(labels)
            for word in words[1:]:
                if tokens[word.position].rel in PARTICLES and corpus.label_kind == "lemma":
                    headwords[word.head] = self._language.phrasal(labels[word.head], word.label)
            head = headwords[next((at for at, word in enumerate(words) if word.is_content), 0)]
            fields = text, count, documents, "|".join(sorted(own)), details[0], details[1]
            scores = scored[first]
            row = Row(
                *fields,
                log_dice=scores.log_dice,
                collocation=scores,
                words=words,
                slots=slots[first],
                head=head,
                pattern=scores.pattern,
                size=scores.size,
                labels=labels,
            )
            yield first, PhraseRow(row, tuple(nodes), headwords, is_printable)

    def _tokens(self, typical: Uses) -> list[list[Token]]:
        corpus, nodes = self.corpus, np.sort(typical.nodes)
        is_new = np.diff(nodes, prepend=-1) > 0
        is_head, nodes = (nodes == typical.nodes[:, :1])[is_new], nodes[is_new]
        columns = (values_at(corpus, name, nodes) for name in (corpus.label_kind, "upos", "rel"))
        flags = (corpus.is_content[nodes] != 0).tolist(), is_head.tolist()
        tokens = list(map(Token, *(values.take(ids) for ids, values in columns), *flags))
        return [tokens[a:b] for a, b in pairwise([0, *np.cumsum(is_new.sum(axis=1)).tolist()])]

    def _details(self, found: Uses, are_printable: NDArray[np.bool_]) -> list[Details]:
        details: list[Details] = [((), ())] * len(are_printable)
        uses = found.take(are_printable[found.rows] | (not self._vetted)).distinct()
        at_once = self.corpus.node_count // (2 * MOST_SHARES) if self.works_in_parts else 2**31
        share_of = (np.bincount(uses.rows).cumsum() // at_once)[uses.rows]
        for share in distinct(share_of):
            own, compiler = uses.take(share_of == share), self
            is_first = run_starts(own.rows)
            rows, own = own.rows[is_first].tolist(), own.renumbered(is_first.cumsum() - 1)
            if self.works_in_parts:
                part, (own,), _ = excerpt(self.corpus, [own])
                compiler = self._of_part(part)
            wordings, wording_of = variants(compiler.corpus, own)
            quotes = compiler._picker.pick(own, wording_of)
            for at, row in enumerate(rows):
                details[row] = wordings[at], quotes[at]
        return details

    def _trees(self, typical: Uses) -> list[tuple[Word, ...]]:
        corpus, nodes = self.corpus, typical.nodes
        parents = corpus.sentence_start[typical.sentences, np.newaxis] + corpus.heads[nodes]
        heads = (parents[:, :, np.newaxis] == nodes[:, np.newaxis]).argmax(axis=2)
        heads[:, 0] = -1
        columns = heads, nodes.argsort().argsort(), corpus.is_content[nodes] != 0
        labels = corpus.vocabulary.take(corpus.labels[nodes].ravel())
        words = list(map(Word, labels, *(column.ravel().tolist() for column in columns)))
        return [tuple(words[a:b]) for a, b in pairwise(range(0, nodes.size + 1, nodes.shape[1]))]


def _shares(
    corpus: Corpus, collocations: list[Collocation], batches: list[Uses]
) -> Iterator[list[Uses]]:
    """The occurrences in even shares, by each pattern's latest word in the vocabulary.

    So patterns that read alike stay together, and those of one sentence mostly do.
    """
    (labels,) = gathered(corpus, corpus.node_count, lambda part: [part.labels])
    latest = np.zeros(len(collocations), np.int32)
    for batch in batches:
        first = run_starts(batch.rows)
        latest[batch.rows[first]] = labels[batch.nodes[first]].max(axis=1)
    del labels
    loads = np.bincount(latest, [own.count for own in collocations]).cumsum()
    count = min(SHARES * corpus.node_count // MOST_NODES, MOST_SHARES)
    share_of = (loads[latest] - 1) * count // loads[-1:]
    for share in distinct(share_of):
        yield [batch.take(share_of[batch.rows] == share) for batch in batches]


def _one_way(pairs: list[PairRow]) -> list[PairRow]:
    """Either of two coordinated words may be the governor. Both entries give the row of the first
    by code point, so that it has one query."""
    rows = {(p.row.headword, p.row.collocate): p for p in pairs if p.row.relation == COORDINATION}
    for at, pair in enumerate(pairs):
        word, other = pair.row.headword, pair.row.collocate
        if (
            pair.row.relation == COORDINATION
            and other < word
            and (first := rows.get((other, word)))
        ):
            own = {
                name: getattr(pair.row, name)
                for name in ("headword", "collocate", "log_dice", "frame")
            }
            pairs[at] = pair._replace(
                row=first.row._replace(**own), is_printable=first.is_printable
            )
    return pairs
