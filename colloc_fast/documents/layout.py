"""Typeset lines to paragraphs.

Running heads and page numbers are dropped. Lines that follow one another closely make a run, which
is cut where a line falls short or the next is indented. A paragraph that the end of a column leaves
open takes up its rest, past the footnotes, figures and captions that come between.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise, zip_longest
from statistics import median_low
from typing import NamedTuple

from colloc_fast.documents.paragraphs import CLOSED, UNSPACED, joined

EDGE_LINES = 2  # at a page's top or foot, these may be furniture
# Distances, in ems.
SAME_LINE = 0.6
INDENT = 0.6
MIN_COLUMN = 12
USUAL_LEADING = 2.6  # up to double spacing
MAX_LEADING = 3.2  # as where Word gives each line two rows of its grid

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page |p\. ?)?(?:\d+|[ivxlc]+)(?: ?(?:/|of) ?\d+)?\W*")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Algorithm) ?[\d.]+[:.] |[図表] ?[\d.-]+[ :：]")
# The number of a Japanese clause or heading, which a space sets off from its text.
_ORDINAL = re.compile(
    r"(?:第?[一二三四五六七八九十百]+[条章節]?(?:の[一二三四五六七八九十]+)*|[ア-コ]) (?=\S{3})"
)
_ITEM = re.compile(rf"[•●○◦▪■□◆◇・]|(?:\[\d+\]|[＊※]\d+) |{_ORDINAL.pattern}|.*[.…]{{5}} ?\d+$")
_RUBY = re.compile(r"[ぁ-ゖァ-ヺー ]+")
_JAPANESE_GAP = re.compile(
    rf" (?:(?<={UNSPACED} )|(?<=[―—…] ))(?={UNSPACED})"
)  # left by justifying
_FIRST_WORD = re.compile(r"[!-ɏ]+|.")


class Line(NamedTuple):
    text: str
    start: float
    end: float
    level: float  # grows from one line to the next: down a page, or leftwards in vertical writing
    size: float
    is_vertical: bool = False


class _Style(NamedTuple):
    """How the lines of one size of type are mostly set."""

    width: float
    leading: float


class _Part(NamedTuple):
    """A paragraph, or as much of it as one column holds."""

    lines: list[Line]
    page: int
    is_indented: bool
    opens_full: bool
    ends_full: bool


def paragraphs(pages: list[list[Line]]) -> Iterator[str]:
    context = "\n".join(line.text for page in pages for line in page)
    # Notes and tables may well have more characters than the body, which is set larger.
    size = _typical([(line.size, line) for page in pages for line in page], 0.75)
    pages = _without_furniture([_whole_lines(page, size) for page in pages], size)
    style_of = cache(partial(_style, [line for page in pages for line in page]))
    parts = [
        part
        for number, page in enumerate(pages)
        for run in _runs(page, style_of)
        for part in _parts(run, number, style_of(run[0].size).width)
    ]
    taken: set[int] = set()
    for first in range(len(parts)):
        lines: list[Line] = []
        index: int | None = first
        while index is not None and index not in taken:
            taken.add(index)
            lines += parts[index].lines
            index = _sequel(parts, index, size)
        if lines and not (len(lines) == 1 and lines[0].text.isdigit()):  # a stray page number
            text = joined([line.text for line in lines], context)
            label = found[0] if (found := _ORDINAL.match(text)) else ""
            yield label + _JAPANESE_GAP.sub("", text.removeprefix(label))


def _typical(values: list[tuple[float, Line]], quantile: float = 0.5) -> float:
    """A quantile over characters, so that the labels of a figure count for little."""
    weighted = sorted(value for value, line in values for _ in range(1 + len(line.text) // 8))
    return weighted[int(quantile * len(weighted))] if weighted else 0


def _style(lines: list[Line], size: float) -> _Style:
    alike = [line for line in lines if _is_size(line, size)]
    steps = [(b.level - a.level) / size for a, b in pairwise(alike)]
    leading = median_low([step for step in steps if SAME_LINE < step < USUAL_LEADING] or [1.2])
    width = _typical([(line.end - line.start, line) for line in alike])
    full = sum(abs(line.end - line.start - width) < 1.5 * size for line in alike)
    if full < 3 or width < MIN_COLUMN * size:  # headings and labels show no column of their own
        width = _typical([(line.end - line.start, line) for line in lines])
    return _Style(width, leading)


def _is_size(line: Line, size: float) -> bool:
    return abs(line.size - size) <= 0.06 * size


def _whole_lines(page: list[Line], body_size: float) -> list[Line]:
    """Without ruby, and with the pieces that a subscript or ruby leaves put together again."""
    lines: list[Line] = []
    for line in page:
        if line.size < 0.65 * body_size and _RUBY.fullmatch(line.text):
            continue
        last = lines[-1] if lines else None
        if last and _continues(last, line):
            small, large = sorted((last, line), key=lambda piece: piece.size)
            if small.text.isdigit() and large.level - small.level > 0.2 * large.size:
                lines[-1] = large._replace(start=last.start, end=line.end)  # a footnote's mark
                continue
            gap = " " if line.start - last.end > 0.15 * last.size else ""
            main = max(last, line, key=lambda piece: len(piece.text))
            lines[-1] = Line(last.text + gap + line.text, last.start, line.end, *main[3:])
        else:
            lines.append(line)
    return lines


def _continues(line: Line, piece: Line) -> bool:
    em = max(line.size, piece.size)
    return abs(piece.level - line.level) < SAME_LINE * em and abs(piece.start - line.end) < 1.2 * em


def _without_furniture(pages: list[list[Line]], size: float) -> list[list[Line]]:
    """Furniture stands at a page's edge, at a height where most lines repeat or are numbers.

    Elsewhere, as on a thumb tab, it is the same words in the same place on page after page.
    """
    places = Counter(place for page in pages for place in set(map(_place, page)))
    fixed = {place for place, uses in places.items() if uses >= max(4, len(pages) / 3)}
    pages = [
        [line for line in page if _place(line) not in fixed or _is_body(line, size)]
        for page in pages
    ]
    edges = [_edge_lines(page, size) for page in pages]
    wordings = Counter(wording for edge in edges for wording in {_wording(line) for line in edge})
    repeats: defaultdict[int, list[bool]] = defaultdict(list)
    for line in (line for edge in edges for line in edge):
        is_repeated = wordings[_wording(line)] > 1 or bool(_PAGE_NUMBER.fullmatch(line.text))
        repeats[round(line.level / 4)].append(is_repeated)
    levels = {level for level, marks in repeats.items() if 2 * sum(marks) >= len(marks)}
    return [
        [line for line in page if line not in edge or round(line.level / 4) not in levels]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edge_lines(page: list[Line], size: float) -> list[Line]:
    """The outermost lines, if a gap sets them off from the text and they end no sentence.

    Around vertical writing, they are the lines that run across.
    """
    if 2 * sum(line.is_vertical for line in page) > len(page):
        return [line for line in page if not line.is_vertical and not CLOSED.search(line.text)]
    edge: list[Line] = []
    downwards = sorted(page, key=lambda line: line.level)
    steps = [b.level - a.level for a, b in pairwise(downwards)]
    gap = 1.3 * min(2 * size, median_low([s for s in steps if s > 0.9 * size] or [size]))
    for lines in (downwards, downwards[::-1]):
        for count, (line, inner) in enumerate(pairwise(lines[: 2 * EDGE_LINES + 1]), 1):
            if abs(line.level - lines[0].level) > 1.5 * (EDGE_LINES - 1) * size:
                break
            if abs(inner.level - line.level) > gap or _PAGE_NUMBER.fullmatch(line.text):
                edge += lines[:count]
    return [line for line in edge if line.size < size or not CLOSED.search(line.text)]


def _place(line: Line) -> tuple[str, int]:
    return _wording(line), round(line.level / 4)


def _is_body(line: Line, size: float) -> bool:
    """Forms and slides repeat their sentences, and a short last line may fall alike by chance."""
    return bool(CLOSED.search(line.text)) or (_is_size(line, size) and len(line.text) > 1)


def _wording(line: Line) -> str:
    return re.sub(r"[\d\s]+", "", line.text)


def _runs(page: list[Line], style_of: Callable[[float], _Style]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line, after in zip_longest(page, page[1:]):
        if run and not _is_next(run, line, after, style_of(run[-1].size)):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _is_next(run: list[Line], line: Line, after: Line | None, style: _Style) -> bool:
    """Spacing may change anywhere, so a full line in mid-sentence reaches further than others."""
    last, em = run[-1], run[-1].size
    reach = last.end - last.start + _first_word_width(line)
    is_full = reach > max(0.8 * style.width, MIN_COLUMN * em)
    is_set_off = after and 0 < after.level - line.level < 0.8 * (line.level - last.level)
    is_heading = len(run) == 1 and is_set_off and not CLOSED.search(line.text)
    is_open = is_full and not is_heading and not CLOSED.search(last.text[-8:])
    leading = MAX_LEADING if is_open else style.leading
    overlaps = line.start < last.end + 4 * em and last.start < line.end
    is_close = SAME_LINE < (line.level - last.level) / em < 1.25 * leading
    return is_close and overlaps and _is_size(line, em)


def _first_word_width(line: Line) -> float:
    """A letter is about half an em."""
    word = _FIRST_WORD.match(line.text)
    return 0.5 * line.size * len(word[0]) if word else 0


def _parts(run: list[Line], page: int, column_width: float) -> Iterator[_Part]:
    em = run[0].size
    left = min(line.start for line in run)
    ends = sorted(line.end for line in run)
    # A line may stick out, and a narrow run, such as a list, shows no margin of its own.
    right = max(ends[len(ends) * 4 // 5], left + (0.6 if len(run) > 2 else 0.9) * column_width)

    def is_full(line: Line, following: Line | None) -> bool:
        """Whether the next word would not have fitted."""
        return right - line.end < (2 * em + _first_word_width(following) if following else 5 * em)

    first = 0
    for index, (line, following) in enumerate(zip(run, [*run[1:], None], strict=True)):
        ends_full = is_full(line, following)
        if following and not _ITEM.match(following.text):
            is_indented = following.start - line.start > INDENT * em
            if CLOSED.search(line.text[-8:]):
                if ends_full and not is_indented:
                    continue
            elif ends_full or following.text[0].islower():
                continue
        lines = run[first : index + 1]
        opens_indented = lines[0].start - left > INDENT * em
        opens_full = len(lines) > 1 or ends_full
        yield _Part(lines, page, opens_indented, opens_full, ends_full and following is None)
        first = index + 1


def _sequel(parts: list[_Part], index: int, body_size: float) -> int | None:
    """The part that goes on with this one's unfinished sentence."""
    part, last = parts[index], parts[index].lines[-1]
    if not part.ends_full or CLOSED.search(last.text[-8:]) or last.text.endswith(":"):
        return None
    is_heading = len(part.lines) == 1 and not _is_size(last, body_size)
    if is_heading or _CAPTION.match(part.lines[0].text) or not _is_prose(part):
        return None
    for later in range(index + 1, len(parts)):
        other, first = parts[later], parts[later].lines[0]
        if other.page > part.page + 2:
            break
        is_text = other.opens_full or CLOSED.search(first.text[-8:])
        if not (is_text and _is_size(first, last.size) and _is_prose(other)):
            continue
        if _CAPTION.match(first.text):
            continue
        is_new_column = other.page > part.page or first.level < last.level
        opens_anew = other.is_indented or _ITEM.match(first.text)
        return later if first.text[0].islower() or (is_new_column and not opens_anew) else None
    return None


def _is_prose(part: _Part) -> bool:
    """Mostly letters, unlike a table or a formula."""
    text = _JAPANESE_GAP.sub("", "".join(line.text for line in part.lines[:3]))
    return sum(each.isalpha() or each in "、。「」" for each in text) > 0.6 * len(text)
