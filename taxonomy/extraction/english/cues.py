"""Hearst patterns (Hearst 1992; Miura, Tsuruoka and Tsujii 2004): a class, a cue and a list."""

from __future__ import annotations

from collections.abc import Iterator

from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.classes import class_after, class_before
from taxonomy.extraction.english.lists import list_after, list_before
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.matches import Pattern

Claim = tuple[Pattern, Phrase, list[Phrase]]  # with the hypernym and its hyponyms

_CUE_WORD = grammar("[SUCH_AS INCLUDING ESPECIALLY LIKE FOR_EXAMPLE INCLUDE SUCH OTHER]")
_LONGEST_LEAD = 4  # ", which may also include"
_CUE = grammar(
    """[COMMA OPEN DASH]?
    (?: [ADVERB QUANTIFIER]? ESPECIALLY (?=[SUCH_AS INCLUDING]) | FOR_EXAMPLE COMMA? (?=SUCH_AS)
      | QUANTIFIER (?=ESPECIALLY) | SUBORDINATOR? VERB? ADVERB? (?=INCLUDE) )?
    [SUCH_AS INCLUDING ESPECIALLY LIKE FOR_EXAMPLE INCLUDE]
    | SUCH | AND QUANTIFIER? OTHER"""
)
_PATTERNS = {
    tag.SUCH_AS: Pattern.SUCH_AS,
    tag.INCLUDING: Pattern.INCLUDING,
    tag.ESPECIALLY: Pattern.NOTABLY,
    tag.LIKE: Pattern.LIKE,
    tag.FOR_EXAMPLE: Pattern.FOR_EXAMPLE,
    tag.INCLUDE: Pattern.INCLUDE,
}
# These cues have other uses, so they need a plural right before them.
_WEAK = (Pattern.LIKE, Pattern.INCLUDE, Pattern.FOR_EXAMPLE)
_ACTION = grammar("ING (?: ADJECTIVE | NOUN? PLURAL )")
_EXAMPLES = frozenset(("examples", "types", "kinds", "forms", "varieties"))
_VERB = grammar("[VERB PARTICIPLE]")
_PREDICATE = grammar("[VERB PARTICIPLE ADVERB]")
_AFTER_BREAK = grammar("^ | (?<=[COMMA SUBORDINATOR AND DASH ADVERB])")
_OPENING_REMARK = grammar("[PREPOSITION TO AS] [^COMMA]* $")


def cue_claims(sentence: Sentence) -> Iterator[Claim]:
    tags = sentence.tags
    end = 0
    while (word := _CUE_WORD.search(tags, end)) and (
        cue := _CUE.search(tags, max(end, word.start() - _LONGEST_LEAD))
    ):
        start, end = cue.span()
        read = _READERS.get(tags[end - 1], _class_then_list)
        if claim := read(sentence, start, end):
            yield claim


def _and_other(sentence: Sentence, start: int, end: int) -> Claim | None:
    kind = class_after(sentence, end)
    if not kind:
        return None
    joint = sentence.tokens[start]
    if joint == "as well as":  # this often adds a class, and does not sum up the list
        kind = kind.doubted()
    items = list_before(sentence, start, bool(_PREDICATE.match(sentence.tags, kind.end)))
    return Pattern.OR_OTHER if joint == "or" else Pattern.AND_OTHER, kind, items


def _such_class_as(sentence: Sentence, start: int, end: int) -> Claim | None:
    kind = class_after(sentence, end)
    if not kind or not sentence.tags.startswith(tag.AS, kind.end):
        return None
    items = list_after(sentence, kind.end + 1, _is_subject(sentence.tags, start))
    return Pattern.SUCH_X_AS, kind, items


_READERS = {tag.OTHER: _and_other, tag.SUCH: _such_class_as}


def _class_then_list(sentence: Sentence, start: int, end: int) -> Claim | None:
    tokens, tags = sentence.tokens, sentence.tags
    pattern = Pattern.ESPECIALLY if tokens[end - 1] == "especially" else _PATTERNS[tags[end - 1]]
    if pattern in _WEAK and not tags.endswith(tag.PLURAL, 0, start):
        return None
    kind = class_before(sentence, start)
    if not kind:
        return None
    is_aside = tags[start] == tag.COMMA
    is_subject = pattern is not Pattern.INCLUDE and _is_subject(tags, kind.start)
    if pattern is Pattern.LIKE:
        if sentence.word(end) in ("a", "an") or not (is_aside or _VERB.search(tags)):
            return None  # "soap acts like a solvent", "dogs like bones"
        if (
            is_aside and is_subject and tags[kind.start] != tag.QUANTIFIER
        ):  # "bats, like birds, fly"
            kind = kind.doubted(2)
    elif pattern is Pattern.INCLUDE and not _EXAMPLES.isdisjoint(tokens[kind.start : start]):
        pattern = Pattern.EXAMPLES_OF
    if _ACTION.match(tags, end):  # "such as needing clean water, light and warmth"
        kind = kind.doubted()
    return pattern, kind, list_after(sentence, end, is_subject, is_aside)


def _is_subject(tags: str, start: int) -> bool:
    """Whether a verb may still be due to the phrase that begins at `start`."""
    if _AFTER_BREAK.match(tags, start):
        return True
    return not (_OPENING_REMARK.match(tags, 0, start) or _VERB.search(tags, 0, start))
