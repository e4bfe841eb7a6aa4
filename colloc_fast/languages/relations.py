"""Sketch grammars: the relations that a dictionary prints, each as subtree queries.

A query has places for a pair's `{governor}` and `{dependent}`, and some for a `{marker}`: the
particle or preposition that names the relation. Several queries make one relation where schemes
differ. Universal Dependencies hangs a preposition on its noun, and a subject on its predicate;
spaCy's English models hang the noun on the preposition, and both on the copula.
"""

from __future__ import annotations

from itertools import permutations
from typing import NamedTuple

BLANK = "～"
COORDINATION = "and/or"


class Relation(NamedTuple):
    name: str  # in the governor's sketch; {} stands for the marker
    inverse: str | None  # in the dependent's, if it is listed there
    queries: tuple[str, ...]
    is_frame: bool = False  # the dependent is a particle, whose own word is left blank: ～を示す
    is_linked: bool = False  # by a node that names no relation: the て of 分けて示す
    is_phrasal: bool = False  # a governor with a particle is a word of its own: make up
    only: bool | None = None  # if it is listed in one direction: whether that is the inverse

    @property
    def directions(self) -> list[bool]:
        """For each word that lists a pair, whether it is the dependent."""
        return [False, True][: 1 + bool(self.inverse)] if self.only is None else [self.only]

    @property
    def has_marker(self) -> bool:
        return "{}" in self.name


def _coordination(*queries: str) -> Relation:
    roles = list(permutations(("{governor}&pos!=AUX", "{dependent}&pos!=AUX")))
    return Relation(COORDINATION, None, tuple(q.format(*both) for q in queries for both in roles))


def _direct(name: str, inverse: str | None, tests: str, of_governor: str = "") -> Relation:
    return Relation(name, inverse, (f"({{governor}}{of_governor}({{dependent}}&{tests}))",))


def _with_phrasal_verbs(*relations: Relation) -> tuple[Relation, ...]:
    plain = "particle", "modifier", "predicate", COORDINATION
    return tuple(own._replace(is_phrasal=own.name not in plain) for own in relations)


_NOT_AGENT = "rel=obl*|nmod*&rel!=obl:agent|nmod:poss"
_ACTIVE_SUBJECT = "nsubj*|obl:agent&rel!=*pass"

# A * takes in a relation's subtypes: obj:lvc.
WORDS = _with_phrasal_verbs(
    _direct("object", "object of", "rel=obj*|dobj|nsubj:pass|nsubjpass&pos!=PRON"),
    Relation(
        "subject",
        "subject of",
        (
            f"({{governor}}&pos=VERB({{dependent}}&rel={_ACTIVE_SUBJECT}&pos!=PRON))",
            "({governor}&pos=VERB(rel=agent({dependent}&rel=pobj&pos!=PRON)))",
        ),
    ),
    _direct(
        "indirect object",
        "indirect object of",
        "rel=iobj*|dative|obl:arg&pos=NOUN|PROPN&child!=case",
    ),
    _direct("particle", "particle of", "rel=compound:prt|prt"),
    _direct("modifier", "modifies", "rel=amod*|compound*&rel!=compound:prt"),
    _direct("adverb", "adverb of", "rel=advmod*&pos!=PART"),
    Relation(
        "predicate",
        "predicate of",
        (
            "({dependent}&pos=ADJ({governor}&rel=nsubj&pos!=PRON))",
            "(pos=AUX({governor}&rel=nsubj&pos!=PRON)({dependent}&rel=acomp&pos=ADJ))",
        ),
    ),
    Relation(
        "complement",
        "complement of",
        (
            "({governor}&pos!=AUX({dependent}&rel=xcomp*|acomp|oprd|attr))",
            "({governor}&pos=VERB({dependent}&rel=ccomp&pos=ADJ&child!=nsubj*|cop))",  # make sure
        ),
    ),
    # UD hangs the third conjunct on the first, and spaCy on the second.
    _coordination(
        "({}({}&rel=conj*))", "({}(rel=conj*({}&rel=conj*)))", "(*({}&rel=conj*)({}&rel=conj*))"
    ),
    Relation(
        "preposition",
        None,
        (
            f"({{governor}}(*&{_NOT_AGENT}({{dependent}}&rel=case&pos=ADP)))",
            "({governor}({dependent}&rel=prep|dative&pos=ADP(rel=pobj)))",
        ),
    ),
    Relation(
        f"{{}} {BLANK}",
        f"{BLANK} {{}}",
        (
            f"({{governor}}({{dependent}}&{_NOT_AGENT}({{marker}}&rel=case&pos=ADP)))",
            "({governor}({marker}&rel=prep|dative&pos=ADP({dependent}&rel=pobj)))",
        ),
    ),
    _direct("pronoun object", None, "rel=obj*|dobj|iobj*|dative|expl:pv&pos=PRON"),
    _direct("pronoun subject", None, "rel=nsubj&pos=PRON", "&pos=VERB"),
)

# The labels of spaCy's German models. A noun hangs on its preposition, as nk.
_PREPOSITION = "rel=mo|op|mnr|cvc|pg&pos=ADP"
TIGER = _with_phrasal_verbs(
    _direct("object", "object of", "rel=oa|oa2|og&pos!=PRON"),
    _direct("subject", "subject of", "rel=sb&pos!=PRON", "&pos=VERB"),
    _direct("indirect object", "indirect object of", "rel=da&pos=NOUN|PROPN"),
    _direct("particle", "particle of", "rel=svp"),
    _direct("modifier", "modifies", "rel=nk&pos=ADJ", "&pos!=ADP"),
    _direct("adverb", "adverb of", "rel=mo&pos=ADV|ADJ"),
    Relation(
        "predicate",
        "predicate of",
        ("(pos=AUX({governor}&rel=sb&pos!=PRON)({dependent}&rel=pd&pos=ADJ|ADV))",),
    ),
    _direct("complement", "complement of", "rel=oc|pd", "&pos!=AUX"),
    _coordination("({}({}&rel=cj))", "({}(rel=cd({}&rel=cj)))"),
    Relation("preposition", None, (f"({{governor}}({{dependent}}&{_PREPOSITION}(rel=nk)))",)),
    Relation(
        f"{{}} {BLANK}",
        f"{BLANK} {{}}",
        (f"({{governor}}({{marker}}&{_PREPOSITION}({{dependent}}&rel=nk&pos=NOUN|PROPN)))",),
    ),
    _direct("pronoun object", None, "rel=oa|da&pos=PRON"),
    _direct("pronoun subject", None, "rel=sb|ep&pos=PRON", "&pos=VERB"),
)

# A bunsetsu's pos test takes both universal tags and the tag set's own.
_ARGUMENT = "pos!=VERB|AUX|ADP|SCONJ|形容詞"
_CONTENT = "pos!=助詞"
_NOUN = "pos=NOUN|PROPN"

BUNSETSU = (
    Relation(
        "particle",
        None,
        (f"({{governor}}&{_CONTENT}({{dependent}}&pos=ADP(*&{_ARGUMENT})))",),
        is_frame=True,
    ),
    Relation(
        f"{BLANK}{{}}",
        f"{{}}{BLANK}",
        (f"({{governor}}&{_CONTENT}({{marker}}&pos=ADP({{dependent}}&{_ARGUMENT})))",),
    ),
    Relation(
        "modifier",
        "modifies",
        (f"({{governor}}&{_NOUN}({{dependent}}&pos=ADJ|連体詞&rel!=advcl&form!=*く|*に))",),
    ),
    Relation(
        "modifying verb",
        "modified noun",
        (f"({{governor}}&{_NOUN}({{dependent}}&pos=VERB&rel=acl|D))",),
    ),
    Relation(
        "adverb",
        "adverb of",
        (
            f"({{governor}}&{_CONTENT}({{dependent}}&pos=ADV))",
            f"({{governor}}&{_CONTENT}({{dependent}}&pos=ADJ&form=*く|*に))",
        ),
    ),
    Relation(
        "verb before",
        "verb after",
        ("({governor}&pos=VERB(form=て|で&pos=SCONJ({dependent}&pos=VERB)))",),
        is_linked=True,
    ),
)
