"""The index of a sharded corpus. The client takes one shard at a time, and joins them on disk."""

from __future__ import annotations

import tempfile
from pathlib import Path

from colloc_fast.cluster.connection import explained
from colloc_fast.cluster.shards import ShardedCorpus
from colloc_fast.corpus import index
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.join import Joiner
from colloc_fast.corpus.reading.merge import with_documents
from colloc_fast.files.inputs import PathName
from colloc_fast.files.outputs import is_device


@explained()
def write_index(
    corpus: ShardedCorpus,
    path: PathName,
    extras: index.Extras | None = None,
    *,
    progress: bool = False,
) -> None:
    """As `colloc_fast.corpus.write_index`, with the same bytes. It needs the disk space twice."""
    # The usual temporary folder is often small, or in memory.
    folder = Path(tempfile.gettempdir()) if is_device(Path(path)) else Path(path).parent
    joiner = Joiner(spool=folder)
    fetched = corpus.cluster.results([shard.trees for shard in corpus.shards], "Writing", progress)
    for trees, shard in zip(fetched, corpus.shards, strict=True):
        documents = Coded(shard.documents[trees.documents], corpus.document_names)
        joiner.add(with_documents(trees, documents, corpus.metadata))
    index.write_index(joiner.corpus(), path, extras)
