"""The same work on a Dask cluster, with the same results.

>>> corpus = read_corpus(client, "/data/web")
>>> collocations = mine(corpus, Settings(min_count=100))

A frequent pattern may occur just once in each of many shards, so shards cannot be mined alone.
Instead each pattern is counted whole, in one place, after one shuffle:

1. Workers parse the files into shards. For `dedupe`, equal sentences meet by hash.
2. Labels, then edges, are summed in the partition that they hash to. Frequent ones are gathered.
3. Every pattern starts with one frequent edge. A partition gets the pruned subtree at each of its
   edges, with the parent and the true number of children: all that those counts depend on.
   All subtrees at one edge go to one worker, so those of the commonest must fit in its memory.
4. Each partition is mined with the single machine's kernels, and the client judges the patterns.
5. The survivors are spelt in the shards, and their wordings and documents are summed.

Summing the shards' counts instead would take a round for each size, and more bytes with each shard.
"""

from colloc_fast.common.errors import CollocError

try:
    import distributed  # noqa: F401
except ImportError:
    raise CollocError(
        'Dask is not installed; run: pip install "dask[distributed]" cryptography "fsspec[http]"'
    ) from None

from colloc_fast.cluster.connection import connect
from colloc_fast.cluster.index import write_index
from colloc_fast.cluster.mining import mine
from colloc_fast.cluster.parsing import parse_text
from colloc_fast.cluster.shards import ShardedCorpus, read_corpus

__all__ = ["ShardedCorpus", "connect", "mine", "parse_text", "read_corpus", "write_index"]
