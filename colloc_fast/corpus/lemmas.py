"""Lemmas that a parser standardises, printed as the corpus most often spells them.

わかる and 分かる are one lemma, but a standard spelling is often one that nobody writes: 為る.
Where the two differ, or a token has a reading, a reader's label has four fields between tabs: the
start of a compound, and the rest as written, in its standard, and in kana. Once the whole corpus
is there, each lemma gets its commonest spelling. The labels move to a column of their own, with
that as a fifth field, so that corpora can be joined and any spelling looked up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar, cast

from colloc_fast.common.lazy import np
from colloc_fast.corpus.columns import SPELLINGS, Coded, Strings
from colloc_fast.corpus.store import Change, Overlay, Recoded
from colloc_fast.corpus.tree_view import TreeView
from colloc_fast.languages.japanese import is_potential

View = TypeVar("View", bound=TreeView)
Tally = Counter[tuple[str, str]]  # of standard and written spellings


def as_read(corpus: View) -> View:
    """With the readers' labels for lemmas."""
    changes: dict[str, Change] = {}
    for lemma, spelling in SPELLINGS.items():
        if spelling in corpus.columns:
            values = corpus.values(spelling)
            same = Coded(np.arange(len(values), dtype=np.int32), values)
            changes |= {lemma: Recoded(spelling, same), spelling: None}
    return replace(corpus, columns=Overlay(corpus.columns, changes)) if changes else corpus


def standardised(corpus: TreeView) -> list[str]:
    """The columns of lemmas in which some word is not written as its standard."""
    columns = as_read(corpus).columns
    lemmas = (name for name in SPELLINGS if name in columns)
    return [name for name in lemmas if b"\t" in bytes(columns.vocabulary(name).buffers[0])]


def tally(corpus: TreeView, column: str) -> Tally:
    corpus, counts = as_read(corpus), Tally()
    for own, uses in zip(_fields(corpus, column), corpus.frequencies(column).tolist(), strict=True):
        counts[own[:2]] += uses
    return counts


def commonest(counts: Tally) -> dict[str, str]:
    """Each standard's printed spelling. Where two want the same one, the commoner gets it."""
    names, taken = dict[str, str](), set[str]()
    for standard, written in sorted(counts, key=lambda p: (is_potential(*p), -counts[p], p)):
        if standard not in names and written not in taken:
            names[standard] = written
            taken.add(written)
    return names


def printed(corpus: View, names: Mapping[str, Mapping[str, str]] | None = None) -> View:
    """With these spellings for each column's lemmas, or else its own commonest."""
    if names is None:
        names = {column: commonest(tally(corpus, column)) for column in standardised(corpus)}
    read, changes = as_read(corpus), dict[str, Change]()
    for column, chosen in names.items():
        lemmas, spellings = [], []
        for standard, written, reading in _fields(read, column):
            lemmas.append(name := chosen.get(standard, standard))
            if not standard == written == name:
                spellings.append(f"\t{written}\t{standard}\t{reading}\t{name}")
            else:
                spellings.append(f"{name}\t\t\t{reading}\t{name}" if reading else name)
        changes[column] = _recoded(column, lemmas)
        changes[SPELLINGS[column]] = _recoded(column, spellings)
    return replace(read, columns=Overlay(read.columns, changes)) if changes else corpus


def printed_like(corpus: View, other: TreeView) -> View:
    """With the other's spelling of each lemma that both have, so that their labels compare."""
    if "spelling" not in {*other.columns, *corpus.columns}:
        return corpus
    names = {}
    for each in as_read(cast(TreeView, corpus)), as_read(other):
        for label, own in zip(each.values("lemma"), _fields(each, "lemma"), strict=True):
            names[own[0]] = label.rpartition("\t")[2]
    return printed(corpus, {"lemma": names})


def _fields(corpus: TreeView, column: str) -> Iterator[tuple[str, str, str]]:
    """Each value's standard spelling, written one and reading."""
    for label in corpus.values(column):
        if label.count("\t") < 3 or label.isspace():
            yield label, label, ""
        else:
            start, written, standard, reading, *_ = label.split("\t")
            yield start + standard, start + written, reading


def _recoded(column: str, labels: list[str]) -> Recoded:
    ids: dict[str, int] = {}
    new = np.array([ids.setdefault(label, len(ids)) for label in labels], np.int32)
    return Recoded(column, Coded(new, Strings.of(ids)))
