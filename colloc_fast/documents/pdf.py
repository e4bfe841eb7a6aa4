"""A PDF's lines, with where they stand and how large they are set. `layout` joins them."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from statistics import median_high, median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from colloc_fast.common.console import first_few
from colloc_fast.common.errors import InputError
from colloc_fast.documents.layout import Line, paragraphs
from colloc_fast.documents.text import from_lines, plain_characters

MIN_LETTERS = 20  # on a page with a picture, fewer are just a number or a label
STAMP_LETTERS = 200  # what a scanner or a library may print on a picture that fills the page
_NAMED_PAGES = 10
_SAMPLES = 5  # characters measured in each line
_NO_INK = 0.01  # in points, as PDFium has it
_PDFIUM_LOCK = threading.Lock()  # PDFium serves one thread at a time
# PDFium marks a hyphen at a line's end with \x02, and leaves out the break.
_LINE = re.compile(r"\S[^\r\n\x02]*\x02?")
_NOTE_MARK = re.compile(
    r"(?<=[^\s\d(])(?:[*＊※注]?[\d⁰¹²³⁴-⁹]{1,2}[)）]?|[∗＊†‡])(?![\da-z])|^[\d⁰¹²³⁴-⁹]{1,2}(?=\D)"
)
_KANA = re.compile("[ぁ-ヺ]")
# TeX draws an accent as a character of its own, before its letter.
_ACCENTS = dict(zip("`´ˆ˜¨ˇ", "\u0300\u0301\u0302\u0303\u0308\u030c", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])(?<!\\W`)([aeiouıyncszrAEIOU])")


class _Page(NamedTuple):
    lines: list[Line]  # in the order in which they are drawn
    is_picture: bool


def pdf_text(content: bytes) -> tuple[str, str]:
    """The text, and a message if some pages may be scans."""
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(content)) as document:
            pages = [_page(document, number) for number in range(len(document))]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("this PDF is encrypted; save a copy without a password") from None
        raise InputError("this PDF is truncated or damaged; fetch or make it again") from None
    text = "".join(line.text for page in pages for line in page.lines)
    scans = sum(page.is_picture and not page.lines for page in pages)
    if scans > len(pages) / 2 or not text:
        raise InputError(
            f"this PDF is scanned: {scans or len(pages)} of its {len(pages)} pages have no text "
            "layer; run OCR on it first"
        )
    if sum(map(str.isalnum, text)) < len(text) / 3:
        raise InputError("this PDF's fonts do not say which letters they draw; run OCR on it first")
    blocks = paragraphs([page.lines for page in pages if page.lines])
    return from_lines("\n".join(blocks)), _pictures_named(pages)


def _pictures_named(pages: list[_Page]) -> str:
    numbers = [str(number) for number, page in enumerate(pages, 1) if page.is_picture]
    if not numbers:
        return ""
    named = first_few(numbers, _NAMED_PAGES)
    which = f"pages {named} are pictures" if numbers[1:] else f"page {named} is a picture"
    return f"{which} with little or no text layer; if scanned, run OCR on the file"


def _page(document: pypdfium2.PdfDocument, number: int) -> _Page:
    with closing(document[number]) as page, closing(_text_layer(page)) as layer:
        # Read one by one, characters keep the numbers by which they are measured.
        codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
        text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        letters = sum(map(str.isalpha, text[:1000]))
        pictured = _pictured_share(page) if letters < STAMP_LETTERS else 0
        if pictured and letters < MIN_LETTERS:
            return _Page([], is_picture=True)
        lines = [line for line in _lines(layer, text) if line.text]
    return _Page(_from_the_right(lines), pictured > 0.8)


def _text_layer(page: pypdfium2.PdfPage) -> pypdfium2.PdfTextPage:
    """PDFium leaves out text that has no ink, as when this machine lacks the font for it.

    An outline one em thick gives such text about the box that its glyphs would have.
    """
    for run in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        if not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run)):
            left, bottom, right, top = run.get_bounds()
            if min(right - left, top - bottom) < _NO_INK:
                matrix = run.get_matrix()
                em = run.get_font_size() * math.hypot(matrix.c, matrix.d)
                raw.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_STROKE)
                raw.FPDFPageObj_SetStrokeWidth(run, em)
                run.set_matrix(matrix)  # measures it again
    return page.get_textpage()


def _pictured_share(page: pypdfium2.PdfPage) -> float:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area: float = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area / max(1.0, math.prod(page.get_size()))


def _lines(layer: pypdfium2.PdfTextPage, text: str) -> Iterator[Line]:
    """PDFium's own lines, but for those of vertical writing, which it both cuts and merges."""
    done = 0
    for first, end in [*_columns(layer, text), (len(text), len(text))]:
        for found in _LINE.finditer(text, done, first):
            yield _line(layer, found.start(), found[0].rstrip())
        if first < end:
            yield _line(layer, first, text[first:end], is_column=True)
        done = end


def _columns(layer: pypdfium2.PdfTextPage, text: str) -> list[tuple[int, int]]:
    """The stretches of Japanese in which each character stands below the one before."""
    if not _KANA.search(text):
        return []
    inked = [index for index, character in enumerate(text) if not character.isspace()]
    places = {index: _origin(layer, index) for index in inked}
    steps = [(b[0] - a[0], a[1] - b[1]) for a, b in pairwise(places.values())]
    is_vertical = 2 * sum(down > abs(across) for across, down in steps) > len(steps)
    stretches = [inked[:1]]
    for (last, index), (across, down) in zip(pairwise(inked), steps, strict=True):
        # Punctuation is set off to one side, and two digits may stand abreast.
        em = _size(layer, last) if is_vertical or down > 0 else 0
        is_below = abs(across) < 0.8 * em and -0.3 * em < down < (1.8 if is_vertical else 1.15) * em
        if is_below and 0.65 < _size(layer, index) / em < 1.5:
            stretches[-1].append(index)
        else:
            stretches.append([index])

    def is_column(before: list[int], stretch: list[int], after: list[int]) -> bool:
        if not stretch[1:] and is_vertical:  # a paragraph's last character, if none is beside it
            y = places[stretch[0]][1]
            beside = (places[other] for other in before[-1:] + after[:1] if other not in descending)
            return text[stretch[0]] > "\u2e80" and all(abs(y - at[1]) > 1 for at in beside)
        return stretch[0] in descending

    descending = {
        index
        for stretch in stretches
        if len(stretch) > (1 if is_vertical else 3)
        and places[stretch[0]][1] > places[stretch[-1]][1] + 1
        for index in stretch
    }
    around = zip([[], *stretches], stretches, [*stretches[1:], []], strict=False)
    return [(three[1][0], three[1][-1] + 1) for three in around if is_column(*three)]


def _from_the_right(lines: list[Line]) -> list[Line]:
    """PDFium sorts vertical lines that stand side by side from left to right."""
    groups = [lines[:1]]
    for last, line in pairwise(lines):
        is_beside = last.is_vertical and line.start < last.end and last.start < line.end
        if is_beside and line.is_vertical and line.level < last.level - line.size:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [line for group in groups for line in reversed(group)]


def _line(layer: pypdfium2.PdfTextPage, first: int, text: str, *, is_column: bool = False) -> Line:
    inked = [first + index for index, character in enumerate(text) if not character.isspace()]
    sample = inked[:: max(1, len(inked) // _SAMPLES)]
    size = median_high(_size(layer, index) for index in sample)
    xs, ys = zip(*(_origin(layer, index) for index in sample), strict=True)
    x, baseline = median_low(xs), median_high(ys)  # vertical punctuation stands to the right
    left, bottom, _, top = layer.get_charbox(first, loose=True)
    last_left, last_bottom, right, _ = layer.get_charbox(inked[-1], loose=True)
    is_vertical = is_column or bottom - last_bottom > max(size / 2, abs(last_left - left))

    def unless_raised(mark: re.Match[str]) -> str:
        is_raised = layer.get_charbox(first + mark.start())[1] - baseline > 0.2 * size
        if is_vertical or not is_raised:
            return mark[0]
        is_last_raised = _origin(layer, first + mark.end() - 1)[1] - baseline > 0.2 * size
        return mark[0][-1] if mark[0][-1] in ")）" and not is_last_raised else ""

    text = _NOTE_MARK.sub(unless_raised, text).replace("\x02", "-").replace("\r\n", "")
    text = _ACCENTED.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    text = re.sub("[´ˆ˜¨ˇ]", "", text)  # one that was drawn later has lost its letter
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = " ".join(plain_characters(re.sub("\xad$", "-", text)).split())
    if is_vertical:
        return Line(text, -top, -last_bottom, -x, size, is_vertical=True)
    return Line(text, left, right, -baseline, size)


def _origin(layer: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    return x.value, y.value


def _size(layer: pypdfium2.PdfTextPage, index: int) -> float:
    """Some programs set a font at size 1 and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    size: float = raw.FPDFText_GetFontSize(layer.raw, index) * math.hypot(matrix.c, matrix.d)
    return max(1.0, round(size, 1))
