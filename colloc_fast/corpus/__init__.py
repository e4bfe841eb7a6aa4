"""From bytes to integer trees."""

from colloc_fast.corpus.blocks import parse_block
from colloc_fast.corpus.index import write_index
from colloc_fast.corpus.join import concatenate
from colloc_fast.corpus.merge import merge_parts
from colloc_fast.corpus.model import Corpus, LabelKind, Reading
from colloc_fast.corpus.read import corpus_from_docs, read_blocks, read_corpus, write_trees

__all__ = [
    "Corpus",
    "LabelKind",
    "Reading",
    "concatenate",
    "corpus_from_docs",
    "merge_parts",
    "parse_block",
    "read_blocks",
    "read_corpus",
    "write_index",
    "write_trees",
]
