"""What a definition defines: the subject of "is" or "are"."""

from __future__ import annotations

from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.lexicon import singular
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.terms import head
from taxonomy.extraction.english.words import (
    CONDITIONS,
    EMPTY_MODIFIERS,
    PICKING,
    POINTING,
    RELATIONAL,
)
from taxonomy.extraction.grammar import Expression, Found

_LEADS = frozenset(("", "a", "an", "the", "all", "most", "both"))
_REMARK = grammar(
    """(?: [PREPOSITION TO AS LIKE ING PARTICIPLE SUBORDINATOR] [^COMMA DASH]{0,20}+ COMMA
      | [ADVERB FOR_EXAMPLE] COMMA? )"""
)
_BREAK = grammar("DASH | SUBORDINATOR COMMA? | COMMA AND")
_CLAUSE_BREAK = grammar("DASH | COMMA AND")
_VERB = grammar("[VERB INCLUDE PARTICIPLE]")
_SUBJECT = grammar(
    """(?P<lead> [DETERMINER QUANTIFIER]? )
    (?: (?P<name> name ) (?![NOUN PLURAL ADJECTIVE ING POSSESSIVE])
      | (?P<common> [ADJECTIVE PARTICIPLE ING]{0,3}
            (?: [NOUN NAME] POSSESSIVE? | [NOUN NAME] [ADJECTIVE ING] | PLURAL (?=NOUN) ){0,3}
            [NOUN PLURAL ING] NAME? ) (?P<of> OF NOUN )? )"""
)
_SEPARATOR = grammar("COMMA AND? | AND")
# Between a subject and its verb: "herons, or egrets, also are".
_ASIDE = grammar(
    """(?: COMMA [^DASH]{1,40} COMMA | (?: COMMA NAME ){2,6} | AND [^COMMA DASH VERB]{1,6} )?
    ADVERB? $"""
)
# A name that opens a first sentence may be a title: "A Night at the Opera".
_TITLE = grammar(
    """(?P<lead> DETERMINER? ) (?= NUMBER? NAME )
    [^NOUN PLURAL PARTICIPLE ADVERB ING SUBORDINATOR VERB COMMA DASH]{1,12} (?<=[NAME NUMBER])"""
)
_JOINED_NAME = grammar("(?P<lead> DETERMINER? ) name AND DETERMINER? name")


def clause_start(sentence: Sentence, end: int, crosses_relatives: bool = False) -> int:
    """Where the clause that runs up to `end` begins, after any opening remark."""
    tags = sentence.tags
    start = 0
    for mark in (_CLAUSE_BREAK if crosses_relatives else _BREAK).finditer(tags, 0, end):
        if tags[mark.start()] == tag.SUBORDINATOR:
            if mark.start():
                if tags[end - 1] == tag.COMMA:
                    continue  # "the heron, which wades, is"
            elif tag.COMMA in tags[mark.end() : end]:
                continue  # "although it wades, the heron is"
        elif mark[0] != tag.DASH and not _VERB.search(tags, start, mark.start()):
            continue  # the end of a list
        start = mark.end()
    while remark := _REMARK.match(tags, start, end):
        start = remark.end()
    return start


def subjects(
    sentence: Sentence, verb: int, is_plural: bool, is_first: bool, is_equated: bool
) -> list[Phrase]:
    """The phrases that the verb defines. `is_equated` says that "the" follows it."""
    tags = sentence.tags
    if is_first and not is_plural and (title := _whole_name(sentence, _TITLE, 0, verb)):
        return [title]
    place = clause_start(sentence, verb)
    if sentence.word(place - 1) in CONDITIONS:
        return []
    # "Trinidad and Tobago is"
    if not is_plural and (name := _whole_name(sentence, _JOINED_NAME, place, verb)):
        return [name]
    items: list[Phrase] = []
    while match := _SUBJECT.match(tags, place, verb):
        # "The film is a remake" is about some film, unless it opens an article.
        item = _subject(sentence, match, 0 if is_first else 1 + is_equated)
        if not item:
            return []
        items.append(item)
        place = item.end
        separator = (
            is_plural and tags[verb - 1] != tag.COMMA and _SEPARATOR.match(tags, place, verb)
        )
        if not separator:
            break
        place = separator.end()
    return items if _reaches(sentence, place, verb) else []


def _reaches(sentence: Sentence, end: int, verb: int) -> bool:
    """Whether only an aside or another name lies between a subject and its verb."""
    return end == verb or (
        sentence.tokens[end] != "and" and bool(_ASIDE.match(sentence.tags, end, verb))
    )


def _whole_name(sentence: Sentence, name: Expression, start: int, verb: int) -> Phrase | None:
    match = name.match(sentence.tags, start, verb)
    if not match or not _reaches(sentence, end := match.end(), verb):
        return None
    if "or" in sentence.tokens[start:end]:
        end = sentence.tokens.index("or", start)
    return Phrase(sentence.name(match.end("lead"), end), start, end, True)


def _subject(sentence: Sentence, match: Found, doubts_if_definite: int) -> Phrase | None:
    start, end = match.end("lead"), match.end()
    lead = sentence.tokens[start - 1] if match["lead"] else ""
    if lead not in _LEADS:
        return None
    if match["name"]:
        return Phrase(sentence.name(start, end), start, end, True)
    noun_end = match.end("common")
    if _points(sentence, start, noun_end, lead):
        return None
    term = sentence.noun(start, noun_end)
    if match["of"]:  # "a bird of prey", but not "the rate of growth"
        if lead == "the" or not term or head(term) in RELATIONAL:
            return None
        term += " " + sentence.name(noun_end, end)
    return Phrase(
        term, start, end, False, doubts_if_definite if lead == "the" else int(lead == "most")
    )


def _points(sentence: Sentence, start: int, end: int, lead: str) -> bool:
    """Whether the phrase points at something, and so names no class: "the main reason"."""
    word = sentence.tokens[start]
    if word in POINTING or word in PICKING or (tag.POSSESSIVE in sentence.tags[start:end] and lead):
        return True
    if start < end - 1 and (word in EMPTY_MODIFIERS or (word.endswith("est") and lead == "the")):
        return True
    return singular(sentence.tokens[end - 1]) in RELATIONAL and bool(lead or start == end - 1)
