"""Sketch grammars: the relations that a dictionary prints, each as subtree queries.

A query has places for a pair's `{governor}` and `{dependent}`, and some for a `{marker}`: the
particle or preposition that names the relation. Several queries make one relation where schemes
differ. Universal Dependencies hangs a preposition on its noun, and a subject on its predicate;
spaCy's English models hang the noun on the preposition, and both on the copula.
"""

from __future__ import annotations

from itertools import permutations
from typing import Literal, NamedTuple

VERSION = 1  # raise it with any change to the pairs, so that those in old indexes are not used

BLANK = "～"
COORDINATION = "and/or"
# Tags of prefixes that are written with their verb: stattfinden (STTS), opgeven (CGN).
SEPARABLE_TAGS = ("PTKVZ", "VZ|fin")
# Those tag sets' verbs, which a dictionary cites last: Platz nehmen. A bare VV is Chinese.
GERMAN_VERB_TAGS = ("VVF", "VVI", "VVP", "VAF", "VAI", "VAP", "VMF", "VMI", "VMP")
VERB_LAST_TAGS = (*GERMAN_VERB_TAGS, "WW|")


class Relation(NamedTuple):
    name: str  # in the governor's sketch; {} stands for the marker
    inverse: str | None  # in the dependent's, if it is listed there
    queries: tuple[str, ...]
    # The governor as written or as its lemma; the lemma may join its particle, or follow a blank.
    # It precedes a preposition that it governs even where verbs are cited last: warten auf.
    wording: Literal["written", "lemma", "phrasal", "open", "governed"] = "written"


_NOMINAL = "pos=NOUN|PROPN|PRON|NUM"
_NOT_AGENT = "rel=obl*|nmod&rel!=obl:agent"

WORDS = (
    Relation(
        "object",
        "object of",
        ("({governor}({dependent}&rel=obj|dobj|nsubj:pass|nsubjpass&pos!=PRON))",),
        "lemma",
    ),
    Relation(
        "subject",
        "subject of",
        (
            "({governor}&pos=VERB({dependent}&rel=nsubj|obl:agent&pos!=PRON))",
            "({governor}&pos=VERB(rel=agent({dependent}&rel=pobj&pos!=PRON)))",
        ),
    ),
    Relation(
        "indirect object",
        "indirect object of",
        ("({governor}({dependent}&rel=iobj|dative|obl:arg&pos=NOUN|PROPN))",),
        "lemma",
    ),
    Relation(
        "particle", "particle of", ("({governor}({dependent}&rel=compound:prt|prt))",), "phrasal"
    ),
    Relation("modifier", "modifies", ("({governor}({dependent}&rel=amod|compound))",)),
    Relation("adverb", "adverb of", ("({governor}({dependent}&rel=advmod&pos!=PART))",)),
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
        ("({governor}&pos!=AUX({dependent}&rel=xcomp|acomp|oprd|attr))",),
    ),
    Relation(
        COORDINATION,
        None,
        tuple(
            query.format(first, second)
            # UD hangs the third conjunct on the first, and spaCy on the second.
            for query in (
                "({}({}&rel=conj))",
                "({}(rel=conj({}&rel=conj)))",
                "(*({}&rel=conj)({}&rel=conj))",
            )
            for first, second in permutations(("{governor}&pos!=AUX", "{dependent}&pos!=AUX"))
        ),
    ),
    Relation(
        "preposition",
        None,
        (
            f"({{governor}}(*&{_NOT_AGENT}({{dependent}}&rel=case&pos=ADP)))",
            "({governor}({dependent}&rel=prep|dative&pos=ADP(rel=pobj)))",
        ),
        "governed",
    ),
    Relation(
        f"{{}} {BLANK}",
        f"{BLANK} {{}}",
        (
            f"({{governor}}({{dependent}}&{_NOT_AGENT}({{marker}}&rel=case&pos=ADP)))",
            "({governor}({marker}&rel=prep|dative&pos=ADP({dependent}&rel=pobj)))",
        ),
        "lemma",
    ),
    Relation(
        "pronoun object",
        None,
        ("({governor}({dependent}&rel=obj|dobj|iobj|dative|expl:pv&pos=PRON))",),
        "lemma",
    ),
    Relation("pronoun subject", None, ("({governor}&pos=VERB({dependent}&rel=nsubj&pos=PRON))",)),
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
        "open",
    ),
    Relation(
        f"{BLANK}{{}}",
        f"{{}}{BLANK}",
        (f"({{governor}}&{_CONTENT}({{marker}}&pos=ADP({{dependent}}&{_ARGUMENT})))",),
        "lemma",
    ),
    Relation(
        "modifier",
        "modifies",
        (f"({{governor}}&{_NOUN}({{dependent}}&pos=ADJ|連体詞&rel!=advcl&form!=*く|*に))",),
        "lemma",
    ),
    Relation(
        "modifying verb",
        "modified noun",
        (f"({{governor}}&{_NOUN}({{dependent}}&pos=VERB&rel=acl|D))",),
        "lemma",
    ),
    Relation(
        "adverb",
        "adverb of",
        (
            f"({{governor}}&{_CONTENT}({{dependent}}&pos=ADV))",
            f"({{governor}}&{_CONTENT}({{dependent}}&pos=ADJ&form=*く|*に))",
        ),
        "lemma",
    ),
    Relation(
        "verb before",
        "verb after",
        ("({governor}&pos=VERB(form=て|で&pos=SCONJ({dependent}&pos=VERB)))",),
        "lemma",
    ),
)

GRAMMARS = {"words": WORDS, "bunsetsu": BUNSETSU}
