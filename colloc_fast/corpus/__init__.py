"""From bytes to columns, and the trees that are a view of them."""

from colloc_fast.corpus.columns import COLUMNS, Coded, Strings
from colloc_fast.corpus.index import write_index
from colloc_fast.corpus.join import concatenate
from colloc_fast.corpus.model import Corpus, LabelKind, Reading, fold
from colloc_fast.corpus.reading.blocks import parse_block
from colloc_fast.corpus.reading.merge import merge_parts
from colloc_fast.corpus.reading.read import corpus_from_docs, read_blocks, read_corpus, write_trees

__all__ = [
    "COLUMNS",
    "Coded",
    "Corpus",
    "LabelKind",
    "Reading",
    "Strings",
    "concatenate",
    "corpus_from_docs",
    "fold",
    "merge_parts",
    "parse_block",
    "read_blocks",
    "read_corpus",
    "write_index",
    "write_trees",
]
