"""The main text of a Web page, and Markdown by way of HTML."""

from __future__ import annotations

import re
from collections import Counter
from html import unescape
from typing import Any

from colloc_fast.common.errors import InputError
from colloc_fast.documents.notations import without_aozora_notes
from colloc_fast.documents.paragraphs import UNSPACED
from colloc_fast.documents.text import from_lines, plain_characters
from colloc_fast.files.encodings import web_decoded

MAX_DEPTH = 5000  # parsing takes time quadratic in the depth
_NOT_TEXT = [
    *("rt", "rtc", "rp", "annotation", "annotation-xml"),  # a word or a formula, said again
    *("img", "area", "object", "embed", "video", "audio", "svg"),
]
_MOST_LEVELS = 50
_FEW_PARAGRAPHS = 3  # a notice or a box may have fewer
_TITLED = "h1[id], h2[id], h3[id], h4[id], h5[id], h6[id], section[id], .section[id], .mw-headline"
_FURNITURE = [
    *("nav", "aside", "footer", "[role=navigation]", ".pg-boilerplate"),
    *("sup.reference", ".navbox", ".mw-editsection", ".references", ".catlinks"),  # MediaWiki
    *("#siteSub", "sup.noprint", ".mw-jump", ".mw-jump-link", ".hatnote", ".printfooter"),
    *(".bibliographical_information", ".notation_notes"),  # Aozora Bunko
]
_INLINE = (
    "(?:a|span|b|i|sup|sub|em|strong|time|label|button|cite|font|mark|abbr|u|small|q|code|img|wbr"
    r"|ruby|r[btp])(?![\w-])"
)
_ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!))?+|(?!))*+"""
_TAG = re.compile(rf"<(/?)(\w++)({_ATTRIBUTES})>")
# Text and inline markup, up to another tag. The tree would be plainer, but is slow from Python.
_STRETCH = re.compile(
    rf"(?:[^<]*+<(?!/?{_INLINE}|!--[^<>]*+>){_ATTRIBUTES}>|(?!))*+"  # nothing to do, so in one step
    rf"(?P<inline>(?:[^<]++|</?{_INLINE}{_ATTRIBUTES}>|<!--[^<>]*+>|(?!))*+)",
    re.I,
)
_ELEMENT = re.compile(rf"<(\w++){_ATTRIBUTES}>.{{0,2000}}?</\1>", re.DOTALL)
_UNSHOWN = re.compile(
    r"hidden|: ?none|sr-only|screen-reader|\breference\b|noprint|mw-(?:editsection|jump)"
)
_STOP = re.compile(r"[。．]|\w[.!?](?!\w)")
_LETTER = re.compile(r"[^\W\d_]")
# Resiliparse takes any three-byte character alone between tags for an icon, as in <b>猫</b>.
# An invisible word joiner keeps it company. Real icons are in the private use area.
_MAYBE_ALONE = re.compile(
    r">\s*+(?:[\u0800-\ud7ff\uf900-\uffff]|&(?!#x[eE]\w{3};)#?\w+;)(?=\s*+(?:<|\Z))"
)
# Between Japanese characters, a break in the source is not a space. The parser makes it one, so
# the spaces that were typed are told from those by a word joiner.
_TYPED_SPACE = re.compile(rf" (?:(?<={UNSPACED} )|(?<=</a> )|(?<=</b> )|(?<=</span> ))(?! *[\r\n])")
_SOURCE_BREAK = re.compile(rf"(?<={UNSPACED})\u2060? (?={UNSPACED})")
_AOZORA_PICTURE = re.compile(r'<img [^<>]*alt="※\(([^"]*)\)"[^<>]*>')
_FRONT_MATTER = re.compile(
    r"\s*[-+]{3} *\n\s*(\w[\w -]*[:=].*?\n)[-+.]{3} *\n", re.DOTALL
)  # YAML or TOML
_FRONT_FIELD = re.compile(r"""^(\w[\w -]*?)(?::| =) +["']?(.*?)["']? *$""", re.MULTILINE)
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
    markup = web_decoded(page, charset)
    is_aozora = 'class="main_text"' in markup
    if is_aozora:  # it draws the characters that Shift JIS lacks
        markup = _AOZORA_PICTURE.sub(r"※［＃\1］", markup)
    text, title = _text(markup, _FURNITURE, main_content=True)
    if is_aozora:
        text = without_aozora_notes(plain_characters(text))
    return from_lines(text), {"title": " ".join(plain_characters(title).split())}


def markdown_text(source: str) -> tuple[str, dict[str, str]]:
    """The text without code blocks, and the fields of the front matter."""
    from cmarkgfm import Options, markdown_to_html_with_extensions

    source = plain_characters(source)
    front = _FRONT_MATTER.match(source)
    markup = markdown_to_html_with_extensions(
        source[front.end() if front else 0 :],
        Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,  # keep the text within raw HTML
        ["table", "strikethrough", "tasklist"],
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

    is_japanese = any(sign in markup for sign in ("。", "．", "、", "&#12290;"))
    if is_japanese:
        markup = _TYPED_SPACE.sub(" \u2060", markup)
    if main_content:
        markup = _MAYBE_ALONE.sub("\\g<0>\u2060", _STRETCH.sub(_plainly_marked, markup))
    tree: Any = HTMLTree.parse(markup)
    if main_content:
        _spare_lists(tree)
        _spare_sections(tree)
    for block in tree.document.query_selector_all("summary, legend"):  # Resiliparse runs them on
        block.append_child(tree.create_element("br"))
    # Without `alt_texts`, the tables, quotations and captions in a <figure> would go too.
    text = extract_plain_text(
        tree, main_content=main_content, alt_texts=True, skip_elements=skipped + _NOT_TEXT
    )
    if is_japanese:
        text = _SOURCE_BREAK.sub("", text)
    return text.replace("\t\t", "\n"), tree.title or ""  # two tabs divide cells


def _plainly_marked(stretch: re.Match[str]) -> str:
    """In running text an element is a part of the sentence, whatever its name and class say.

    So a date is no byline to Resiliparse, and a paragraph rich in links is no menu.
    """
    markup = stretch["inline"]
    if "<" not in markup:
        return stretch[0]
    # Running text has words outside its elements, or a full stop. A menu has neither.
    has_stop = markup.count("</") > 1 and _STOP.search(unescape(_TAG.sub("", markup)))
    if has_stop or _LETTER.search(unescape(_TAG.sub("", _ELEMENT.sub("", markup)))):
        return stretch[0][: -len(markup)] + _TAG.sub(_plain_tag, markup)
    return stretch[0]


def _plain_tag(tag: re.Match[str]) -> str:
    closes, name, attributes = tag.groups()
    name = "data" if name.lower() in ("a", "time", "label", "button") else name  # means nothing
    return f"<{closes}{name}{attributes if _UNSHOWN.search(attributes) else ''}>"


def _spare_lists(tree: Any) -> None:
    """Resiliparse takes a <ul> for a menu if it is near the top or full of links, but no <ol>.

    A link in running text is a <data> by now.
    """
    for bullets in list(tree.document.query_selector_all("ul")):
        before = bullets.prev_element
        is_announced = before and before.tag == "p" and before.text.rstrip().endswith((":", "："))
        if is_announced or not bullets.query_selector("a") or bullets.query_selector("data"):
            numbered = tree.create_element("ol")
            for name in bullets.attrs:
                numbered[name] = bullets[name]
            while item := bullets.first_child:
                numbered.append_child(item)
            bullets.parent.replace_child(numbered, bullets)


def _spare_sections(tree: Any) -> None:
    """Resiliparse goes by words such as "related" and "cookie" in an element's id and class.

    But the id of a heading or its section only repeats the title, and what holds most of the
    page's text is no furniture, whatever it is called.
    """
    for titled in tree.document.query_selector_all(_TITLED):
        titled["id"] = "-"
    paragraphs = tree.document.query_selector_all("p")
    if len(paragraphs) < _FEW_PARAGRAPHS:
        return
    holder, is_main, size = paragraphs[len(paragraphs) // 2], False, len(tree.body.text)
    for _ in range(_MOST_LEVELS):
        if not (holder := holder.parent) or holder.tag == "body":
            return
        is_main = is_main or (
            len(holder.query_selector_all("p")) >= max(_FEW_PARAGRAPHS, len(paragraphs) / 2)
            and 2 * len(holder.text) > size
        )
        if is_main and not any(f".{name}" in _FURNITURE for name in holder.class_list):
            holder["id"] = holder["class"] = "-"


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
