from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._miner import Visitor
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet

@final
class Printer:
    def __init__(self, alphabet: Alphabet) -> None: ...
    def texts(self, patterns: PatternSet, ids: NDArray[np.intp] | None = None) -> list[str]: ...

@final
class Listing(Visitor[tuple[bytes, int]]):
    def __init__(
        self, printer: Printer, min_size: int, max_size: int, *, wildcard: bool
    ) -> None: ...
