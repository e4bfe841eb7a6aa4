"""A taxonomy's quality, against a list of members, a list of senses, and WordNet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from taxonomy import Sense, Taxonomy, UnknownWordError
from taxonomy.extraction.language import head, term_key

WORDNET_NOUNS = Path("/usr/share/wordnet/data.noun")  # Debian's wordnet-base


class Accuracy(NamedTuple):
    precision: float
    recall: float

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class SenseAccuracy(NamedTuple):
    found: float  # the share of senses, among words with several
    clusters_per_sense: float
    real: float  # the share of clusters that hit a sense


def list_accuracy(terms: Iterable[str], gold: Path) -> Accuracy:
    """A line of `gold` is core or extra, then one member's names. Recall counts core lines."""
    lines = [line.lower().split("\t") for line in gold.read_text("utf-8").splitlines()]
    members = [(kind, {name.removesuffix(".") for name in names}) for kind, *names in lines]
    found = [term.lower().removesuffix(".") for term in terms]
    known = set().union(*(names for _, names in members))
    core = [names for kind, names in members if kind == "core"]
    return Accuracy(
        sum(term in known for term in found) / (len(found) or 1),
        sum(not names.isdisjoint(found) for names in core) / len(core),
    )


def senses_of(taxonomy: Taxonomy, word: str) -> list[Sense]:
    try:
        return taxonomy.senses(word)
    except UnknownWordError:
        return []


def sense_accuracy(taxonomy: Taxonomy, gold: Path) -> SenseAccuracy:
    """A line of `gold` is "word: head nouns of a sense | those of another".

    A cluster hits the senses that share a head with it, and finds one if it hits no other.
    """
    found = wanted = all_found = finders = real = clusters = 0
    for line in gold.read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        word, _, rest = line.partition(":")
        senses = [set(sense.split()) for sense in rest.split("|")]
        hits = []
        for cluster in senses_of(taxonomy, word):
            heads = {head(term_key(relation.hypernym)) for relation in cluster.relations}
            hits.append([rank for rank, sense in enumerate(senses) if sense & heads])
        single = [hit[0] for hit in hits if len(hit) == 1]
        if len(senses) > 1:
            found += len(set(single))
            wanted += len(senses)
        all_found += len(set(single))
        finders += len(single)
        real += sum(map(bool, hits))
        clusters += len(hits)
    return SenseAccuracy(found / wanted, finders / (all_found or 1), real / (clusters or 1))


class WordNet:
    """WordNet 3.0's nouns (Princeton University), read from its data file."""

    def __init__(self) -> None:
        self.synsets: dict[str, list[str]] = defaultdict(list)
        self.glosses: dict[str, str] = {}
        self._words: dict[str, list[str]] = {}
        self._parents: dict[str, list[str]] = {}
        self._above: dict[str, frozenset[str]] = {}
        for line in WORDNET_NOUNS.read_text("utf-8").splitlines():
            if not line.startswith(" "):
                self._add(*line.split(" | ", 1))

    def _add(self, record: str, gloss: str) -> None:
        synset, _, _, count, *rest = record.split()
        size = 2 * int(count, 16)
        self._words[synset] = [term_key(word.replace("_", " ")) for word in rest[:size:2]]
        pointers = zip(rest[size + 1 :: 4], rest[size + 2 :: 4], strict=True)
        self._parents[synset] = [target for kind, target in pointers if kind in ("@", "@i")]
        self.glosses[synset] = gloss.split(";")[0].strip()
        for word in set(self._words[synset]):
            self.synsets[word].append(synset)

    @staticmethod
    def first_senses() -> dict[str, str]:
        """Each noun's commonest synset."""
        firsts: dict[str, str] = {}
        for line in WORDNET_NOUNS.with_name("index.noun").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                word, _, senses, *rest = line.split()
                firsts.setdefault(term_key(word.replace("_", " ")), rest[-int(senses)])
        return firsts

    def above(self, synset: str) -> frozenset[str]:
        """The words of all the synset's hypernyms."""
        if synset not in self._above:
            words = ({*self._words[up], *self.above(up)} for up in self._parents[synset])
            self._above[synset] = frozenset().union(*words)
        return self._above[synset]

    def verdicts(self, pairs: Iterable[Sequence[str]]) -> list[bool]:
        """For each (hyponym, hypernym) whose words it knows, whether WordNet has that relation."""
        return [
            any(hypernym in self.above(synset) for synset in self.synsets[hyponym])
            for hyponym, hypernym in (map(term_key, pair) for pair in pairs)
            if hyponym in self.synsets and hypernym in self.synsets
        ]
