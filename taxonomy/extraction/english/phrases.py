"""A tagged sentence, and the terms that its noun phrases are written down as."""

from __future__ import annotations

import re
from dataclasses import dataclass

from taxonomy.extraction.english.lexicon import lemmas, singular
from taxonomy.extraction.english.tagging import is_function_word
from taxonomy.extraction.english.tags import CLASSES, NAME, NOUN, PARTICLE, PLURAL
from taxonomy.extraction.english.words import COLLECTIVES, EMPTY_MODIFIERS, EMPTY_NOUNS
from taxonomy.extraction.grammar import Expression, Found, Grammar

# Every expression over tags has bounded repeats and is anchored, so a match takes constant time.
grammar = Grammar(
    CLASSES,
    closing="[COMMA AND STOP CLOSE]",
    # Bank of England, Ludwig van Beethoven, Apollo 11
    name="""NAME (?: NAME | PARTICLE{1,2} NAME | OF DETERMINER? NAME | POSSESSIVE NAME
        | NUMBER (?![NOUN PLURAL]) ){0,8}""",
    adjectives="""(?: ADVERB? [ADJECTIVE PARTICIPLE ING] | [ADJECTIVE NAME] AND (?=ADJECTIVE)
        | NUMBER (?=NAME) ){0,3}""",
    modifiers="""(?: [NOUN NAME] POSSESSIVE? | PLURAL POSSESSIVE | NAME [ADJECTIVE ING]
        | NOUN NUMBER (?=[NOUN PLURAL]) | NOUN ADJECTIVE (?=[NOUN PLURAL] closing) ){0,4}""",
    # A plural or a noun ends its phrase, unless the next word clearly does: "sports cars,".
    head="(?: PLURAL [NOUN PLURAL] | NOUN ING ) (?=closing) | NOUN NUMBER? | PLURAL",
    common="adjectives modifiers head",
)
_ARTICLE = grammar("DETERMINER [ADJECTIVE PARTICIPLE]{0,2} $")
# A noun and what may be its letter or letters. After "the" it is a title: "the language C".
_LETTERED = grammar(
    """(?<![DETERMINER ADJECTIVE NOUN NAME POSSESSIVE]) ADJECTIVE{0,2}
    (?: NOUN NAME | PLURAL NAME (?: (?: COMMA AND? | AND ) NAME ){0,9} ) (?!NAME)"""
)
_LETTER = re.compile(r"[A-Z]\d{0,3}|[IVX]{2,4}")
_NAME_OF = grammar("DETERMINER? OF NAME")  # backwards
_CLOSING = grammar("closing | $")


@dataclass(slots=True)
class Phrase:
    term: str  # empty if the phrase names nothing
    start: int
    end: int
    is_name: bool
    doubts: int = 0  # reasons to think that it was misread

    def doubted(self, doubts: int = 1) -> Phrase:
        return Phrase(self.term, self.start, self.end, self.is_name, self.doubts + doubts)


class Sentence:
    """Tokens with their tags. A place is a token's number."""

    def __init__(self, tokens: list[str], tags: str) -> None:
        self.tokens, self.tags = _with_letters_joined(tokens, tags)

    def before(self, backwards: Expression, end: int) -> Found | None:
        """Match an expression that reads the tags from right to left."""
        return backwards.match(self.tags[end - 1 :: -1] if end > 0 else "")

    def word(self, place: int) -> str:
        """The token there, or nothing outside the sentence."""
        return self.tokens[place] if 0 <= place < len(self.tokens) else ""

    def name(self, start: int, end: int) -> str:
        words = self.tokens[start:end]
        name = " ".join(words)
        if '"' in name:
            name = name.replace('"', "").strip(" ,").removesuffix("." * (words[-1][0] == '"'))
        if name.startswith("The ") and not is_function_word(name[4:].lower()):  # The Who
            name = name[4:]
        return name.replace(" '", "'")

    def noun(self, start: int, end: int, *, is_class: bool = False) -> str:
        """A common noun's term: in the singular, less the modifiers that say nothing."""
        while start < end - 1 and self.tokens[start] in EMPTY_MODIFIERS:
            start += 1
        noun = self.tokens[end - 1]
        if is_class and " " in noun:
            return ""  # a letter cannot be a head noun
        if is_class or self.tags[end - 1] == PLURAL:
            noun = singular(noun)
        if noun in EMPTY_NOUNS or (len(noun) < 2 and start == end - 1):
            return ""
        if start == end - 1:
            return noun
        return " ".join([*self.tokens[start : end - 1], noun]).replace('"', "").replace(" '", "'")

    def kind(self, start: int, end: int) -> str:
        """A hypernym's term. A name that it begins inside of is taken whole, or left out."""
        tags = self.tags
        if NAME in tags[start : end - 1] or tags[start] == NAME:
            while start and tags[start] in _IN_NAME and tags[start - 1] in _IN_NAME:
                start -= 1
            # With "of" a term's head comes first, so "Bank of England governor" cannot be one.
            if self.before(_NAME_OF, start) or " of " in " ".join(self.tokens[start:end]):
                start = tags.rfind(NAME, start, end - 1) + 1 or start
        return self.noun(start, end, is_class=True)

    def is_plural(self, place: int) -> bool:
        """Whether the word stands for many things, in capitals or not."""
        word = self.tokens[place]
        if self.tags[place] == NAME:
            return _is_plural_name(word)
        if word == "species":
            return self.article(place) not in ("a", "an", "this")
        return self.tags[place] == PLURAL or word in COLLECTIVES

    def article(self, start: int) -> str:
        """The determiner of the noun at `start`, if any."""
        article = _ARTICLE.search(self.tags, max(start - 3, 0), start)
        return self.tokens[article.start()] if article else ""

    def is_one_thing(self, start: int, end: int) -> bool:
        """Whether the phrase after an "of" is one thing, as "the engine" is, and so no class."""
        return self.article(start) not in ("", "a", "an") and not self.is_plural(end - 1)


_IN_NAME = NAME + PARTICLE


def _with_letters_joined(tokens: list[str], tags: str) -> tuple[list[str], str]:
    """The sentence with "vitamin C" as one noun, and "vitamins A and C" as two."""
    if NOUN + NAME not in tags and PLURAL + NAME not in tags:
        return tokens, tags
    words, marks = list(tokens), list(tags)
    for match in _LETTERED.finditer(tags):
        noun = tags.index(NAME, match.start()) - 1
        for place in range(noun + 1, match.end()):
            if tags[place] == NAME:
                is_pronoun = tokens[place] == "I" and not _CLOSING.match(tags, place + 1)
                if is_pronoun or not _LETTER.fullmatch(tokens[place]):
                    break
                words[place], marks[place] = f"{singular(tokens[noun])} {tokens[place]}", NOUN
                words[noun] = marks[noun] = ""
    return list(filter(None, words)), "".join(marks)


def _is_plural_name(word: str) -> bool:
    """Whether a capitalised word is the plural of a known noun: Churches, but not Paris."""
    known = lemmas("noun")
    return (
        word.endswith("s") and (word in known or word.lower() in known) and singular(word) != word
    )
