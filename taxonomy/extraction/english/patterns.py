"""The relations that one sentence states, by any pattern."""

from __future__ import annotations

from collections.abc import Sequence

from taxonomy.extraction.english.cues import Claim, cue_claims
from taxonomy.extraction.english.definitions import definition_claims
from taxonomy.extraction.english.phrases import Sentence
from taxonomy.extraction.english.tagging import Tagger, tokenize
from taxonomy.extraction.english.terms import head, term_key
from taxonomy.extraction.matches import MAX_TERM, Match

# Each step takes so many sentences in turn, which keeps it and them in the processor's cache.
AT_ONCE = 200


def find_matches(texts: Sequence[tuple[str, bool]], tagger: Tagger) -> list[list[Match]]:
    """The relations in each sentence, which comes with whether it opens its document."""
    starts = range(0, len(texts), AT_ONCE)
    return [found for at in starts for found in _find_matches(texts[at : at + AT_ONCE], tagger)]


def _find_matches(texts: Sequence[tuple[str, bool]], tagger: Tagger) -> list[list[Match]]:
    tokens = [tokenize(text) or ["."] for text, _ in texts]
    sentences = list(map(Sentence, tokens, tagger(tokens)))
    claims = [list(cue_claims(sentence)) for sentence in sentences]
    for found, sentence, (_, is_first) in zip(claims, sentences, texts, strict=True):
        found += definition_claims(sentence, is_first)
    return [_matches(found) if found else [] for found in claims]


def _matches(claims: list[Claim]) -> list[Match]:
    """Each relation once, by the first pattern that states it."""
    found: dict[tuple[str, str], Match] = {}
    for pattern, kind, items in claims:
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
