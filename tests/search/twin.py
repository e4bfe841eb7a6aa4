"""The matchers, slowly: every assignment is tried.

A sentence is a list of words. A word is a dict of its columns, `head` and `space_after`.
"""

from itertools import combinations, permutations, product

from colloc_fast.search.query import LABEL, Node


def passes(node, word):
    def has(text, value):
        if value.any_start and value.any_end:
            return value.text in text
        if value.any_start or value.any_end:
            return (text.endswith if value.any_start else text.startswith)(value.text)
        return text == value.text

    def holds(test):
        columns = ("form", "lemma") if test.column == LABEL else (test.column,)
        return any(has(word[column], value) for column in columns for value in test.values)

    return all(holds(test) != test.negated for test in node.tests)


def embeddings(node, sentence, at, ordered):
    """Lists of (position, whether it fills a slot), in the query's pre-order."""
    if not passes(node, sentence[at]):
        return
    children = [child for child, word in enumerate(sentence) if word["head"] == at]
    for chosen in (combinations if ordered else permutations)(children, len(node.children)):
        below = [
            list(embeddings(branch, sentence, child, ordered))
            for branch, child in zip(node.children, chosen, strict=True)
        ]
        for parts in product(*below):
            yield [(at, node.is_slot), *(pair for part in parts for pair in part)]


def readings(parts, sentence, at, attached=False):
    """The same for a phrase that starts at this word."""
    if not parts:
        yield []
        return
    part, *rest = parts
    if part is None:
        for later in range(at, len(sentence)):
            yield from readings(rest, sentence, later)
    elif at == len(sentence) or (attached and sentence[at - 1]["space_after"]):
        return
    elif isinstance(part, Node):
        if passes(part, sentence[at]):
            yield from ([(at, part.is_slot), *r] for r in readings(rest, sentence, at + 1))
    else:
        for word in {sentence[at]["form"], sentence[at]["lemma"]}:
            if part.startswith(word):
                left = part[len(word) :]
                more = [left.strip(), *rest] if left else rest
                is_attached = left[:1] not in ("", " ")
                yield from (
                    [(at, False), *r] for r in readings(more, sentence, at + 1, is_attached)
                )


def uses(query, sentences, ordered=False):
    """The occurrences at each (sentence, top) that has any."""
    found = {}
    for number, sentence in enumerate(sentences):
        for top in range(len(sentence)):
            if hasattr(query, "roots"):
                ways = [w for r in query.roots for w in embeddings(r, sentence, top, ordered)]
            else:
                ways = list(readings(query.parts, sentence, top))
            if ways:
                found[number, top] = ways
    return found
