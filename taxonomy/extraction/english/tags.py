"""Word classes, each one character, so that a pattern is a regular expression over a string.

`Grammar` lets such an expression be written with the classes' names.
"""

from __future__ import annotations

import re

NOUN = "N"  # in the singular
PLURAL = "S"
NAME = "P"  # one word of a name, or a quoted title
PARTICLE = "f"  # de, van, &
ADJECTIVE = "J"
PARTICIPLE = "E"  # or a past tense
ING = "G"
ADVERB = "R"
VERB = "V"
DETERMINER = "D"
QUANTIFIER = "Q"
NUMBER = "C"
PRONOUN = "M"
SUBORDINATOR = "W"  # that, which, because, but
PREPOSITION = "I"
OF = "o"
TO = "T"
AND = "&"  # or "or"
POSSESSIVE = "'"
COMMA = ","
DASH = ";"  # or a colon or semicolon
OPEN = "("
CLOSE = ")"
STOP = "."  # and anything else

# The words of cues.
SUCH_AS = "k"
SUCH = "u"
AS = "a"
INCLUDING = "i"
INCLUDE = "y"
ESPECIALLY = "e"
OTHER = "t"
LIKE = "l"
FOR_EXAMPLE = "x"

# Words that may be a noun or a verb, commonest use first, until the context decides.
NOUN_OR_VERB = "n"
PLURAL_OR_VERB = "s"
VERB_OR_NOUN = "v"
VERB_OR_PLURAL = "z"

_CLASSES = {name: re.escape(tag) for name, tag in globals().copy().items() if name.isupper()}
_NAME = re.compile(r"(?<![<\w])[A-Za-z_]{2,}\b")


class Grammar:
    """Compiles expressions in which NOUN is a word class, and `noun_phrase` a named part.

    `[NOUN PLURAL]` is either class. Spaces mean nothing. A part may use those before it.
    """

    def __init__(self, **parts: str) -> None:
        self._parts = dict(_CLASSES)
        for name, part in parts.items():
            self._parts[name] = f"(?:{self._expanded(part)})"

    def __call__(self, expression: str) -> re.Pattern[str]:
        return re.compile(self._expanded(expression))

    def _expanded(self, expression: str) -> str:
        return "".join(_NAME.sub(lambda name: self._parts[name[0]], expression).split())
