from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._filter import EdgeFilter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet

@final
class Twigs:
    def __init__(self, patterns: PatternSet, alphabet: Alphabet, *, ordered: bool) -> None: ...
    @property
    def edges(self) -> EdgeFilter: ...

@final
class Locator:
    def __init__(self, twigs: Twigs, cutter: Cutter) -> None: ...
    @property
    def bytes_used(self) -> int: ...
    def search(self, first: int, stop: int, room: int) -> None: ...

def group(
    twigs: Twigs, locators: list[Locator]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
