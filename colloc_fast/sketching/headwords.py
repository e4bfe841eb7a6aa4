"""What a sketch or an entry is of: a lemma, a phrasal verb, or any phrase that has one head."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.relations import Relation
from colloc_fast.search import phrasal
from colloc_fast.search.concordance import TreeNode, find
from colloc_fast.search.labels import bases
from colloc_fast.search.query import Phrase, Value, parse_query
from colloc_fast.search.words import meanings, plain
from colloc_fast.sketching.pairs import PART, grammar

SAMPLE = 12  # uses of a phrase, whose parses vote on its tree
MOST_WORDS = 8


class Headword(NamedTuple):
    lemma: str
    uses: int
    per_million: float  # nodes
    query: str


class Target(NamedTuple):
    """A headword, and where its pairs are."""

    headword: Headword
    word: int  # the lemma or base under which they are listed
    particle: int = -1  # of a phrasal verb
    relations: tuple[Relation, ...] = ()  # for a phrase: the grammar, with its words in each query


def headword(corpus: Corpus, name: str, uses: int, query: str = "") -> Headword:
    query = query or f"(lemma={Value(name)})"
    return Headword(name, uses, uses * 1e6 / max(corpus.node_count, 1), query)


def look_up(corpus: Corpus, text: str, compounds: bool = False) -> Target | None:
    """A form stands for its commonest lemma. With `compounds`, a lemma stands for its base."""
    if compounds:
        ids, names = bases(corpus)
        own = [names.find(text), *(int(ids[meaning.id]) for meaning in meanings(corpus, text))]
        for id in own:
            if uses := int(corpus.frequencies("lemma")[ids == id].sum()):
                return Target(headword(corpus, names[id], uses, f"(*&base={Value(names[id])})"), id)
        return None
    for meaning in meanings(corpus, text):
        return Target(headword(corpus, meaning.lemma, meaning.uses), meaning.id)
    return phrasal_verb(corpus, text) or phrase(corpus, text)


def phrasal_verb(corpus: Corpus, text: str) -> Target | None:
    """Its verb may be inflected: made up."""
    verb, _, particle = (name := " ".join(plain(text).split())).partition(" ")
    if particle:
        name = next((f"{own.lemma} {particle}" for own in meanings(corpus, verb)), name)
    for source in phrasal.sources(corpus, name):
        query = f"(headword={Value(name)})"
        if source[1] >= 0 and (uses := len(find(corpus, query))):
            return Target(headword(corpus, name, uses, query), *source)
    return None


def phrase(corpus: Corpus, text: str) -> Target | None:
    """It is taken as most of its first uses are parsed."""
    try:
        query = parse_query(text)
        if not isinstance(query, Phrase) or len(query.parts) > 1:
            return None
        lines = find(corpus, query).first(SAMPLE)
    except CollocError:  # it is no query, or the corpus has no tokens
        return None
    trees = Counter(_marked_tree(lines.tree(at)) for at in range(len(lines)))
    if not trees or (tree := trees.most_common(1)[0][0]) is None:
        return None
    head, dependents = tree
    whole = f"(lemma={Value(head)}{dependents.format(**{PART: ''})})"
    relations = (
        _grafted(relation, is_inverse, dependents)
        for relation in grammar(corpus)
        for is_inverse in relation.directions
    )
    found = headword(corpus, text.strip(), len(find(corpus, whole)), whole)
    return Target(found, corpus.values("lemma").find(head), relations=tuple(relations))


def _marked_tree(nodes: list[TreeNode]) -> tuple[str, str] | None:
    """The one head's lemma, and the other words as its dependents in a query of the grammar."""
    marked = [at for at, node in enumerate(nodes) if node.is_marked]
    heads = [at for at in marked if nodes[at].head not in marked]
    if len(heads) != 1 or not 1 < len(marked) <= MOST_WORDS:
        return None

    def below(parent: int) -> str:
        children = (at for at in marked if nodes[at].head == parent)
        return "".join(
            f"({{{PART}}}lemma={braced(str(Value(nodes[at].lemma)))}{below(at)})" for at in children
        )

    return nodes[heads[0]].lemma, below(heads[0])


def braced(text: str) -> str:
    """So that `format` leaves it alone."""
    return text.replace("{", "{{").replace("}", "}}")


def _grafted(relation: Relation, is_inverse: bool, dependents: str) -> Relation:
    place, queries = "{dependent}" if is_inverse else "{governor}", []
    for query in relation.queries:
        at = next(at for at in range(query.index(place), len(query)) if query[at] in "()")
        queries.append(query[:at] + dependents + query[at:])
    return relation._replace(queries=tuple(queries), only=is_inverse, is_phrasal=False)
