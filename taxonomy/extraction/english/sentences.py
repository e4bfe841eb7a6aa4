"""Finds the sentences that hold a cue, without splitting or tagging the rest of the text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from colloc_fast.documents.model import ITEM
from taxonomy.extraction._sentences import may_hold_cells, sentence_spans
from taxonomy.extraction.english.spotting import cue_places
from taxonomy.extraction.english.tagging import BULLET

# A sentence is cut this many characters from its cue, which bounds the work for each cue.
REACH = 1000
_ABBREVIATIONS = "Mr Mrs Ms Dr St Mt Ft Jr Sr Prof Gen Lt Col Rev Bros No Fig vs cf ca al spp var"
_OPENERS = "The This These That There It In On At As An He She They His Her Its However But"
_BOUNDARY = re.compile(
    r"[.!?](?>(?<=[a-z]{4}.)|"  # no abbreviation is so long
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
    + rf"(?:(?<!\b[A-Za-z]\.)|(?<=[A-Z]\.)(?= (?:{_OPENERS.replace(' ', '|')})\b)))"  # initials
    + r"""["”’')]*+(?:\[\w{1,3}\]|(?!))*+"""
    + r"(?: (?:(?![a-z,;(])|(?<=[a-z]{4}\. ))"  # lower case goes on after "etc." and "Yahoo!"
    + r"|(?<=[a-z]{2}.)(?=[A-Z][a-z]*,? [a-z]))"  # a lost space: "and Welsh.We release"
)
_MARK = "\n" + ITEM
_ITEMS = re.compile(rf"(?:{_MARK}[^\n]{{1,200}}+(?![^\n])){{1,100}}+")
# An item's name, without what is said of it.
_ITEM = re.compile(_MARK + r"((?:(?! [-–—] |[.,;:](?!\S))[^\n])+)")
# What may stand before a first sentence: headings, which are short and hold no stop.
_OPENING = re.compile(r"\s*(?:[^\n]{0,80}+(?<![.!?:])\n+){0,2}")
_COPULA = re.compile(r" (?:is|was|are|were) (?!\w+ed |held |in |to |not )")
# Where a table's cell ends. In prose a space follows a comma.
_CELL_END = re.compile(
    r"""[,;|](?!(?<=,) )(?:"(?=[A-Z])|(?<=[a-z]{2}[.!?].)(?=\S)|(?<=[.!?]".)(?=\S)|(?<= \|) )"""
)
# What may stand before a copy: a speaker or heading, other cells, a number or an id.
_SPEAKER, _CELLS, _ID = (
    r"[^:]{1,40}+: ",
    r""".*\S[,;|]"?(?=[^\W\d])""",
    r"(?:\S*\d\S* |\W+ )+|[\W\d]+",
)
_LABEL = re.compile(f"{_SPEAKER}|{_CELLS}|{_ID}")
_PROSE_LABEL = re.compile(f"{_SPEAKER}|{_ID}")  # far quicker, where there are no cells
_NOT_WORDING = re.compile(r"\[\w{1,3}\]|\W+")
_NOT_LETTERS = bytes(code for code in range(128) if _NOT_WORDING.match(chr(code)))


def wording(sentence: str) -> str:
    """What a sentence's copies share: no label, letter case, spacing, punctuation or footnote."""
    labels = _LABEL if may_hold_cells(sentence) else _PROSE_LABEL
    while (label := labels.match(sentence)) and cue_places(rest := sentence[label.end() :]):
        sentence = rest
    if "[" not in sentence:  # most of the same, five times as fast
        sentence = sentence.encode().translate(None, _NOT_LETTERS).decode()
        if sentence.isascii():
            return sentence.lower()
    return _NOT_WORDING.sub("", sentence).casefold()


def cue_sentences(text: str) -> Iterator[tuple[str, bool]]:
    """Each sentence with a cue, and whether it is the first. The text has a block on each line."""
    places = cue_places(text)
    opening = _OPENING.match(text)
    first = opening.end() if opening else 0
    line_end = text.find("\n", first, first + REACH)
    copula = _COPULA.search(text, first, first + REACH if line_end < 0 else line_end)
    if copula and not _BOUNDARY.search(text, first, copula.end()):
        places.append(copula.start())
    for start, place, end in sentence_spans(text, sorted(places), REACH, _BOUNDARY, _CELL_END):
        sentence = text[start:end].strip().removeprefix(ITEM)
        if sentence.endswith(":") and (items := _ITEMS.match(text, end)):
            sentence += "".join(f" {BULLET} {item}" for item in _ITEM.findall(items[0]))
        yield sentence, start <= first <= place
