"""From a query's tests to ids in a corpus's columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, distinct, number
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus import fold
from colloc_fast.corpus._ranges import in_byte_order, ranges_holding
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.model import Corpus, LabelKind, Strings
from colloc_fast.corpus.nodes import dependents
from colloc_fast.corpus.views.relabel import UNIVERSAL_TAGS
from colloc_fast.languages.japanese_words import head_noun_starts
from colloc_fast.search import phrasal
from colloc_fast.search.figures import FIGURE, ids_with_figure
from colloc_fast.search.query import LABEL, Node, Test, Value
from colloc_fast.search.words import meant, other_names

WORD_COLUMNS = ("form", "lemma", "token_form", "token_lemma")  # these have postings
_TOKEN_COLUMNS = {
    LABEL: ("token_form", "token_lemma"),
    "form": ("token_form",),
    "lemma": ("token_lemma",),
    "pos": ("token_upos",),
    "rel": ("token_rel",),
}
_KEPT_WILDCARDS = 256


class IdTest(NamedTuple):
    """Passes if any of the columns has one of its ids, which are sorted."""

    ids: dict[str, Ints]
    negated: bool = False
    # If so, the ids only narrow the search, and this gives 1 for each node of a part that passes.
    derived: Callable[[Corpus], Ints] | None = None


def node_test(corpus: Corpus, test: Test, label: LabelKind | None) -> IdTest:
    if test.column == "base":
        of_lemma = bases(corpus)
        is_wanted = np.zeros(len(of_lemma.values), bool)
        is_wanted[_ids(corpus, of_lemma.values, test.values, "lemma")] = True
        lemmas = np.flatnonzero(is_wanted[of_lemma.ids]).astype(np.int32)
        return IdTest({"lemma": lemmas}, test.negated)
    if test.column == "headword":
        wanted = [own for value in test.values for own in _sources(corpus, value)]
        lemmas = distinct(np.array([lemma for lemma, _ in wanted], np.int32))
        return IdTest({"lemma": lemmas}, test.negated, partial(phrasal.is_from, wanted=wanted))
    if test.column == "child":
        relations = _ids(corpus, corpus.values("rel"), test.values)
        return IdTest({"rel": relations}, test.negated, partial(_has_child, relations))
    if test.column == "class" and not corpus.has("class"):
        raise CollocError(f"a test on class needs {argument('classes')}")
    columns = [test.column]
    if test.column == LABEL:
        columns = [label] if label else present(corpus, "form", "lemma", or_else=corpus.label_kind)
    elif test.column == "pos":
        columns = present(corpus, "pos", "upos", or_else="pos")
    # Only a bare word is lenient: a row's query must find the same in any corpus.
    return _test(corpus, columns, test, is_typed=test.column == LABEL and not label)


def _sources(corpus: Corpus, value: Value) -> list[phrasal.Source]:
    lemmas = _ids(corpus, corpus.values("lemma"), [value], "lemma").tolist()
    return [*((lemma, -1) for lemma in lemmas), *phrasal.sources(corpus, value.text)]


def _has_child(relations: Ints, part: Corpus) -> Ints:
    return (dependents(part, np.isin(part.coded("rel").ids, relations)) >= 0).astype(np.int32)


def token_test(corpus: Corpus, test: Test) -> IdTest:
    if test.column not in _TOKEN_COLUMNS or not corpus.has(*_TOKEN_COLUMNS[test.column]):
        node = Node((test,))
        raise CollocError(f"a phrase cannot test {test.column} here; use a subtree, as in {node}")
    found = _test(corpus, _TOKEN_COLUMNS[test.column], test, is_typed=False)
    if test.column == "pos":
        # A universal tag means just that, though German's own tags have an ADV too.
        own = [value for value in test.values if value.text.upper() not in UNIVERSAL_TAGS]
        # 動詞 stands for 動詞-一般 too.
        plain = [value for value in own if not value.is_expression]
        own += [Value(v.text + mark, v.any_start, True) for v in plain for mark in "-, "]
        found.ids["token_xpos"] = _ids(corpus, corpus.values("token_xpos"), own)
    return found


def present(corpus: Corpus, *columns: str, or_else: str) -> list[str]:
    """Those of the columns that the corpus's source has."""
    return [column for column in columns if corpus.has(column)] or [or_else]


def alphabetical(values: Strings, ids: Integers) -> Integers:
    """Numbers that sort as these values do."""
    kind_of, first = number(ids)
    ranks = np.empty(len(first), np.int64)
    ranks[in_byte_order(*values.take(ids[first]).buffers)] = np.arange(len(first))
    return ranks[kind_of]


def _test(corpus: Corpus, columns: Iterable[str], test: Test, is_typed: bool) -> IdTest:
    ids = {c: _ids(corpus, corpus.values(c), test.values, c) for c in columns}
    for column in ids.keys() & WORD_COLUMNS if is_typed else ():
        words = meant(corpus, column, [value.text for value in test.values])
        ids[column] = distinct(np.concatenate([ids[column], *words.values()]))
    return IdTest(ids, test.negated)


def _ids(corpus: Corpus, strings: Strings, values: Iterable[Value], column: str = "") -> Ints:
    is_word = column in WORD_COLUMNS
    found = [np.empty(0, np.int32)]
    for value in values:
        ids = _matching(strings, value)
        if value.is_expression:
            found.append(ids)
            continue
        if not is_word and not len(ids):  # pos=noun, rel=OBJ
            ids = _matching(strings, value._replace(text=value.text.swapcase()))
        # As typed first, since slots such as ⟨NUM⟩ are not folded.
        if is_word and not len(ids) and (folded := fold(value.text, corpus.unit)) != value.text:
            ids = _matching(strings, value._replace(text=folded))
        if is_word and not len(ids) and FIGURE in value.text:
            ids = ids_with_figure(strings, value.text)
        found.append(ids)
        for name in other_names(corpus, column, [value.text])[value.text] if not len(ids) else ():
            found.append(_matching(strings, Value(name)))
    return distinct(np.concatenate(found))


def _matching(strings: Strings, value: Value) -> Ints:
    if not (value.any_start or value.any_end or value.is_expression):
        id = strings.find(value.text)
        return np.array([id] * (id >= 0), np.int32)
    # Each entry and contrast asks again for the wildcards of the sketch grammar.
    known = strings.cached(_wildcards)
    if (ids := known.get(value)) is None:
        if len(known) >= _KEPT_WILDCARDS:
            known.clear()
        ids = known[value] = _holding(strings, value)
    return ids


def _wildcards(strings: Strings) -> dict[Value, Ints]:
    return {}


def _holding(strings: Strings, value: Value) -> Ints:
    if value.is_expression:
        from colloc_fast.search.expressions import matching

        return matching(value.text, strings)
    return ranges_holding(*strings.buffers, value.text.encode(), value.any_start, value.any_end)


def bases(corpus: Corpus) -> Coded:
    """For each lemma, the head noun if it is a compound (向上 for 精度向上), and else itself."""
    return corpus.cached(_bases)


def _bases(corpus: Corpus) -> Coded:
    lemmas = corpus.coded("lemma")
    names = lemmas.values.tolist()
    if corpus.unit == "bunsetsu":
        for lemma, noun in _head_nouns(corpus, number(lemmas.ids)[1]):
            if noun and names[lemma].endswith(noun):
                names[lemma] = noun
    ids: dict[str, int] = {}
    of_lemma = np.array([ids.setdefault(name, len(ids)) for name in names], np.int32)
    return Coded(of_lemma, Strings.of(ids))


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
