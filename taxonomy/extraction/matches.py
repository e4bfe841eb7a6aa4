"""What a sentence states, in any language."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

MAX_TERM = 100  # characters


class Pattern(IntEnum):
    """A way to state a relation, named by its English form. The numbers are stored in databases."""

    SUCH_AS = 0
    SUCH_X_AS = 1
    INCLUDING = 2
    ESPECIALLY = 3
    AND_OTHER = 4
    OR_OTHER = 5
    LIKE = 6
    NOTABLY = 7
    FOR_EXAMPLE = 8
    INCLUDE = 9
    IS_A = 10
    ARE = 11
    KIND_OF = 12
    CALLED = 13
    EXAMPLES_OF = 14
    APPOSITION = 15
    FIRST_SENTENCE = 16  # a definition that opens its document
    LIST = 17

    @property
    def label(self) -> str:
        return self.name.lower().replace("_x_", " … ").replace("_", " ")


PAPER_PATTERNS = (Pattern.SUCH_AS, Pattern.SUCH_X_AS, Pattern.INCLUDING, Pattern.ESPECIALLY)


class Match(NamedTuple):
    """One sentence's word that the hyponym is a hypernym. Common nouns are in the singular."""

    hyponym: str
    hypernym: str
    pattern: Pattern
    doubts: int  # reasons to think that a phrase was misread
