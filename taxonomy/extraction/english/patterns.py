"""The relations that one sentence states, by any pattern."""

from __future__ import annotations

from taxonomy.extraction.english.cues import cue_readings
from taxonomy.extraction.english.definitions import definition_readings
from taxonomy.extraction.english.phrases import Sentence
from taxonomy.extraction.english.tagging import Tagger, tokenize
from taxonomy.extraction.english.terms import head, term_key
from taxonomy.extraction.matches import MAX_TERM, Match


def find_matches(text: str, tagger: Tagger, is_first: bool = False) -> list[Match]:
    """Each relation once. `is_first` says that the sentence opens its document."""
    tokens = tokenize(text)
    if not tokens:
        return []
    sentence = Sentence(tokens, tagger(tokens))
    found: dict[tuple[str, str], Match] = {}
    for pattern, kind, items in *cue_readings(sentence), *definition_readings(sentence, is_first):
        if not (items and 0 < len(kind.term) <= MAX_TERM):
            continue
        kind_key = term_key(kind.term)
        noun = head(kind_key)
        names = sum([item.is_name for item in items])
        for item in items:
            key = term_key(item.term)
            if 0 < len(key) <= MAX_TERM and key != kind_key and key != noun:
                # A list tends to hold only names, or none.
                odd = 2 * (names if item.is_name else len(items) - names) <= len(items)
                if odd and head(key) == noun:
                    continue  # "countries such as Japan and European countries" names no member
                match = Match(item.term, kind.term, pattern, kind.doubts + item.doubts + odd)
                found.setdefault((key, noun), match)
    return list(found.values())
