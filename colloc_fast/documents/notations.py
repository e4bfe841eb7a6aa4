"""Plain text with marks of its own: Aozora Bunko, Project Gutenberg and WikiExtractor."""

from __future__ import annotations

import re
import unicodedata
from html import unescape

from colloc_fast.documents.text import from_lines, from_plain_text, plain_characters

# Aozora Bunko's notation, as its input manual gives it.
_LEGEND = re.compile(r"^-{20,}\n+.{0,3}テキスト中に現れる記号について(?s:.*?)^-{20,}\n", re.M)
_COLOPHON = re.compile(r"^(?:(?:翻訳の)?底本(?:・初出)?[：:]|［＃本文終わり］)", re.M)
_KANA_RUBY = r"《(?<=[一-鿿々]《)[ぁ-ゖァ-ヺー]+》"
_RUBY = re.compile(r"《[^《》\n]*》|｜|\|(?=[^|《\n]{1,20}《)")
_MISSING_CHARACTER = re.compile(r"※［＃([^［］\n]*)］")
_JIS_CODE = re.compile(r"(?:水準|、)([12])-(\d\d?)-(\d\d?)(?!\d)")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})\b")
_NOTE = re.compile(r"［＃(?:[^［］\n]|［[^［］\n]*］)*］")
_INSET_NOTE = re.compile(
    r"（?［＃(?:ここから)?割り注］（?(.{0,500}?)）?［＃(?:ここで)?割り注終わり］）?"
)
_REPEAT_MARK = re.compile("(／″?＼|[〳〴]〵)")
# The mark does not say how much it repeats. That is two syllables, but for a few words.
_REPEATED = re.compile(
    r"(?:ところ|か[わは]る|か[えへ]す|ひと[りつ]|おそる|(?:\w[ゃゅょャュョ]?+){2})$"
)
_CREDIT = re.compile(r"(.+?)((?:[共編監校]?訳|編[集纂著]?|校[訂註注]|監修)+)")
_HEADING_LINES = 6

GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH\w+ PROJECT GUTENBERG [^*]*\*\*\*")
_GUTENBERG_END = re.compile(
    r"^(?:\*\*\* ?END OF TH\w+|End of(?: [Tt]h\w+)?) (?i:Project Gutenberg)", re.M
)
_GUTENBERG_FIELD = re.compile(r"^(Title|Author|Translator): (.*)", re.M)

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
    source = "\n".join(map(str.rstrip, plain_characters(source).split("\n")))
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
    while len(names) > 1 and (credit := _CREDIT.fullmatch(names[-1])):
        role = "translator" if "訳" in credit[2] else "editor"
        metadata[role] = "、".join(filter(None, (credit[1].strip(), metadata.get(role))))
        names.pop()
    if names:
        metadata["author"] = names[-1]
    return from_lines(_without_aozora_marks(body)), metadata


def _without_aozora_marks(text: str) -> str:
    # Ruby goes first, since a missing character may be a 《 of the text itself.
    return without_aozora_notes(_RUBY.sub("", text))


def without_aozora_notes(text: str) -> str:
    """With the characters that notes and repeat marks stand for, and a 割り注 in brackets."""
    text = _INSET_NOTE.sub(r"（\1）", _MISSING_CHARACTER.sub(_character, text))
    first, *rest = _REPEAT_MARK.split(_NOTE.sub("", text.replace("［＃改行］", " ")))
    parts = [first]
    for mark, following in zip(rest[::2], rest[1::2], strict=True):
        parts.append(_repeated(parts[-1][-8:], is_voiced=mark in ("／″＼", "〴〵")) + following)
    return "".join(parts)


def _repeated(before: str, *, is_voiced: bool) -> str:
    """What the long repeat mark stands for: しみ／″＼ is しみじみ."""
    if not (unit := _REPEATED.search(before)):
        return "〴〵" if is_voiced else "〳〵"
    voiced = unicodedata.normalize("NFC", unit[0][0] + "\u3099")
    return voiced + unit[0][1:] if is_voiced and len(voiced) == 1 else unit[0]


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


def gutenberg_book(source: str) -> tuple[str, dict[str, str]]:
    """What lies between the START and END lines. The notice above gives title and author."""
    notice, *books = GUTENBERG_START.split(plain_characters(source))
    text = "\n\n".join(_GUTENBERG_END.split(book)[0] for book in books)
    fields = {key.lower(): value.strip() for key, value in _GUTENBERG_FIELD.findall(notice)}
    return from_plain_text(text), fields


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
