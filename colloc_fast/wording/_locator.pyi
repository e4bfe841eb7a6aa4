from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._filter import PairFilter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet

@final
class Twigs:
    def __init__(self, patterns: PatternSet, alphabet: Alphabet, *, ordered: bool) -> None: ...
    @property
    def edges(self) -> PairFilter: ...
    @property
    def batch_count(self) -> int: ...

@final
class Locator:
    def __init__(self, twigs: Twigs, cutter: Cutter) -> None: ...
    @property
    def bytes_used(self) -> int: ...
    def search(self, first: int, stop: int, room: int) -> None: ...

def gather(locators: list[Locator], batch: int) -> tuple[NDArray[np.int32], ...]: ...
