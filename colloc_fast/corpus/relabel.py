"""New labels for words: a slot for an open part of speech, or a class from a table."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial, reduce

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import CollocError, InputError, argument
from colloc_fast.common.inputs import PathName, input_name
from colloc_fast.corpus._respell import respell
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import RELABELLING, Coded, Column, Strings
from colloc_fast.corpus.view import TreeView, Unit, fold
from colloc_fast.languages.tables import JAPANESE_TAGS, PENN_TAGS

UNIVERSAL_TAGS = {*PENN_TAGS.values(), *JAPANESE_TAGS.values(), "X"}
_TOKEN_TAGS = ("token_upos", "token_xpos")
Names = NDArray[np.int32]  # for each node or token, the place of its new name, or -1


def slot(name: str) -> str:
    return f"⟨{name}⟩"


def fold_around_slots(text: str, unit: Unit) -> str:
    """As `fold`, but ⟨NUM⟩ keeps its capitals."""
    parts = re.split("(⟨[^⟨⟩]*⟩)", text)
    parts[::2] = (fold(part, unit) for part in parts[::2])
    return "".join(parts)


def new_labels(
    corpus: TreeView, tags: list[str], classes: PathName | Mapping[str, str] | None
) -> dict[str, Callable[[], Column]]:
    """What makes each column that changes. A word's class comes before its part of speech."""
    table = classes if isinstance(classes, Mapping) else read_classes(classes) if classes else {}
    if not tags and not table:
        return {}
    relabelling = _Relabelling(corpus, tags, table)
    labels = {"form", "lemma", corpus.label_kind} & corpus.columns.keys()
    changes: dict[str, Callable[[], Column]]
    changes = {name: partial(relabelling.labels, name) for name in labels}
    if corpus.unit == "words" and "pos" in changes and "upos" in corpus.columns:
        changes["upos"] = partial(relabelling.labels, "upos")  # a test on pos reads both
    if all(name in corpus.columns for name in RELABELLING):
        changes["token_lemma"] = relabelling.token_lemmas
    if table:
        changes["class"] = relabelling.classes
    return changes


class _Relabelling:
    def __init__(self, corpus: TreeView, tags: list[str], table: Mapping[str, str]) -> None:
        self._corpus = corpus
        by_token = corpus.unit == "bunsetsu"
        self._tag_columns = _TOKEN_TAGS if by_token else ("upos", "pos")
        self._tags = {(tag := self._known(given)): slot(tag) for given in tags}
        self._table = {fold(word, corpus.unit): name for word, name in table.items() if name}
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
        present = [name for name in columns if name in self._corpus.columns]
        coded = (self._corpus.coded(name) for name in present or [self._corpus.label_kind])
        return _first([places[listed.find(values)][ids] for ids, values in coded])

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

    def _holds_class_token(self) -> NDArray[np.bool_]:
        corpus, before = self._corpus, np.append(0, np.cumsum(self._token_classes >= 0))
        origins = np.repeat(corpus.numbers("token_start")[:-1], np.diff(corpus.sentence_start))
        first, stop = (origins + corpus.numbers(end) for end in ("first_token", "stop_token"))
        return np.asarray(before[stop] > before[first])

    def labels(self, name: str) -> Coded:
        corpus, names = self._corpus, Strings.of(self._names)
        old, found = corpus.coded(name), [self._node_classes] if self._table else []
        if corpus.unit == "bunsetsu" and name != "pos" and "token_form" in corpus.columns:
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
        found = [self._by_class(["token_form", "token_lemma"])] if self._table else []
        found += [self._by_tag(_TOKEN_TAGS)] if self._tags else []
        names = Strings.of(fold_around_slots(name, self._corpus.unit) for name in self._names)
        return _renamed(self._corpus.coded("token_lemma"), _first(found), names)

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


def read_classes(path: PathName) -> dict[str, str]:
    """Each word's class, from a table of the two or from what `taxonomy export` writes."""
    from colloc_fast.corpus.tables import read_table

    rows = read_table(path)
    header = [title.lower() for title in rows[0]]
    if len(rows) == 1 and header[:2] in (["word", "class"], ["hyponym", "hypernym"]):
        raise InputError(f"{input_name(path)}: the table has a header, but no words")
    if header[:2] == ["hyponym", "hypernym"]:
        return _hierarchy_classes([dict(zip(header, row, strict=False)) for row in rows[1:]])
    if "word" in header and "class" in header:
        places = header.index("word"), header.index("class")
        rows = [[row[at] for at in places if at < len(row)] for row in rows[1:]]
    classes: dict[str, str] = {}
    for row in rows:
        if len(row) < 2 or not all(row[:2]):
            raise InputError(
                f"{input_name(path)}: the row {' '.join(row)!r} needs two cells, a word and a class"
            )
        if classes.setdefault(row[0], row[1]) != row[1]:
            raise InputError(
                f"{input_name(path)}: {row[0]} is in both {classes[row[0]]} and {row[1]}; keep one"
            )
    return classes


def _hierarchy_classes(edges: list[dict[str, str]]) -> dict[str, str]:
    """The root, if there is just one, or else each word's best-attested hypernym."""
    edges = [edge for edge in edges if edge.get("hyponym") and edge.get("hypernym")]
    roots = {edge["hypernym"] for edge in edges} - {edge["hyponym"] for edge in edges}
    root = roots.pop() if len(roots) == 1 else None

    def documents(edge: dict[str, str]) -> int:
        return int(count) if (count := edge.get("documents", "")).isdecimal() else 0

    classes: dict[str, str] = {}
    for edge in sorted(edges, key=documents, reverse=True):
        classes.setdefault(edge["hyponym"].lower(), slot(root or edge["hypernym"]))
    return classes
