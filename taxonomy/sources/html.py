"""A Web page's main text."""

from __future__ import annotations

import re
from collections import Counter

from colloc_fast.common.errors import InputError

MAX_DEPTH = 5000  # parsing takes time quadratic in the depth
_MISREAD_UTF8 = re.compile("[ÂÃ][\xa0-\xbf]|â€")
_FURNITURE = ["nav", "aside", "footer", "sup.reference", "[role=navigation]", ".navbox"]
# Tags that nest: not the empty ones, nor those whose end tag may be left out.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|link|meta|source|area|col)\b)"
    rb"([a-z]\w*+)[^<>]*+(?<!/)>"
)


def main_text(page: bytes, charset: str | None = None) -> str:
    """The page's text without menus and other furniture. `charset` is the HTTP header's."""
    from resiliparse.extract.html2text import extract_plain_text

    markup = _decoded(page, charset)
    text = extract_plain_text(
        markup, main_content=True, list_bullets=False, alt_texts=False, skip_elements=_FURNITURE
    )
    return as_paragraphs(text)


def _decoded(page: bytes, charset: str | None) -> str:
    """chardet weighs the page's own declaration, and the header's, against its bytes."""
    import chardet
    from resiliparse.parse.encoding import map_encoding_to_html5

    declared = charset and map_encoding_to_html5(charset, fallback_utf8=False)
    try:
        encoding = chardet.detect(
            page,
            max_bytes=len(page) + 1,
            prefer_superset=True,
            compat_names=False,
            include_encodings=[declared, "utf-8"] if declared else None,
            no_match_encoding=None,
        )["encoding"]
        markup = page.decode(encoding or "utf-8")
    except (ValueError, LookupError):
        raise InputError("the page is binary data, or not valid in its encoding") from None
    if encoding and not encoding.startswith("utf") and _MISREAD_UTF8.search(markup):
        raise InputError("the page mixes UTF-8 with another encoding")
    return markup.removeprefix("\ufeff")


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
