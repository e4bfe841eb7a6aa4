"""The hyponyms beside a cue: a list of noun phrases, and where it ends."""

from __future__ import annotations

from dataclasses import replace

from taxonomy.extraction.english.lexicon import lemmas, penn_tags
from taxonomy.extraction.english.phrases import Phrase, Sentence, grammar
from taxonomy.extraction.english.tags import (
    ADJECTIVE,
    AND,
    COMMA,
    NAME,
    NOUN,
    NUMBER,
    OF,
    OPEN,
    OTHER,
    PARTICIPLE,
    PLURAL,
    VERB,
)
from taxonomy.extraction.english.words import MEASURES
from taxonomy.extraction.grammar import Found

MAX_ITEMS = 100
_LAST_AND = COMMA + AND

_OPENING = grammar("(?: [COMMA DASH] (?: FOR_EXAMPLE COMMA )? )?")
# A listed phrase: a name, perhaps after a title; a common noun; or a lone adjective or -ing form.
_ITEM = grammar(
    """[ADVERB ESPECIALLY FOR_EXAMPLE]{0,2} (?: QUANTIFIER ESPECIALLY )?
    (?P<lead> QUANTIFIER? OF? [DETERMINER QUANTIFIER]? NUMBER? (?<!OF) )
    (?: (?P<title> adjectives [NOUN PLURAL]{1,3} | [ADJECTIVE PARTICIPLE]{1,2}
                 | NAME{1,3} [ADJECTIVE NOUN PLURAL]{1,3} )??
        (?P<name> name ) (?! [NAME NOUN PLURAL POSSESSIVE] | [ADJECTIVE ING] [NOUN PLURAL] )
      | (?P<common> common ) (?![NAME POSSESSIVE]) (?P<of> OF DETERMINER? (?: common | name ) )?
      | (?P<bare> ADJECTIVE? [ADJECTIVE ING] ) (?= closing | DASH | $ ) )"""
)
_ENDED = grammar("closing | DASH | $")
_NAMES = grammar("NAME+")
# What may trail a listed phrase before the next one: "Oslo in Norway, Lund in Sweden".
_TRAILER = grammar(
    """(?: PREPOSITION [DETERMINER QUANTIFIER]? [ADJECTIVE NAME NUMBER]{0,4}
        [NOUN PLURAL NAME NUMBER] )?
    (?P<separator> COMMA AND | COMMA | AND )"""
)
# The rest of a list, up to its closing "and".
_MORE_NAMES = grammar(
    """(?: COMMA DETERMINER? [NAME OF PARTICLE DETERMINER]{1,8} ){0,30}
    COMMA? AND DETERMINER? NAME{1,5}+ (?! ADVERB? [VERB PARTICIPLE] )"""
)
_MORE_NOUNS = grammar(
    """(?: COMMA [ADJECTIVE NOUN PLURAL]{1,3} ){1,30}
    COMMA? AND [ADJECTIVE NOUN PLURAL]{1,3}+ (?! ADVERB? [VERB PARTICIPLE] )"""
)
_NEW_CLASS = grammar("PLURAL COMMA? [SUCH_AS INCLUDING LIKE]")
_VERB = grammar("ADVERB? (?: [VERB INCLUDE] | PARTICIPLE (?![PREPOSITION COMMA STOP]) )")
_NEXT_CLAUSE = grammar("SUBORDINATOR | TO VERB | COMMA AND | DASH")
_OPENING_REMARK = grammar("[PREPOSITION SUBORDINATOR TO AS ING PARTICIPLE]")
# These read the tags backwards.
_LEAD = grammar("[PARTICIPLE ING NUMBER QUANTIFIER DETERMINER ADVERB]{0,3}")
_NAME_BEFORE = grammar("NAME{1,3} (?= DETERMINER? COMMA )")
_ITEM_BEFORE = grammar(
    """(?P<name> NUMBER? NAME (?: NAME | PARTICLE{1,2} NAME | DETERMINER? OF NAME ){0,8} )
    | [NOUN PLURAL] [NOUN NAME]{0,3} [ADJECTIVE NAME]{0,3} (?: PARTICIPLE (?=COMMA) )? | ING"""
)


def item_after(sentence: Sentence, start: int, after_name: bool = False) -> Phrase | None:
    """The listed phrase that begins at `start`."""
    tags = sentence.tags
    match = _ITEM.match(tags, start)
    if not match:
        return None
    end = match.end()
    if match["name"]:
        is_acronym = match["name"] == NAME and sentence.tokens[end - 1].isupper()
        if is_acronym and match["title"] == NOUN and not match["lead"]:  # "messenger RNA"
            return Phrase(sentence.name(end - 2, end), start, end, False)
        return Phrase(sentence.name(*match.span("name")), start, end, True)
    if match["bare"]:
        doubts = int(tags[end - 1] == ADJECTIVE)
        return Phrase(sentence.noun(match.start("bare"), end), start, end, False, doubts)
    first, last = match.span("common")
    name = after_name and not _ENDED.match(tags, end) and _NAMES.match(tags, first)
    # In "Spain and Italy export wine", the lexicon takes the verb for a noun.
    if name and penn_tags().get(sentence.tokens[name.end() - 1]) != "JJ":
        return Phrase(sentence.name(*name.span()), start, name.end(), True)
    term = sentence.noun(first, last)
    if match["of"] and term:
        if term.rpartition(" ")[2] in MEASURES:
            inner = item_after(sentence, last + 1)
            return inner and replace(inner, start=start)
        term += " " + sentence.name(last, end)
    return Phrase(term, start, end, False, int(NUMBER in match["lead"]))


def list_after(
    sentence: Sentence, start: int, is_subject: bool = False, is_aside: bool = False
) -> list[Phrase]:
    """The listed phrases from `start` on.

    `is_subject` lets the list run up to a verb. `is_aside` says that a comma opened it.
    """
    tags = sentence.tags
    items: list[Phrase] = []
    separators: list[str] = []
    opening = _OPENING.match(tags, start)
    place = opening.end() if opening else start
    separator = ""
    while len(items) < MAX_ITEMS:
        item = item_after(sentence, place, bool(items) and items[-1].is_name)
        if not item:
            break
        items.append(item)
        trailer = _TRAILER.match(tags, item.end)
        if not trailer or (separator == _LAST_AND and trailer["separator"] != AND):
            break
        if separator == AND and not _continues(sentence, item, trailer):
            break
        separators.append(separator := trailer["separator"])
        place = trailer.end()
    if len(items) < 2:
        return items
    del separators[len(items) - 1 :]
    if is_subject and is_aside:
        _drop_predicate(sentence, items, separators)
    if len(items) > 1:
        keep = _before_next_clause(sentence, items, separators, is_subject)
        del items[keep:], separators[keep - 1 :]
    if AND in separators[:-1] or separators[-2:] == [_LAST_AND, AND]:
        items = _joined(sentence, items, separators)
    return _with_fixed_plural(sentence, items)


def _with_fixed_plural(sentence: Sentence, items: list[Phrase]) -> list[Phrase]:
    """A list's only plural stays one if it is a word of its own: "jazz and blues"."""
    plurals = [rank for rank, item in enumerate(items) if sentence.tags[item.end - 1] == PLURAL]
    if len(plurals) == 1 < len(items):
        item = items[plurals[0]]
        word = sentence.tokens[item.end - 1]
        is_lemma = word in lemmas("noun").get(word, "").split("/")
        if is_lemma and word == item.term + "s" and penn_tags().get(item.term) == "JJ":
            items[plurals[0]] = replace(item, term=word)
    return items


def _continues(sentence: Sentence, item: Phrase, trailer: Found) -> bool:
    """Whether the "and" just passed lay inside an item: "Trinidad and Tobago, Cuba and ..."."""
    ahead = _MORE_NAMES if item.is_name else _MORE_NOUNS
    return trailer.start("separator") == item.end and bool(ahead.match(sentence.tags, item.end))


def _drop_predicate(sentence: Sentence, items: list[Phrase], separators: list[str]) -> None:
    """Take off a verb that was read as a noun: "Animals, such as cows, graze."."""
    # A later clause has a verb of its own.
    clause = _NEXT_CLAUSE.search(sentence.tags, items[-1].end)
    tags = sentence.tags[: clause.start() if clause else None]
    if VERB in tags[items[0].start :]:
        return
    for rank, mark in enumerate(separators, 1):
        first = items[rank].start
        ends_list = rank == len(separators) or (
            separators[rank:] == [AND] and tags[items[rank - 1].end - 1] in (PLURAL, NAME)
        )
        is_verb = tags[first] == NOUN and sentence.tokens[first] in lemmas("verb")
        is_due = VERB not in tags or items[rank].end == first + 1
        if mark == COMMA and ends_list and is_verb and is_due and PARTICIPLE not in tags[first:]:
            del items[rank:], separators[rank - 1 :]
            return


def _before_next_clause(
    sentence: Sentence, items: list[Phrase], separators: list[str], is_subject: bool
) -> int:
    """How many of the phrases do not belong to what follows the list."""
    tags, end = sentence.tags, items[-1].end
    if _VERB.match(tags, end) and (not is_subject or separators[-1] == COMMA):
        commas = [rank for rank, mark in enumerate(separators, 1) if mark != AND]
        return commas[-1] if commas else len(items) - 1
    if separators[-1] == COMMA:
        # No "and" came, and the phrase may go on: "France, home of the baguette".
        return len(items) - (not _ENDED.match(tags, end))
    # "metals such as tin and gases such as argon"
    return len(items) - bool(_NEW_CLASS.match(tags, end - 1))


def _joined(sentence: Sentence, items: list[Phrase], separators: list[str]) -> list[Phrase]:
    """The list with each "X and Y" that stands before another item as one name."""
    joined = items[:1]
    for rank, item in enumerate(items[1:]):
        first = joined[-1]
        # Two names, or two bare nouns as in "rock and roll".
        may_join = (first.is_name and item.is_name) or (
            sentence.tags[first.start : item.end] == NOUN + AND + NOUN and first.term and item.term
        )
        if may_join and _is_inner_and(separators, rank) and sentence.tokens[first.end] == "and":
            article = "the " if sentence.tokens[item.start] == "the" else ""
            term = f"{first.term} and {article}{item.term}"
            joined[-1] = Phrase(term, first.start, item.end, item.is_name)
        else:
            joined.append(item)
    return joined


def _is_inner_and(separators: list[str], rank: int) -> bool:
    """Whether a separator is an "and" other than the one that closes the list."""
    later = "".join(separators[rank + 1 :])
    return separators[rank] == AND and (COMMA in later or _LAST_AND in separators[:rank])


def item_before(sentence: Sentence, end: int) -> Phrase | None:
    """The listed phrase that ends at `end`, from its determiner on."""
    match = sentence.before(_ITEM_BEFORE, end)
    if not match:
        return None
    start, is_name = end - match.end(), bool(match["name"])
    is_inner = is_name and sentence.tags.startswith(COMMA, end)
    if is_inner and sentence.word(start - 1) == "and":  # "Cuba, Trinidad and Tobago, and other"
        inner = sentence.before(_NAME_BEFORE, start - 1)
        start -= 1 + inner.end() if inner else 0
    term = sentence.name(start, end) if is_name else sentence.noun(start, end)
    # "Asian and other markets" leaves a noun out.
    is_adjective = penn_tags().get(sentence.tokens[end - 1]) == "JJ"
    lead = sentence.before(_LEAD, start)
    return Phrase(term, start - (lead.end() if lead else 0), end, is_name, int(is_adjective))


def list_before(sentence: Sentence, end: int, is_subject: bool) -> list[Phrase]:
    """The listed phrases that end at `end`, nearest first."""
    tags = sentence.tags
    items: list[Phrase] = []
    place = end - tags.endswith((COMMA, OPEN), 0, end)
    while len(items) < MAX_ITEMS and (item := item_before(sentence, place)):
        place = item.start
        if tags.endswith(OTHER, 0, place):  # "worms, other invertebrates, frogs and other ..."
            break
        items.append(item)
        if not tags.endswith((COMMA, AND) if len(items) == 1 else COMMA, 0, place):
            # The farthest phrase may close an opening remark: "In Europe, wolves and other ...".
            if len(items) > 1 and is_subject and place and VERB not in tags[:place]:
                if _OPENING_REMARK.match(tags):
                    items.pop()
            elif tags.endswith(OF, 0, place):
                items[-1] = replace(item, doubts=1)
            break
        place -= 1
    return _with_fixed_plural(sentence, items)
