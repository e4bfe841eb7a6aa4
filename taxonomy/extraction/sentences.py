"""Finds the sentences that hold a cue, without splitting or tagging the rest of the text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

# A sentence is cut this many characters from its cue, which bounds the work for each cue.
REACH = 1000
_BEFORE_OTHER = "and or many several various some"

# Each expression starts with a rare letter of its cue and looks back for the rest. That is searched
# several times faster than a common letter, and far faster than a choice of words.
_CUES = [
    re.compile(cue)
    for cue in (
        r"uch(?<=\b[Ss]uch)\s+(?:[\w-]+\s+){0,4}?as\b",
        r"ud(?<=includ)(?:ing\b|(?<=s includ)ed?\b)",
        r"y(?<=ly)\b(?:(?<=especially)|(?<=particularly)|(?<=notably))",
        r"her (?<= other )(?:"
        + "|".join(rf"(?<=\b{word} other )" for word in _BEFORE_OTHER.split())
        + ")",
        r"ke (?:(?<=s like )|(?<=s, like ))",
        r"\.g\b(?<=e\.g)",
        r"for (?:example|instance)\b",
    )
]
_ABBREVIATIONS = "Mr Mrs Ms Dr St Mt Ft Jr Sr Prof Gen Lt Col Rev Bros No Fig vs cf ca al spp var"
_OPENERS = "The This These That There It In On At As An He She They His Her Its However But"
_BOUNDARY = re.compile(
    r"[.!?]"
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
    + rf"(?:(?<!\b[A-Za-z]\.)|(?<=[A-Z]\.)(?= (?:{_OPENERS.replace(' ', '|')})\b))"  # initials
    + r"""["”’')]*+(?:\[\w{1,3}\])*+ """
    + r"(?:(?![a-z,;(])|(?<=[a-z]{4}\. ))"  # lower case goes on after "etc." and "Yahoo!"
)
# A line that was wrapped: it is long and stops in mid-sentence, stops in mid-list, or goes on in
# lower case. Any other line break ends a sentence, as after a heading.
_WRAP = re.compile(
    r"\n(?:(?:(?<=[^\n]{36}[^\n.!?:]\n)"
    + "".join(rf"|(?<={end}\n)" for end in (",", " and", " or", " as", " the", " of", " including"))
    + r")(?=[^\n*•#-])|(?<=[^\n]\n)(?=[a-z]))"
)


def holds_cue(text: str) -> bool:
    return any(cue.search(text) for cue in _CUES)


def cue_sentences(text: str) -> Iterator[str]:
    """Each sentence with a cue, in order, in NFC and with single spaces."""
    text = _unwrapped(text)
    end = 0
    for place in sorted(match.start() for cue in _CUES for match in cue.finditer(text)):
        if place < end:
            continue
        start = max(end, place - REACH, text.rfind("\n", max(end, place - REACH), place) + 1)
        for boundary in _BOUNDARY.finditer(text, start, place):
            start = boundary.end()
        end = text.find("\n", place, place + REACH)
        if end < 0:
            end = place + REACH
        if closing := _BOUNDARY.search(text, place, end):
            end = closing.end()
        yield unicodedata.normalize("NFC", text[start:end].strip())


def _unwrapped(text: str) -> str:
    """The text with single spaces, and line breaks only between paragraphs, headings and items."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for mark in "\u00ad\u200b\u2060\ufeff":
        if mark in text:
            text = text.replace(mark, "")
    for space in "\t\f\u00a0\u2009\u202f\u3000":
        if space in text:
            text = text.replace(space, " ")
    if "  " in text:
        text = re.sub("  +", " ", text)
    return _WRAP.sub(" ", "\n".join([line.strip(" ") for line in text.split("\n")]))
