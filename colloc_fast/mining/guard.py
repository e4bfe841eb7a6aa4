"""Notices a search that is blowing up: warns of it, or refuses one that cannot fit in memory.

Work is counted in steps, of which a core takes some 80 million a second. No clock is read, so a
busy machine is not taken for a hard corpus.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import prod
from typing import TYPE_CHECKING, Any, NoReturn

from colloc_fast.common.console import counted, printable, warn
from colloc_fast.common.errors import LimitError, argument
from colloc_fast.common.lazy import np
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._forest import Forest
from colloc_fast.mining._table import CountTable
from colloc_fast.mining.sampling import Draw
from colloc_fast.mining.settings import Settings

if TYPE_CHECKING:
    from numpy.typing import NDArray

GRACE_STEPS = 20_000_000
STEPS_PER_EDGE = 35  # of the forest; ordinary text takes 10 to 25
# A search is slow if the work in hand would take this many graces, and that many whole searches
# of ordinary text. How much is in hand depends on how threads take turns, but is never more.
SLOW_GRACES, SLOW_SEARCHES = 8, 4
# Estimates are unbiased, so if the table fits, their ratios to its room have a product whose mean
# is at most 1. The chance that it ever reaches ODDS is then under 1 / ODDS (Ville's inequality).
ODDS = 1e6
MOST_SAMPLES, SAMPLING_STEPS = 24, 100_000_000  # for one decision
PLENTY = 1000  # a sample ends once it passes a limit by this factor; it is a floor anyway
NAMED = 3  # documents, and sentences
FEW_SENTENCES = 2000

Draws = Sequence[Draw[Any]]
Sampler = Callable[[int], Iterable[Draws]]  # for a seed, draws from the work in hand, by size


class Guard:
    """Each edge that the search takes up earns it some steps. Once those run out it is sampled.

    `room` is the memory for a ClosednessVisitor's records; None, if results are not kept.
    """

    def __init__(
        self, corpus: Corpus, forest: Forest, settings: Settings, room: int | None = None
    ) -> None:
        self._corpus, self._forest, self._settings, self._room = corpus, forest, settings, room
        self._left = self._allowance = GRACE_STEPS
        edges = sum(size for _, _, size in forest.label_ranges(sys.maxsize))
        self._slow = SLOW_GRACES * GRACE_STEPS + SLOW_SEARCHES * STEPS_PER_EDGE * edges
        self._spent = 0
        self._seeds = count()
        self._has_warned = False

    def earn(self, edges: int) -> None:
        # Savings are capped, or a blow-up late in a large corpus would go unnoticed for long.
        self._allowance = max(self._allowance, GRACE_STEPS + STEPS_PER_EDGE * edges)
        self._left = min(self._left + STEPS_PER_EDGE * edges, max(self._left, self._allowance))

    def spend(self, steps: int, sampler: Sampler) -> None:
        self._left -= steps
        self._spent += steps
        if self._left >= 0 or (self._has_warned and self._room is None):
            return
        draws = self._sample(sampler)
        cost = sum(draw.steps for draw in draws)
        if self._room is not None:
            estimates = [_table_bytes(draws)]
            while (
                1 < (odds := prod(needed / self._room for needed in estimates)) < ODDS
                and len(estimates) < MOST_SAMPLES
                and cost < SAMPLING_STEPS
            ):
                estimates.append(_table_bytes(more := self._sample(sampler)))
                cost += sum(draw.steps for draw in more)
            if odds >= ODDS:
                self._refuse(draws, sum(estimates) / len(estimates), self._room)
        self._left = max(GRACE_STEPS, self._spent // 4, 10 * cost)
        if not self._has_warned and _steps_by_size(draws).sum() > self._slow:
            self._has_warned = True
            warn(f"this search is blowing up: {_patterns(draws)} to go.\n{self._explain(draws)}")

    def _sample(self, sampler: Sampler) -> Draws:
        draws: list[Draw[Any]] = []
        steps = size = 0.0
        for level in sampler(next(self._seeds)):
            draws += level
            steps += sum(draw.weight * draw.steps for draw in level)
            size += _table_bytes(level) if self._room else 0
            if steps > PLENTY * self._slow and size >= PLENTY * (self._room or 0):
                break
        return draws

    def _refuse(self, draws: Draws, needed: float, room: int) -> NoReturn:
        raise LimitError(
            f"this search has {_patterns(draws)} to go. They would take {_roughly(needed / 1e6)} "
            f"MB or more, and there is room for {room / 1e6:,.0f}.\n{self._explain(draws)}"
        )

    def _explain(self, draws: Draws) -> str:
        """Where the work comes from, and what would help."""
        corpus = self._corpus
        sentences, shares, is_copied = _blame(self._forest, draws)
        most = int(np.searchsorted(np.cumsum(shares), 0.9)) + 1
        is_few = most <= FEW_SENTENCES
        by_document = np.bincount(corpus.documents[sentences], shares)
        documents = ", ".join(
            f"{corpus.document_names[at]} ({by_document[at]:.0%})"
            for at in np.argsort(-by_document, kind="stable")[:NAMED].tolist()
            if by_document[at] >= min(0.005, by_document.max())
        )
        if is_few:
            lines = [f"Most of the work comes from {counted(most, 'different sentence')}."]
        else:
            lines = ["The work is spread over many sentences, which have much in common."]
        lines.append(f"The documents that cause most: {documents}. The sentences:")
        lines += [f"  {_citation(corpus, at)}" for at in sentences[:NAMED].tolist()]

        in_time = np.cumsum(_steps_by_size(draws)) <= self._allowance
        remedies = [f"{argument('max_size', max(2, int(in_time.sum()) - 1))} would be quick"]
        if is_few and _are_repeats(corpus, sentences[:most], is_copied[:most]):
            remedies.insert(0, f"{argument('dedupe_near', True)} drops such repeats")
        else:
            remedies.append(f"a {argument('min_count')} above {self._settings.min_count} helps too")
        return "\n".join([*lines, "; ".join(remedies)])


def _steps_by_size(draws: Draws) -> NDArray[Any]:
    sizes = np.array([draw.size for draw in draws], np.intp)
    return np.bincount(sizes, [draw.weight * draw.steps for draw in draws])


def _table_bytes(draws: Draws) -> float:
    table, total = CountTable(0, ordered=False), 0.0
    for draw in draws:
        before = table.bytes_used
        table.add(draw.result)
        total += draw.weight * (table.bytes_used - before)
    return total


def _patterns(draws: Draws) -> str:
    return f"some {_roughly(sum(draw.weight for draw in draws))} patterns or more"


def _roughly(number: float) -> str:
    return f"{float(f'{number:.1g}'):,.0f}" if number < 1e15 else f"{number:.0e}"


def _blame(
    forest: Forest, draws: Draws
) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.bool_]]:
    """Sentences, worst first; their shares of the work; and whether it is mostly in copies."""
    nodes = np.concatenate([draw.nodes for draw in draws])
    lengths = [len(draw.nodes) for draw in draws]
    costs = [draw.weight * draw.steps / max(len(draw.nodes), 1) for draw in draws]
    steps = np.repeat(costs, lengths)
    first_seen, copies = forest.trace(nodes)
    sentences, owners = np.unique(first_seen, return_inverse=True)
    totals = np.bincount(owners, steps)
    in_copies = np.bincount(owners, steps * (copies > 1))
    order = np.argsort(-totals, kind="stable")
    return sentences[order], totals[order] / totals.sum(), (2 * in_copies > totals)[order]


def _are_repeats(corpus: Corpus, sentences: NDArray[np.intp], is_copied: NDArray[np.bool_]) -> bool:
    from colloc_fast.corpus.near import near_duplicates

    return bool(np.mean(near_duplicates(corpus.select(sentences)) | is_copied) > 2 / 3)


def _citation(corpus: Corpus, sentence: int) -> str:
    document, one = corpus.documents[sentence], corpus.select([sentence])
    number = np.count_nonzero(corpus.documents[: sentence + 1] == document)
    if "text" in one.columns:
        words = one.strings("text")[0]
    else:
        words = " ".join(one.vocabulary.take(one.labels).tolist())
    opening = words if len(words) <= 60 else words[:59] + "…"
    return printable(f"{corpus.document_names[document]}, sentence {number:,}: {opening}")
