"""A Web page's main text."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections import Counter

from colloc_fast.common.errors import InputError

MAX_DEPTH = 5000  # parsing takes time quadratic in the depth
_META = re.compile(rb"""<meta[^<>]*charset=["']?(?!utf-16)([\w-]+)""", re.IGNORECASE)
_FURNITURE = ["nav", "aside", "footer", "sup.reference", "[role=navigation]", ".navbox"]
# Tags that nest: not the empty ones, nor those whose end tag may be left out.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|link|meta|source|area|col)\b)"
    rb"([a-z]\w*+)[^<>]*+(?<!/)>"
)


def main_text(page: bytes, charset: str | None = None) -> str:
    """The page's text without menus and other furniture. `charset` is the HTTP header's."""
    import chardet
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import map_encoding_to_html5

    if not charset and not page.startswith(BOM_UTF8) and (meta := _META.search(page, 0, 4096)):
        charset = meta[1].decode()
    declared = charset and map_encoding_to_html5(charset, fallback_utf8=False)
    encoding = declared or chardet.detect(page, max_bytes=len(page) + 1)["encoding"]
    if not encoding:
        raise InputError("the page is binary data, not text")
    try:
        markup = page.decode(encoding, "replace").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"the page's encoding, {encoding}, cannot be read") from None
    text = extract_plain_text(
        markup, main_content=True, list_bullets=False, alt_texts=False, skip_elements=_FURNITURE
    )
    return as_paragraphs(text)


def check_nesting(page: bytes) -> None:
    """Refuse a page that would stall the parser, for callers that cannot put a time limit on it."""
    if page.count(b"<") <= MAX_DEPTH:
        return
    unclosed: Counter[bytes] = Counter()
    depth = 0
    for closes, name in _NESTING_TAG.findall(page.lower()):
        step = -bool(unclosed[name]) if closes else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_DEPTH:
            raise InputError(f"its tags nest deeper than the limit of {MAX_DEPTH:,}")


def as_paragraphs(text: str) -> str:
    """Text in which each line is a block, with blank lines so that none is joined to the next."""
    return text.replace("\n", "\n\n")
