"""Refuses a file whose text is not prose, and says what it looks like."""

from __future__ import annotations

import re
from itertools import compress

from colloc_fast.common.errors import InputError

MIN_LINES = 3
MIN_SHARE = 0.4  # of the characters

_OPENINGS = {
    r'\s*\[\s*\{\s*"': "this is a JSON array; save one object on each line",
    r'\s*+\{(?:[^\r\n]*[,{\[])?[ \t]*+[\r\n]\s*+"': (
        "this JSON spans several lines; save one object on each line"
    ),
    r"\[Script Info\]": "these subtitles are in ASS; save them as SRT or WebVTT",
    r"From: <Saved by ": "this is a Web archive (MHTML); save the page as HTML",
    r"(?:%.*\s+)*\\documentclass\b": "this is LaTeX; save it as PDF or plain text",
    r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n|(?!))*+)+?(?i:MIME-Version|Message-ID):": (
        "this is e-mail with its headers; save its text alone"
    ),
    r"@(?:UTF8|Begin)\s": "this is a CHAT transcript; save its utterances alone",
    r"FN .*\nVR \d": "these are Web of Science records; export them as a table",
    r"\{\\rtf": "this is RTF; save it as .docx or plain text",
    r"(?:<\?xml[^>]*>\s*)?<mediawiki\b": "this is a MediaWiki dump; run WikiExtractor on it first",
}
_OPENING = re.compile("|".join(f"({sign})" for sign in _OPENINGS).encode())

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?"
_DATE = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?(?:\(.{1,3}\))?"
_JAPANESE_TAG = r"\S{0,4}(?:詞|記号)(?:[-,]\S*)?"
# Each kind of structure has a shape of line that prose does not repeat.
_SHAPES = {
    "a vertical file, with a word and its tags on each line": (
        r"(?:[^\s。]{1,30}|。)(?:\t\S{1,60}){0,4}"
        rf"\t(?:[A-Za-z][!-~]*(?<![.!?])|{_JAPANESE_TAG})(?:\t\S*)*"
        r"|\S+(?: [A-Z][!-~]*| [.,:]){0,3} (?:O|[BIES]-[A-Z]\S*)"
    ),
    "tagged text, with a tag on each word": r"(?:[^\s/_]+[/_][\w$.,:*-]{1,8}(?: +|(?=\n))){3,}",
    "PubMed, RIS or BibTeX records, with a field on each line": (
        r"(?:PMID-|[A-Z][A-Z\d]  -|%[A-Z\d]) .*(?:\n(?: {6}|[A-Z]{3}[A-Z ]- ).*)*"
        r"| *\w+ *= *[{\"].*[}\"],?"
    ),
    "trees in brackets": r"[ \t]*+(?:\( ?)*\([A-Z][A-Z$\d=-]*(?: +\(.*| [^\s()]+ ?\).*)?",
    "code or settings": (
        r"[ \t]*+(?:[A-Za-z_][!-<>-~]*+ ?= ?(?:\S++|[\"'].*+)|[]})]++[,;]?|\\\w++[{[].*[]}]"
        r"|[ -~]++(?:(?<=[\"']\);)|(?<= \{)))"
    ),
    "a chat export or a log, with a time on each line": (
        rf"\[?(?:{_DATE}[,T ]+{_CLOCK}|\d\d?:\d\d(?::\d\d|\.\d+\])|(?:午[前後])?{_CLOCK}"
        r"(?=\]|\t[^\t\n]+\t| +<\S+> | [^\0-~]{1,10} | +(?:- )?\S+(?: [A-Z]\S*)?: )).*"
        rf"|\S[^\n]{{0,30}}(?:  | \[| — )(?:{_DATE} )?{_CLOCK}\]?\n.+"
    ),
}
_LINES = re.compile(
    "\n(?:" + "|".join(f"({shape})" for shape in _SHAPES.values()) + ")(?=\n)", re.MULTILINE
)
_TAGGED = re.compile(r"\t\S{0,4}(?:詞|記号)[-,]")
_WORD_PER_LINE = re.compile(r"\n<s(?: [^\n]*)?>\n(?:[^\s<]++(?:\t[^\n]*+)?\n|<g/>\n){3,}</s>")
_TAGS_ALONE = re.compile(r"\n<[^\n]*>(?=\n)")


def refuse_other_formats(opening: bytes, name: str) -> None:
    if found := _OPENING.match(opening):
        raise InputError(f"{name}: {next(compress(_OPENINGS.values(), found.groups()))}")


def is_tagged(line: str) -> bool:
    """MeCab's output would pass for a table, with its features for the text."""
    return _TAGGED.search(line) is not None


def refuse_unless_prose(opening: str, name: str) -> None:
    """Prose may quote such lines, so they must make up much of the text."""
    if len(lines := opening.splitlines()) < MIN_LINES:
        return
    text = "\n".join(["", *map(str.rstrip, lines), ""])
    if _WORD_PER_LINE.search(text):
        raise _refusal(name, next(iter(_SHAPES)))
    text = _TAGS_ALONE.sub("", text)
    for kind, found in zip(_SHAPES, zip(*_LINES.findall(text), strict=True), strict=False):
        lines = list(filter(None, found))
        if len(lines) >= MIN_LINES and sum(map(len, lines)) >= MIN_SHARE * len(text):
            raise _refusal(name, kind)


def _refusal(name: str, kind: str) -> InputError:
    return InputError(
        f"{name}: this is not prose, but looks like {kind}; save its sentences alone, "
        "or as a column of a table"
    )
