"""A dictionary in the formats of other programs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.dictionary.entry import Entry, Row
from colloc_fast.dictionary.model import Dictionary
from colloc_fast.dictionary.publishing.articles import Publication, articles, language_code
from colloc_fast.dictionary.publishing.tei import write_tei
from colloc_fast.dictionary.publishing.yomitan import write_yomitan
from colloc_fast.files.outputs import open_output


def publish(
    output: Path,
    title: str,
    language: str | None,
    dictionary: Dictionary,
    entries: Sequence[Entry],
    rows: Sequence[Row],
) -> None:
    corpus = dictionary.corpus
    if language is not None and not re.fullmatch("[a-z]{2,3}(-[A-Za-z0-9]{2,8})*", language):
        raise CollocError(f"{argument('language')} takes a code such as en, de or pt-BR")
    language = language or language_code(corpus)
    found = articles(corpus, language, entries, rows)
    if not found:  # neither format allows that
        raise CollocError(f"{output} was not written, since the dictionary has no row")
    write = write_tei if output.suffix.lower() == ".xml" else write_yomitan
    with open_output(output) as stream:
        write(stream, Publication(title, language, corpus.sentence_count, found))
