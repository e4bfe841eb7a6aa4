"""A Web page's main text."""

from __future__ import annotations

_FURNITURE = ["nav", "aside", "footer", "sup.reference", "[role=navigation]", ".navbox"]


def main_text(page: bytes | str, charset: str | None = None) -> str:
    """The page's text without menus and other furniture. `charset` is the HTTP header's."""
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    if isinstance(page, bytes):
        encoding = charset or detect_encoding(page, from_html_meta=True) or "utf-8"
        page = bytes_to_str(page, encoding)
    text = extract_plain_text(
        page, main_content=True, list_bullets=False, alt_texts=False, skip_elements=_FURNITURE
    )
    return unwrappable(text)


def unwrappable(text: str) -> str:
    """Text in which each line is a block, with blank lines so that none is joined to the next."""
    return text.replace("\n", "\n\n")
