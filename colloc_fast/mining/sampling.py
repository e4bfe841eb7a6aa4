"""Estimates what is left of a search, by expanding a few patterns of each size.

This is Knuth's estimate of a search tree, with the draws stratified by size. A pattern
that is drawn with chance p stands for 1 / p others, and so do its children. The estimates are
unbiased, so they are seldom far too high; but they can miss a rare, large branch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from colloc_fast.common.lazy import np
from colloc_fast.mining._miner import Frontier, Miner

if TYPE_CHECKING:
    from numpy.typing import NDArray

Result = TypeVar("Result")

# Of each size, as many patterns are drawn as have this many occurrences, within limits.
OCCURRENCES = 150_000
FEWEST_DRAWS, MOST_DRAWS = 6, 48
NODES_PER_DRAW = 1000


class Draw(NamedTuple, Generic[Result]):
    weight: float  # how many patterns it stands for
    size: int
    steps: int
    result: Result  # what the visitor gathered
    nodes: NDArray[np.int32]  # some of the forest's nodes at which it occurs


@dataclass
class _Pool:
    """The branches of one size, to draw from."""

    branches: list[tuple[Frontier, int]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)  # of their occurrence lists


def sample(
    frontiers: Iterable[Frontier], miner: Miner[Result], seed: int, poll: Callable[[], object]
) -> Iterator[list[Draw[Result]]]:
    """Patterns from below these frontiers, which are left as they are; one size at a time."""
    random = np.random.default_rng(seed)
    pools: defaultdict[int, _Pool] = defaultdict(_Pool)

    def offer(frontier: Frontier, weight: float) -> None:
        for number, (size, length) in enumerate(frontier.outline()):
            pools[size].branches.append((frontier, number))
            pools[size].weights.append(weight)
            pools[size].lengths.append(length)

    for frontier in frontiers:
        offer(frontier, 1)
    while pools:
        pool, draws = pools.pop(size := min(pools)), []
        # Long lists are most of the work, and short ones most of the patterns.
        chances = np.multiply(pool.weights, np.sqrt(pool.lengths))
        chances /= max(chances.sum(), 1)
        mean_length = max((chances * pool.lengths).sum(), 1)
        chances *= np.clip(OCCURRENCES / mean_length, FEWEST_DRAWS, MOST_DRAWS)
        for at in _systematic(chances, random.random()):
            frontier, number = pool.branches[at]
            branch, weight = frontier.branch(number), pool.weights[at] / min(chances[at], 1)
            nodes = branch.nodes(NODES_PER_DRAW)
            result = miner.explore(branch, 1)
            draws.append(Draw(weight, size, miner.steps, result, nodes))
            offer(branch, weight)
            poll()
        yield draws


def _systematic(chances: NDArray[np.float64], offset: float) -> list[int]:
    """With the chances laid end to end, those under evenly spaced points. Each keeps its chance."""
    points = np.floor(np.cumsum(chances) + offset)
    return np.flatnonzero(np.diff(points, prepend=0)).tolist()
