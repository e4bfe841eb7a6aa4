"""Plain text with marks of its own: Aozora Bunko, subtitles and WikiExtractor."""

from __future__ import annotations

import re
from html import unescape
from itertools import groupby

from colloc_fast.documents.paragraphs import CLOSED, joined
from colloc_fast.documents.text import from_lines, plain_characters

# Aozora Bunko's notation, as its input manual gives it.
_LEGEND = re.compile(r"^-{20,}\n+.{0,3}テキスト中に現れる記号について(?s:.*?)^-{20,}\n", re.M)
_COLOPHON = re.compile(r"^(?:(?:翻訳の)?底本(?:・初出)?[：:]|［＃本文終わり］)", re.M)
_KANA_RUBY = r"《(?<=[一-鿿々]《)[ぁ-ゖァ-ヺー]+》"
_RUBY = re.compile(r"《[^《》\n]*》|｜|\|(?=[^|《\n]{1,20}《)")
_MISSING_CHARACTER = re.compile(r"※［＃([^［］\n]*)］")
_JIS_CODE = re.compile(r"(?:水準|、)([12])-(\d\d?)-(\d\d?)(?!\d)")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})\b")
_NOTE = re.compile(r"［＃(?:[^［］\n]|［[^［］\n]*］)*］")
_REPEAT_MARKS = {"／″＼": "〴〵", "／＼": "〳〵"}
_HEADING_LINES = 6

CUE_TIMES = re.compile(r"^(?:\d+\n)?[\d:]+[.,]\d+ *--> *[\d:]+[.,]\d+.*\n", re.MULTILINE)
_CUE_MARKUP = re.compile(r"<rt>.*?</rt>|</?[a-z\d][^<>]*>|\{\\[^{}]*\}|\[[^][]*\]|[♪♫]")
_SPEAKER = re.compile(r"^(?:[-–] ?|>> ?|（[^（）]*）|[A-Z][A-Z ]+: )+")

_WIKI_FIELD = re.compile(r'(\w+)="(.*?)"(?= \w+="|>$)')
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|templatestyles)(?: [^<>]*=[^<>]*)?>")
_BLOCK_TAG = re.compile(r"<br ?/?>|</?p>")


def is_aozora(opening: str) -> bool:
    """Ruby alone shows it too, but the same brackets hold titles, and one may be in kana."""
    if "［＃" in opening or "テキスト中に現れる記号について" in opening:
        return True
    if "\n入力：" in opening.partition("\n底本：")[2]:  # any study may name its 底本
        return True
    readings = len(re.findall(_KANA_RUBY, opening)) if "《" in opening else 0
    return readings + ("｜" in opening) >= 2 and readings >= 0.8 * opening.count("《") > 0


def aozora_work(source: str) -> tuple[str, dict[str, str]]:
    """The work without its ruby, notes, legend and colophon. Title and author are metadata."""
    source = plain_characters(source)
    heading, body = "", source
    if legend := _LEGEND.search(source):
        heading, body = source[: legend.start()], source[legend.end() :]
    if colophon := _COLOPHON.search(body):
        body = body[: colophon.start()]
        first, gap, rest = body.partition("\n\n")
        if not legend and gap and "。" not in first and first.count("\n") < _HEADING_LINES:
            heading, body = first, rest
    names = from_lines(_without_aozora_marks(heading)).splitlines()
    metadata = {"title": names.pop(0)} if names else {}
    if len(names) > 1 and names[-1].endswith("訳"):
        metadata["translator"] = names.pop().removesuffix("訳")
    if names:
        metadata["author"] = names[-1]
    return from_lines(_without_aozora_marks(body)), metadata


def _without_aozora_marks(text: str) -> str:
    # Ruby goes first, since a missing character may be a 《 of the text itself.
    text = _NOTE.sub("", _MISSING_CHARACTER.sub(_character, _RUBY.sub("", text)))
    for mark, characters in _REPEAT_MARKS.items():
        text = text.replace(mark, characters)
    return text


def _character(note: re.Match[str]) -> str:
    """What Shift JIS lacks, from its code. Without one it is 〓, the printer's stand-in."""
    if (code := _UNICODE.search(note[1])) and not 0xD800 <= int(code[1], 16) < 0xE000:
        return chr(int(code[1], 16))
    if code := _JIS_CODE.search(note[1]):
        plane, row, cell = map(int, code.groups())
        euc = b"\x8f" * (plane - 1) + bytes(min(0xA0 + number, 0xFF) for number in (row, cell))
        character = euc.decode("euc_jis_2004", "replace")
        if "\ufffd" not in character:
            return character
    return "〓"


def subtitles_text(source: str) -> str:
    """What is said in SRT or WebVTT. A sentence runs across cues if the file has full stops."""
    cues = [cue.partition("\n\n")[0] for cue in CUE_TIMES.split(_trimmed(source))[1:]]
    lines = [
        (line, number)
        for number, cue in enumerate(cues)
        for line in map(str.strip, unescape(_CUE_MARKUP.sub("", cue)).split("\n"))
        if line
    ]
    # Rolling captions show each line again in the next cue.
    lines = [next(repeats) for _, repeats in groupby(lines, key=lambda line: line[0])]
    stops = sum(line.rstrip('"”」').endswith((".", "。", "．")) for line, _ in lines)
    is_punctuated = 8 * stops >= len(lines)
    blocks: list[list[str]] = []
    last, last_cue = "", -1
    for line, cue in lines:
        runs_on = cue == last_cue or is_punctuated or last.endswith((",", "、"))
        if not (blocks and runs_on) or CLOSED.search(last) or _SPEAKER.match(line):
            blocks.append([])
        if spoken := _SPEAKER.sub("", line):
            blocks[-1].append(spoken)
        last, last_cue = line, cue
    return from_lines("\n".join(joined(block) for block in blocks if block))


def _trimmed(source: str) -> str:
    # YouTube opens a cue with a line of one space, which does not end the cue.
    source = re.sub(r"(-->.*\n) \n", r"\1", plain_characters(source))
    return "\n".join(map(str.strip, source.split("\n")))


def wiki_article(source: str) -> tuple[str, dict[str, str]]:
    """A <doc> block: its id, url and title, and a paragraph on each line."""
    header, _, body = source.strip().removesuffix("</doc>").partition("\n")
    fields = {key: unescape(value) for key, value in _WIKI_FIELD.findall(header.strip())}
    return from_lines(without_stray_html(body)), fields


def without_stray_html(text: str) -> str:
    """Extractors and Web forms leave character references, links and <br> in plain text."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    if "<" in text:
        text = _BLOCK_TAG.sub("\n", _INLINE_TAG.sub("", text))
    return text
