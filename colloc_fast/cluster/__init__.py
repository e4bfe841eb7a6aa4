"""The same work on a Dask cluster, with the same results. docs/cluster.md has the design.

>>> corpus = read_corpus(client, "/data/web")
>>> collocations = mine(corpus, Settings(min_count=100))
"""

from colloc_fast.common.errors import CollocError

try:
    import distributed  # noqa: F401
except ImportError:
    raise CollocError("Dask is not installed; run: pip install 'colloc-fast[cluster]'") from None

from colloc_fast.cluster.connection import connect
from colloc_fast.cluster.index import write_index
from colloc_fast.cluster.mining import mine
from colloc_fast.cluster.parsing import parse_text
from colloc_fast.cluster.shards import ShardedCorpus, read_corpus

__all__ = ["ShardedCorpus", "connect", "mine", "parse_text", "read_corpus", "write_index"]
