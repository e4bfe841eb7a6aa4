"""How often a query is used: in all, by what fills its slots, and by metadata."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from colloc_fast.common.results import Table
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.matching.advice import why_nothing
from colloc_fast.matching.arrays import Integers, count_distinct, number, pack, run_starts
from colloc_fast.matching.labels import present
from colloc_fast.matching.query import Query, equals
from colloc_fast.matching.search import Search


class Count(NamedTuple):
    text: str  # the fillers or, with no slot, the field's value or the query
    uses: int
    documents: int
    per_million: float  # nodes of the corpus, or of the documents with that value
    query: str  # finds these uses, among the documents with that value
    value: str  # of the field, if there is one


def count(
    corpus: Corpus,
    query: str | Query,
    *,
    by: str | None = None,
    label: LabelKind | None = None,
    ordered: bool = False,
    max_steps: int | None = None,
    top: int | None = None,
) -> Table[Count]:
    """One row, or one for each filler of the slots and each value of the field `by`.

    The commonest come first. Fillers are lemmas, unless `label` names another column. With no
    slot, a value that has no use gets its row too. The other arguments are those of `find`.
    """
    search = Search(corpus, query, label=label, ordered=ordered, max_steps=max_steps)
    listed = label or present(corpus, "lemma", or_else=corpus.label_kind)[0]
    column = search.prefix + ("upos" if search.prefix and listed == "pos" else listed)
    uses, documents, *fillers = _occurrences(search, column)
    values, sizes = [""], np.array([corpus.node_count])
    groups: Integers = np.zeros(len(uses), np.int32)
    if by is not None:
        field = corpus.field(by)
        values, groups = field.values.tolist(), field.ids[documents]
        nodes = np.diff(corpus.sentence_start)
        sizes = np.bincount(field.ids[corpus.documents], nodes, len(values))
    if fillers:
        rows, first = number(groups, *fillers)
        row_groups = groups[first]
        words = [
            corpus.values(column).take(ids[first].astype(np.int32)).tolist() for ids in fillers
        ]
        texts = list(map(" ".join, zip(*words, strict=True)))
    else:
        row_groups = np.flatnonzero(sizes > 0 if by is not None else [True])
        rows, words = np.searchsorted(row_groups, groups), []
        texts = [values[g] if by is not None else str(query) for g in row_groups.tolist()]
    totals, spreads = (count_distinct(rows, of, len(texts)).tolist() for of in (uses, documents))
    names = [values[group] for group in row_groups.tolist()]
    million = (np.maximum(sizes[row_groups], 1) / 1e6).tolist()
    order = sorted(range(len(texts)), key=lambda row: (-totals[row], texts[row], names[row]))
    exact = search.query.on_column(label) if label else search.query
    counts = (
        Count(
            texts[row],
            totals[row],
            spreads[row],
            totals[row] / million[row],
            str(exact.filled([equals(listed, slot[row]) for slot in words])),
            names[row],
        )
        for row in order[:top]
    )
    columns = Count._fields if by is not None else Count._fields[:-1]
    return Table(counts, columns, why_empty="" if len(uses) else why_nothing(search))


def _occurrences(search: Search, column: str) -> list[Integers]:
    """For each way to fill the slots: the use's number, its document, and each filler's id."""
    slots, found = search.query.slot_count, 0
    batches: list[Integers] = [np.empty((0, 2 + slots), np.int32)]
    for _, part, matcher in search.batches():
        rows = matcher.fillers() if slots else matcher.uses()
        is_new = run_starts(pack(rows[:, 0], rows[:, 1]))
        if slots:
            rows[:, 2:] = part.coded(column).ids[search.starts(part)[rows[:, :1]] + rows[:, 2:]]
        rows[:, 1] = part.documents[rows[:, 0]]
        rows[:, 0] = found + np.cumsum(is_new)
        found += int(is_new.sum())
        batches.append(rows)
    return list(np.concatenate(batches).T)
