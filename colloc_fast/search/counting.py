"""How often a query is used: in all, by what fills its slots, and by metadata."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, count_distinct, number, pack, run_starts
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.memory import uncollected
from colloc_fast.corpus.index.extras import SOUGHT, restored
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.results.frames import Table
from colloc_fast.search.advice import why_nothing
from colloc_fast.search.binding import Search
from colloc_fast.search.groups import group_documents
from colloc_fast.search.labels import alphabetical, present
from colloc_fast.search.query import Phrase, Query, fillings, on_column
from colloc_fast.search.words import EXACT, meanings

IN_COMPOUNDS = "in_compounds_1"  # an index keeps the uses in all of its headwords


class Count(NamedTuple):
    """A row of `count`. Its `query` finds its uses, in the documents that have its `value`."""

    text: str  # the fillers or, with no slot, the field's value or the query
    uses: int
    documents: int
    per_million: float  # nodes of the corpus, or of the documents with that value
    query: str  # finds these uses, among the documents with that value
    value: str  # of the field, if there is one


class Tally(NamedTuple):
    """The rows of `count` as a stream. A word list may have millions, too many to keep."""

    cells: Iterator[tuple[str, int, int, float, str, str]]
    columns: tuple[str, ...]
    uses: Integers  # of each row
    why_empty: str


@uncollected()
def count(
    corpus: Corpus,
    query: str | Query,
    *,
    by: str | None = None,
    period: str | int | None = None,
    label: LabelKind | None = None,
    ordered: bool = False,
    max_steps: int | None = None,
    top: int | None = None,
) -> Table[Count]:
    """One row, or one for each filler of the slots and each value of the field `by`.

    The commonest come first, but numbers and dates keep their order, and can be grouped by
    `period`. Fillers are lemmas, unless `label` names another column. With no slot, a value that
    has no use gets its row too. The other arguments are those of `find`.
    """
    found = tally(corpus, query, by, period, label, ordered, max_steps, top)
    rows = map(partial(tuple.__new__, Count), found.cells)  # with no Python code to run for each
    return Table(rows, found.columns, found.why_empty)


def tally(
    corpus: Corpus,
    query: str | Query,
    by: str | None,
    period: str | int | None,
    label: LabelKind | None,
    ordered: bool,
    max_steps: int | None = None,
    top: int | None = None,
) -> Tally:
    if period and by is None:
        raise CollocError(
            f"{argument('period')} groups the values of a field; add {argument('by')}"
        )
    search = Search(corpus, query, label=label, ordered=ordered, max_steps=max_steps)
    listed = label or present(corpus, "lemma", or_else=corpus.label_kind)[0]
    column = search.prefix + ("upos" if search.prefix and listed == "pos" else listed)
    uses, documents, *fillers = _occurrences(search, column)
    values, is_series = [""], False
    sizes: Integers = np.array([corpus.node_count])
    groups: Integers = np.zeros(len(uses), np.int32)
    if by is not None:
        values, places, of_document, sizes, _ = group_documents(corpus, by, period)
        groups, is_series = of_document[documents], bool(places)
    if fillers:
        rows, first = number(*[groups] * (by is not None), *fillers)
        row_groups, fillers = groups[first], [ids[first] for ids in fillers]
    else:
        row_groups, rows = np.arange(len(values)), groups
    # Two slots can have millions of rows, so only those that are asked for get their words.
    totals = count_distinct(rows, uses, len(row_groups))
    rank = (row_groups.astype(np.int64) << 32) * is_series - totals
    kept = np.flatnonzero(rank <= np.sort(rank)[:top][-1:]) if top else np.arange(len(rank))
    keys = [alphabetical(corpus.values(column), ids[kept]) for ids in fillers]
    kept = kept[np.lexsort([row_groups[kept], *reversed(keys), rank[kept]])[:top]]
    words = [corpus.values(column).take(ids[kept]) for ids in fillers]
    exact = on_column(search.query, label) if label else search.query
    row_values = [values[group] for group in row_groups[kept].tolist()]
    unfilled = row_values if by is not None else [str(query)] * len(kept)
    cells = zip(
        map(" ".join, zip(*words, strict=True)) if words else unfilled,
        totals[kept].tolist(),
        count_distinct(rows, documents, len(totals))[kept].tolist(),
        (totals[kept] / (np.maximum(sizes[row_groups[kept]], 1) / 1e6)).tolist(),
        fillings(exact, listed, words) if words else [str(exact)] * len(kept),
        row_values,
        strict=True,
    )
    columns = Count._fields if by is not None else Count._fields[:-1]
    return Tally(cells, columns, totals[kept], "" if len(uses) else why_nothing(search))


def alone_and_in_compounds(corpus: Corpus, word: str, in_all: int = 0) -> tuple[int, int] | None:
    """A Japanese word's uses as a node's lemma, and in all, if compounds make these differ."""
    if corpus.unit != "bunsetsu" or not corpus.has("lemma", "token_form"):
        return None
    for meaning in meanings(corpus, word, by_reading=False)[:1]:
        text = meaning.lemma if word.startswith(EXACT) else word
        kept = corpus.cached(restored, IN_COMPOUNDS)
        if kept and not in_all and (at := kept[SOUGHT].find(text)) >= 0:
            in_all = int(kept["uses"][at])
        if (in_all := in_all or count(corpus, Phrase((text,)))[0].uses) > meaning.uses:
            return meaning.uses, in_all
    return None


def _occurrences(search: Search, column: str) -> list[Integers]:
    """For each way to fill the slots: the use's number, its document, and each filler's id."""
    slots, found = search.query.slot_count, 0
    batches: list[list[Integers]] = [[np.empty(0, np.int32)] * (2 + slots)]
    for _, part, matcher in search.batches():
        sentences, tops, *places = (matcher.fillers() if slots else matcher.uses()).T
        uses = run_starts(pack(sentences, tops)).cumsum(dtype=np.int32) + found
        found, starts = uses.max(initial=found), search.starts(part).take(sentences)
        fillers = (part.coded(column).ids.take(starts + own) for own in places[:slots])
        batches.append([uses, part.documents.take(sentences), *fillers])
    return [np.concatenate(own) for own in zip(*batches, strict=True)]
