"""What a definition defines: the subject of "is" or "are"."""

from __future__ import annotations

from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.lexicon import singular
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.words import EMPTY_MODIFIERS, PICKING, POINTING, RELATIONAL

_LEADS = frozenset(("a", "an", "the", "all", "most", "both"))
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
_ASIDE = grammar("(?: COMMA [^DASH]{1,40} COMMA | AND [^COMMA DASH VERB]{1,6} )? ADVERB?")
# A first sentence may name a title, which holds any words: "Gone with the Wind is a novel".
_TITLE = grammar("[^COMMA DASH VERB]{1,12}")


def clause_start(sentence: Sentence, end: int, crosses_relatives: bool = False) -> int:
    """Where the clause that runs up to `end` begins, after any opening remark."""
    tags = sentence.tags
    start = 0
    for mark in (_CLAUSE_BREAK if crosses_relatives else _BREAK).finditer(tags, 0, end):
        if tags[mark.start()] == tag.SUBORDINATOR:
            if tags.endswith(tag.COMMA, 0, end) and mark.start():
                continue  # "the heron, which wades, is"
        elif mark[0] != tag.DASH and not _VERB.search(tags, start, mark.start()):
            continue  # the end of a list
        start = mark.end()
    if start == 1 and (remark := _REMARK.match(tags, 0, end)):
        start = remark.end()
    while remark := _REMARK.match(tags, start, end):
        start = remark.end()
    return start


def subjects(
    sentence: Sentence, verb: int, is_plural: bool, is_first: bool, is_equated: bool
) -> list[Phrase]:
    """The phrases that the verb defines. `is_equated` says that "the" follows it."""
    tokens, tags = sentence.tokens, sentence.tags
    if is_first and (title := _title(sentence, verb)):
        return [title]
    place = clause_start(sentence, verb)
    if sentence.word(place - 1) in ("if", "whether", "unless", "when"):
        return []
    items: list[Phrase] = []
    while match := _SUBJECT.match(tags, place, verb):
        start, place = match.end("lead"), match.end()
        lead = tokens[start - 1] if match["lead"] else ""
        if lead and lead not in _LEADS:
            return []
        if match["name"]:
            items.append(Phrase(sentence.name(start, place), start, place, True))
        elif _picks_out(sentence, start, noun_end := match.end("common"), lead) or (
            match["of"] and (lead == "the" or singular(tokens[noun_end - 1]) in RELATIONAL)
        ):
            return []
        else:
            # "The film is a remake" is about some film, and "the heron is a bird" about all.
            is_definite = lead == "the" and not is_first
            doubts = is_definite * (1 + is_equated) + (lead == "most")
            term = sentence.noun(start, noun_end)
            if term and match["of"]:  # "a bird of prey"
                term += " " + sentence.name(noun_end, place)
            items.append(Phrase(term, start, place, False, doubts))
        separator = _SEPARATOR.match(tags, place, verb)
        if not (is_plural and separator) or tags[verb - 1] == tag.COMMA:
            break
        place = separator.end()
    return items if _ASIDE.fullmatch(tags, place, verb) else []


def _picks_out(sentence: Sentence, start: int, end: int, lead: str) -> bool:
    """Whether the phrase points at something, and so names no class: "the main reason"."""
    word = sentence.tokens[start]
    if word in POINTING or word in PICKING or (tag.POSSESSIVE in sentence.tags[start:end] and lead):
        return True
    if start < end - 1 and (word in EMPTY_MODIFIERS or (word.endswith("est") and lead == "the")):
        return True
    return singular(sentence.tokens[end - 1]) in RELATIONAL and bool(lead or start == end - 1)


def _title(sentence: Sentence, verb: int) -> Phrase | None:
    """The name that opens a first sentence."""
    tokens, tags = sentence.tokens, sentence.tags
    match = _TITLE.match(tags, 0, verb)
    if not match or not _ASIDE.fullmatch(tags, end := match.end(), verb):
        return None
    if "or" in tokens[1:end]:
        end = tokens.index("or", 1)
    start = int(tokens[0] == "the")
    words = [
        word for word, mark in zip(tokens[start:end], tags[start:], strict=False) if mark in _OPEN
    ]
    if (
        words
        or tags[end - 1] not in (tag.NAME, tag.NUMBER)
        or tag.NAME not in tags[start : start + 2]
    ):
        return None
    if tags[start] not in (tag.NAME, tag.NUMBER):
        return None
    return Phrase(sentence.name(start, end), 0, end, True)


_OPEN = tag.NOUN + tag.PLURAL + tag.PARTICIPLE + tag.ADVERB + tag.ING + tag.SUBORDINATOR
