"""What a typed word means. Every command, the API and both pages ask here (docs/colloc.md)."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Ints, ranks
from colloc_fast.corpus.columns import SPELLINGS, Strings
from colloc_fast.corpus.index.extras import SOUGHT, Kept, restored
from colloc_fast.corpus.model import Corpus, fold
from colloc_fast.corpus.pairings import find_pairings

# What `plain` leaves out. The offline page runs the same expression.
# It must never change a word's outline (corpus/_outlines.pyx), by which words are found.
_MARKS = (
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's points
    "\u0640\u064b-\u065f\u0670"  # Arabic's vowels, and the stroke that stretches a word
    "\u00ad\u0301\u0307]"  # a soft hyphen, and accents that join no letter: Russian's stress
)
_PARTICLES = r"\+(?<=[가-힣]\+)\S+"  # in a Korean lemma: 학교+가
UNWRITTEN = f"{_MARKS}|{_PARTICLES}"
EXACT = "lemma="  # before a word, asks for just that lemma
SPELT = "spelt_1."  # and a column, for an index to keep `other_spellings_of`
_VERSUS = r"(?i)(\S+?)\s*(?<![a-zà-ÿ])(?:vs\.?|ｖｓ．?)(?![a-zà-ÿ])\s*(\S+)"


class Meaning(NamedTuple):
    """A lemma that a typed word may mean."""

    lemma: str
    id: int
    uses: int


def plain(text: str) -> str:
    """Without case, width, or the marks that writers leave out."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return re.sub(UNWRITTEN if "+" in text else _MARKS, "", text)


def meant(corpus: Corpus, column: str, words: Collection[str]) -> dict[str, Ints]:
    """The forms that each word is, or the lemmas that it names, if there are any."""
    is_folded = corpus.unit != "nodes"  # the labels of S-expressions need not be words
    keys = {word: plain(fold(word, corpus.unit)) if is_folded else word for word in words}
    others = other_names(corpus, column, {*keys, *keys.values()})
    names = {word: {word, key} | others[word] | others[key] for word, key in keys.items()}
    sought = list(set().union(*names.values()))
    alike = dict(zip(sought, corpus.values(column).alike(sought), strict=True))
    found = {
        word: {
            id
            for name in names[word]
            for id, value in alike[name]
            if value == name or (is_folded and plain(value) == key)
        }
        for word, key in keys.items()
    }
    return {word: np.array(sorted(own), np.int32) for word, own in found.items() if own}


def meanings(corpus: Corpus, word: str, by_reading: bool = True) -> list[Meaning]:
    """First the lemma of most nodes that are spelt so: found is find. If none is, by reading."""
    if not corpus.has("lemma"):
        return []
    word, lemmas, uses = word.strip(), corpus.values("lemma"), corpus.frequencies("lemma")
    spelt = Counter[int]()
    if word.startswith(EXACT):
        named = [id for id in [lemmas.find(word.removeprefix(EXACT))] if id >= 0]
    else:
        named = [id for ids in meant(corpus, "lemma", [word]).values() for id in ids.tolist()]
        for forms in meant(corpus, "form", [word]).values() if corpus.has("form") else ():
            _, ids, counts = find_pairings(corpus, "form", forms, "lemma")
            for id, count in zip(ids.tolist(), counts.tolist(), strict=True):
                spelt[id] += count
        if by_reading and not (named or spelt):
            from colloc_fast.search.readings import read_as

            named = read_as(corpus, plain(word))
    found = (Meaning(lemmas[id], id, int(uses[id])) for id in {*named, *spelt} if uses[id])
    return sorted(found, key=lambda m: precedence(spelt[m.id], m.id in named, m.uses, m.lemma))


def precedence(spelt: int, is_named: bool, uses: int, lemma: str) -> tuple[int, bool, int, str]:
    """Sorts the lemmas of one typed word. `spelt` counts the nodes of each that have that form."""
    return -spelt, not is_named, -uses, lemma


def to_type(corpus: Corpus, lemma: str) -> str:
    """What means this lemma: itself or, if that is mostly another's form, lemma=found."""
    return lemma if [m.lemma for m in meanings(corpus, lemma)[:1]] == [lemma] else EXACT + lemma


def two_words(text: str) -> tuple[str, str] | None:
    """Those of "big vs large" or 示すvs述べる."""
    found = re.fullmatch(_VERSUS, text.strip())
    return (found[1], found[2]) if found else None


def other_names(corpus: Corpus, column: str, words: Collection[str]) -> dict[str, set[str]]:
    """The lemmas that have each word as their standard or a dictionary form."""
    found: dict[str, set[str]] = defaultdict(set)
    if SPELLINGS.get(column) in corpus.columns:
        labels = corpus.values(SPELLINGS[column])
        kept = other_spellings_of(corpus, column)
        sought = list(words)
        for word, alike in zip(sought, kept[SOUGHT].alike(sought), strict=True):
            if places := [place for place, spelling in alike if spelling == word]:
                own = labels.take(kept["labels"][places])
                found[word] = {label.rpartition("\t")[2] for label in own}
    return found


def other_spellings_of(corpus: Corpus, column: str) -> Kept:
    kept = corpus.cached(restored, SPELT + column)
    return kept or corpus.values(SPELLINGS[column]).cached(_other_spellings)


def _other_spellings(labels: Strings) -> Kept:
    """The second and third fields in a column of spellings, unless empty, and their labels."""
    tabs = np.flatnonzero(labels.data == ord("\t"))
    owners = labels.offsets.searchsorted(tabs, "right") - 1
    # A field runs to the next tab of its label.
    at = np.flatnonzero((ranks(owners)[:-1] < 2) & (np.diff(owners) == 0) & (np.diff(tabs) > 1))
    fields = Strings(labels.data, np.column_stack([tabs[:-1] + 1, tabs[1:]]).ravel())
    return {SOUGHT: fields.take(2 * at), "labels": owners[at].astype(np.int32)}
