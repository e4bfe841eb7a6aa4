"""The index of a sharded corpus. The client takes one shard at a time, and adds it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from colloc_fast.cluster.connection import explained
from colloc_fast.cluster.shards import ShardedCorpus
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.index.writing import Extras, write_parts
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.reading.merge import with_documents
from colloc_fast.files.inputs import PathName


@explained()
def write_index(
    corpus: ShardedCorpus,
    path: PathName,
    extras: Extras | None = None,
    *,
    progress: bool = False,
) -> None:
    """As `colloc_fast.write_index`, with the same bytes."""
    write_parts(fetched_shards(corpus, progress), Path(path), extras)


def fetched_shards(corpus: ShardedCorpus, progress: bool) -> Iterator[Corpus]:
    fetched = corpus.cluster.results([shard.trees for shard in corpus.shards], "Writing", progress)
    for trees, shard in zip(fetched, corpus.shards, strict=True):
        documents = Coded(shard.documents[trees.documents], corpus.document_names)
        yield with_documents(trees, documents, corpus.metadata)
