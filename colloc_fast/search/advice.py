"""Why a search found nothing, and what to try."""

from __future__ import annotations

import re

import numpy as np

from colloc_fast.common.errors import argument
from colloc_fast.search.binding import Search
from colloc_fast.search.lattice import unknown_part
from colloc_fast.search.query import LABEL, Node, Phrase

# Signs that are plain text here, but that a keyboard or another tool puts for our syntax.
_MISTAKEN = {
    r"[～〜]|・・・|(?<!\.)\.\.(?!\.)|(?:^| )_(?: |$)": "any one word is ?, and a gap is ...",
    r"\[(?:word|tag)!?=": "a test is on form, lemma, pos or rel, unquoted: [form=took]",
    r"&\w+!?=": "a word with tests is written (lemma=take&pos=VERB)",
    r"\|": "either of two words is [lemma=take|give]",
    r"^[\"“'‘「].*[\"”'’」]$": "quotation marks are searched for too; leave them out",
}


def why_nothing(search: Search) -> str:
    if isinstance(search.query, Phrase):
        words = [part for part in search.query.parts if isinstance(part, str)]
    else:
        tests = (test for root in search.query.roots for n in root.walk() for test in n.tests)
        words = [test.values[0].text for test in tests if test.column == LABEL]
    advice = [text for sign, text in _MISTAKEN.items() if re.search(sign, " ".join(words))]
    cause, usual = _cause(search, " ".join(words).split())
    return "; ".join([cause, *(advice or usual)[:1]])


def _cause(search: Search, words: list[str]) -> tuple[str, list[str]]:
    corpus = search.corpus
    if not (missing := search.unused()):
        if not search.prefix:
            return "the nodes are never linked so", ["`colloc trees` shows how they are parsed"]
        for word in words:
            if not any(len(m.uses()) for _, _, m in Search(corpus, Phrase((word,))).batches()):
                unknown = unknown_part(corpus, word) if corpus.unit == "bunsetsu" else word
                if unknown:
                    return f"the corpus lacks “{unknown}”", []
        return "the words never stand in this order", ["for a gap, write ... between them"]
    name, written = missing[0].column, Node((missing[0],)).spelling()
    if name in ("pos", "rel"):
        column = search.prefix + ("upos" if search.prefix and name == "pos" else name)
        counts, names = corpus.frequencies(column), corpus.values(column)
        common = [names[id] for id in np.argsort(-counts, kind="stable")[:12] if counts[id]]
        return f"no word has {written}", [f"the commonest values are {', '.join(common)}"]
    if search.prefix:
        is_quoted = missing[0].values[0].text.startswith('"')
        return f"no word has {written}", ["write the value unquoted"] * is_quoted
    if search.label:
        advice = f"under {argument('label', search.label)}, a bare label is a {search.label}"
    elif corpus.has("class"):
        advice = f"a word in {argument('classes')} goes by its class"
    else:
        advice = "a phrase, without parentheses, finds words within a node too"
    return f"no node is {written}", [advice]
