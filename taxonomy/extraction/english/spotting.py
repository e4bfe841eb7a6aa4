"""Where a text may state a relation, told from its letters. Only those sentences are tagged."""

from __future__ import annotations

import re

from colloc_fast.documents.model import ITEM
from taxonomy.extraction._literals import Literals

_ADVERBS = ("also", "either", "actually", "essentially", "simply", "usually")
_ADVERB = f"(?:(?:{'|'.join(_ADVERBS)}) )?"
_IS = tuple(f" is {word} " for word in ("a", "an", "the", "one", "any", *_ADVERBS))
_OTHER = tuple(f"{word} other " for word in ("and", "or", "many", "some", "several", "various"))
_NO_NOUN = "not|to|in|on|at|by|for|from|of|with|as|that|and|or|more|less|now|still|often|its|his"


def _not_after(words: str) -> str:
    """Bars divide words of one length, which can share a look-behind."""
    return "".join(rf"(?<!\b(?:{word}))" for word in words.split())


_PRONOUNS = _not_after("[Ii]t|[Hh]e|as [Ss]he|who|and|but [Tt]h(?:[ae]t|ey|is) [Tt]h[eo][rs]e")
_MODIFIER = rf"(?!(?:{_NO_NOUN}|sometimes|\w+ed|\w+ing) )[\w-]+,? "
_PLURAL_AHEAD = rf"(?:{_MODIFIER}){{0,3}}?[\w-]+(?:[^aius ]s|\w\was|a|i|ae)\b(?<!times)"
_APPOSITIVE = rf"(?:(?!(?:{_NO_NOUN}|is|was) )[\w-]++ ?){{1,3}}?(?:[,.]|(?:that|which|who) )"
_OPENING_WORD = _not_after(r"\d [Hh]owever example instance addition Thus ly")

# Each cue's first letters, and what must match there.
_CUES = {
    ("such ", "Such "): r"\b[Ss]uch (?:[\w-]+ ){0,4}?as\b",
    ("including",): r"including\b",
    (" include",): r"(?:(?<=s)|(?<=may|can)|(?<=hich|also|that)) included?\b",
    ("especially", "particularly", "notably"): r"\w+ly\b",
    _OTHER: r"\b",
    ("s like ", "s, like "): "s",
    ("e.g",): r"e\.g\b",
    ("for example", "for instance"): r"for \w{7,8}\b",
    _IS: rf"{_PRONOUNS} is {_ADVERB}(?:an?|the|one (?:of|example|kind|type)|any) ",
    (" is considered ", " are considered "): _PRONOUNS,
    (" are ",): rf"{_PRONOUNS} are {_ADVERB}(?:an? |the |{_PLURAL_AHEAD})",
    ("xample of ", "xamples of ", "types of ", "kinds of "): r"\w+ of [^.]{1,80}? (?:is|are) ",
    (" called ", " termed ", " known as ", " referred to as "): (
        _not_after("be|he|so was|she also|were|been|best|well|they often better sometimes")
        + rf"(?<=[a-z,)]) (?!called (?:{_NO_NOUN}|it|him|her|off|up|upon) )"
    ),
    (", a ", ", an "): rf"{_OPENING_WORD}, an? {_APPOSITIVE}",
    ("s: ",): r"s:[^,.]{1,60}?(?:,| and | or )",
    (":\n" + ITEM,): ":",
}
cue_places = Literals(
    {start: re.compile(cue).match for starts, cue in _CUES.items() for start in starts}
).starts
