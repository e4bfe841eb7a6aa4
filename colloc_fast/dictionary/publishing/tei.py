"""TEI Lex-0. A collocation is a related entry, within that of its headword."""

from __future__ import annotations

import re
from hashlib import blake2s
from typing import BinaryIO

from lxml import etree
from lxml.builder import ElementMaker

from colloc_fast.dictionary.entry import Example, Row
from colloc_fast.dictionary.publishing.articles import Article, Publication

TEI, XML = "http://www.tei-c.org/ns/1.0", "{http://www.w3.org/XML/1998/namespace}"
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

E = ElementMaker(namespace=TEI, nsmap={None: TEI})


def write_tei(stream: BinaryIO, publication: Publication) -> None:
    entries = (_entry(article, publication.language) for article in publication.articles)
    root = E.TEI(_header(publication), E.text(E.body(*entries)), type="lex-0")
    stream.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _header(publication: Publication) -> etree._Element:
    terms = E.availability(E.p("The examples are quoted from the corpus."), status="unknown")
    corpus = E.bibl(f"A corpus of {publication.sentences:,} sentences")
    return E.teiHeader(
        E.fileDesc(
            E.titleStmt(E.title(_legal(publication.title))),
            E.publicationStmt(E.publisher(), terms),
            E.sourceDesc(E.listBibl(corpus, type="corpora")),
        ),
        E.profileDesc(E.langUsage(E.language(ident=publication.language, role="objectLanguage"))),
    )


def _entry(article: Article, language: str) -> etree._Element:
    entry = article.entry
    form = E.form(E.orth(_legal(entry.word)), type="lemma")
    if article.reading:
        form.append(E.pron(article.reading, notation="kana"))
    form.extend(E.form(E.orth(_legal(word)), type="variant") for word in article.spellings)
    classes = [E.gram(_legal(name), type="pos") for name in article.classes]
    return E.entry(
        _named(language, entry.word),
        form,
        *[E.gramGrp(*classes)] * bool(classes),
        E.usg(str(entry.uses), type="frequency"),
        *(_related(row, language) for rows in entry.relations.values() for row in rows),
        type="mainEntry",
    )


def _related(row: Row, language: str) -> etree._Element:
    grammar = [E.gram(_legal(row.relation), type="construction")]
    grammar += [E.gram(_legal(row.collocate), type="collocate")] * bool(row.collocate)
    return E.entry(
        _named(language, row.headword, row.mined_text or row.text),
        E.form(E.orth(_legal(row.text)), type="phrase"),
        E.gramGrp(*grammar),
        E.usg(str(row.uses), type="frequency"),
        *[E.note(_legal(row.note))] * bool(row.note),
        *map(_citation, row.examples),
        *(_related(longer, language) for longer in row.longer),
        type="relatedEntry",
    )


def _citation(example: Example) -> etree._Element:
    parts = (
        E.seg(part, type="collocation") if at % 2 else part
        for at, part in enumerate(map(_legal, example.parts))
    )
    source = [E.bibl(_legal(example.source))] * bool(example.source)
    return E.cit(E.quote(*parts), *source, type="example")


def _named(language: str, *words: str) -> dict[str, str]:
    """An id that is the same in the next edition."""
    digest = blake2s("\t".join(words).encode(errors="replace"), digest_size=8).hexdigest()
    return {f"{XML}id": f"e{digest}", f"{XML}lang": language}


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
