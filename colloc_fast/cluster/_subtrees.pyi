import numpy as np
from numpy.typing import NDArray

from colloc_fast.cluster.plan import Plan
from colloc_fast.corpus.model import Corpus

def partition_subtrees(corpus: Corpus, ranks: NDArray[np.int32], plan: Plan) -> list[bytes]: ...
def read_subtrees(
    code: bytes,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]: ...
