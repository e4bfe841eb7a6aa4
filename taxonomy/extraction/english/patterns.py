"""Hearst patterns (Hearst 1992; Miura, Tsuruoka and Tsujii 2004) over a sentence's tags."""

from __future__ import annotations

import re
from collections.abc import Iterator

from taxonomy.extraction.english.phrases import Phrase, Sentence
from taxonomy.extraction.english.sentences import holds_cue
from taxonomy.extraction.english.tagging import Tagger, tokenize, uncapitalized
from taxonomy.extraction.english.terms import head, term_key
from taxonomy.extraction.matches import MAX_TERM, Match, Pattern

_CUE = re.compile(r"[,(;]?(?:[RQ]?e(?=[ki])|x,?(?=k)|Q(?=e))?[kielxy]|u|&Q?t")
_CUE_PATTERNS = {
    "k": Pattern.SUCH_AS,
    "i": Pattern.INCLUDING,
    "l": Pattern.LIKE,
    "x": Pattern.FOR_EXAMPLE,
    "y": Pattern.INCLUDE,
}


def find_matches(text: str, tagger: Tagger) -> list[Match]:
    """The relations that one sentence states, each once."""
    tokens = tokenize(text, holds_cue)
    if not tokens:
        return []
    tokens[0] = uncapitalized(tokens)
    sentence = Sentence(tokens, tagger(tokens))
    found: dict[tuple[str, str], Match] = {}
    for pattern, kind, items in _lists(sentence):
        if not 0 < len(kind.term) <= MAX_TERM:
            continue
        kind_key = term_key(kind.term)
        noun = head(kind_key)
        names = sum(item.is_name for item in items)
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


def _lists(sentence: Sentence) -> Iterator[tuple[Pattern, Phrase, list[Phrase]]]:
    """Each cue's pattern, hypernym and hyponyms."""
    tags = sentence.tags
    for cue in _CUE.finditer(tags):
        start, end = cue.span()
        tag = tags[end - 1]
        if tag == "t":
            if kind := sentence.class_after(end):
                is_or = sentence.tokens[start] == "or"
                items = sentence.list_before(start, tags[kind.end : kind.end + 1] in tuple("VER"))
                yield Pattern.OR_OTHER if is_or else Pattern.AND_OTHER, kind, items
        elif tag == "u":
            kind = sentence.class_after(end)
            if kind and tags.startswith("a", kind.end):
                items = sentence.list_after(kind.end + 1, _is_subject(tags, start))
                yield Pattern.SUCH_X_AS, kind, items
        elif kind := sentence.class_before(start):
            pattern = _CUE_PATTERNS.get(tag) or _adverb_pattern(sentence.tokens[end - 1], tag)
            if _is_plausible(pattern, tags, cue):
                is_subject = tag != "y" and _is_subject(tags, kind.start)
                yield pattern, kind, sentence.list_after(end, is_subject, tags[start] == ",")


def _adverb_pattern(word: str, tag: str) -> Pattern:
    if tag == "k":
        return Pattern.SUCH_AS
    return Pattern.ESPECIALLY if word == "especially" else Pattern.NOTABLY


def _is_plausible(pattern: Pattern, tags: str, cue: re.Match[str]) -> bool:
    """The weaker cues have other uses, so they need a plural right before them."""
    if pattern is Pattern.LIKE and tags[cue.start()] != "," and not re.search("[VE]", tags):
        return False  # "dogs like bones"
    if pattern in (Pattern.LIKE, Pattern.INCLUDE, Pattern.FOR_EXAMPLE):
        return tags[cue.start() - 1] == "S"
    return True


def _is_subject(tags: str, start: int) -> bool:
    """Whether a verb may still be due to the phrase that begins at `start`."""
    if start == 0 or tags[start - 1] in ",W&;R":
        return True
    in_opening_remark = tags[0] in "ITa" and "," not in tags[:start]
    return not (in_opening_remark or re.search("[VE]", tags[:start]))
