"""Finds the sentences that hold a cue, without splitting or tagging the rest of the text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from taxonomy.extraction.english.lexicon import lemmas, penn_tags
from taxonomy.extraction.english.spotting import cue_places, holds_cue
from taxonomy.extraction.english.tagging import BULLET

# A sentence is cut this many characters from its cue, which bounds the work for each cue.
REACH = 1000
_ABBREVIATIONS = "Mr Mrs Ms Dr St Mt Ft Jr Sr Prof Gen Lt Col Rev Bros No Fig vs cf ca al spp var"
_OPENERS = "The This These That There It In On At As An He She They His Her Its However But"
_BOUNDARY = re.compile(
    r"[.!?]"
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
    + rf"(?:(?<!\b[A-Za-z]\.)|(?<=[A-Z]\.)(?= (?:{_OPENERS.replace(' ', '|')})\b))"  # initials
    + r"""["”’')]*+(?:\[\w{1,3}\])*+"""
    + r"(?: (?:(?![a-z,;(])|(?<=[a-z]{4}\. ))"  # lower case goes on after "etc." and "Yahoo!"
    + r"|(?<=[a-z]{2}.)(?=[A-Z][a-z]*,? [a-z]))"  # a lost space: "and Welsh.We release"
)
_LAST_BOUNDARY = re.compile(".*" + _BOUNDARY.pattern)
# A line that was wrapped: it is long and stops in mid-sentence, stops in mid-list, or goes on in
# lower case. Any other line break ends a sentence, as after a heading.
_WRAP = re.compile(
    r"\n(?:(?:(?<=[^\n]{36}[^\n.!?:]\n)"
    + "".join(rf"|(?<={end}\n)" for end in (",", " and", " or", " as", " the", " of", " including"))
    + r")(?=[^\n*•#-])|(?<=[^\n]\n)(?=[a-z]))(?![^\n\t]{0,200}+\t)"
)
_BROKEN_WORD = re.compile(r"\b([^\W\d]{1,40}+)-\n([^\W\d]+)")
_LINK = re.compile(r"\[([^][]{1,200}+)\]\((?:[^()\n]|\([^()\n]{0,200}+\)){1,500}+\)")
_EMPHASIS = re.compile(
    r"([*_`](?<![\w*].)[*_]{0,2}+)(?=\S)([^*_`]{1,200}+)(?<=\S)[*_`]{1,3}+(?!\w)"
)
_BULLET = re.compile(r"^(?:[-*+•>|]|#{1,6}) ")
_MARK = r"\n\n?(?:[-*+•◦▪–]|\d\d?[.)]) "
_ITEMS = re.compile(rf"(?:{_MARK}[^\n]{{1,200}}+(?![^\n])){{1,100}}+")
# An item's name, without what is said of it.
_ITEM = re.compile(_MARK + r"((?:(?! [-–—] |[.,;:](?!\S))[^\n])+)")
# What may stand before a first sentence: headings, which are short and hold no stop.
_OPENING = re.compile(r"\s*(?:[^\n]{0,80}+(?<![.!?:])\n+){0,2}")
_COPULA = re.compile(r".*?(?P<verb> (?:is|was|are|were) )")
# Where a table's cell ends. In prose a space follows a comma, and a tab is only a wide space.
_SPACING_TAB = re.compile(r"\t(?<=[a-z,]\t)\t*(?=[a-z])")
_CELL_END = re.compile(
    r"""[,;|](?:"(?=[A-Z])|(?<=[a-z]{2}[.!?].)(?=\S)|(?<=[.!?]".)(?=\S)|(?<= \|) )"""
)
# What may stand before a copy: a speaker or heading, other cells, a number or an id.
_LABEL = re.compile(r"""[^:]{1,40}: |.*\S[,;|]"?(?=[^\W\d])|(?:\S*\d\S* |\W+ )+|[\W\d]+""")
_NOT_WORDING = re.compile(r"\[\w{1,3}\]|\W+")


def wording(sentence: str) -> str:
    """What a sentence's copies share: no label, letter case, spacing, punctuation or footnote."""
    while (label := _LABEL.match(sentence)) and holds_cue(rest := sentence[label.end() :]):
        sentence = rest
    return _NOT_WORDING.sub("", sentence).casefold()


def cue_sentences(text: str) -> Iterator[tuple[str, bool]]:
    """Each sentence with a cue, in NFC and with single spaces, and whether it is the first."""
    text = _unwrapped(text)
    places = cue_places(text)
    opening = _OPENING.match(text)
    first = opening.end() if opening else 0
    copula = _COPULA.match(text, first, first + REACH)
    if copula and not _BOUNDARY.search(text, first, copula.end()):
        places.append(copula.start("verb"))
    end = 0
    for place in sorted(places):
        if place < end:
            continue
        start = max(end, place - REACH)
        start = text.rfind("\n", start, place) + 1 or start
        if boundary := _LAST_BOUNDARY.match(text, start, place + 1):
            start = boundary.end()
        end = text.find("\n", place, place + REACH)
        if end < 0:
            end = place + REACH
        if closing := _BOUNDARY.search(text, place, end):
            end = closing.end()
        for cell in _CELL_END.finditer(text, start, end):
            if cell.start() >= place:
                end = cell.start()
                break
            start = cell.end()
        sentence = _BULLET.sub("", text[start:end].strip())
        if sentence.endswith(":") and (items := _ITEMS.match(text, end)):
            sentence += "".join(f" {BULLET} {item}" for item in _ITEM.findall(items[0]))
        yield unicodedata.normalize("NFC", sentence), start <= first <= place


def _unwrapped(text: str) -> str:
    """The text with single spaces, and line breaks only between paragraphs, cells and the like."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _without_markdown(text).replace("\u00ad\n", "")
    for mark in "\u00ad\u200b\u2060\ufeff":
        if mark in text:
            text = text.replace(mark, "")
    for space in "\f\u00a0\u2009\u202f\u3000":
        if space in text:
            text = text.replace(space, " ")
    if "\t" in text:
        text = _SPACING_TAB.sub(" ", text)
    if "  " in text:
        text = re.sub("  +", " ", text)
    text = "\n".join([line.strip(" \t") for line in text.split("\n")])
    if "-\n" in text:
        text = _BROKEN_WORD.sub(_mended, text)
    return _WRAP.sub(" ", text).replace("\t", "\n")


def _without_markdown(text: str) -> str:
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub(r"\2", text)
    return text


def _mended(broken: re.Match[str]) -> str:
    """A word that a line's end divides. The hyphen stays between two words that make no third."""
    first, second = broken.groups()
    if _is_word(first + second) and second.islower():
        return first + second
    if second in ("and", "or"):  # "pre- and post-war"
        return f"{first}- {second}"
    is_compound = not second.islower() or (_is_word(first) and _is_word(second))
    return f"{first}-{second}" if is_compound else first + second


def _is_word(word: str) -> bool:
    return any(form in penn_tags() or form in lemmas("noun") for form in (word, word.lower()))
