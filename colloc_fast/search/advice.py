"""Why a search found nothing, and what to try."""

from __future__ import annotations

import re

import numpy as np

from colloc_fast.common.errors import argument
from colloc_fast.search.binding import Search
from colloc_fast.search.query import Phrase

# Signs that are plain text here, but that a keyboard or another tool puts for our syntax.
_MISTAKEN = {
    r"^（|^\(.*[（）]|[？＊＆＝]": "type a query's signs half-width: ( ) ? * & =",
    r"[～〜]|・・・|(?<!\.)\.\.(?!\.)|(?:^| )_(?: |$)": "any one word is ?, and a gap is ...",
    r"\[\w+!?=\"|\[(?:word|tag)!?=": "a test is on form, lemma, pos or rel, unquoted: [form=took]",
    r"\((?!\w+!?=)[^()?*&]+&\w+!?=": "a word with tests is written (lemma=take&pos=VERB)",
    r"^[^(\[]*\|": "either of two words is [lemma=take|give]",
    r"^[\"“'‘「].*[\"”'’」]$": "quotation marks are searched for too; leave them out",
}


def why_nothing(search: Search) -> str:
    written = str(search.query).replace("\\", "")
    advice = [text for sign, text in _MISTAKEN.items() if re.search(sign, written)]
    cause, usual = _cause(search)
    return "; ".join([cause, *(advice or usual)[:1]])


def _cause(search: Search) -> tuple[str, list[str]]:
    corpus, query = search.corpus, search.query
    if not (missing := next(iter(search.unknown or search.unused()), "")):
        if not isinstance(query, Phrase):
            return "the nodes are never linked so", ["`colloc trees` shows how they are parsed"]
        if corpus.unit == "words" and " " not in str(query):
            return f"the corpus lacks “{query}”", []
        return "the words never stand in this order", ["for a gap, write ... between them"]
    name, _, values = missing.partition("=")
    if values and name in ("pos", "rel"):
        column = search.prefix + ("upos" if search.prefix and name == "pos" else name)
        counts, names = corpus.frequencies(column), corpus.values(column)
        common = [names[id] for id in np.argsort(-counts, kind="stable")[:12] if counts[id]]
        return f"no word has {missing}", [f"the commonest values are {', '.join(common)}"]
    if search.prefix:
        return f"the corpus lacks a word of “{missing}”", []
    if search.label:
        advice = f"under {argument('label', search.label)}, a bare label is a {search.label}"
    elif "class" in corpus.columns:
        advice = f"a word in {argument('classes')} goes by its class"
    else:
        advice = "a phrase, without parentheses, finds words within a node too"
    return f"no node is {missing}", [advice]
