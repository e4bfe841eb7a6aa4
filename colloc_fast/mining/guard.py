"""Notices a search that is blowing up: warns of it, or refuses one that cannot fit in memory.

Work is counted in steps, of which a core takes some 50 million a second. No clock is read, so a
busy machine is not taken for a hard corpus.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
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
STEPS_PER_NODE = 35  # for each that has a child; ordinary text takes 10 to 25
SLOW = 8  # a search is slow if the rest of it would take this many allowances
# A refusal needs this many samples in a row to overfill the memory twice over.
OPINIONS = 3
NAMED = 3  # documents, and sentences
FEW_SENTENCES = 2000

Draws = Sequence[Draw[Any]]


class Guard:
    """Each node that the search takes up earns it some steps. Once those run out it is sampled.

    `room` is the memory for a ClosednessVisitor's records; None, if results are not kept.
    """

    def __init__(
        self, corpus: Corpus, forest: Forest, settings: Settings, room: int | None = None
    ) -> None:
        self._corpus, self._forest, self._settings, self._room = corpus, forest, settings, room
        self._left = self._allowance = GRACE_STEPS
        self._spent = 0
        self._seeds = count()
        self._has_warned = False

    def earn(self, nodes: int) -> None:
        # Savings are capped, or a blow-up late in a large corpus would go unnoticed for long.
        self._allowance = max(self._allowance, GRACE_STEPS + STEPS_PER_NODE * nodes)
        self._left = min(self._left + STEPS_PER_NODE * nodes, max(self._left, self._allowance))

    def spend(self, steps: int, sample: Callable[[int], Draws]) -> None:
        """`sample` gives draws from the work in hand, for a seed."""
        self._left -= steps
        self._spent += steps
        if self._left >= 0 or (self._has_warned and self._room is None):
            return
        draws = sample(next(self._seeds))
        self._left = max(GRACE_STEPS, self._spent // 4, 10 * sum(draw.steps for draw in draws))
        if self._room is not None and (needed := _table_bytes(draws)) > 2 * self._room:
            others = (_table_bytes(sample(next(self._seeds))) for _ in range(OPINIONS - 1))
            if (needed := min(needed, *others)) > 2 * self._room:
                self._refuse(draws, needed, self._room)
        if not self._has_warned and _steps_by_size(draws).sum() > SLOW * self._allowance:
            self._has_warned = True
            warn(f"this search is blowing up: {_patterns(draws)} to go.\n{self._explain(draws)}")

    def _refuse(self, draws: Draws, needed: float, room: int) -> NoReturn:
        raise LimitError(
            f"this search has {_patterns(draws)} to go. They would take {_roughly(needed / 1e6)} "
            f"MB, and there is room for {room / 1e6:,.0f}.\n{self._explain(draws)}"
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
    if one.text is not None:
        words = one.text.sentences[0]
    else:
        words = " ".join(one.vocabulary.take(one.labels).tolist())
    opening = words if len(words) <= 60 else words[:59] + "…"
    return printable(f"{corpus.document_names[document]}, sentence {number:,}: {opening}")
