"""A text file as passages to parse, once it is clear that the model can read it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from colloc_fast.common.errors import InputError, LimitError
from colloc_fast.common.inputs import input_name, open_text
from colloc_fast.parsing.paragraphs import paragraphs
from colloc_fast.parsing.sentences import passages

MAX_LINE = 10_000_000  # characters
OPENING_LINES = 20

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff]")
_PARSED = re.compile(r"1(?:-\d+)?(?:\t[^\t]+){9}$|\* (?:0 )?-?\d+[DPAI](?:\s|$)")
_MARKUP = re.compile(r'\s*(?:%PDF-|\{\\rtf|<\?xml|<!doctype|<html|\[?\{\s*")', re.IGNORECASE)
_KANA = re.compile(r"[ぁ-ゖァ-ヺｦ-ﾝ]")
_KANJI = re.compile(r"[一-鿿]")


def read_passages(path: str, language: str, encoding: str | None) -> Iterator[str]:
    """The file's passages, in NFC and with single spaces."""
    for paragraph in paragraphs(_lines(path, encoding)):
        yield from passages(" ".join(unicodedata.normalize("NFC", paragraph).split()), language)


def _lines(path: str, encoding: str | None) -> Iterator[str]:
    name = input_name(path)
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise LimitError(
                    f"{name}:{number}: the line has more than {MAX_LINE:,} characters; "
                    "add line breaks between its paragraphs"
                )
            if number <= OPENING_LINES and _PARSED.match(line):
                raise InputError(f"{name}:{number}: this is parsed already; give it to colloc mine")
            if number == 1 and _MARKUP.match(line):
                raise InputError(
                    f"{name}: this is PDF, RTF, HTML, XML or JSON; save it as plain text first"
                )
            # Widths are measured in NFC too, and splitlines knows Unicode's own line breaks.
            yield from unicodedata.normalize("NFC", _INVISIBLE.sub("", line)).splitlines()


class Script:
    """Tells from the share of kana whether a text is plainly not Japanese."""

    MIN_KANA_SHARE = 0.01  # of the letters; Japanese prose has about 0.6
    MAX_TITLE = 50  # so few letters may be Japanese in kanji alone

    def __init__(self) -> None:
        self._letters = self._kana = 0
        self._has_kanji = False

    def add(self, text: str) -> None:
        self._letters += sum(map(str.isalpha, text))
        self._kana += len(_KANA.findall(text))
        self._has_kanji |= bool(_KANJI.search(text))

    def is_foreign(self) -> bool:
        is_title = self._has_kanji and self._letters <= self.MAX_TITLE
        return self._kana < self.MIN_KANA_SHARE * self._letters and not is_title
