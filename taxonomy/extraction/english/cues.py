"""Hearst patterns (Hearst 1992; Miura, Tsuruoka and Tsujii 2004): a class, a cue and a list."""

from __future__ import annotations

from collections.abc import Iterator

from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.classes import class_after, class_before
from taxonomy.extraction.english.lists import list_after, list_before
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.matches import Pattern

Reading = tuple[Pattern, Phrase, list[Phrase]]  # with the hypernym and its hyponyms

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
_VERB = grammar("[VERB PARTICIPLE]")
_PREDICATE = grammar("[VERB PARTICIPLE ADVERB]")
_AFTER_BREAK = grammar("^ | (?<=[COMMA SUBORDINATOR AND DASH ADVERB])")
_OPENING_REMARK = grammar("[PREPOSITION TO AS] [^COMMA]*")


def cue_readings(sentence: Sentence) -> Iterator[Reading]:
    tags = sentence.tags
    end = 0
    while word := _CUE_WORD.search(tags, end):
        cue = _CUE.search(tags, max(end, word.start() - _LONGEST_LEAD))
        if not cue:
            return
        start, end = cue.span()
        last = tags[end - 1]
        if last == tag.OTHER:
            if kind := class_after(sentence, end):
                pattern = Pattern.OR_OTHER if sentence.tokens[start] == "or" else Pattern.AND_OTHER
                is_subject = bool(_PREDICATE.match(tags, kind.end))
                yield pattern, kind, list_before(sentence, start, is_subject)
        elif last == tag.SUCH:
            kind = class_after(sentence, end)
            if kind and tags.startswith(tag.AS, kind.end):
                items = list_after(sentence, kind.end + 1, _is_subject(tags, start))
                yield Pattern.SUCH_X_AS, kind, items
        else:
            is_especially = sentence.tokens[end - 1] == "especially"
            pattern = Pattern.ESPECIALLY if is_especially else _PATTERNS[last]
            if _is_plausible(pattern, tags, start) and (kind := class_before(sentence, start)):
                is_subject = last != tag.INCLUDE and _is_subject(tags, kind.start)
                yield pattern, kind, list_after(sentence, end, is_subject, tags[start] == tag.COMMA)


def _is_plausible(pattern: Pattern, tags: str, start: int) -> bool:
    """The weaker cues have other uses, so they need a plural right before them."""
    if pattern is Pattern.LIKE and tags[start] != tag.COMMA and not _VERB.search(tags):
        return False  # "dogs like bones"
    if pattern in (Pattern.LIKE, Pattern.INCLUDE, Pattern.FOR_EXAMPLE):
        return tags.endswith(tag.PLURAL, 0, start)
    return True


def _is_subject(tags: str, start: int) -> bool:
    """Whether a verb may still be due to the phrase that begins at `start`."""
    if _AFTER_BREAK.match(tags, start):
        return True
    return not (_OPENING_REMARK.fullmatch(tags, 0, start) or _VERB.search(tags, 0, start))
