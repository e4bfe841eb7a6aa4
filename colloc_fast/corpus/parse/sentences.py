"""Paragraphs to the passages that a parser takes one at a time.

Japanese marks its sentences plainly, and rules find them more surely than GiNZA's parser does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

MAX_SENTENCE = 1000  # characters; Sudachi refuses input past 49,149 bytes
MAX_QUOTATION = 200  # a longer one is taken sentence by sentence
MAX_PASSAGE = 4000  # in other languages, where the parser finds the sentences

_OPENERS = dict(zip("」』）)】”］]", "「『（(【“［[", strict=True))
_BRACKET = re.compile(f"[{re.escape(''.join([*_OPENERS, *_OPENERS.values()]))}]")
_STOP = re.compile(rf"([。｡．.！？!?][。｡．.！？!?]*)[{re.escape(''.join(_OPENERS))}]*")
_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_ABBREVIATION = re.compile(
    rf"(?<![{_LATIN}])(?:[{_LATIN}]|al|cf|Co|Dr|Eq|etc|Fig|Inc|Ltd|Mrs?|Ms|No|pp|Prof|[Vv]ol|vs)$"
)
_NUMBERING = re.compile(r"\s*(?:図|表)?\s*\d+(?:[．.]\d+)*")
# What ties a quotation or a question to the words after it.
_SEQUEL = re.compile(
    r"\s*(?:[、，,。．をがはのにもや]|と(?!ころ|にかく|ても|りあえず|りわけ|くに)|って|など|から|で|だ)"
)
# Words that only look like those, as chat often has them after ！: やっぱり, でも, はい, もう.
_NEW_START = re.compile(
    "[がはのにもや][ぁ-ん](?<!.お|に[はもなすし]|が[あいな]|の[よひ])|で[もは]|だ(?:から|けど|って|いぶ)|とっても"
)
# Each starts with its mark, which re then seeks quickly.
_COMMA = re.compile(
    r"[，,](?:(?<=[^\x00-\x7f\d].)|(?<=,)(?= ?[^\x00-\x7f\d])|(?<!\d.)(?<=，)|(?<=，)(?!\d))"
)
_FULL_STOP = re.compile(rf"[．.](?:(?<![．.].)$|(?<![\d．.{_LATIN}].)(?![．.]))")
# The best places to cut first.
_CUTS = [
    re.compile(f".*{mark}") for mark in (r"(?:[.!?]\s(?![a-z\d])|[。！？])", "[、，,;]", r"\s")
]


def passages(paragraph: str, language: str) -> Iterator[str]:
    """Japanese sentences or, in another language, pieces that a parser can take at once."""
    if language != "ja":
        yield from _bounded(paragraph, MAX_PASSAGE)
        return
    for sentence in _japanese_sentences(paragraph):
        if len(sentence) > MAX_SENTENCE:
            yield from _bounded(sentence, MAX_SENTENCE)
        elif sentence := sentence.strip():
            yield sentence


def with_plain_punctuation(sentence: str) -> str:
    """The sentence with 、。 in place of ，．, as Japanese models learnt it. Offsets still hold."""
    if "，" in sentence or "," in sentence:
        sentence = _COMMA.sub("、", sentence)
    return _FULL_STOP.sub("。", sentence) if "．" in sentence or "." in sentence else sentence


def _japanese_sentences(text: str) -> Iterator[str]:
    start, quoted = 0, None
    for stop in _STOP.finditer(text):
        if (end := stop.end()) == len(text):
            break
        quoted = quoted or _quoted(text)
        if not quoted[end] and (stop[0] == "。" or _ends_sentence(text, start, stop, quoted)):
            yield text[start:end]
            start = end + (text[end] == " ")
    yield text[start:]


def _quoted(text: str) -> bytearray:
    """1 at each place that is within a pair of brackets. One left unpaired hides nothing."""
    quoted = bytearray(len(text) + 1)
    opened: dict[str, list[int]] = {}
    for bracket in _BRACKET.finditer(text):
        mark, place = bracket[0], bracket.start()
        if mark not in _OPENERS:
            opened.setdefault(mark, []).append(place)
        elif starts := opened.get(_OPENERS[mark]):
            start = starts.pop()
            if place - start <= MAX_QUOTATION:
                quoted[start + 1 : place + 1] = b"\1" * (place - start)
    return quoted


def _ends_sentence(text: str, start: int, stop: re.Match[str], quoted: bytearray) -> bool:
    """Whether the stop, which no brackets go on past, ends the sentence that began at start."""
    marks, at, end = stop[1], stop.start(), stop.end()
    before, after = text[max(start, at - 8) : at], text[end]
    if stop[0] != marks:  # 「…。」 is a sentence only if it stands alone
        is_inner = quoted[at] and quoted.rfind(0, start, at) > start
        return not is_inner and not _SEQUEL.match(text, end)
    if "。" in marks or "｡" in marks:
        return True
    is_in_word = marks.isascii() and before[-1:].isascii() and before[-1:].isalnum()
    if marks.strip("．."):  # a question or an exclamation, unless it is Yahoo!
        return after == " " or not (
            is_in_word or (_SEQUEL.match(text, end) and not _NEW_START.match(text, end))
        )
    return not (
        len(marks) > 1
        or (is_in_word and after != " ")
        or (before[-1:].isdigit() and after.isdigit())
        or _ABBREVIATION.search(before)
        or _NUMBERING.fullmatch(text, start, at)
    )


def _bounded(text: str, limit: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + limit
        if end < len(text):
            cuts = (cut.match(text, start, end) for cut in _CUTS)
            end = next((cut.end() for cut in cuts if cut), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
