"""What a definition says that its subject is: "a (kind of) bird"."""

from __future__ import annotations

from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.lexicon import lemmas, singular
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.tagging import is_function_word
from taxonomy.extraction.english.words import KINDS, PARTICIPLES, POINTING, RELATIONAL
from taxonomy.extraction.matches import Pattern

MAX_KINDS = 5  # "a singer, actor and writer"

# "a small, brightly coloured 1990s American racing car"
_PREDICATE = grammar(
    """(?: [ADVERB QUANTIFIER]? [ADJECTIVE PARTICIPLE ING NUMBER]
        (?: (?: COMMA AND? | AND ) (?=[ADJECTIVE PARTICIPLE ADVERB]) )?
      | NAME AND (?=NAME) | NAME (?=[ADJECTIVE PARTICIPLE ING NUMBER]) |(?!)){0,7}+
    (?P<core>
      (?: NOUN | NAME | PARTICLE (?=NAME) | PLURAL POSSESSIVE | PLURAL (?=NOUN)
        | (?<=[NOUN NAME]) [ING ADJECTIVE NUMBER] (?=NOUN) | (?<=NAME) OF (?=NAME) ){0,7}
      PLURAL? )"""
)
_ENDED = grammar("closing | [SUBORDINATOR OF PREPOSITION TO PARTICIPLE DASH] | $")
_NEXT_KIND = grammar("(?> COMMA AND? | AND ) (?! [ING PARTICIPLE ADVERB] )")
_GOES_ON = grammar(
    """[POSSESSIVE NOUN PLURAL NAME DETERMINER QUANTIFIER PRONOUN]
    | ADJECTIVE (?! [TO PREPOSITION OF AS ADJECTIVE] )"""
)
_HIDDEN_NOUN = grammar("VERB | (?<=NOUN) ADJECTIVE (?! [TO PREPOSITION OF] )")
_VERB = grammar("ADVERB? VERB")


def predicates(sentence: Sentence, start: int, is_plural: bool) -> tuple[Pattern, list[Phrase]]:
    """The classes that are named from `start` on, and the pattern that this makes."""
    tokens, tags = sentence.tokens, sentence.tags
    pattern = Pattern.ARE if is_plural else Pattern.IS_A
    word = sentence.word(start)
    if word in ("one", "any") and sentence.word(start + 1) == "of":  # "one of the largest birds"
        start += 2 + tags.startswith((tag.DETERMINER, tag.QUANTIFIER), start + 2)
        is_plural = True
    elif word in ("a", "an", "the", "any") or (word == "one" and sentence.word(start + 1) in KINDS):
        start += 1
    elif not is_plural or tags.startswith((tag.PARTICIPLE, tag.ING), start):
        return pattern, []
    span = _noun_phrase(sentence, start)
    if span and is_plural and word not in ("a", "an") and not sentence.is_plural(span[1] - 1):
        return pattern, []
    while span and tags.startswith(tag.OF, span[1]) and singular(tokens[span[1] - 1]) in KINDS:
        pattern, start = Pattern.KIND_OF, span[1] + 1
        span = _noun_phrase(sentence, start + (sentence.word(start) in ("a", "an")))
    kinds: list[Phrase] = []
    while span and len(kinds) < MAX_KINDS:
        first, end = span
        if singular(tokens[end - 1]) not in RELATIONAL:
            kinds.append(Phrase(sentence.kind(first, end), first, end, False))
        joint = _NEXT_KIND.match(tags, end)
        span = joint and _noun_phrase(
            sentence,
            joint.end()
            + (tags[joint.end() - 1] == tag.AND and sentence.word(joint.end()) in ("a", "an")),
        )
        if span and (tags[span[1] - 1] != tags[end - 1] or _VERB.match(tags, span[1])):
            break
    return pattern, kinds


def _noun_phrase(sentence: Sentence, start: int) -> tuple[int, int] | None:
    """The span of a common noun with the nouns, and the one adjective, that narrow it."""
    tokens, tags = sentence.tokens, sentence.tags
    match = _PREDICATE.match(tags, start)
    if not match:
        return None
    first, end = match.span("core")
    # The tagger takes some nouns for verbs or adjectives: "a stage play by", "a human who".
    if _HIDDEN_NOUN.match(tags, end) and _is_noun(sentence, end):
        end += 1
    elif first == end:
        if end == start or sentence.word(start - 1) not in ("a", "an"):
            return None
        if tags[end - 1] == tag.NUMBER or not _is_noun(sentence, end - 1):
            return None
        first -= 1
    elif end - first > 1 and tokens[end - 1] in PARTICIPLES:  # "a novel set in"
        end -= 1
    if not tokens[end - 1].islower() or _GOES_ON.match(tags, end):
        return None
    if tokens[first] == "century" and first < end - 1:  # "a 14th century knight"
        first += 1
    elif first > start and tags[first - 1] == tag.ADJECTIVE and tags[first] != tag.NAME:
        word = tokens[first - 1]
        first -= not (word in POINTING or word.endswith(("est", "th")) or word[0].isdigit())
    return first, end


def _is_noun(sentence: Sentence, place: int) -> bool:
    word = sentence.tokens[place]
    if is_function_word(word) or word in PARTICIPLES or word not in lemmas("noun"):
        return False
    return singular(word) == word and bool(_ENDED.match(sentence.tags, place + 1))
