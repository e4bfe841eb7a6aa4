import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.forest import Alphabet

def content_votes(corpus: Corpus, alphabet: Alphabet) -> NDArray[np.int64]: ...
