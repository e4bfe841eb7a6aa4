"""The collocations of a corpus: the whole path from trees to ranked rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.salience import salience
from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import argument
from colloc_fast.common.threads import job_count, meanwhile
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining import core
from colloc_fast.mining._content import content_votes
from colloc_fast.mining._listing import Printer
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, prune
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.selection import Selection, count_patterns, select, table_room
from colloc_fast.mining.settings import SCORES, Settings
from colloc_fast.results.frames import Table
from colloc_fast.wording.occurrences import locate
from colloc_fast.wording.spellings import Spellings, Wordings, find_wordings
from colloc_fast.wording.uses import Uses

DEFAULTS = Settings()


class Collocation(NamedTuple):
    """A row of `mine`. `text` is its commonest wording; docs/method.md defines the scores."""

    text: str
    count: int  # type: ignore[assignment]  # hides tuple.count
    assoc: float
    size: int
    pattern: str
    documents: int
    log_dice: float
    log_likelihood: float
    uses: int
    salience: float


class Collocations(Table[Collocation]):
    """Best first. If there are none, `why_empty` says what to change."""

    ids: NDArray[np.intp]  # from `rank`: each row's place in the selection

    def __init__(self, rows: Iterable[Collocation] = (), why_empty: str = "") -> None:
        super().__init__(rows, Collocation._fields, why_empty)


@dataclass(frozen=True, eq=False)
class Usage:
    """All that `rank` needs from a corpus. Those of shards that share no document add up."""

    wordings: Wordings
    content_votes: NDArray[np.int64]  # by rank: a label's content nodes, less its others
    unsplit: Counter[str]  # for the core selection

    @property
    def is_content(self) -> NDArray[np.bool_]:
        return self.content_votes > 0


def mine(
    corpus: Corpus,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> Collocations:
    """The corpus's collocations. The result does not depend on `jobs`, the number of threads."""
    settings, jobs = settings.over(DEFAULTS), job_count(jobs)
    alphabet, selection = select_patterns(corpus, settings, jobs, progress)
    usage = count_wordings(corpus, alphabet, selection.patterns, settings, jobs, progress)
    with progress_bar("Ranking", show=progress):
        return rank(selection, usage, alphabet, settings)


def select_patterns(
    corpus: Corpus, settings: Settings, jobs: int, progress: bool = False
) -> tuple[Alphabet, Selection]:
    """The closed and maximal patterns."""
    alphabet, forest = prune(corpus, settings, jobs, progress=progress)
    guard = Guard(corpus, forest, settings, table_room())
    count_subset = partial(
        count_patterns, forest, settings=settings, jobs=jobs, progress=progress, guard=guard
    )
    return alphabet, select(count_subset, forest.corpus_edges, settings, jobs, progress)


def promising(
    selection: Selection, votes: NDArray[np.int64], alphabet: Alphabet, settings: Settings
) -> Selection:
    """Without those that no wording could save. Most uses are of such a word and its particle."""
    if settings.select != "core":
        return selection
    may_pass = core.has_enough_words(selection.patterns, alphabet, votes > 0, np.ones(1, bool))
    return selection.take(np.flatnonzero(may_pass)) if may_pass.any() else selection


def count_wordings(
    corpus: Corpus,
    alphabet: Alphabet,
    patterns: PatternSet,
    settings: Settings,
    jobs: int,
    progress: bool = False,
    shard: tuple[int, int] | None = None,
    located: Iterable[Uses] | None = None,
) -> Usage:
    """How a corpus uses these patterns. For a shard of one, see `find_wordings`."""
    is_core = settings.select == "core"
    as_written = is_core and core.is_quoted(corpus)
    await_votes = meanwhile(lambda: content_votes(corpus, alphabet), jobs)
    occurrences = located or locate(
        corpus, alphabet, patterns, ordered=settings.ordered, jobs=jobs, progress=progress
    )
    return Usage(
        find_wordings(
            corpus,
            occurrences,
            len(patterns),
            jobs,
            as_written=as_written,
            shape=settings.shape_tags,
            shard=shard,
        ),
        await_votes(),
        core.count_unsplit(corpus, alphabet, patterns) if is_core else Counter(),
    )


def rank(
    selection: Selection, usage: Usage, alphabet: Alphabet, settings: Settings
) -> Collocations:
    """Apply the filters that come after judging, and sort."""
    spellings = usage.wordings.spellings.commonest()
    texts = spellings.shown()
    keep, why_empty = np.ones(len(texts), bool), ""
    for passes, reason in _filters(selection, usage, alphabet, settings, spellings, texts):
        keep &= passes
        if not keep.any():
            why_empty = why_empty or reason

    spread, columns = usage.wordings.spread, dict(zip(SCORES, selection.scores.T, strict=True))
    columns |= {
        "count": selection.counts,
        "size": selection.patterns.sizes(),
        "documents": spread.documents,
        "uses": spread.uses,
        "salience": salience(selection, spread, spellings, alphabet, usage.content_votes),
    }
    print_patterns = partial(Printer(alphabet).texts, selection.patterns)
    order = _best_first(np.flatnonzero(keep), columns, texts, print_patterns, settings.sort)
    cells = {name: column[order].tolist() for name, column in columns.items()}
    cells |= {"text": texts.take(order).tolist(), "pattern": print_patterns(order)}
    rows = zip(*(cells[name] for name in Collocation._fields), strict=True)
    # As Collocation._make, but with no Python code to run for each row.
    ranked = Collocations(map(partial(tuple.__new__, Collocation), rows), why_empty)
    ranked.ids = order
    return ranked


def _filters(
    selection: Selection,
    usage: Usage,
    alphabet: Alphabet,
    settings: Settings,
    spellings: Spellings,
    texts: Strings,
) -> Iterator[tuple[NDArray[np.bool_] | bool, str]]:
    """Which patterns pass each filter, and what to say if it leaves none."""
    # At 1, every phrase competes with its one-off extensions, which nearly always win.
    change = f"{'raise' if settings.min_count == 1 else 'lower'} {argument('min_count')}"
    if selection.any_frequent:
        advice = f"{change}, or lower {argument('margin')} or {argument('min_size')}"
        yield True, f"no frequent pattern of that size passes the tests; {advice}"
    elif settings.min_count > 1:
        yield True, f"no two linked nodes occur {settings.min_count} times; {change}"
    else:
        yield True, "no two nodes of the corpus are linked"
    patterns, gapped = selection.patterns, spellings.gapped
    if settings.select == "core":
        wordings = list(zip(spellings.labels, texts, strict=True))
        enough = core.has_enough_words(patterns, alphabet, usage.is_content, gapped)
        split = core.is_split_word(
            patterns, selection.counts, usage.is_content, wordings, usage.unsplit
        )
        advice = f"{change} or use {argument('select', 'paper')}"
        yield enough & ~split, f"none has enough content words; {advice}"
    if settings.gapped:
        yield gapped, f"none has a gap; {change} or drop {argument('gapped', True)}"
    if settings.shape:
        is_shaped = 2 * usage.wordings.spread.shaped > selection.counts.astype(np.int64)
        yield is_shaped, f"none has that shape; {change} or change {argument('shape')}"
    yield (
        usage.wordings.spread.documents >= settings.min_docs,
        f"none is in {settings.min_docs} documents; lower {argument('min_docs')}",
    )


def _best_first(
    ids: NDArray[np.intp],
    columns: Mapping[str, NDArray[Any]],
    texts: Strings,
    print_patterns: Callable[[NDArray[np.intp]], list[str]],
    sort: str,
) -> NDArray[np.intp]:
    """By one column, then count, text and pattern. Scores that differ only by rounding are ties."""
    keys = [~columns["count"]]
    if sort != "count":
        keys.append(-columns[sort].round(9))
    ids = ids[np.lexsort([key[ids] for key in keys])]
    starts_run = np.ones(len(ids) + 1, bool)
    starts_run[1:-1] = np.any([key[ids[1:]] != key[ids[:-1]] for key in keys], axis=0)
    places = np.flatnonzero(~(starts_run[:-1] & starts_run[1:]))  # of the rows that are tied
    runs, tied = np.cumsum(starts_run)[places], ids[places]
    rows = zip(runs.tolist(), texts.take(tied), print_patterns(tied), tied.tolist(), strict=True)
    ids[places] = [row[-1] for row in sorted(rows)]
    return ids
