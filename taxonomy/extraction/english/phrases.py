"""Noun phrases and lists of them, found in a sentence's tags (see `tagging`).

Every expression here has bounded repeats and is anchored, so a match takes constant time.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from taxonomy.extraction.english.lexicon import lemmas, penn_tags, singular
from taxonomy.extraction.english.words import (
    COLLECTIVES,
    EMPTY_MODIFIERS,
    EMPTY_NOUNS,
    MEASURES,
    PARTS,
)

MAX_ITEMS = 100
_NO_RIVALS = MEASURES | PARTS

_CLOSED = r"(?=[,&.)])"
_NAME = r"P(?:P|f{1,2}P|oD?P|'P|C(?![NS])){0,8}"  # Bank of England, Ludwig van Beethoven, Apollo 11
_ADJECTIVES = r"(?:R?[JEG]|[JP]&(?=J)|C(?=P)){0,3}"
_MODIFIERS = rf"(?:[NP]'?|S'|P[JG]|NC(?=[NS])|NJ(?=[NS]{_CLOSED})){{0,4}}"
# A plural or a noun ends its phrase, unless the next word clearly does: "sports cars,".
_HEAD = rf"(?:(?:S[NS]|NG){_CLOSED}|NC?|S)"
_COMMON = _ADJECTIVES + _MODIFIERS + _HEAD
# A listed phrase: a name, perhaps after a title; a common noun; or a lone adjective or -ing form.
_ITEM = re.compile(
    rf"""[Rex]{{0,2}}(?:Q(?=e)e)?(?P<lead>Q?o?[DQ]?C?(?<!o))
    (?: (?:{_ADJECTIVES}[NS]{{1,3}}|[JE]{{1,2}}|P{{1,3}}[JNS]{{1,3}})??
        (?P<name>{_NAME})(?![PNS']|[JG][NS])
      | (?P<common>{_COMMON})(?![P']) (?P<of>oD?(?:{_COMMON}|{_NAME}))?
      | (?P<bare>J?[JG])(?=[,&.);]|$) )""",
    re.VERBOSE,
)
# What may trail a listed phrase before the next one: "Oslo in Norway, Lund in Sweden".
_TRAILER = re.compile(r"(?:I[DQ]?[JPC]{0,4}[NSPC])?(?P<separator>,&|,|&)")
# The rest of a list, up to its closing "and".
_MORE_NAMES = re.compile(r"(?:,D?[PofD]{1,8}){0,30},?&D?P{1,5}+(?!R?[VE])")
_MORE_NOUNS = re.compile(r"(?:,[JNS]{1,3}){1,30},?&[JNS]{1,3}+(?!R?[VE])")
_NEW_CLASS = re.compile(r"S,?[kil]")
_ARTICLE = re.compile(r"D[JE]{0,2}$")
_VERB = re.compile(r"R?(?:[Vy]|E(?![I,.]))")
# A noun and what may be its letter or letters. After "the" it is a title: "the language C".
_LETTERED = re.compile(r"(?<![DJNP'])J{0,2}(?:NP|SP(?:(?:,&?|&)P){0,9})(?!P)")
_LETTER = re.compile(r"[A-Z]\d{0,3}|[IVX]{2,4}")
# A hypernym after its cue.
_KIND = re.compile(
    r"[QDCu]?(?:R?[JEG]|[JP]&(?=[JP])|J,|P(?=J)){0,4}(?P<core>[NP]{0,4}(?:S[NS](?=[,.])|[NSP]))"
)
# These read the tags backwards.
_LINK = re.compile(r"[oIT](?:E?R?|G)(?=[NSP])")
_LEAD = re.compile(r"[EGCQDR]{0,3}")
_NAME_BEFORE = re.compile(r"P{1,3}(?=D?,)")
_ITEM_BEFORE = re.compile(
    r"(?P<name>C?P(?:P|f{1,2}P|D?oP){0,8})|(?P<common>[NS][NP]{0,3}[JP]{0,3}(?:E(?=,))?)|(?P<bare>G)"
)
_PHRASE_BEFORE = re.compile(r"(?P<core>[NSP][NP]{0,4}[JP]{0,3})(?:[JEGRCQDtu']|&(?=J)){0,6}")


class Phrase(NamedTuple):
    term: str  # empty if the phrase names nothing
    start: int
    end: int
    is_name: bool
    doubts: int = 0  # reasons to think that it was misread


class Sentence:
    """A tagged sentence, read outwards from a cue."""

    def __init__(self, tokens: list[str], tags: str) -> None:
        self.tokens, self.tags = _with_letters_joined(tokens, tags)
        self._reversed = self.tags[::-1]

    def _before(self, pattern: re.Pattern[str], end: int) -> re.Match[str] | None:
        return pattern.match(self._reversed, len(self.tags) - end)

    def _name(self, start: int, end: int) -> str:
        words = self.tokens[start:end]
        name = " ".join(words).replace('"', "").replace(" '", "'").strip(" ,")
        return name.removeprefix("The ").removesuffix("." if words[-1][0] == '"' else "")

    def _noun(self, start: int, end: int, *, is_class: bool = False) -> str:
        while start < end - 1 and self.tokens[start] in EMPTY_MODIFIERS:
            start += 1
        *modifiers, noun = self.tokens[start:end]
        if is_class and " " in noun:
            return ""  # a letter cannot be a head noun
        if is_class or self.tags[end - 1] == "S":
            noun = singular(noun)
        if noun in EMPTY_NOUNS or (len(noun) < 2 and not modifiers):
            return ""
        return " ".join([*modifiers, noun]).replace('"', "").replace(" '", "'")

    def _is_class(self, place: int) -> bool:
        """Whether the word is a plural, in capitals or not."""
        word = self.tokens[place]
        if self.tags[place] == "P":
            return _is_plural_name(word)
        return self.tags[place] == "S" or word in COLLECTIVES

    def _is_one_thing(self, start: int, end: int) -> bool:
        """Whether the phrase after an "of" is one thing, as "the engine" is, and so no class."""
        article = _ARTICLE.search(self.tags, max(start - 3, 0), start)
        is_definite = article is not None and self.tokens[article.start()] not in ("a", "an")
        return is_definite and not self._is_class(end - 1)

    def class_before(self, end: int) -> Phrase | None:
        """The hypernym that ends at or near `end`; its span takes in all that modifies it.

        In "countries in Europe" it is the nearest plural. Failing that it is the nearest noun.
        """
        chain: list[tuple[int, int]] = []
        start = place = end
        while len(chain) < 4 and (match := self._before(_PHRASE_BEFORE, place)):
            chain.append((place - len(match["core"]), place))
            start = place - len(match[0])
            link = _LINK.match(self._reversed, len(self.tags) - start)
            if not link:
                break
            place = start - len(link[0])
        nouns = [
            span
            for rank, span in enumerate(chain)
            if self.tags[span[1] - 1] != "P" or (not rank and self._is_class(span[1] - 1))
        ]
        plurals = [span for span in nouns if self._is_class(span[1] - 1)]
        if not nouns:
            return None
        chosen = (plurals or nouns)[0]
        word = singular(self.tokens[chosen[1] - 1])
        if word in MEASURES and chosen != chain[0] and self.tags[chosen[1]] == "o":
            chosen = chain[chain.index(chosen) - 1]
            if chosen not in nouns or self._is_one_thing(*chosen):
                return None
        is_whole = any(self.tokens[last - 1] in PARTS for _, last in nouns[1:])
        if is_whole and self._is_one_thing(*chosen):  # "the rest of the world, including India"
            return None
        rivals = [
            span
            for span in plurals
            if span != chosen and singular(self.tokens[span[1] - 1]) not in _NO_RIVALS
        ]
        doubts = (chosen != nouns[0]) + bool(rivals)
        if not plurals:
            has_article = bool(_ARTICLE.search(self.tags, max(chosen[0] - 3, 0), chosen[0]))
            if self.tags[end] == ",":
                doubts += 3 if has_article else 1  # "all over the city, including the harbour"
            else:
                doubts += has_article or len(chain) > 1
        return Phrase(self._noun(*chosen, is_class=True), start, end, False, doubts)

    def class_after(self, start: int) -> Phrase | None:
        """The hypernym that begins at `start`, as after "and other"."""
        match = _KIND.match(self.tags, start)
        if (
            match
            and singular(self.tokens[match.end() - 1]) in MEASURES
            and self.tags.startswith("o", match.end())
        ):
            match = _KIND.match(self.tags, match.end() + 1)
            if match and self._is_one_thing(*match.span("core")):
                return None
        if not match or self.tags.startswith("'", match.end()):  # "and other birds' eggs"
            return None
        first, end = match.span("core")
        if self.tags[end - 1] == "P" and not self._is_class(end - 1):
            return None
        while first > match.start() and self.tags[first - 1] == "J":
            first -= 1
        return Phrase(self._noun(first, end, is_class=True), start, end, False)

    def _item(self, start: int, after_name: bool) -> Phrase | None:
        match = _ITEM.match(self.tags, start)
        if not match:
            return None
        end = match.end()
        if match["name"]:
            return Phrase(self._name(*match.span("name")), start, end, True)
        if match["bare"]:
            first = match.start("bare")
            doubts = int(self.tags[end - 1] == "J")
            return Phrase(self._noun(first, end), start, end, False, doubts)
        first, last = match.span("common")
        closed = self.tags[end : end + 1] in ",&.);"
        if after_name and not closed and (name := re.match("P+", match["common"])):
            # In "Spain and Italy export wine", the lexicon takes the verb for a noun.
            end = first + name.end()
            return Phrase(self._name(first, end), start, end, True)
        term = self._noun(first, last)
        if match["of"] and term:
            if term.rpartition(" ")[2] in MEASURES:
                inner = self._item(last + 1, False)
                return inner and inner._replace(start=start)
            term += " " + self._name(last, end)
        return Phrase(term, start, end, False, int("C" in match["lead"]))

    def list_after(self, start: int, is_subject: bool, is_aside: bool = False) -> list[Phrase]:
        """The listed phrases from `start` on.

        `is_subject` lets the list run up to a verb. `is_aside` says that a comma opened it.
        """
        items: list[Phrase] = []
        separators: list[str] = []
        place = start + (self.tags[start : start + 1] in (",", ";"))
        while len(items) < MAX_ITEMS:
            item = self._item(place, bool(items) and items[-1].is_name)
            if not item:
                break
            items.append(item)
            trailer = _TRAILER.match(self.tags, item.end)
            if not trailer or (separators[-1:] == [",&"] and trailer["separator"] != "&"):
                break
            if separators[-1:] == ["&"] and not self._continues(items, trailer):
                break
            separators.append(trailer["separator"])
            place = trailer.end()
        del separators[max(0, len(items) - 1) :]
        if is_subject and is_aside and "V" not in self.tags[start:]:
            self._drop_predicate(items, separators)
        self._drop_next_clause(items, separators, is_subject)
        return self._with_fixed_plural(self._joined(items, separators))

    def _with_fixed_plural(self, items: list[Phrase]) -> list[Phrase]:
        """A list's only plural stays one if it is a word of its own: "jazz and blues"."""
        plurals = [rank for rank, item in enumerate(items) if self.tags[item.end - 1] == "S"]
        if len(plurals) == 1 < len(items):
            item = items[plurals[0]]
            word = self.tokens[item.end - 1]
            is_lemma = word in lemmas("noun").get(word, "").split("/")
            if is_lemma and word == item.term + "s" and penn_tags().get(item.term) == "JJ":
                items[plurals[0]] = item._replace(term=word)
        return items

    def _continues(self, items: list[Phrase], trailer: re.Match[str]) -> bool:
        """Whether the "and" just passed lay inside an item: "Trinidad and Tobago, Cuba and ..."."""
        ahead = _MORE_NAMES if items[-1].is_name else _MORE_NOUNS
        return trailer.start("separator") == items[-1].end and bool(
            ahead.match(self.tags, items[-1].end)
        )

    def _drop_predicate(self, items: list[Phrase], separators: list[str]) -> None:
        """Take off a verb that was read as a noun: "Animals, such as cows, graze."."""
        for rank, mark in enumerate(separators, 1):
            first = items[rank].start
            ends_list = rank == len(separators) or (
                separators[rank:] == ["&"] and self.tags[items[rank - 1].end - 1] in "SP"
            )
            is_verb = self.tags[first] == "N" and self.tokens[first] in lemmas("verb")
            is_due = "V" not in self.tags or items[rank].end == first + 1
            if mark == "," and ends_list and is_verb and is_due and "E" not in self.tags[first:]:
                del items[rank:], separators[rank - 1 :]
                return

    def _drop_next_clause(self, items: list[Phrase], separators: list[str], subject: bool) -> None:
        """Take off the phrases at the list's end that belong to what follows it."""
        if len(items) < 2:
            return
        verb_follows = _VERB.match(self.tags, items[-1].end)
        keep = len(items)
        if verb_follows and (not subject or separators[-1] == ","):
            commas = [rank for rank, mark in enumerate(separators, 1) if mark[0] == ","]
            keep = commas[-1] if commas else keep - 1
        elif separators[-1] == "," and self.tags[items[-1].end : items[-1].end + 1] not in ",&.);":
            keep -= 1  # no "and" came, and the phrase goes on: "France, home of the baguette"
        elif _NEW_CLASS.match(self.tags, items[-1].end - 1) and separators[-1] != ",":
            keep -= 1  # "metals such as tin and gases such as argon"
        del items[keep:], separators[keep - 1 :]

    def _joined(self, items: list[Phrase], separators: list[str]) -> list[Phrase]:
        """The list with each "X and Y" that stands before another item as one name."""
        joined: list[Phrase] = []
        for rank, item in enumerate(items):
            if (
                rank
                and _is_inner_and(separators, rank - 1)
                and self._may_join(joined[-1], item)
                and self.tokens[joined[-1].end] == "and"
            ):
                first = joined.pop()
                article = "the " if self.tokens[item.start] == "the" else ""
                term = f"{first.term} and {article}{item.term}"
                joined.append(Phrase(term, first.start, item.end, item.is_name))
            else:
                joined.append(item)
        return joined

    def _may_join(self, first: Phrase, second: Phrase) -> bool:
        """Two names, or two bare nouns as in "rock and roll"."""
        if first.is_name and second.is_name:
            return True
        return self.tags[first.start : second.end] == "N&N" and bool(first.term and second.term)

    def list_before(self, end: int, is_subject: bool) -> list[Phrase]:
        """The listed phrases that end at `end`, nearest first."""
        items: list[Phrase] = []
        place = end - (self.tags[end - 1 : end] in (",", "("))
        while len(items) < MAX_ITEMS and (match := self._before(_ITEM_BEFORE, place)):
            start = place - len(match[0])
            if match["name"] and place < end and self.tokens[start - 1 : start] == ["and"]:
                inner = self._before(_NAME_BEFORE, start - 1)
                start -= 1 + len(inner[0]) if inner else 0
            term = self._name(start, place) if match["name"] else self._noun(start, place)
            # "Asian and other markets" leaves a noun out.
            is_adjective = penn_tags().get(self.tokens[place - 1]) == "JJ"
            items.append(Phrase(term, start, place, bool(match["name"]), int(is_adjective)))
            lead = _LEAD.match(self._reversed, len(self.tags) - start)
            place = start - (len(lead[0]) if lead else 0)
            separator = self.tags[place - 1 : place]
            if separator != "," and not (separator == "&" and place < end and len(items) == 1):
                break
            place -= 1
        else:
            return self._with_fixed_plural(items)
        # The farthest phrase may close an opening remark: "In Europe, wolves and other ...".
        if len(items) > 1 and is_subject and place and "V" not in self.tags[:place]:
            if self.tags[0] in "IWTaGE":
                items.pop()
        elif items and self.tags[place - 1 : place] == "o":
            items[-1] = items[-1]._replace(doubts=1)
        return self._with_fixed_plural(items)


def _with_letters_joined(tokens: list[str], tags: str) -> tuple[list[str], str]:
    """The sentence with "vitamin C" as one noun, and "vitamins A and C" as two."""
    if "NP" not in tags and "SP" not in tags:
        return tokens, tags
    words, marks = list(tokens), list(tags)
    for match in _LETTERED.finditer(tags):
        noun = tags.index("P", match.start()) - 1
        for place in range(noun + 1, match.end()):
            if tags[place] == "P":
                is_pronoun = tokens[place] == "I" and tags[place + 1 : place + 2] not in ",&.)"
                if is_pronoun or not _LETTER.fullmatch(tokens[place]):
                    break
                words[place], marks[place] = f"{singular(tokens[noun])} {tokens[place]}", "N"
                words[noun] = marks[noun] = ""
    return list(filter(None, words)), "".join(marks)


def _is_inner_and(separators: list[str], rank: int) -> bool:
    """Whether a separator is an "and" other than the one that closes the list."""
    later = "".join(separators[rank + 1 :])
    return separators[rank] == "&" and ("," in later or ",&" in separators[:rank])


def _is_plural_name(word: str) -> bool:
    """Whether a capitalised word is the plural of a known noun: Churches, but not Paris."""
    known = lemmas("noun")
    return (
        word.endswith("s") and (word in known or word.lower() in known) and singular(word) != word
    )
