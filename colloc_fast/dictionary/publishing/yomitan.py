"""A dictionary for Yomitan, format 3. Its structured content has text as strings, never as HTML."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from colloc_fast.dictionary.entry import Example, Row
from colloc_fast.dictionary.publishing.articles import UNKNOWN, Article, Publication, as_written
from colloc_fast.languages.japanese import IS_HIRAGANA, hiragana

BANK_TERMS = 1000
_RULES = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "adj", "ADV": "adv"}
_SOFT = {"fontSize": "smaller", "color": "gray", "marginLeft": 0.5}

Content = dict[str, object]


def write_yomitan(stream: BinaryIO, publication: Publication) -> None:
    title, language, sentences, articles = publication
    terms = [term for at, own in enumerate(articles, 1) for term in _terms(own, at, language)]
    banks = [_json(terms[at : at + BANK_TERMS]) for at in range(0, len(terms), BANK_TERMS)]
    index = {
        "title": title,
        "revision": f"{zlib.crc32(b''.join(banks)):08x}",
        "format": 3,
        "sequenced": True,
        "description": f"Collocations from a corpus of {sentences:,} sentences.",
    }
    if language != UNKNOWN:
        index |= dict.fromkeys(["sourceLanguage", "targetLanguage"], language.partition("-")[0])
    files = {f"term_bank_{number}.json": bank for number, bank in enumerate(banks, 1)}
    with ZipFile(stream, "w") as archive:
        for name, content in {"index.json": _json(index), **files}.items():
            member = ZipInfo(name)  # with no date, and as on Unix, so that its bytes never vary
            member.create_system, member.external_attr = 3, 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _terms(article: Article, sequence: int, language: str) -> Iterator[list[object]]:
    entry = article.entry
    relations = [
        _tag("div", _tag("div", name, style={"fontWeight": "bold"}), _list(rows))
        for name, rows in entry.relations.items()
    ]
    content = _tag("div", *relations) | ({} if language == UNKNOWN else {"lang": language})
    glossary = [{"type": "structured-content", "content": content}]
    kana = article.reading or entry.word * bool(IS_HIRAGANA(hiragana(entry.word)))
    for word in entry.word, *article.spellings:
        rules = _japanese_rules(word, article) if language == "ja" else _rules(word, article)
        reading = as_written(kana, word)
        yield [word, reading, "", rules, entry.uses, glossary, sequence, ""]


def _rules(word: str, article: Article) -> str:
    """Yomitan finds an inflected form only if the term says how it inflects."""
    rules = {_RULES[name] for name in article.classes if name in _RULES}
    return " ".join(sorted(rules)) or "v v_phr" * (" " in word)


def _japanese_rules(word: str, article: Article) -> str:
    if article.classes and not {"VERB", "ADJ", "AUX"}.intersection(article.classes):
        return ""
    endings = {
        ("する", "為る"): "vs",
        ("ずる",): "vz v5",
        ("来る", "くる"): "vk v5",
        ("る",): "v1 v5",  # spelling does not tell 着る from 切る
        tuple("うくぐすつぬぶむ"): "v5",
        ("い",): "adj-i",
    }
    return next((rules for own, rules in endings.items() if word.endswith(own)), "")


def _list(rows: list[Row] | tuple[Row, ...]) -> Content:
    return _tag("ul", *map(_item, rows), style={"listStyleType": "none", "paddingLeft": "1em"})


def _item(row: Row) -> Content:
    heading: list[str | Content] = [row.text, _tag("span", f"{row.uses:,}", style=_SOFT)]
    details = [_tag("div", row.note)] * bool(row.note) + list(map(_quote, row.examples))
    own = _tag("details", _tag("summary", *heading), *details) if details else _tag("div", *heading)
    return _tag("li", own, *[_list(row.longer)] * bool(row.longer))


def _quote(example: Example) -> Content:
    parts = (
        _tag("span", part, style={"fontWeight": "bold"}) if at % 2 else part
        for at, part in enumerate(example.parts)
        if part
    )
    return _tag("div", *parts, *[_tag("span", example.source, style=_SOFT)] * bool(example.source))


def _tag(name: str, *content: str | Content, **attributes: object) -> Content:
    return {"tag": name, "content": content[0] if len(content) == 1 else content, **attributes}
