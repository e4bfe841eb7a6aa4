from typing import Generic, TypeVar, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from colloc_fast.mining._forest import Forest
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._trie import PatternTrie

_Result = TypeVar("_Result")

@final
class Frontier:
    def __init__(self, forest: Forest, first: int = 0, stop: int = 0) -> None: ...
    def __len__(self) -> int: ...
    def split(self, limit: int) -> Frontier: ...
    def outline(self) -> list[tuple[int, int]]: ...
    def branch(self, number: int) -> Frontier: ...
    def nodes(self, limit: int) -> NDArray[np.int32]: ...

@disjoint_base
class Visitor(Generic[_Result]):
    def take(self) -> _Result: ...

@disjoint_base
class Miner(Generic[_Result]):
    def __init__(
        self,
        forest: Forest,
        visitor: Visitor[_Result],
        min_count: int,
        max_size: int,
        trie: PatternTrie | None = None,
        seeds: PatternSet | None = None,
    ) -> None: ...
    def explore(self, frontier: Frontier, budget: int) -> _Result: ...
    @property
    def steps(self) -> int: ...
    @property
    def visited(self) -> int: ...
