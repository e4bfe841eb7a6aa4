"""Text to evidence: the sentences with a cue, and the relations that they state."""

from __future__ import annotations

from typing import NamedTuple

from taxonomy.extraction.patterns import PAPER_PATTERNS, Match, Pattern, find_matches
from taxonomy.extraction.sentences import cue_sentences
from taxonomy.extraction.tagging import load_tagger

__all__ = ["PAPER_PATTERNS", "Evidence", "Match", "Pattern", "Source", "Statement", "extract"]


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


def extract(source: str | Source, text: str, *, spacy_model: str | None = None) -> Evidence:
    """The evidence in a document's text. `source` names the document, for `why`."""
    tagger = load_tagger(spacy_model)
    sentences = list(dict.fromkeys(cue_sentences(text)))
    statements = [
        Statement(sentence, matches)
        for sentence in sentences
        if (matches := find_matches(sentence, tagger))
    ]
    return Evidence(source, statements, len(sentences))
