from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.parse.builtin._sentences import Sentences

@final
class Parser:
    def __init__(self, weights: memoryview | NDArray[np.int8]) -> None: ...
    def parse(self, sentences: Sentences) -> None: ...
