"""New labels for words: a slot for an open part of speech, or a class from a table."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from typing import cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import RELABELLING, SPELLINGS, Coded, Column, Strings
from colloc_fast.corpus.tree_view import TreeView, Unit, fold
from colloc_fast.corpus.views._respell import respell
from colloc_fast.corpus.views.classes import WITHIN_TERM, Classes, read_classes, term_heads
from colloc_fast.files.inputs import PathName
from colloc_fast.languages.tables import JAPANESE_TAGS, PENN_TAGS

UNIVERSAL_TAGS = {*PENN_TAGS.values(), *JAPANESE_TAGS.values(), "X"}
_NOMINAL = ("NOUN", "PROPN", "X")
_TOKEN_TAGS = ("token_upos", "token_xpos")
Names = NDArray[np.int32]  # for each node or token, the place of its new name, or -1


def slot(name: str) -> str:
    return f"⟨{name}⟩"


def open_tags(corpus: TreeView) -> set[str]:
    """The parts of speech that are slots in the corpus's labels."""
    labels = bytes(corpus.vocabulary.data).decode()
    if not (names := set(re.findall("⟨([^⟨⟩]+)⟩", labels))):
        return names
    own = corpus.values("token_xpos").tolist() if corpus.has("token_xpos") else []
    return names & {*UNIVERSAL_TAGS, *map(_main_tag, own)}


def fold_around_slots(text: str, unit: Unit) -> str:
    """As `fold`, but ⟨NUM⟩ keeps its capitals."""
    parts = re.split("(⟨[^⟨⟩]*⟩)", text)
    parts[::2] = (fold(part, unit) for part in parts[::2])
    return "".join(parts)


def new_labels(
    corpus: TreeView, tags: list[str], classes: PathName | Mapping[str, str] | None
) -> dict[str, Callable[[], Column]]:
    """What makes each column that changes. A word's class comes before its part of speech."""
    table = Classes(classes or {}) if isinstance(classes, Mapping | None) else read_classes(classes)
    if not tags and not table.of_word:
        return {}
    relabelling = _Relabelling(corpus, tags, table)
    labels = {"form", "lemma", corpus.label_kind} & corpus.columns.keys()
    changes: dict[str, Callable[[], Column]]
    changes = {name: partial(relabelling.labels, name) for name in labels}
    if corpus.unit == "words" and "pos" in changes and corpus.has("upos"):
        changes["upos"] = partial(relabelling.labels, "upos")  # a test on pos reads both
    if corpus.has(*RELABELLING):
        changes["token_lemma"] = relabelling.token_lemmas
    for lemma in changes.keys() & SPELLINGS.keys():
        if SPELLINGS[lemma] in corpus.columns:
            changes[lemma] = cache(changes[lemma])
            changes[SPELLINGS[lemma]] = partial(_spellings, corpus, lemma, changes[lemma])
    if table.of_word:
        changes["class"] = relabelling.classes
    return changes


def _spellings(corpus: TreeView, column: str, relabelled: Callable[[], Column]) -> Coded:
    """A lemma that keeps its label keeps its other spellings."""
    (old, names), (new, labels) = corpus.coded(column), cast(Coded, relabelled())
    is_kept = _numbered(labels).find(names)[old] == new
    return _renamed(corpus.coded(SPELLINGS[column]), np.where(is_kept, -1, new), labels)


class _Relabelling:
    def __init__(self, corpus: TreeView, tags: list[str], table: Classes) -> None:
        self._corpus, self._is_hierarchy = corpus, table.is_hierarchy
        by_token = corpus.unit == "bunsetsu"
        self._tag_columns = _TOKEN_TAGS if by_token else ("upos", "pos")
        self._tags = {(tag := self._known(given)): slot(tag) for given in tags}
        self._table = {
            fold(word, corpus.unit): slot(name) if table.is_hierarchy else name
            for word, name in table.of_word.items()
            if name
        }
        for label in (
            corpus.values("spelling") if self._table and "spelling" in corpus.columns else ()
        ):
            *fields, lemma = label.split("\t")
            for word in filter(self._table.__contains__, fields[1:3]):  # as written, or standard
                self._table.setdefault(lemma, self._table[word])
        self._names = list(dict.fromkeys([*self._table.values(), *self._tags.values()]))
        self._places = {name: at for at, name in enumerate(self._names)}

    def _known(self, tag: str) -> str:
        universal, own = (self._corpus.values(name) for name in self._tag_columns)
        known = dict.fromkeys([*universal, *(_main_tag(value) for value in own)])
        if tag not in known and tag.upper() not in {*known, *UNIVERSAL_TAGS}:
            raise CollocError(
                f"{argument('open')}: no word is tagged {tag!r}; "
                f"the tags are {', '.join(filter(None, known))}"
            )
        return tag if tag in known else tag.upper()

    def _by_class(self, columns: list[str]) -> Names:
        """By the first of these columns in which the table has the word."""
        words = Strings.of(self._table)
        places = np.array([self._places[name] for name in self._table.values()] + [-1], np.int32)
        listed = _numbered(words)
        present = [name for name in columns if self._corpus.has(name)]
        coded = (self._corpus.coded(name) for name in present or [self._corpus.label_kind])
        found = [places[listed.find(values)][ids] for ids, values in coded]
        if not self._is_hierarchy or not self._corpus.has("upos"):
            return _first(found)
        is_token = columns[0].startswith("token_")
        if self._corpus.unit == "words":
            terms = dict(zip(self._table, places.tolist(), strict=False))
            heads = term_heads(self._corpus, terms)
            found = [heads, np.where(heads == WITHIN_TERM, -1, _first(found))]
        # The metals Be, In and lead are not the words be, in and to lead.
        ids, tags = self._corpus.coded("token_upos" if is_token else "upos")
        return np.where(np.array([tag in _NOMINAL for tag in tags], bool)[ids], _first(found), -1)

    def _by_tag(self, columns: tuple[str, str]) -> Names:
        found = []
        own = {tag: name for tag, name in self._tags.items() if tag not in UNIVERSAL_TAGS}
        for column, tags in zip(columns, (self._tags, own), strict=True):
            ids, values = self._corpus.coded(column)
            slots = [tags.get(_main_tag(value), "") for value in values]
            found.append(np.array([self._places.get(name, -1) for name in slots], np.int32)[ids])
        return _first(found)

    @cached_property
    def _node_classes(self) -> Names:
        return self._by_class(["form", "lemma"])

    @cached_property
    def _token_classes(self) -> Names:
        """By form alone: the lemma in place of 読み in 読み始めた would be no word."""
        return self._by_class(["token_form"])

    def _token_places(self, column: str) -> NDArray[np.int64]:
        """A column of the nodes' tokens, as places in the corpus."""
        corpus = self._corpus
        origins = np.repeat(corpus.numbers("token_start")[:-1], np.diff(corpus.sentence_start))
        return np.asarray(origins + corpus.numbers(column))

    def _holds_class_token(self) -> NDArray[np.bool_]:
        before = np.append(0, np.cumsum(self._token_classes >= 0))
        first, stop = map(self._token_places, ("first_token", "stop_token"))
        return np.asarray(before[stop] > before[first])

    def labels(self, name: str) -> Coded:
        corpus, names = self._corpus, Strings.of(self._names)
        old, found = corpus.coded(name), [self._node_classes] if self._table else []
        if corpus.unit == "bunsetsu" and name != "pos" and corpus.has("token_form"):
            by_token = [self._token_classes] if self._table else []
            by_token += [self._by_tag(self._tag_columns)] if self._tags else []
            old = respell(corpus, name, _first(by_token), names)
            if self._table and name == "form":  # 子供だ becomes 子どもだ, and keeps its だ
                found = [np.where(self._holds_class_token(), self._by_class(["form"]), found[0])]
        elif corpus.unit != "bunsetsu" and self._tags:
            found.append(self._by_tag(self._tag_columns))
        return _renamed(old, _first(found), names) if found else old

    def token_lemmas(self) -> Coded:
        """Forms stay, so that a phrase finds a word both as written and by its new label."""
        corpus, found = self._corpus, []
        if self._table and corpus.unit == "words":
            found.append(np.full(corpus.numbers("token_start")[-1], -1, np.int32))
            found[0][self._token_places("first_token")] = self._node_classes
        elif self._table:
            found.append(self._by_class(["token_form", "token_lemma"]))
        found += [self._by_tag(_TOKEN_TAGS)] if self._tags else []
        names = Strings.of(fold_around_slots(name, corpus.unit) for name in self._names)
        return _renamed(corpus.coded("token_lemma"), _first(found), names)

    def classes(self) -> Coded:
        bare = [name.removeprefix("⟨").removesuffix("⟩") for name in self._names]
        table = StringTable()
        ids = table.add(Strings.of(["", *bare]), np.arange(len(bare) + 1, dtype=np.int32))
        return Coded(ids[self._node_classes + 1], table.strings())


def _renamed(old: Coded, new: Names, names: Strings) -> Coded:
    table = _numbered(old.values)
    ids = table.add(names, np.arange(len(names), dtype=np.int32))
    return Coded(np.where(new < 0, old.ids, ids[new]), table.strings())


def _main_tag(tag: str) -> str:
    return tag.partition("-")[0] or tag


def _numbered(strings: Strings) -> StringTable:
    table = StringTable()
    table.add(strings, np.arange(len(strings), dtype=np.int32))
    return table


def _first(choices: list[Names]) -> Names:
    return reduce(lambda chosen, other: np.where(chosen < 0, other, chosen), choices)
