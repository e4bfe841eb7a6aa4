"""Definitions: "a heron is a bird", "a bird called the heron", "the heron, a bird, ..."."""

from __future__ import annotations

from collections.abc import Iterator

from taxonomy.extraction._words import places_of
from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.classes import class_after, class_before
from taxonomy.extraction.english.cues import Claim
from taxonomy.extraction.english.lexicon import singular
from taxonomy.extraction.english.lists import item_before, list_after
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.predicates import predicates
from taxonomy.extraction.english.subjects import clause_start, subjects
from taxonomy.extraction.english.tagging import BULLET
from taxonomy.extraction.english.terms import head
from taxonomy.extraction.english.words import KINDS, NEGATIONS, PICKING, RELATIONAL
from taxonomy.extraction.matches import Pattern

_ARTICLES = ("a", "an")
_NAMING = frozenset(("called", "termed", "known as", "referred to as"))
_WORDS = _NAMING | {"is", "are", "was", "were", ":", BULLET, *_ARTICLES}
_EXAMPLE_WORDS = PICKING | KINDS | {f"{noun}s" for noun in KINDS} | {"classes", "varieties"}
_NO_NOUNS = (tag.ADJECTIVE, tag.ING)
_REMARKS = tag.PREPOSITION + tag.SUBORDINATOR + tag.TO + tag.AS + tag.ING + tag.PARTICIPLE
_VERB = grammar("[VERB INCLUDE]")
_ANY_VERB = grammar("[VERB INCLUDE PARTICIPLE]")
_ENDED = grammar("[COMMA STOP DASH CLOSE SUBORDINATOR] | $")
_RESTRICTION = grammar("[SUBORDINATOR OF PREPOSITION PARTICIPLE ING]")
# What shows that "a bird" describes the noun before it, and begins no clause or list.
_AFTER_APPOSITIVE = grammar(
    """[STOP SUBORDINATOR OF PREPOSITION ING] | ADVERB? PARTICIPLE [PREPOSITION TO AS ADVERB]
    | COMMA (?! AND? DETERMINER )"""
)
_BREAK = grammar("[COMMA DASH SUBORDINATOR STOP] | $")


def definition_claims(sentence: Sentence, is_first: bool) -> Iterator[Claim]:
    for place in places_of(_WORDS, sentence.tokens):
        word = sentence.tokens[place]
        if word in _ARTICLES:
            if place > 1 and sentence.tags[place - 1] == tag.COMMA:
                yield from _apposition(sentence, place)
        elif not place:
            continue
        elif word in _NAMING:
            if sentence.tags[place] in (tag.VERB, tag.PARTICIPLE):
                yield from _naming(sentence, place)
        elif word in (":", BULLET):
            yield from _colon(sentence, place)
        elif is_first or word in ("is", "are"):
            yield from _copula(sentence, place, is_first)
            is_first = False


def _copula(sentence: Sentence, verb: int, is_first: bool) -> Iterator[Claim]:
    """As in "a heron is a bird", "herons are birds", and the reverse, "other birds are herons"."""
    tokens, tags = sentence.tokens, sentence.tags
    start = verb + 1
    while tags.startswith(tag.ADVERB, start):
        if tokens[start] in NEGATIONS:
            return
        start += 1
    if tokens[-1] == "?":
        return
    if sentence.word(start) == "considered":
        if tokens[verb] in ("was", "were"):  # a view that has been given up
            return
        start += 3 if tokens[start + 1 : start + 3] == ["to", "be"] else 1
    is_plural = tokens[verb] in ("are", "were")
    if not _EXAMPLE_WORDS.isdisjoint(tokens[:verb]) and (
        examples := _examples(sentence, verb, start)
    ):
        yield examples
        return
    pattern, kinds = predicates(sentence, start, is_plural)
    if not kinds:
        return
    if tokens[verb - 1] == "which" and tags.endswith(tag.COMMA, 0, verb - 1):
        item = _described(sentence, verb - 2)
        items = [item] if item and sentence.is_plural(item.end - 1) == is_plural else []
        pattern = Pattern.APPOSITION
    else:
        items = subjects(sentence, verb, is_plural, is_first, sentence.word(start) == "the")
        if is_first and items and not items[0].doubts:
            pattern = Pattern.FIRST_SENTENCE
    for kind in kinds:
        yield pattern, kind, items


def _examples(sentence: Sentence, verb: int, start: int) -> Claim | None:
    """As in "examples of birds are herons", "another bird is the heron"."""
    first = clause_start(sentence, verb)
    words = sentence.tokens[first : min(first + 4, verb)]
    if "of" in words[1:] and singular(noun := words[words.index("of", 1) - 1]) in KINDS:
        if words[0] in ("this", "that", "these", "those", "each"):
            return None
        if noun not in ("example", "examples", "types", "kinds") and PICKING.isdisjoint(words):
            return None  # "groups of stars are clusters"
        kind = class_after(sentence, first + words.index("of", 1) + 1)
    elif not PICKING.isdisjoint(words[:2]):
        kind = class_after(sentence, first + (words[0] in ("other", "the")) + ("most" in words))
        kind = kind and kind.doubted()
    else:
        return None
    if not kind or head(kind.term) in RELATIONAL:
        return None
    items = list_after(sentence, start)
    if items and not _ENDED.match(sentence.tags, items[-1].end):
        items.pop()
    items = [item for item in items if sentence.tags[item.end - 1] not in _NO_NOUNS]
    return Pattern.EXAMPLES_OF, kind, items


def _naming(sentence: Sentence, verb: int) -> Iterator[Claim]:
    """As in "a bird called the heron", "a bird that wades is called a wader"."""
    tokens, tags = sentence.tokens, sentence.tags
    end = verb
    while end and tags[end - 1] == tag.ADVERB:
        end -= 1
    if end < verb and tokens[end] != "collectively":
        return  # "also called", "often known as" and the like give a synonym
    if sentence.word(end - 1) in ("is", "are"):
        kind = _restricted_subject(sentence, end - 1)
    else:
        has_comma = tags.endswith(tag.COMMA, 0, end)
        kind = _named_class(sentence, end - has_comma, sentence.word(verb + 1) in _ARTICLES)
    if not kind or head(kind.term) in RELATIONAL:
        return
    items = list_after(sentence, verb + 1, is_subject=True)
    if len(items) > 1 and not sentence.is_plural(kind.end - 1):
        del items[1:]
    elif items and not _ENDED.match(tags, items[-1].end):
        del items[max(len(items) - 1, 1) :]
    yield Pattern.CALLED, kind, [item for item in items if tags[item.end - 1] != tag.ADJECTIVE]


def _named_class(sentence: Sentence, end: int, is_singular: bool) -> Phrase | None:
    """The noun before "called". A definite one is the same thing by another name."""
    near = item_before(sentence, end)
    if not near or near.is_name or sentence.tags[end - 1] == tag.ING:
        return None
    lead = sentence.tokens[near.start]
    doubts = 0
    if sentence.word(near.start - 1) == "of":
        owner = singular(sentence.word(near.start - 2))
        if owner not in KINDS and not sentence.is_plural(end - 1):
            return None  # "a layer of tissue called the cortex"
        doubts = owner not in KINDS
    if sentence.tags[near.start] == tag.DETERMINER and lead not in _ARTICLES:
        if sentence.tags.endswith((tag.PREPOSITION, tag.OF, tag.TO), 0, near.start):
            return None  # "a ridge on the bone called the crest"
        doubts += 1
    if is_singular and sentence.is_plural(end - 1):
        return None
    return Phrase(near.term, near.start, near.end, False, doubts)


def _restricted_subject(sentence: Sentence, verb: int) -> Phrase | None:
    """The cells in "cells that make bone are called". Unrestricted, they would be a synonym."""
    start = clause_start(sentence, verb, crosses_relatives=True)
    kind = class_after(sentence, start)
    if not kind or kind.end >= verb:
        return None
    is_pointed_at = sentence.tokens[start] in ("this", "these", "such")
    if not (is_pointed_at or _RESTRICTION.match(sentence.tags, kind.end)):
        return None
    return kind


def _described(sentence: Sentence, comma: int) -> Phrase | None:
    """The phrase that an aside describes. One after a preposition may be the wrong one."""
    item = item_before(sentence, comma)
    if not item or sentence.tags[comma - 1] == tag.ING:
        return None
    if sentence.tags[item.start] == tag.DETERMINER and sentence.tokens[item.start] != "the":
        return None
    before = sentence.tags[item.start - 1 : item.start]
    if before == tag.POSSESSIVE or (
        before == tag.COMMA and clause_start(sentence, comma) != item.start
    ):
        return None  # "Reno, Nevada, a city"; "a membrane, cytoplasm, a nucleus"
    if item.is_name and before == tag.AND:
        return None
    is_linked = before in (tag.OF, tag.PREPOSITION, tag.TO)
    return item.doubted(is_linked)


def _apposition(sentence: Sentence, article: int) -> Iterator[Claim]:
    """As in "the heron, a bird, wades", "we saw the heron, a bird that wades"."""
    tags = sentence.tags
    item = _described(sentence, article - 1)
    if not item or sentence.is_plural(item.end - 1):
        return
    _, kinds = predicates(sentence, article, False)
    if not kinds or not _AFTER_APPOSITIVE.match(tags, kinds[0].end):
        return
    following = _BREAK.search(tags, kinds[0].end)
    if following and _VERB.search(tags, kinds[0].end, following.start()):
        return  # "a bird" is the subject of a clause
    start = clause_start(sentence, item.start)
    if item.start != start:
        is_remark = tags[start] in _REMARKS or tags.endswith(tag.SUBORDINATOR, 0, start)
        if is_remark or not _ANY_VERB.search(tags, start, item.start):
            return
    elif not (following and following[0] and _ANY_VERB.search(tags, following.start())):
        return
    yield Pattern.APPOSITION, kinds[0], [item]


def _colon(sentence: Sentence, colon: int) -> Iterator[Claim]:
    """As in "there are three metals: tin, lead and zinc"."""
    tokens, tags = sentence.tokens, sentence.tags
    if "following" in tokens[:colon]:
        kind = class_after(sentence, tokens.index("following") + 1)
    elif sentence.is_plural(colon - 1) and (kind := class_before(sentence, colon)):
        if tag.NUMBER not in tags[kind.start : colon]:
            kind = kind.doubted() if tokens[colon] == BULLET else None
    else:
        return
    if kind and sentence.is_plural(kind.end - 1) and head(kind.term) not in RELATIONAL:
        items = list_after(sentence, colon + 1)
        if len(items) > 1:
            yield Pattern.LIST, kind, [i for i in items if tags[i.end - 1] != tag.ADJECTIVE]
