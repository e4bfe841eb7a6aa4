"""Lines to paragraphs: which line breaks only wrap the text, and which end something.

Nothing marks the difference, so each block of lines is judged by its own shape and wording.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

# A longer block is judged in parts, which end where a sentence does if there is one in time.
BLOCK_LINES = 200
MAX_BLOCK_LINES = 5000
MAX_MARGIN = 250  # nobody wraps wider
FULL = 0.8  # of the margin; proportional type and whole words leave the edge ragged
LONG_LINE = 40  # columns; few headings with a comma are longer

_STOP = r"(?:[。｡．！？!?]|(?<!\d)\.)[」』）)”’\"']*"
_CLOSED = re.compile(rf"(?:{_STOP}|\.)$")
_HAS_STOP = re.compile(rf"{_STOP}(?![a-z\d])|\d\.$")
_HAS_PUNCTUATION = re.compile(r"[、，。]|\D[．,]")
_ITEM = re.compile(r"\s*(?:[•●○■□◆◇▼▲※]|(?:[-*+]|#+|\d{1,2}[.)]|[(（]\d{1,2}[)）])\s)")
# These also occur inside a sentence, where wrapping can bring them to the start of a line.
_LIKELY_ITEM = re.compile(r"\s*(?:[・①-⑳]|[(（]\d{1,2}[)）]|\d{1,2}[．.]\D)")
_CANNOT_START = re.compile(r"\s*[、，。．,」』）)ーぁぃぅぇぉっゃゅょァィゥェォッャュョをん]")
_CANNOT_END = re.compile(r"[、，,「『（(を]$")
_PARTICLE_END = re.compile(r"(?:[がはのとやもでにてへし]|から|より)$")
_HEADING_END = re.compile(
    r"(?:(?:はじめ|始め|初め|おわり|終わり|最後|さいご|むすび|結び|ため)に"
    r"|とは|こと|もの|まで|あらまし|見通し|について|に(?:[向む]け|[代か]え)て|を(?:目指|めざ)して)$"
)
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]")


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """The text's paragraphs, headings and list items, each on one line."""
    for block in _blocks(lines):
        yield from _unwrap(block)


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


def _unwrap(block: list[str]) -> Iterator[str]:
    # Without a full stop anywhere, as in a list of titles or a transcript, a line is a sentence.
    is_prose = any(map(_HAS_STOP.search, block))
    # Some programs wrap by characters and some by columns.
    margins = {measure: _margin(block, measure) for measure in (len, _columns) if is_prose}
    margins = {measure: margin for measure, margin in margins.items() if margin}
    is_unspaced = any(map(_UNSPACED.search, block))
    parts = [block[0].lstrip()]
    for line, following in pairwise(block):
        fill = [measure(line) / margin for measure, margin in margins.items()]
        if _runs_on(line, following, is_full=max(fill, default=0) >= FULL, is_prose=is_prose):
            parts.append(_joint(line, following, cuts_words=is_unspaced and 1 in fill))
        else:
            yield "".join(parts)
            parts = []
        parts.append(following.lstrip())
    yield "".join(parts)


def _columns(line: str) -> int:
    """Near enough: wide characters take three bytes and two columns."""
    return (len(line) + len(line.encode())) // 2


def _margin(block: list[str], measure: Callable[[str], int]) -> int:
    """The width that the block was wrapped at, or 0.

    The longest lines of wrapped text mostly end in mid-sentence; those of other text do not.
    """
    margin = sorted(map(measure, block))[len(block) * 9 // 10]
    if margin > MAX_MARGIN:
        return 0
    full = [line for line in block[:-1] if measure(line) >= FULL * margin]
    unfinished = sum(not _CLOSED.search(line) for line in full)
    return margin if 2 * unfinished > len(full) else 0


def _runs_on(line: str, following: str, *, is_full: bool, is_prose: bool) -> bool:
    """Whether the next line continues this one."""
    if _ITEM.match(following) or re.match(r"#+\s", line):
        return False
    if is_full or _CANNOT_START.match(following):
        return not (_LIKELY_ITEM.match(line) and _LIKELY_ITEM.match(following))
    ending = line[-8:]
    if _LIKELY_ITEM.match(following) or (following[0] == "\u3000" != line[0]):
        return False
    if _CANNOT_END.search(ending):
        return True
    if not is_prose:
        return False
    if following.lstrip()[0].islower() and not _UNSPACED.search(following):
        return True
    if _CLOSED.search(ending) or _HEADING_END.search(ending):
        return False
    is_like_wrapped = _columns(line) >= max(LONG_LINE, FULL * _columns(following))
    return bool(_PARTICLE_END.search(ending) or (is_like_wrapped and _HAS_PUNCTUATION.search(line)))


def _joint(line: str, following: str, *, cuts_words: bool) -> str:
    """What stood where the line was broken: a space, or nothing."""
    if _UNSPACED.search(line[-1] + following.lstrip()[0]) or re.fullmatch(r"\w-", line[-2:]):
        return ""
    return "" if cuts_words and not following[0].isspace() else " "
