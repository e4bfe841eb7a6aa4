"""The corpus that a command line names, and what is said about it afterwards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.source import Source as Source

if TYPE_CHECKING:
    from distributed import Client

    from colloc_fast.cluster import ShardedCorpus


def read_on(source: Source, client: Client, *columns: str, keep_text: bool) -> ShardedCorpus:
    from colloc_fast import cluster

    if source.has_view:
        raise CollocError(
            "--where, --metadata, --open, --classes and --dedupe-near do not work with "
            "--cluster; apply them with `colloc index`, and give the cluster that index"
        )
    corpus = cluster.read_corpus(client, source.paths, **source.arguments(columns, keep_text))
    source.report(corpus.reading)
    return corpus


def summarise(corpus: Corpus | ShardedCorpus, result: str, why_empty: str = "") -> None:
    """Print the one-line summary, and why the result is empty if it is."""
    reading = corpus.reading
    kind = ", ".join([*reading.formats, corpus.unit, *reading.built_with])
    parts = [f"{result} from {counted(corpus.sentence_count, 'sentence')} ({kind})"]
    for number, noun, fate in (
        (reading.skipped, "bad sentence", "skipped"),
        (reading.duplicates, "duplicate", "dropped"),
        (reading.stray_lines, "stray line", "ignored"),
    ):
        if number:
            parts.append(f"{counted(number, noun)} {fate}")
    note("; ".join(parts) + ".")
    if why_empty:
        note(f"Nothing was found: {why_empty}.")
