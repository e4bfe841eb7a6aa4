from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._forest import Forest
from colloc_fast.mining._miner import Visitor
from colloc_fast.mining._pattern import PatternSet

@final
class Locator(Visitor[tuple[NDArray[np.int32], ...]]):
    def __init__(self, forest: Forest, patterns: PatternSet) -> None: ...
