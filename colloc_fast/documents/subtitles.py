"""What is said in SRT or WebVTT, without sounds and speakers' labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from colloc_fast.documents.paragraphs import CLOSED, joined
from colloc_fast.documents.text import from_lines, plain_characters

TIMES = r"\d+[:.,][\d:.,]+[ \t]*-->[ \t]*\d+[:.,][\d:.,]+"
# YouTube opens a cue with a line of one space, which does not end the cue.
_CUE_START = re.compile(rf"^(?:\d+[ \t]*\n)?[ \t]*{TIMES}.*(?:\n (?=\n))?", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(
    r"<rt\b.*?(?:</rt>|</ruby>|$)|</?[a-z]+(?:\.[^\s<>]*|\s[^<>]*=[^<>]*|(?<=lang)\s[^<>]*|\s*/?)>"
    r"|<[\d:.]+>|\{(?:\\[^{}]*|/?[ibu])\}|\[[^][]*\]|[♪♫]",
    re.IGNORECASE | re.MULTILINE,
)
# Round brackets hold a sound or a name where they stand outside any sentence.
_ASIDE = r"[(（][^()（）。！？]*[)）]"
_TURN = re.compile(rf"(?:[-–‐](?!\d) ?|>> ?|{_ASIDE}:? ?)+")
_SOUND = re.compile(rf"(?<=[.!?。！？]) ?{_ASIDE}")
_STOP = re.compile(r"[。．]|\w\w\.(?![\w.])")
_NAME = re.compile(r"((?:[^\s:：,!?、。]{1,30}\s){0,4}[^\s:：,!?、。]{1,30})(?::(?: |$)|：)")


class _Line(NamedTuple):
    text: str
    cue: int
    opens_turn: bool


def subtitles_text(source: str) -> str:
    """A sentence runs across cues if the file has full stops, but never across speakers."""
    lines = list(_spoken(_cues(plain_characters(source))))
    stops = sum(bool(_STOP.search(line.text)) for line in lines)
    is_punctuated = 8 * stops >= len(lines)
    blocks = [[line.text] for line in lines[:1]]
    for last, line in pairwise(lines):
        runs_on = line.cue == last.cue or is_punctuated or last.text.endswith((",", "、"))
        if line.opens_turn or not runs_on or CLOSED.search(last.text):
            blocks.append([])
        blocks[-1].append(line.text)
    return from_lines("\n".join(map(joined, blocks)))


def _cues(source: str) -> list[list[tuple[str, str]]]:
    """Each cue's lines as a player shows them, with the voice that a tag gives to each."""
    cues = []
    is_vtt = "WEBVTT" in source[:100]  # where a blank line ends a cue, and notes may follow
    for block in _CUE_START.split(source)[1:]:
        pieces = ["", *_VOICE.split(_BLANK_LINE.split(block)[0] if is_vtt else block)]
        lines = [
            (voice, " ".join(line.split()))
            for voice, text in zip(pieces[::2], pieces[1::2], strict=True)
            for line in plain_characters(unescape(_MARKUP.sub("", text))).split("\n")
            if line.strip()
        ]
        cues += [lines] if lines else []
    # Rolling captions show each line again in the next cue. In others, a repeat was said twice.
    rolls = sum(len(cue) > 1 and cue[0] in last for last, cue in pairwise(cues))
    if 4 * rolls < len(cues):
        return cues
    return [[line for line in cue if line not in last] for last, cue in pairwise([[], *cues])]


def _spoken(cues: list[list[tuple[str, str]]]) -> Iterator[_Line]:
    names = _names([text for cue in cues for _, text in cue], len(cues))
    speaker, opens_turn = "", False
    for number, cue in enumerate(cues):
        for voice, line in cue:
            text = _without_turn(line)
            opens_turn |= text != line
            if (label := _NAME.match(text)) and label[1] in names:
                voice, text = label[1], _without_turn(text[label.end() :])
            opens_turn |= voice not in ("", speaker)
            speaker = voice or speaker
            if text := _SOUND.sub("", text).strip():
                yield _Line(text, number, opens_turn)
                opens_turn = False


def _without_turn(line: str) -> str:
    return line[turn.end() :] if (turn := _TURN.match(line)) else line


def _names(lines: list[str], cues: int) -> set[str]:
    """What stands before a colon is a name if it is in capitals, or if it is the file's habit."""
    labels = Counter(found[1] for line in lines if (found := _NAME.match(_without_turn(line))))
    if labels.total() > max(1, 0.8 * cues):
        return set(labels)
    return {
        name for name, uses in labels.items() if name.isupper() or (uses > 1 and name.istitle())
    }
