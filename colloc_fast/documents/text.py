"""The last step of every format: clean blocks, one on each line, in NFC and with single spaces.

Most text needs few of these steps, and `in` tells that far faster than a regular expression.
"""

from __future__ import annotations

import re
import unicodedata

from colloc_fast.documents._plain import tidy_lines, unusual_characters
from colloc_fast.documents.model import ITEM
from colloc_fast.documents.paragraphs import unwrapped

# PDF writers draw a kanji as the radical that looks like it. NFKC undoes that, but not for these.
_RADICALS = ("⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "母民虎西長青食骨鬼麦黄斉歯竜亀")
_CONTROLS = (*range(9), *range(0x0E, 0x20), *range(0x7F, 0xA0))
_DIRECTION_MARKS = (0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_REPLACEMENTS = {
    **dict.fromkeys([*map(chr, _CONTROLS), *"\xad\u200b\u2060\ufeff"], ""),
    **dict.fromkeys(map(chr, _DIRECTION_MARKS), ""),
    **dict.fromkeys("\v\x85\u2028\u2029", "\n"),
    **dict.fromkeys([*"\f\xa0\u202f\u205f", *map(chr, range(0x2000, 0x200B))], " "),
    **{
        chr(code): unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))  # radicals, ligatures
    },
    **dict(zip(*_RADICALS, strict=True)),
}
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_LINK = re.compile(r"!?\[([^][]{1,200}+)\]\((?:[^()\n]|\([^()\n]{0,200}+\)|(?!)){1,500}+\)")
_EMPHASISED = r"(?<![\w*].)[*_]{0,2}+(?=\S)([^*_`]{1,200}+)(?<=\S)[*_`]{1,3}+(?!\w)"
_EMPHASIS = {mark: re.compile(re.escape(mark) + _EMPHASISED) for mark in "*_`"}
# In prose a tab is only a wide space. Elsewhere it ends a table's cell.
_SPACING_TAB = re.compile(r"\t(?<=[a-z,]\t)\t*(?=[a-z])")
# In minutes, as in "○国務大臣（乙川花子君）　お答えします。"
_SPEAKER = re.compile(
    r"^(?:[○◯〇]|[◎◆◇△](?=[^\s（]{1,40}（))"  # local assemblies have a mark for each role
    r"[^\s○◯〇、。（]{1,40}(?:（[^（）\n]{1,30}）)?(?:君|議員)?\u3000(?=.*[、。？ぁ-ゖ])",
    re.M,
)
_MARKER = re.compile(r"([-*+–] |\d{1,2}[.)] |[•●○◦▪■□◆◇・] ?)|#{1,6} |[>|] ")


def from_plain_text(text: str) -> str:
    """The blocks of a text whose lines may be wrapped."""
    return _blocks(unwrapped(_without_markdown(plain_characters(text))))


def from_lines(text: str) -> str:
    """The blocks of a text that has one on each line."""
    return _blocks(_without_markdown(plain_characters(text)))


def plain_characters(text: str) -> str:
    """Without what cannot be seen, and with letters in place of ligatures and look-alikes."""
    if "\r" in text:
        # Writing CRLF in text mode on Windows doubles the CR.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    unusual = unusual_characters(text)
    if not unusual:
        return text
    if _SURROGATE.search(unusual):
        text = whole_characters(text)
    if _REPLACED.search(unusual):
        text = _COLOUR.sub("", text).replace("\xad\n", "")
        for character in set(_REPLACED.findall(unusual)):
            text = text.replace(character, _REPLACEMENTS[character])
    is_composed = unicodedata.is_normalized("NFC", unusual)
    if is_composed and not any(map(unicodedata.combining, unusual)):
        return text
    return unicodedata.normalize("NFC", text)


def whole_characters(text: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _without_markdown(text: str) -> str:
    if "]" in text and "](" in text:
        text = _LINK.sub(r"\1", text)
    for mark, emphasis in _EMPHASIS.items():
        if mark in text:
            text = emphasis.sub(r"\1", text)
    return text


def _blocks(text: str) -> str:
    if "\u3000" in text:
        text = _SPEAKER.sub("", text).replace("\u3000", " ")
    if "\t" in text:
        text = _SPACING_TAB.sub(" ", text).replace("\t", "\n")
    return "\n".join([line if line[0].isalpha() else _unmarked(line) for line in tidy_lines(text)])


def _unmarked(line: str) -> str:
    marker = _MARKER.match(line)
    return (ITEM if marker[1] else "") + line[marker.end() :] if marker else line
