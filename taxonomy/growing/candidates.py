"""Where each word might go in the seed, and what speaks for each place.

A *pair* is a word and a class word of the seed that a sentence calls it, or that it ends with.
A *candidate* is a pair with one sense of the class word. The words that the seed knows vote for
the senses above them. No word votes for itself, so a known word looks as a new one will.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from taxonomy.decisions import Decisions
from taxonomy.extraction.language import endings, head, term_key
from taxonomy.growing.arrays import Floats, cells, groups, incidence, spans, sums
from taxonomy.growing.evidence import Stated
from taxonomy.growing.tree import Tree

HEAD_START = 0.5  # in votes, for the first sense; the second has half of it, the third a third
NAME_START = 0.2  # what is left of that for a name, which is seldom the class
LEAST_SHARE = 0.08  # of a class word's votes, for a sense to be a candidate
ENDING_VOTE = 0.3  # that of a word which only ends with the class word; a clear sentence gives 1
SUFFIX = 3  # letters by which single words are grouped: -ase, -ite


class Candidates:
    """Each array has a row for each candidate, in order of word."""

    def __init__(self, stated: Stated, tree: Tree, decisions: Decisions) -> None:
        self._stated, self._tree, self._decisions = stated, tree, decisions
        self._read_words()
        self._read_pairs()
        self._read_senses()

    def senses(self, key: str) -> list[int]:
        """The seed's concepts for a word, or for those that the user takes as the same."""
        return [sense for own in self._decisions.keys(key) for sense in self._tree.senses(own)]

    def _read_words(self) -> None:
        stated, tree, size = self._stated, self._tree, len(self._stated.words)
        senses = incidence(list(map(self.senses, stated.words)), len(tree.concepts))
        self._under = senses @ tree.above
        sightings = sums(stated.word, size=size).clip(1)
        self._capitals = sums(stated.word, stated.has_capital, size) / sightings
        # Apple the firm is not the seed's apple, and has no say on it.
        self._is_voter = np.where(
            self._capitals < 0.5, senses.sum(axis=1) > 0, senses @ tree.has_capital * 1.0 > 0
        )
        self._is_leaf = senses @ (tree.sizes > 1) == 0

    def _read_pairs(self) -> None:
        """A *mention* is a sighting of a pair or, with no weight, the word's ending."""
        stated, classes = self._stated, dict[str, int]()
        known = self._decisions.synonyms

        def longest(keys: list[str]) -> int:
            for key in keys:
                if key in self._tree or (key in known and self.senses(key)):
                    return classes.setdefault(key, len(classes))
            return -1

        keys = list(map(term_key, stated.phrases))
        whole = np.array([longest([key]) for key in keys], np.int64)
        part = np.array([longest(endings(key)) for key in keys], np.int64)
        called = np.where(whole >= 0, whole, part)[stated.phrase]
        ending = np.array([longest(endings(w)) if " " in w else -1 for w in stated.words], np.int64)
        self.class_words = list(classes)

        said, named = np.flatnonzero(called >= 0), np.flatnonzero(ending >= 0)
        words, kinds = np.r_[stated.word[said], named], np.r_[called[said], ending[named]]
        examples, pair = groups(words, kinds)
        self._pair_word, self._pair_class = words[examples], kinds[examples]
        self._said, self._said_pair, size = said, pair[: len(said)], len(examples)
        self._is_ending = sums(pair[len(said) :], size=size)
        weights = stated.weight[said]
        self._weight = sums(self._said_pair, weights, size)
        self._exact = sums(self._said_pair, weights * (whole[stated.phrase[said]] >= 0), size)
        self._voice = np.where(self._weight > 0, np.sqrt(self._weight), ENDING_VOTE)

    def _read_senses(self) -> None:
        """A *sense* is a cell of the matrix from class words to concepts."""
        tree = self._tree
        self._senses = senses = incidence(
            [
                [sense for sense in self.senses(key) if not tree.concepts[sense].is_instance]
                for key in self.class_words
            ],
            len(tree.concepts),
        )
        self._sense_class, rank = spans(senses.indptr, np.arange(len(self.class_words)))
        rank -= senses.indptr[self._sense_class]
        pair, sense = spans(senses.indptr, self._pair_class)
        word, concept = self._pair_word[pair], senses.indices[sense]
        is_true = (cells(self._under, word, concept) > 0) & self._is_voter[word]
        vote = is_true * self._voice[pair] / sums(pair, is_true).clip(1)[pair]

        start = HEAD_START / (1 + rank) * np.where(tree.is_name[senses.indices], NAME_START, 1)
        votes = start + sums(sense, vote, senses.nnz) + np.sqrt(self._compound_votes())
        self._called = csr_array(
            (self._voice, (self._pair_word, self._pair_class)),
            shape=(len(self._stated.words), len(self.class_words)),
        )
        fit = self._fit(votes)
        self._votes = votes * fit
        others = (votes[sense] - vote) * fit[sense]
        share = others / sums(pair, others)[pair]

        kept = np.flatnonzero(share >= LEAST_SHARE)
        self._pair, self._sense = pair[kept], sense[kept]
        self.word, self.concept, self.share = word[kept], concept[kept], share[kept]
        self.class_word = self._pair_class[self._pair]
        self.is_stated = self._weight[self._pair] > 0
        self.is_true = is_true[kept]
        # New words will be leaves, so those are the ones to learn from.
        self.is_example = (self._is_voter & self._is_leaf)[self.word]

    def _compound_votes(self) -> Floats:
        """That the text speaks of rock bands says which sense of band it has."""
        senses, kind = self._senses, self._sense_class
        numbers = {key: number for number, key in enumerate(self.class_words)}
        heads = [numbers.get(head(key), -1) if " " in key else -1 for key in self.class_words]
        noun = np.array(heads, np.int64)[kind]
        uses = sums(self._pair_class, np.sqrt(self._weight), len(heads))
        votes, own = uses[kind] / np.diff(senses.indptr)[kind], noun >= 0
        direct = csr_array((votes[own], (noun[own], senses.indices[own])), shape=senses.shape)
        return cells(direct @ self._tree.at_or_above, kind, senses.indices)

    def _meanings(self, votes: Floats) -> csr_array:
        """For each class word, its share of votes at or under each concept."""
        senses, kind = self._senses, self._sense_class
        share = votes / sums(kind, votes)[kind]
        likely = share >= LEAST_SHARE
        own = csr_array((share[likely], (kind[likely], senses.indices[likely])), shape=senses.shape)
        return own @ self._tree.at_or_above

    def _fit(self, votes: Floats) -> Floats:
        """How well each sense agrees with what else the class word's members are called.

        This needs no member that the seed knows. It is the best of the sense's ancestors, by
        the share of those other words that are under it and by how unusual that share is.
        """
        meanings, called, above = self._meanings(votes), self._called, self._tree.at_or_above
        shared = (called.T @ called).tocoo()
        shared.data *= (shared.row != shared.col) & (shared.data > 1.5)  # one member may be a slip
        shared.eliminate_zeros()
        sense, item = spans(above.indptr, self._senses.indices)
        kind, ancestor = self._sense_class[sense], above.indices[item]
        seen = cells(shared.tocsr() @ meanings, kind, ancestor) / (shared.sum(axis=1)[kind] + 3)
        uses = called.sum(axis=0)
        usual = (uses @ meanings)[ancestor] / max(uses.sum(), 1) + 1e-4
        best = np.zeros(self._senses.nnz)
        np.maximum.at(best, sense, seen * np.log((seen / usual).clip(1)))
        return (best + 0.05) ** 2

    def features(self) -> dict[str, Floats]:
        stated, tree, pair, word = self._stated, self._tree, self._pair, self.word
        weight, total = self._weight[pair], sums(stated.word, stated.weight)[word]
        sources = np.unique(stated.source[self._said], return_inverse=True)[1]
        documents = sums(self._said_pair[groups(self._said_pair, sources)[0]], size=pair.max() + 1)
        names = (tree.is_name @ tree.above + 0.1)[self.concept] / (tree.sizes[self.concept] + 0.5)

        # What the word's other classes put at or under the concept.
        meanings = self._meanings(self._votes)
        own = self._voice[pair] * cells(meanings, self.class_word, self.concept)
        agreeing = (cells(self._called @ meanings, word, self.concept) - own).clip(0)
        others = self._called.sum(axis=1)[word] - self._voice[pair]
        specificity = 1 - np.log(tree.sizes[self.concept]) / np.log(len(tree.concepts) + 1)
        return {
            "votes": np.log(self.share),
            "weight": np.log1p(weight),
            "documents": np.log1p(documents[pair]),
            "all weight": np.log1p(total),
            "share of weight": weight / total.clip(0.01),
            "uncut": self._exact[pair] / weight.clip(0.01),
            "ending": self._is_ending[pair],
            "only ending": 1.0 - self.is_stated,
            "capitals": self._capitals[word],
            "like case": np.log(np.where(self._capitals[word] > 0.5, names, 1 - names) + 0.02),
            "agreeing": np.log1p(agreeing) * specificity,
            "share agreeing": agreeing / (others + 1),
        } | self._peers()

    def _peers(self) -> dict[str, Floats]:
        """How the known words fare that share the class, the sentence, or the word's last part."""
        stated, rows = self._stated, np.arange(len(self.word))
        ends: dict[str, int] = {}
        keys = (head(key) if " " in key else key[-SUFFIX:] for key in stated.words)
        end = np.array([ends.setdefault(key, len(ends)) for key in keys])[self.word]
        starts = np.searchsorted(self._pair, np.arange(len(self._pair_word) + 1))
        mention, listed = spans(starts, self._said_pair)
        sentence = np.unique(stated.sentence[self._said], return_inverse=True)[1][mention]

        features = {}
        for name, row, context in (
            ("class", rows, self.is_stated.astype(np.int64)),
            ("end", rows, 2 * end + self.is_stated),
            ("sentence", listed, sentence),
        ):
            group, is_true = groups(context, self._sense[row])[1], self.is_true[row]
            is_false = self._is_voter[self.word[row]] & ~is_true
            for verdict, own in ("right", is_true), ("wrong", is_false):
                peers = sums(row, sums(group, own)[group] - own, len(rows))
                features[f"{verdict} in {name}"] = np.log1p(
                    peers / sums(row, size=len(rows)).clip(1)
                )
        return features

    def rows(self, word: int) -> range:
        return range(*self.word.searchsorted([word, word + 1]))
