"""Text to evidence: the sentences with a cue, and the relations that they state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from colloc_fast.documents.model import Document
from taxonomy.extraction.language import cue_sentences, find_matches, load_tagger
from taxonomy.extraction.matches import MAX_TERM, PAPER_PATTERNS, Match, Pattern

__all__ = [
    "MAX_TERM",
    "PAPER_PATTERNS",
    "VERSION",
    "DocumentText",
    "Evidence",
    "Match",
    "Pattern",
    "Source",
    "Statement",
    "extract",
    "extract_all",
]

# Raise it when a text's reading changes, so that harvesting again replaces the old readings.
VERSION = 4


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


class DocumentText(NamedTuple):
    """A document, or a piece of a long one, with a block on each line."""

    source: str | Source
    blocks: str
    opens_document: bool = True


def extract(
    source: str | Source, text: str | Document, *, spacy_model: str | None = None
) -> Evidence:
    """The evidence in a document, or in plain text. `source` names the document, for `why`."""
    from colloc_fast.documents.text import from_plain_text

    blocks = from_plain_text(text) if isinstance(text, str) else text.text
    return extract_all([DocumentText(source, blocks)], spacy_model)[0]


def extract_all(texts: Sequence[DocumentText], spacy_model: str | None = None) -> list[Evidence]:
    """The evidence in each text. Many are read faster together than one by one."""
    spotted = list(map(_sentences, texts))
    everything = [sentence for sentences in spotted for sentence in sentences.items()]
    matches = iter(find_matches(everything, load_tagger(spacy_model)))
    return [
        Evidence(
            text.source,
            [Statement(sentence, found) for sentence in sentences if (found := next(matches))],
            len(sentences),
        )
        for text, sentences in zip(texts, spotted, strict=True)
    ]


def _sentences(text: DocumentText) -> dict[str, bool]:
    """Each sentence with a cue, once, and whether it opens the document."""
    sentences: dict[str, bool] = {}
    for sentence, is_first in cue_sentences(text.blocks):
        sentences.setdefault(sentence, is_first and text.opens_document)
    return sentences
