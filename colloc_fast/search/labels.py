"""From a query's tests to ids in a corpus's columns."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, distinct, number
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus import fold
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.model import Corpus, LabelKind, Strings, Unit
from colloc_fast.corpus.views.relabel import UNIVERSAL_TAGS
from colloc_fast.languages.japanese_words import FULL_WIDTH, head_noun_starts
from colloc_fast.search.figures import FIGURE, ids_with_figure
from colloc_fast.search.query import LABEL, Node, Test, Value, equals

WORD_COLUMNS = ("form", "lemma", "token_form", "token_lemma")  # these have postings
_TOKEN_COLUMNS = {
    LABEL: ("token_form", "token_lemma"),
    "form": ("token_form",),
    "lemma": ("token_lemma",),
    "pos": ("token_upos",),
    "rel": ("token_rel",),
}
_FEW_WORDS = 16  # more are found in one pass over the vocabulary
_FREQUENCIES: WeakKeyDictionary[Corpus, dict[str, NDArray[np.int64]]] = WeakKeyDictionary()
_KEPT_WILDCARDS = 256
_WILDCARDS: WeakKeyDictionary[Strings, dict[Value, Ints]] = WeakKeyDictionary()
_BASES: WeakKeyDictionary[Corpus, Coded] = WeakKeyDictionary()


class IdTest(NamedTuple):
    """Passes if any of the columns has one of its ids, which are sorted."""

    ids: dict[str, Ints]
    negated: bool = False


def node_test(corpus: Corpus, test: Test, label: LabelKind | None) -> IdTest:
    if test.column == "base":
        of_lemma = bases(corpus)
        is_wanted = np.zeros(len(of_lemma.values), bool)
        is_wanted[_ids(corpus, of_lemma.values, test.values, is_word=True)] = True
        lemmas = np.flatnonzero(is_wanted[of_lemma.ids]).astype(np.int32)
        return IdTest({"lemma": lemmas}, test.negated)
    if test.column == "class" and "class" not in corpus.columns:
        raise CollocError(f"a test on class needs {argument('classes')}")
    columns: Iterable[str] = [test.column]
    if test.column == LABEL:
        columns = [label] if label else present(corpus, "form", "lemma", or_else=corpus.label_kind)
    elif test.column == "pos":
        columns = present(corpus, "pos", "upos", or_else="pos")
    found = _test(corpus, columns, test)
    # Only a bare label is this lenient: a row's query must find the same in any corpus.
    if test.column == LABEL and not label:
        for word in other_widths(test.values[0].text, corpus.unit):
            if not any(map(len, found.ids.values())):
                found = _test(corpus, columns, equals(LABEL, word))
    return found


def token_test(corpus: Corpus, test: Test) -> IdTest:
    if test.column not in _TOKEN_COLUMNS or _TOKEN_COLUMNS[test.column][0] not in corpus.columns:
        node = Node((test,))
        raise CollocError(f"a phrase cannot test {test.column} here; use a subtree, as in {node}")
    found = _test(corpus, _TOKEN_COLUMNS[test.column], test)
    if test.column == "pos":
        # A universal tag means just that, though German's own tags have an ADV too.
        own = [value for value in test.values if value.text.upper() not in UNIVERSAL_TAGS]
        # 動詞 stands for 動詞-一般 too.
        own += [Value(value.text + mark, value.any_start, True) for value in own for mark in "-, "]
        found.ids["token_xpos"] = _ids(corpus, corpus.values("token_xpos"), own, is_word=False)
    return found


def other_widths(word: str, unit: Unit) -> list[str]:
    """What to try if the corpus lacks a word: SVM for ＳＶＭ, データ for ﾃﾞｰﾀ, ＮＨＫ for NHK."""
    narrow = unicodedata.normalize("NFKC", word)
    others = {"words": [narrow], "bunsetsu": [narrow, narrow.translate(FULL_WIDTH)], "nodes": []}
    return [other for other in others[unit] if other != word]


def frequencies(corpus: Corpus, column: str) -> NDArray[np.int64]:
    """Counted, or checked, once for each corpus."""
    known = _FREQUENCIES.setdefault(corpus, {})
    if column not in known:
        known[column] = corpus.frequencies(column)
    return known[column]


def present(corpus: Corpus, *columns: str, or_else: str) -> list[str]:
    """Those of the columns that the corpus has."""
    return [column for column in columns if column in corpus.columns] or [or_else]


def _test(corpus: Corpus, columns: Iterable[str], test: Test) -> IdTest:
    ids = {c: _ids(corpus, corpus.values(c), test.values, c in WORD_COLUMNS) for c in columns}
    return IdTest(ids, test.negated)


def _ids(corpus: Corpus, strings: Strings, values: Iterable[Value], is_word: bool) -> Ints:
    found = [np.empty(0, np.int32)]
    for value in values:
        ids = _matching(strings, value)
        if not is_word and not len(ids):  # pos=noun, rel=OBJ
            ids = _matching(strings, value._replace(text=value.text.swapcase()))
        # As typed first, since slots such as ⟨NUM⟩ are not folded.
        if is_word and not len(ids) and (folded := fold(value.text, corpus.unit)) != value.text:
            ids = _matching(strings, value._replace(text=folded))
        if is_word and not len(ids) and FIGURE in value.text:
            ids = ids_with_figure(strings, value.text)
        found.append(ids)
    return distinct(np.concatenate(found))


def _matching(strings: Strings, value: Value) -> Ints:
    if not (value.any_start or value.any_end):
        id = strings.find(value.text)
        return np.array([id] * (id >= 0), np.int32)
    # Each entry and contrast asks again for the wildcards of the sketch grammar.
    known = _WILDCARDS.setdefault(strings, {})
    if (ids := known.get(value)) is None:
        if len(known) >= _KEPT_WILDCARDS:
            known.clear()
        ids = known[value] = _holding(strings, value)
    return ids


def _holding(strings: Strings, value: Value) -> Ints:
    part, offsets = value.text.encode(), strings.offsets
    if value.any_start and value.any_end:
        places = np.flatnonzero(strings.data[len(part) - 1 :] == part[-1])
        ids = np.searchsorted(offsets, places, "right") - 1
    else:
        ids = np.arange(len(strings))
        places = offsets[1:] - len(part) if value.any_start else offsets[:-1]
    is_match = (offsets[ids] <= places) & (places + len(part) <= offsets[ids + 1])
    for at, byte in reversed(list(enumerate(part))):
        ids, places = ids[is_match], places[is_match]
        is_match = strings.data[places + at] == byte
    return ids[is_match].astype(np.int32)


def find_words(strings: Strings, words: list[str]) -> list[int]:
    """The id of each of these different words, or -1."""
    if len(words) <= _FEW_WORDS:
        return [strings.find(word) for word in words]
    table = StringTable()
    table.add(Strings.of(words), np.arange(len(words), dtype=np.int32))
    places = table.find(strings)
    ids = np.full(len(words), -1)
    ids[places[places >= 0]] = np.flatnonzero(places >= 0)
    found: list[int] = ids.tolist()
    return found


def bases(corpus: Corpus) -> Coded:
    """For each lemma, the head noun if it is a compound (向上 for 精度向上), and else itself."""
    if corpus not in _BASES:
        lemmas = corpus.coded("lemma")
        names = lemmas.values.tolist()
        if corpus.unit == "bunsetsu":
            for lemma, noun in _head_nouns(corpus, number(lemmas.ids)[1]):
                if noun and names[lemma].endswith(noun):
                    names[lemma] = noun
        ids: dict[str, int] = {}
        of_lemma = np.array([ids.setdefault(name, len(ids)) for name in names], np.int32)
        _BASES[corpus] = Coded(of_lemma, Strings.of(ids))
    return _BASES[corpus]


def _head_nouns(corpus: Corpus, nodes: Integers) -> Iterable[tuple[int, str]]:
    """The lemma and head noun of those of the nodes that are compound nouns."""
    upos = corpus.coded("upos")
    nodes = nodes[np.isin(upos.ids[nodes], [upos.values.find(tag) for tag in ("NOUN", "PROPN")])]
    sentences = np.searchsorted(corpus.sentence_start, nodes, "right") - 1
    origins = corpus.numbers("token_start")[sentences]
    firsts, stops = (origins + corpus.numbers(c)[nodes] for c in ("first_token", "stem_stop"))
    tags, text = corpus.coded("token_xpos"), corpus.strings("text")
    starts = head_noun_starts(tags.ids, tags.values.tolist(), firsts, stops)
    found = np.column_stack(
        [
            corpus.coded("lemma").ids[nodes],
            text.offsets[sentences] + corpus.numbers("token_span_start")[starts],
            text.offsets[sentences] + corpus.numbers("token_span_end")[stops - 1],
        ]
    )
    data = text.data.data
    return ((lemma, str(data[a:b], "utf-8")) for lemma, a, b in found[starts > firsts].tolist())
