"""The boundary around English: code outside this package asks only for these names.

Another language is a folder beside `english` that supplies them.
"""

from taxonomy.extraction.english.lexicon import irregular_plurals, plurals, singular
from taxonomy.extraction.english.patterns import find_matches
from taxonomy.extraction.english.sentences import cue_sentences, wording
from taxonomy.extraction.english.tagging import load_tagger
from taxonomy.extraction.english.terms import (
    broader,
    endings,
    halves,
    head,
    is_name,
    is_under,
    label_keys,
    query_keys,
    spelt_as,
    term_key,
)
from taxonomy.extraction.english.words import CODE, IMPERSONAL, MEASURES, MENTIONS, PERSON, PERSONAL

__all__ = [
    "CODE",
    "IMPERSONAL",
    "MEASURES",
    "MENTIONS",
    "PERSON",
    "PERSONAL",
    "broader",
    "cue_sentences",
    "endings",
    "find_matches",
    "halves",
    "head",
    "irregular_plurals",
    "is_name",
    "is_under",
    "label_keys",
    "load_tagger",
    "plurals",
    "query_keys",
    "singular",
    "spelt_as",
    "term_key",
    "wording",
]
