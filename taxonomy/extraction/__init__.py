"""Text to evidence: the sentences with a cue, and the relations that they state."""

from __future__ import annotations

from typing import NamedTuple

from colloc_fast.documents.model import Document
from taxonomy.extraction.language import cue_sentences, find_matches, load_tagger
from taxonomy.extraction.matches import MAX_TERM, PAPER_PATTERNS, Match, Pattern

__all__ = [
    "MAX_TERM",
    "PAPER_PATTERNS",
    "VERSION",
    "Evidence",
    "Match",
    "Pattern",
    "Source",
    "Statement",
    "extract",
]

# Raise it when a text's reading changes, so that harvesting again replaces the old readings.
VERSION = 2


class Source(NamedTuple):
    """A document whose name, such as a relative path, may be another's too."""

    name: str
    key: str  # what tells it from every other


class Statement(NamedTuple):
    sentence: str
    matches: list[Match]


class Evidence(NamedTuple):
    """What one document says."""

    source: str | Source
    statements: list[Statement]
    cue_sentences: int  # with or without a match


def extract(
    source: str | Source,
    text: str | Document,
    *,
    spacy_model: str | None = None,
    opens_document: bool = True,
) -> Evidence:
    """The evidence in a document, or in plain text. `source` names the document, for `why`.

    A long document may come in pieces, of which only the first `opens_document`.
    """
    from colloc_fast.documents.text import from_plain_text

    tagger = load_tagger(spacy_model)
    blocks = from_plain_text(text) if isinstance(text, str) else text.text
    sentences: dict[str, bool] = {}
    for sentence, is_first in cue_sentences(blocks):
        sentences.setdefault(sentence, is_first and opens_document)
    statements = [
        Statement(sentence, matches)
        for sentence, is_first in sentences.items()
        if (matches := find_matches(sentence, tagger, is_first))
    ]
    return Evidence(source, statements, len(sentences))
