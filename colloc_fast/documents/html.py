"""The main text of a Web page, and Markdown by way of HTML."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from colloc_fast.common.errors import InputError
from colloc_fast.documents.paragraphs import UNSPACED
from colloc_fast.documents.text import from_lines
from colloc_fast.files.encodings import web_decoded

MAX_DEPTH = 5000  # parsing takes time quadratic in the depth
_RUBY = ["rt", "rp"]
_FURNITURE = [
    *("nav", "aside", "footer", "[role=navigation]"),
    *("sup.reference", ".navbox", ".mw-editsection", ".references", ".catlinks"),  # MediaWiki
    *("#siteSub", ".mw-jump", ".mw-jump-link"),
    *("span.notes", ".bibliographical_information", ".notation_notes"),  # Aozora Bunko
]
# Between Japanese characters, a break in the source is not a space.
_UNSPACED_BREAK = rf"\n(?<={UNSPACED}\n)\s*+(?={UNSPACED})"
_FRONT_MATTER = re.compile(r"---\r?\n(\w[\w -]*:.*?\n)---\r?\n", re.DOTALL)
_FRONT_FIELD = re.compile(r"""^(\w[\w -]*): +["']?(.*?)["']?\r?$""", re.MULTILINE)
# Tags that nest: not the empty ones, nor those whose end tag may be left out.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|link|meta|source|area|col)\b)"
    rb"([a-z]\w*+)[^<>]*?(/?)>"
)
# "/>" ends an element only in SVG and MathML. To the parser, <div/> is <div>.
_DRAWN = re.compile(
    rb"svg|path|g|rect|circle|ellipse|line|poly\w+|use|stop|image|text|defs|fe\w+|m[a-z]|mspace"
)


def page_text(page: bytes, charset: str | None = None) -> tuple[str, dict[str, str]]:
    """The page's text without menus and other furniture, and its title."""
    _check_nesting(page)
    text, title = _text(web_decoded(page, charset), _FURNITURE, main_content=True)
    return from_lines(text), {"title": " ".join(title.split())}


def markdown_text(source: str) -> tuple[str, dict[str, str]]:
    """The text without code blocks, and the fields of the front matter."""
    from cmarkgfm import Options, github_flavored_markdown_to_html

    front = _FRONT_MATTER.match(source)
    markup = github_flavored_markdown_to_html(
        source[front.end() if front else 0 :],
        Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,  # keep the text within raw HTML
    )
    _check_nesting(markup.encode())
    skipped = ["pre", ".footnote-ref", ".footnote-backref"]
    text, _ = _text(markup, skipped, main_content=False)
    # CommonMark does not see **「this」**as emphasis, though its writers mean it.
    text = re.sub(r"\*\*([^*\n]{1,200})\*\*", r"\1", text)
    return from_lines(text), dict(_FRONT_FIELD.findall(front[1])) if front else {}


def _text(markup: str, skipped: list[str], *, main_content: bool) -> tuple[str, str]:
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.html import HTMLTree

    if "。" in markup or "．" in markup:
        markup = re.sub(_UNSPACED_BREAK, "", markup.replace("\r\n", "\n"))
    tree = HTMLTree.parse(markup)
    if main_content:
        _spare_lists(tree)
    text = extract_plain_text(
        tree, main_content=main_content, alt_texts=False, skip_elements=skipped + _RUBY
    )
    return text.replace("\t\t", "\n"), tree.title or ""  # two tabs divide cells


def _spare_lists(tree: Any) -> None:
    """Resiliparse takes a <ul> for a menu if it is near the top or full of links, but no <ol>."""
    for bullets in list(tree.document.query_selector_all("ul")):
        before = bullets.prev_element
        is_announced = before and before.tag == "p" and before.text.rstrip().endswith((":", "："))
        if is_announced or not bullets.query_selector("a"):
            numbered = tree.create_element("ol")
            for name in bullets.attrs:
                numbered[name] = bullets[name]
            for item in list(bullets.child_nodes):
                numbered.append_child(item)
            bullets.parent.replace_child(numbered, bullets)


def _check_nesting(page: bytes) -> None:
    """Refuse a page that would stall the parser."""
    if page.count(b"<") <= MAX_DEPTH:
        return
    unclosed: Counter[bytes] = Counter()
    depth = 0
    for closes, name, ends in _NESTING_TAG.findall(page.lower()):
        if ends and (unclosed[b"svg"] or unclosed[b"math"]) and _DRAWN.fullmatch(name):
            continue
        step = -bool(unclosed[name]) if closes else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_DEPTH:
            raise InputError(f"its tags nest deeper than the limit of {MAX_DEPTH:,}")
