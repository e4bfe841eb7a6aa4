"""Lines to paragraphs: which line breaks only wrap the text, and which end something.

Nothing marks the difference, so each block of lines is judged by its own shape and wording.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, pairwise

from colloc_fast.languages.english import is_word

# A longer block is judged in parts, which end where a sentence does if there is one in time.
BLOCK_LINES = 200
MAX_BLOCK_LINES = 5000
MAX_MARGIN = 250  # nobody wraps wider
FULL = 0.8  # of the margin; proportional type and whole words leave the edge ragged
EVEN = 0.7  # if this share of full lines has one width, the edge is not ragged
LONG_LINE = 40  # columns; few headings with a comma are longer

_STOP = r"(?:[。｡．！？!?]|(?<!\d)\.)[」』）)”’\"']*"
CLOSED = re.compile(rf"(?:{_STOP}|\.)$")
_HAS_STOP = re.compile(rf"{_STOP}(?![a-z\d])|\d\.$")
_HAS_PUNCTUATION = re.compile(r"[、，。]|\D[．,]")
_ITEM = re.compile(r"\s*(?:[•●○■□◆◇▼▲※]|(?:[-*+]|#+|\d{1,2}[.)]|[(（]\d{1,2}[)）])\s)")
# These also occur inside a sentence, where wrapping can bring them to the start of a line.
_LIKELY_ITEM = re.compile(r"\s*(?:[・①-⑳]|[(（]\d{1,2}[)）]|\d{1,2}[．.]\D)")
_CANNOT_START = re.compile(r"\s*[、，。．,」』）)ーぁぃぅぇぉっゃゅょァィゥェォッャュョをん]")
_CANNOT_END = (*"、，,「『（(を", " and", " or", " as", " the", " of", " including")
_PARTICLE_END = re.compile(r"(?:[がはのとやもでにてへし]|から|より)$")
_HEADING_END = re.compile(
    r"(?:(?:はじめ|始め|初め|おわり|終わり|最後|さいご|むすび|結び|ため)に"
    r"|とは|こと|もの|まで|あらまし|見通し|について|に(?:[向む]け|[代か]え)て|を(?:目指|めざ)して)$"
)
_FIRST_WORD = re.compile(r"\s*([!-~]{1,30}|.)")
UNSPACED = r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"
_UNSPACED = re.compile(UNSPACED)
_BLANK_LINES = re.compile(r"\n[^\S\n]*+\n\s*(?<=\n)")
_UNUSUAL_BREAK = re.compile(r"""\n(?:(?<![A-Za-z\d,.;:)"]\n)|(?![A-Za-z"]|\(\D|\d++[^.)]))""")
_LETTERS = re.compile(r"[^\W\d_]{1,40}")


def unwrapped(text: str) -> str:
    """The text's paragraphs, headings and list items, each on one line."""
    stretches = _BLANK_LINES.split(text.rstrip())
    return "\n".join([_unwrap_stretch(part, text) if "\n" in part else part for part in stretches])


def _unwrap_stretch(stretch: str, context: str) -> str:
    lines = stretch.split("\n")
    if _is_plain_paragraph(stretch, lines):
        return " ".join(lines)
    return "\n".join([line for block in _blocks(lines) for line in _unwrap(block, context)])


def _is_plain_paragraph(stretch: str, lines: list[str]) -> bool:
    """A quick answer for most wrapped prose: every line is full, and just a space joins them."""
    widths = list(map(len, lines))
    return (
        LONG_LINE <= FULL * max(widths) <= min(widths[:-1]) <= MAX_MARGIN
        and stretch.endswith(".")
        and 2 * stretch.count(".\n") < len(lines) - 1
        and "\t" not in stretch
        and not _UNUSUAL_BREAK.search(stretch)
    )


def joined(lines: list[str], context: str = "") -> str:
    """The lines of one paragraph as one. `context` is text that shows how words are spelt."""
    is_unspaced = _is_unspaced(lines)
    parts = [lines[0]]
    for line, following in pairwise(lines):
        _join(parts, line, following, context, in_unspaced_text=is_unspaced, is_cut=False)
    return "".join(parts)


def _is_unspaced(lines: list[str]) -> bool:
    """A name in kanji does not make an English paragraph so."""
    wide = sum(len(_UNSPACED.findall(line)) for line in filterfalse(str.isascii, lines))
    return wide > 0 and 2 * wide > sum(line.strip().count(" ") for line in lines)


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    for line in map(str.rstrip, lines):
        if line:
            block.append(line)
        is_enough = len(block) >= BLOCK_LINES and line.endswith(("。", "．", "."))
        if block and (not line or is_enough or len(block) >= MAX_BLOCK_LINES):
            yield block
            block = []
    if block:
        yield block


def _unwrap(block: list[str], context: str) -> Iterator[str]:
    # Without a full stop anywhere, as in a list of titles or a transcript, a line is a sentence.
    is_prose = any(map(_HAS_STOP.search, block))
    # Some programs wrap by characters and some by columns.
    is_unspaced = _is_unspaced(block)
    measures = (len, _columns) if is_unspaced else (len,)
    margins = [_margin(block, measure) for measure in measures if is_prose and block[1:]]
    margin = max(filter(None, margins), key=lambda found: found.evenness, default=None)
    parts = [block[0].lstrip()]
    for line, following in pairwise(block):
        is_full = margin is not None and margin.is_reached(line, following)
        if _runs_on(line, following, is_full=is_full, is_prose=is_prose):
            is_cut = margin is not None and margin.cuts(line)
            _join(parts, line, following, context, in_unspaced_text=is_unspaced, is_cut=is_cut)
        else:
            yield "".join(parts)
            parts = [following.lstrip()]
    yield "".join(parts)


def _columns(line: str) -> int:
    """Near enough: wide characters take three bytes and two columns."""
    return (len(line) + len(line.encode())) // 2


@dataclass(frozen=True)
class _Margin:
    """Where a block was wrapped."""

    measure: Callable[[str], int]
    width: int
    evenness: float  # the share of full lines that have this width, or one less

    def is_reached(self, line: str, following: str) -> bool:
        """Whether the line had no room for what follows it."""
        slack = 2 if self.evenness >= EVEN else (1 - FULL) * self.width
        unbreakable = _FIRST_WORD.match(following)
        needed = self.measure(unbreakable[1]) if unbreakable else 0
        return self.measure(line) + max(slack, needed + 1) >= self.width

    def cuts(self, line: str) -> bool:
        """Whether the line ends where a count ran out, which may be within a word."""
        return self.evenness >= EVEN and self.measure(line) >= self.width


def _margin(block: list[str], measure: Callable[[str], int]) -> _Margin | None:
    """The longest lines of wrapped text mostly end in mid-sentence; those of other text do not."""
    longest = sorted(map(measure, block))[len(block) * 9 // 10]
    if longest > MAX_MARGIN:
        return None
    full = [line for line in block[:-1] if measure(line) >= FULL * longest]
    widths = Counter(measure(line) for line in full if not CLOSED.search(line[-8:]))
    if 2 * widths.total() <= len(full):
        return None
    # A wide character may not fit into the last column.
    lines, commonest = max((widths[width] + widths[width - 1], width) for width in widths)
    evenness = lines / widths.total() if lines > 1 else 0
    return _Margin(measure, commonest if evenness >= EVEN else longest, evenness)


def _runs_on(line: str, following: str, *, is_full: bool, is_prose: bool) -> bool:
    """Whether the next line continues this one."""
    if not is_full and line[-1] == "." and following[0].isupper():
        return False
    if _ITEM.match(following) or (line[0] == "#" and _ITEM.match(line)):
        return False
    if "\t" in following.lstrip() and not following.lstrip()[0].islower():  # a table's row
        return False
    if is_full or _CANNOT_START.match(following):
        return not (_LIKELY_ITEM.match(line) and _LIKELY_ITEM.match(following))
    ending = line[-8:]
    if _LIKELY_ITEM.match(following) or (following[0] == "\u3000" != line[0]):
        return False
    if line.endswith(_CANNOT_END):
        return True
    if following.lstrip()[0].islower() and not _is_unspaced([following]):
        return is_prose or len(line) >= LONG_LINE
    if not is_prose:
        return False
    if CLOSED.search(ending) or _HEADING_END.search(ending):
        return False
    is_like_wrapped = _columns(line) >= max(LONG_LINE, FULL * _columns(following))
    return bool(_PARTICLE_END.search(ending) or (is_like_wrapped and _HAS_PUNCTUATION.search(line)))


def _join(
    parts: list[str],
    line: str,
    following: str,
    context: str,
    *,
    in_unspaced_text: bool,
    is_cut: bool,
) -> None:
    """Adds the following line to the parts, which end with this line."""
    rest = following.lstrip()
    if line[-1] == "-" and (halves := _halves(line, rest)):
        parts[-1] = parts[-1][:-1] + _between(*halves, context)
    elif _needs_space(line, following, in_unspaced_text=in_unspaced_text, is_cut=is_cut):
        parts.append(" ")
    parts.append(rest)


def _halves(line: str, following: str) -> tuple[str, str] | None:
    first, second = _LETTERS.match(line[-2:-42:-1]), _LETTERS.match(following)
    return (first[0][::-1], second[0]) if first and second else None


def _between(first: str, second: str, context: str) -> str:
    """What is left of a hyphen at a line's end. It stays between two words that make no third."""
    if second in ("and", "or", "und", "oder"):  # "pre- and post-war"
        return "- "
    if not second.islower() or is_word(f"{first}-{second}"):
        return "-"
    if is_word(first + second):
        return ""
    if f"{first}-{second}" in context:
        return "-"
    are_words = all(
        is_word(half) or (half[3:] and f" {half} " in context) for half in (first, second)
    )
    return "-" if are_words and first + second not in context else ""


def _needs_space(line: str, following: str, *, in_unspaced_text: bool, is_cut: bool) -> bool:
    """Whether the break took the place of a space."""
    ends = line[-1] + following.lstrip()[0]
    if _UNSPACED.search(ends) or re.fullmatch(r"\w[-–]", line[-2:]):
        return False
    if not in_unspaced_text or following[0].isspace():
        return True
    is_between_words = (ends[0].isalpha() or ends[0] in ",.") and ends[1].isalpha()
    return is_between_words and (not is_cut or (ends[0].islower() and ends[1].isupper()))
