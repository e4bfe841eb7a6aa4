"""Lemmas that a parser standardises, printed as the corpus most often spells them.

わかる and 分かる are one lemma, but a standard spelling is often one that nobody writes: 為る.
Where the two differ, or a token has a reading, a reader's label has four fields between tabs: the
start of a compound, and the rest as written, in its standard, and in kana. Once the whole corpus
is there, each lemma gets its commonest spelling. The labels move to a column of their own, with
that as a fifth field, so that corpora can be joined and any spelling looked up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar, cast

from colloc_fast.common.lazy import np
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import SPELLINGS, Coded, Strings
from colloc_fast.corpus.store import Change, Overlay, Recoded
from colloc_fast.corpus.tree_view import TreeView

if TYPE_CHECKING:
    from colloc_fast.common.arrays import Ints

View = TypeVar("View", bound=TreeView)
Fields = tuple[str, str, str]  # a label's standard spelling, written one and reading
Tally = Counter[tuple[str, str]]  # of standard and written spellings


def as_read(corpus: View) -> View:
    """With the readers' labels for lemmas."""
    changes: dict[str, Change] = {}
    for lemma, spelling in SPELLINGS.items():
        if spelling in corpus.columns:
            changes |= {lemma: spelling, spelling: None}
    return replace(corpus, columns=Overlay(corpus.columns, changes)) if changes else corpus


def standardised(corpus: TreeView) -> list[str]:
    """The columns of lemmas in which some word is not written as its standard."""
    columns = as_read(corpus).columns
    lemmas = (name for name in SPELLINGS if name in columns)
    return [name for name in lemmas if b"\t" in bytes(columns.vocabulary(name).buffers[0])]


def tally(corpus: TreeView, column: str) -> Tally:
    read = as_read(corpus)
    return _tally(_fields(read.values(column)), read.frequencies(column).tolist())


def _tally(fields: list[Fields], frequencies: list[int]) -> Tally:
    counts: dict[tuple[str, str], int] = {}
    for own, uses in zip(fields, frequencies, strict=True):
        counts[own[:2]] = counts.get(own[:2], 0) + uses
    return Tally(counts)


def commonest(counts: Tally) -> dict[str, str]:
    """The spelling of each standard that has several.

    If two want one, the rarer keeps its standard: 要る is not 居る, though both are written いる.
    But a standard that is that very spelling shares it, for 物 written もの is the lemma もの.
    """
    from colloc_fast.languages.japanese import is_potential, modernised

    varied = {standard for standard, written in counts if standard != written}
    votes = Tally()
    for (standard, written), uses in counts.items():
        if standard in varied:
            votes[standard, modernised(standard, written)] += uses
    names, taken = dict[str, str](), set[str]()
    for *_, standard, written in sorted((is_potential(*p), -n, *p) for p, n in votes.items()):
        if standard not in names:
            names[standard] = standard if written in taken else written
            taken |= {written} - {standard}
    return names


def printed(corpus: View, names: Mapping[str, Mapping[str, str]] | None = None) -> View:
    """With these spellings for each column's lemmas, or else its own commonest."""
    read, changes = as_read(corpus), dict[str, Change]()
    for column in standardised(corpus) if names is None else names:
        labels = read.values(column)
        ids, fields = _changing(labels, names[column] if names else ())
        uses = [] if names else read.frequencies(column)[ids].tolist()
        chosen = names[column] if names else commonest(_tally(fields, uses))
        lemmas = [chosen.get(own[0], own[0]) for own in fields]
        for name, new in (column, lemmas), (SPELLINGS[column], map(_spelling, fields, lemmas)):
            changes[name] = Recoded(column, _replaced(labels, ids, new))
    return replace(read, columns=Overlay(read.columns, changes)) if changes else corpus


def printed_like(corpus: View, other: TreeView) -> View:
    """With the other's spelling of each lemma that both have, so that their labels compare."""
    if "spelling" not in {*other.columns, *corpus.columns}:
        return corpus
    names = {}
    for each in as_read(cast(TreeView, corpus)), as_read(other):
        for label, own in zip(each.values("lemma"), _fields(each.values("lemma")), strict=True):
            names[own[0]] = label.rpartition("\t")[2]
    return printed(corpus, {"lemma": names})


def _changing(labels: Strings, standards: Iterable[str]) -> tuple[Ints, list[Fields]]:
    """The labels with fields, and those that are a standard. Most need never be decoded."""
    tabs = np.flatnonzero(labels.data == ord("\t"))
    has_fields = np.diff(tabs.searchsorted(labels.offsets)) > 0
    fields = _fields(labels.take(ids := np.flatnonzero(has_fields)))
    sought, table = Strings.of({*standards, *(own[0] for own in fields)}), StringTable()
    table.add(sought, np.arange(len(sought), dtype=np.int32))
    bare = np.flatnonzero((table.find(labels) >= 0) & ~has_fields)
    return np.append(ids, bare).astype(np.int32), fields + _fields(labels.take(bare))


def _fields(labels: Strings) -> list[Fields]:
    return [
        (own[0] + own[2], own[0] + own[1], own[3])
        if len(own := label.split("\t")) > 3 and (own[0] or own[1])
        else (label, label, "")
        for label in labels
    ]


def _spelling(fields: Fields, name: str) -> str:
    standard, written, reading = fields
    if standard == written == name:
        return f"{name}\t\t\t{reading}\t{name}" if reading else name
    return f"\t{written}\t{standard}\t{reading}\t{name}"


def _replaced(labels: Strings, ids: Ints, new: Iterable[str]) -> Coded:
    places, table = np.arange(len(labels), dtype=np.int32), StringTable()
    places[ids] = len(labels) + np.arange(len(ids))
    return Coded(table.add(Strings.joined([labels, Strings.of(new)]), places), table.strings())
