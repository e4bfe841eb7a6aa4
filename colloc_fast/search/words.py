"""What a typed word means. Every command, the API and both pages ask here (docs/colloc.md)."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, distinct, ranks
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import SPELLINGS, Strings
from colloc_fast.corpus.index.extras import Kept, restored
from colloc_fast.corpus.model import Corpus, fold

# What `plain` leaves out. The offline page runs the same expression.
_MARKS = (
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's points
    "\u0640\u064b-\u065f\u0670"  # Arabic's vowels, and the stroke that stretches a word
    "\u00ad\u0301\u0307]"  # a soft hyphen, and accents that join no letter: Russian's stress
)
_PARTICLES = r"\+(?<=[가-힣]\+)\S+"  # in a Korean lemma: 학교+가
UNWRITTEN = f"{_MARKS}|{_PARTICLES}"
EXACT = "lemma="  # before a word, asks for just that lemma
MARKED = "marked_1."  # and a column, for an index to keep; renumber it when `plain` changes
_WIDE_ASCII = 0xEFBC  # how ！ to ＿ open
_FEW_WORDS = 16  # more are found in one pass over the vocabulary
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
    values = corpus.values(column)
    is_folded = corpus.unit != "nodes"  # the labels of S-expressions need not be words
    keys = {word: plain(fold(word, corpus.unit)) if is_folded else word for word in words}
    others = other_names(corpus, column, {*keys, *keys.values()})
    names = {word: {word, key} | others[word] | others[key] for word, key in keys.items()}
    sought = list(set().union(*names.values()))
    ids = dict(zip(sought, find_words(values, sought), strict=True))
    has_ascii = any(map(str.isascii, "".join(keys.values())))
    marked = _marked_as(corpus, column, list({*keys.values()}), has_ascii) if is_folded else {}
    found = {
        word: {*(ids[name] for name in names[word]), *marked.get(key, ())} - {-1}
        for word, key in keys.items()
    }
    return {word: np.array(sorted(own), np.int32) for word, own in found.items() if own}


def meanings(corpus: Corpus, word: str) -> list[Meaning]:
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
            part = corpus.select(corpus.sentences_with("form", forms))
            own = part.coded("lemma").ids[np.isin(part.coded("form").ids, forms)]
            ids, counts = np.unique(own, return_counts=True)
            spelt.update(dict(zip(ids.tolist(), counts.tolist(), strict=True)))
        if not (named or spelt):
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
        table, ids, owners = labels.cached(_spelt)
        sought = list(words)
        places = np.full(len(table) + 1, -1, np.int32)  # the last is for words that it lacks
        places[table.find(Strings.of("\t" + word for word in sought))] = np.arange(len(sought))
        at = np.flatnonzero((places >= 0).take(ids))
        for place, label in zip(places[ids[at]].tolist(), labels.take(owners[at]), strict=True):
            found[sought[place]].add(label.rpartition("\t")[2])
    return found


def _spelt(labels: Strings) -> tuple[StringTable, Ints, Integers]:
    """The labels' second and third fields, each with its tab: a table, their ids and labels."""
    tabs = np.flatnonzero(labels.data == ord("\t"))
    owners = labels.offsets.searchsorted(tabs, "right") - 1
    # A field runs to the next tab of its label.
    at = np.flatnonzero((ranks(owners)[:-1] < 2) & (owners[:-1] == owners[1:])).astype(np.int32)
    table = StringTable()
    return table, table.add(Strings(labels.data, tabs), at), owners[at]


def _table(words: list[str]) -> StringTable:
    table = StringTable()
    table.add(Strings.of(words), np.arange(len(words), dtype=np.int32))
    return table


def _marked_as(
    corpus: Corpus, column: str, keys: list[str], has_ascii: bool
) -> dict[str, list[int]]:
    """The other values that `plain` makes each of these."""
    kept = corpus.cached(restored, MARKED + column)
    marked = kept or corpus.values(column).cached(marked_values, has_ascii)
    places, found = _table(keys).find(marked["keys"]), defaultdict(list)
    for at in np.flatnonzero(places >= 0).tolist():
        found[keys[places[at]]].append(int(marked["ids"][at]))
    return found


def marked_values(values: Strings, has_ascii: bool = True) -> Kept:
    """The values that `plain` changes, and what it gives. Two bytes tell which to try.

    Without `has_ascii`, it spares itself those that give any ASCII: most, in Japanese.
    """
    first, second = values.data, np.append(values.data[1:], np.uint8(0))
    is_japanese = (first - np.uint8(0xE4) < 6) | (first == 0xE3) & (second < 0x84)
    starts = np.flatnonzero((first >= 0xC0) & ~is_japanese | (first == ord("+")))
    if has_ascii:
        starts = np.append(starts, np.flatnonzero(first - np.uint8(ord("A")) < 26))
    openings = first[starts].astype(np.int32) << 8 | second[starts]
    changing = [own for own in distinct(openings).tolist() if has_ascii or own != _WIDE_ASCII]
    changes = np.zeros(1 << 16, bool)
    changes[changing] = list(map(_may_change, changing))
    starts = starts[changes[openings]]
    ids = distinct(np.searchsorted(values.offsets, starts, "right") - 1)
    words = values.take(ids).tolist()
    keys = _plain_all(words)
    changed = [at for at, word in enumerate(words) if keys[at] != word]
    return {"ids": ids[changed].astype(np.int32), "keys": Strings.of(keys[at] for at in changed)}


@cache
def _may_change(opening: int) -> bool:
    start = opening.to_bytes(2)
    if not 0xC0 <= start[0] < 0xF0:
        return True
    ends = [bytes([last]) for last in range(0x80, 0xC0)] if start[0] >= 0xE0 else [b""]
    text = b" ".join(start + end for end in ends).decode()
    return plain(text) != text


def _plain_all(words: list[str]) -> list[str]:
    return plain("\n".join([word.replace("\n", " ") for word in words])).split("\n")


def find_words(strings: Strings, words: list[str]) -> list[int]:
    """The id of each of these different words, or -1."""
    if len(words) <= _FEW_WORDS:
        return [strings.find(word) for word in words]
    places = _table(words).find(strings)
    ids = np.full(len(words), -1)
    ids[places[places >= 0]] = np.flatnonzero(places >= 0)
    found: list[int] = ids.tolist()
    return found
