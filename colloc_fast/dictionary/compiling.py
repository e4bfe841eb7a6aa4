"""From a corpus and its inventory to the rows of entries.

One word's entry and the whole dictionary come from the same code: for a word it runs on that word's
sentences alone, which hold every use of every row that has the word.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, count_distinct, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.entry import GRAMMAR, OTHER, Example, Row, Variant, Word
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.formulas import Formula
from colloc_fast.dictionary.frames import frame, subtree
from colloc_fast.dictionary.headings import FIXED_FORM, headings
from colloc_fast.dictionary.inventory import Inventory
from colloc_fast.dictionary.slots import Dependents
from colloc_fast.dictionary.variants import GAP, Text, Uses, ranges
from colloc_fast.languages.english import is_participle
from colloc_fast.languages.japanese import dictionary_forms
from colloc_fast.languages.japanese_words import in_voice_of
from colloc_fast.languages.relations import BLANK, COORDINATION
from colloc_fast.mining.labels import count_nodes
from colloc_fast.mining.settings import Settings
from colloc_fast.sketching.pairs import PairOccurrences, pair_table
from colloc_fast.sketching.sketches import Lexicon
from colloc_fast.wording.occurrences import locate

USUAL_GAP = 0.95
LEAST_GAPPED_ASSOC = 3  # bits; below it, words that stand apart merely share a sentence

Relations = dict[str, list[Row]]
Nodes = tuple[int, ...]


class Phrase(NamedTuple):
    row: Row
    nodes: Nodes  # of its typical use


class Pairs(NamedTuple):
    by_word: dict[str, list[_Pair]]
    # For each relation: each pair in its words' entries; each occurrence's pair, and its nodes.
    occurrences: list[tuple[list[list[_Pair]], Integers, Integers]]


def passes(row: Row, settings: Settings) -> bool:
    """The filters that the mined collocations have passed, for the other rows."""
    return row.documents >= settings.min_docs and (GAP in row.text or not settings.gapped)


class Compiler:
    """`among` marks the headwords that are wanted, if not all are."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        examples: int,
        jobs: int,
        among: NDArray[np.bool_] | None = None,
    ) -> None:
        self.corpus, self.settings, self.jobs, self.among = corpus, settings, jobs, among
        self.text, self.picker = Text(corpus), Picker(corpus, examples)

    def compile(
        self, phrases: list[Phrase], pairs: Pairs | None, formulas: list[Formula]
    ) -> dict[str, Relations]:
        """Each headword's rows."""
        within = self._within(pairs, phrases) if pairs else {}
        entries: dict[str, Relations] = defaultdict(dict)
        other = OTHER if pairs else None
        for phrase in phrases:
            held = [
                (nodes, pair)
                for node in phrase.nodes
                for nodes, pair in within.get(node, ())
                if set(nodes).issubset(phrase.nodes)
            ]
            self._attach(phrase, held, other, entries)
        for word, own in pairs.by_word.items() if pairs else ():
            relations: Relations = {}
            for pair in own:
                if passes(row := pair.finished(), self.settings) or row.longer:
                    relations.setdefault(row.relation, []).append(row)
            entries[word] = relations | entries[word]
        for row, headwords in formulas:
            for word in dict.fromkeys(headwords) if passes(row, self.settings) else ():
                entries[word].setdefault(GRAMMAR, []).append(row._replace(headword=word))
        return entries

    def _attach(
        self,
        phrase: Phrase,
        held: list[tuple[Nodes, list[_Pair]]],
        other: str | None,
        entries: dict[str, Relations],
    ) -> None:
        """List a phrase for each of its words: under the pairs that it extends, or by itself."""
        row, words = phrase.row, phrase.row.words
        pairs = [pair for _, both in held for pair in both]
        found_as = [pair.cited for pair in pairs]
        start = row.text.removesuffix(words[0].label)
        if (self.corpus.unit, self.corpus.label_kind) == ("bunsetsu", "form") and start != row.text:
            found_as += [start + base for base in dictionary_forms(words[0].label)]
        row = row._replace(found_as=tuple(dict.fromkeys(found_as)))
        same = [
            pair
            for nodes, both in held
            for pair in both
            if not pair.is_frame and (len(nodes) == len(words) or pair.cited == row.text)
        ]
        for pair in same:
            if not pair.row.collocation:
                text = pair.row.text
                if self.corpus.unit == "bunsetsu":  # a phrase keeps its copula and negation
                    text = _with_gap(row.text.replace(GAP, ""), pair.row.variants)
                pair.row = pair.row._replace(
                    text=text, collocation=row.collocation, slots=row.slots
                )
        if other and not same and self.settings.select == "core" and _is_loose(row):
            return
        labels = [word.label for word in words]
        for label in dict.fromkeys(labels):
            if any(pair.row.headword == label for pair in same):
                continue
            own = [pair for pair in pairs if pair.row.headword == label]
            view = frame(words, labels.index(label), self.corpus.unit)
            if same:  # it is a pair of two other words, as 結果を示す is to を
                listed = same[0].row._replace(headword=label, frame=view)
            else:
                listed = row._replace(headword=label, frame=view)
            # A case frame takes only what extends no pair of words.
            for pair in [pair for pair in own if not pair.is_frame] or own[:1]:
                if listed.query not in pair.longer:
                    pair.longer[listed.query] = listed._replace(
                        relation=pair.row.relation, collocate=pair.row.collocate
                    )
            if not own:
                relation = other or view
                entries[label].setdefault(relation, []).append(listed._replace(relation=relation))

    def _within(
        self, pairs: Pairs, phrases: list[Phrase]
    ) -> dict[int, list[tuple[Nodes, list[_Pair]]]]:
        """By their first node, the pairs' occurrences within the phrases' typical uses."""
        is_typical = np.zeros(self.corpus.node_count, bool)
        is_typical[[node for phrase in phrases for node in phrase.nodes]] = True
        within = defaultdict(list)
        for sides, pair_of, nodes in pairs.occurrences:
            inside = np.flatnonzero(is_typical[nodes].all(axis=1))
            for pair, own in zip(pair_of[inside].tolist(), nodes[inside].tolist(), strict=True):
                within[own[0]].append((own, sides[pair]))
        return within

    def pairs(self, min_count: int, totals: Integers | None) -> Pairs:
        """`totals` are the whole corpus's, if this is a part of it."""
        corpus, found = self.corpus, list[PairOccurrences]()
        jobs = max(self.jobs - 1, 1)  # the phrases are mined meanwhile
        table = pair_table(corpus, min_count, False, jobs, self.among, found.append)
        if totals is not None:
            table.pairs["collocate_uses"] = totals[table.pairs["collocate"]]
        owners = np.repeat(np.arange(len(table.totals), dtype=np.int32), np.diff(table.starts))
        lexicon = Lexicon(corpus, False)
        order, collocates = lexicon.rows(owners, table.pairs, None)
        sides: dict[tuple[int, ...], list[_Pair]] = {}
        described: dict[tuple[int, ...], tuple[tuple[Variant, ...], tuple[Example, ...]]] = {}
        occurrences = []
        for pairs, pair_of, sentences, tops, positions in sorted(found, key=_relation):
            origins = corpus.sentence_start[sentences]
            nodes = (origins + positions[positions[:, 0] >= 0]).T
            if nodes.shape[1] == 2 and corpus.unit == "bunsetsu":
                link = origins + corpus.heads[nodes[:, 1]]
                if (link != nodes[:, 0]).all():  # the て of 分けて示す, which names no relation
                    nodes = np.column_stack([nodes, link])
            keys, uses = _keys(pairs), Uses(pair_of, sentences, origins + tops, nodes).distinct()
            variants, variant_of, counts = self.text.variants(uses)
            details = zip(variants, self.picker.pick(uses, variant_of, counts), strict=True)
            described.update(zip(keys, details, strict=True))
            sides.update((key, []) for key in keys)
            occurrences.append(([sides[key] for key in keys], pair_of, nodes))
        by_word: dict[str, list[_Pair]] = defaultdict(list)
        coordinations: dict[frozenset[str], tuple[str, str]] = {}
        for word, key, (relation, collocate, uses_count, score, text, documents, query) in zip(
            corpus.vocabulary.take(owners[order]),
            _keys(table.pairs[order]),
            collocates,
            strict=True,
        ):
            if relation == COORDINATION:  # either word may be the governor, of the same uses
                both = frozenset((word, collocate))
                text, query = coordinations.setdefault(both, (text, query))
            is_frame = lexicon.relations[key[0]].inverse is None and relation != COORDINATION
            if corpus.unit == "words":
                text = _with_participle(text, described[key][0][0], uses_count)
            elif is_frame:
                text = _with_voice(text, word, described[key][0])
            else:
                text = _with_gap(text, described[key][0])
            view = f"{relation} {word}" if relation[0] == BLANK else f"{word} {relation}"
            own = text, uses_count, documents, query, *described[key]
            row = Row(*own, word, relation, collocate, score, frame=view)
            sides[key].append(_Pair(row, is_frame))
            by_word[word].append(sides[key][-1])
        return Pairs(by_word, occurrences)

    def phrases(self, inventory: Inventory) -> list[Phrase]:
        """The mined collocations, best first."""
        alphabet, patterns, collocations = inventory[:3]
        if self.among is not None:
            ids = np.flatnonzero(count_nodes(patterns, self.among[alphabet.labels]))
            patterns = patterns.take(ids.astype(np.int32))
            collocations = [collocations[id] for id in ids.tolist()]
        if not collocations:
            return []
        corpus, ordered = self.corpus, self.settings.ordered
        batches = locate(corpus, alphabet, patterns, ordered=ordered, jobs=self.jobs)
        ids, sizes, counts, sentences, nodes = map(np.concatenate, zip(*batches, strict=True))
        firsts = np.cumsum(counts) - counts
        first_nodes = np.cumsum(counts * sizes.astype(np.int64)) - counts * sizes
        dependents, phrases = Dependents(corpus), {}
        for size in set(sizes.tolist()):
            chosen = np.flatnonzero(sizes == size)
            chosen = chosen[np.argsort(ids[chosen])]
            own = nodes[ranges(first_nodes[chosen], counts[chosen] * size)].reshape(-1, size)
            rows = np.repeat(np.arange(len(chosen)), counts[chosen])
            found = Uses(rows, sentences[ranges(firsts[chosen], counts[chosen])], own[:, 0], own)
            for at, row, typical in self._described(found, dependents):
                scores = collocations[id := int(ids[chosen[at]])]
                row = row._replace(collocation=scores, log_dice=scores.log_dice)
                phrases[id] = Phrase(row, typical)
        return [phrases[id] for id in sorted(phrases)]

    def _described(self, found: Uses, dependents: Dependents) -> Iterator[tuple[int, Row, Nodes]]:
        """Patterns of one size. Those that read alike, parsed in two ways, join the first."""
        corpus, text = self.corpus, self.text
        typical = text.typical(found.distinct())
        trees = self._trees(typical)
        slots = dependents.slots(trees, found)
        row_of, firsts = number(text.arrangements(typical.nodes, corpus.labels))
        queries: list[list[str]] = [[] for _ in firsts]
        for row, tree in zip(row_of.tolist(), trees, strict=True):
            queries[row].append("".join(subtree(tree, f"{corpus.label_kind}=")))
        uses, typical = found._replace(rows=row_of[found.rows]).distinct(), typical.take(firsts)
        variants, variant_of, counts = text.variants(uses)
        documents = count_distinct(uses.rows, corpus.documents[uses.sentences], len(firsts))
        rows = map(
            Row,
            headings(text, typical, uses),
            np.bincount(uses.rows).tolist(),
            documents.tolist(),
            map("|".join, queries),
            variants,
            self.picker.pick(uses, variant_of, counts),
        )
        for first, row, nodes in zip(firsts.tolist(), rows, typical.nodes.tolist(), strict=True):
            yield first, row._replace(words=trees[first], slots=slots[first]), tuple(nodes)

    def _trees(self, typical: Uses) -> list[tuple[Word, ...]]:
        corpus, nodes = self.corpus, typical.nodes
        parents = corpus.sentence_start[typical.sentences, np.newaxis] + corpus.heads[nodes]
        heads = (parents[:, :, np.newaxis] == nodes[:, np.newaxis]).argmax(axis=2)
        heads[:, 0] = -1
        columns = heads, nodes.argsort().argsort(), corpus.is_content[nodes] != 0
        labels = corpus.vocabulary.take(corpus.labels[nodes].ravel())
        words = list(map(Word, labels, *(column.ravel().tolist() for column in columns)))
        return [tuple(words[a:b]) for a, b in pairwise(range(0, nodes.size + 1, nodes.shape[1]))]


class _Pair:
    """A pair in one word's entry, while the phrases are put under it."""

    __slots__ = ("cited", "is_frame", "longer", "row")

    def __init__(self, row: Row, is_frame: bool) -> None:
        self.row, self.is_frame = row, is_frame  # a frame has a function word: ～を示す
        self.cited = row.text
        self.longer: dict[str, Row] = {}

    def finished(self) -> Row:
        if not self.longer:
            return self.row
        return self.row._replace(longer=tuple(sorted(self.longer.values(), key=lambda r: -r.uses)))


def _is_loose(row: Row) -> bool:
    return GAP in row.text and row.score("assoc") < LEAST_GAPPED_ASSOC


def _with_participle(text: str, variant: Variant, uses: int) -> str:
    """A pair is cited by its verb's lemma, unless it nearly always has one participle."""
    (form, *rest), (lemma, *cited) = variant.text.split(" "), text.split(" ")
    is_fixed = variant.uses > FIXED_FORM * uses and rest == cited and is_participle(form, lemma)
    return variant.text if is_fixed else text


def _with_voice(text: str, word: str, variants: tuple[Variant, ...]) -> str:
    """A Japanese case frame is passive if most of its uses are: ～が挙げられる."""
    if not any("れ" in wording for wording, _ in variants):
        return text
    start, votes = text.removesuffix(word), Counter[str]()
    for wording, uses in variants:
        votes[in_voice_of(wording.replace(GAP, "")[len(start) - len(BLANK) :], word)] += uses
    return start + votes.most_common(1)[0][0] if start != text else text


def _with_gap(text: str, variants: tuple[Variant, ...]) -> str:
    """A Japanese pair is cited with no gap, unless it nearly always has one: 数字は … 示す."""
    start, gap, _ = variants[0].text.partition(GAP)
    if not (gap and text.startswith(start)):
        return text
    gapped = sum(uses for wording, uses in variants if GAP in wording)
    is_usual = gapped > USUAL_GAP * sum(uses for _, uses in variants)
    return start + GAP + text[len(start) :] if is_usual else text


def _relation(found: PairOccurrences) -> int:
    return int(found.pairs["relation"][0])


def _keys(pairs: NDArray[np.void]) -> list[tuple[int, ...]]:
    """What a pair's two directions share: its relation and its example."""
    columns = np.column_stack([pairs["relation"], pairs["sentence"], pairs["nodes"]])
    return list(map(tuple, columns.tolist()))
