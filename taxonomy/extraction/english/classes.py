"""The hypernym beside a cue: the birds in "birds such as" and in "and other birds"."""

from __future__ import annotations

from taxonomy.extraction.english.lexicon import singular
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.tags import ADJECTIVE, COMMA, NAME, OF, POSSESSIVE
from taxonomy.extraction.english.words import EXCEPT, MEASURES, PARTS

_CLASS = grammar(
    """[QUANTIFIER DETERMINER NUMBER SUCH]?
    (?: ADVERB? [ADJECTIVE PARTICIPLE ING] | [ADJECTIVE NAME] AND (?=[ADJECTIVE NAME])
      | ADJECTIVE COMMA | NAME (?=ADJECTIVE) ){0,4}
    (?P<core> (?: [NOUN NAME] | PARTICLE (?=NAME) ){0,4}
        (?: PLURAL [NOUN PLURAL] (?=[COMMA STOP]) | [NOUN PLURAL NAME] ) )"""
)
# These read the tags backwards.
_PHRASE_BEFORE = grammar(
    """(?P<core> [NOUN PLURAL NAME] [NOUN NAME]{0,4} [ADJECTIVE NAME]{0,3} )
    (?: [ADJECTIVE PARTICIPLE ING ADVERB NUMBER QUANTIFIER DETERMINER OTHER SUCH POSSESSIVE]
      | AND (?=ADJECTIVE) ){0,6}"""
)
_LINK = grammar(
    "[OF PREPOSITION TO] (?: PARTICIPLE? ADVERB? | [ING OTHER ADJECTIVE] ) (?=[NOUN PLURAL NAME])"
)


def class_before(sentence: Sentence, end: int) -> Phrase | None:
    """The hypernym that ends at or near `end`; its span takes in all that modifies it.

    In "countries in Europe" it is the nearest plural. Failing that it is the nearest noun.
    """
    tokens, tags = sentence.tokens, sentence.tags
    chain, start = _chain(sentence, end)
    nouns = [
        span
        for rank, span in enumerate(chain)
        if tags[span[1] - 1] != NAME or (not rank and sentence.is_plural(span[1] - 1))
    ]
    if not nouns:
        return None
    plurals = [span for span in nouns if sentence.is_plural(span[1] - 1)]
    chosen = (plurals or nouns)[0]
    doubts = 0
    if len(chain) > 1:
        is_measure = singular(tokens[chosen[1] - 1]) in MEASURES
        if is_measure and chosen != chain[0] and tags[chosen[1]] == OF:
            chosen = chain[chain.index(chosen) - 1]
            if chosen not in nouns or sentence.is_one_thing(*chosen):
                return None
        is_whole = any(tokens[last - 1] in PARTS for _, last in nouns[1:])
        if is_whole and sentence.is_one_thing(*chosen):  # "the rest of the world, including India"
            return None
        has_rival = any(
            span != chosen and singular(tokens[span[1] - 1]) not in MEASURES for span in plurals
        )
        doubts = (chosen != nouns[0]) + has_rival
    if not plurals:
        has_article = bool(sentence.article(chosen[0]))
        if tags[end] == COMMA:
            doubts += 3 if has_article else 1  # "all over the city, including the harbour"
        else:
            doubts += has_article or len(chain) > 1
    return Phrase(sentence.kind(*chosen), start, end, False, doubts)


def _chain(sentence: Sentence, end: int) -> tuple[list[tuple[int, int]], int]:
    """The phrases that prepositions link up to `end`, nearest first, and where they begin."""
    chain: list[tuple[int, int]] = []
    start = place = end
    while len(chain) < 4 and (match := sentence.before(_PHRASE_BEFORE, place)):
        chain.append((place - match.end("core"), place))
        start = place - match.end()
        if sentence.word(start - 1) in EXCEPT:  # "animals other than birds, such as frogs"
            chain.clear()
        link = sentence.before(_LINK, start)
        if not link:
            break
        place = start - link.end()
    return chain, start


def class_after(sentence: Sentence, start: int) -> Phrase | None:
    """The hypernym that begins at `start`, as after "and other"."""
    tokens, tags = sentence.tokens, sentence.tags
    match = _CLASS.match(tags, start)
    if match and tags.startswith(OF, match.end()) and singular(tokens[match.end() - 1]) in MEASURES:
        match = _CLASS.match(tags, match.end() + 1)
        if match and sentence.is_one_thing(*match.span("core")):
            return None
    if not match or tags.startswith(POSSESSIVE, match.end()):  # "and other birds' eggs"
        return None
    first, end = match.span("core")
    if tags[end - 1] == NAME and not sentence.is_plural(end - 1):
        return None
    while first > match.start() and tags[first - 1] == ADJECTIVE:
        first -= 1
    return Phrase(sentence.kind(first, end), start, end, False)
