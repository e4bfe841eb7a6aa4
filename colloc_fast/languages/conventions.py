"""How a dictionary treats each kind of corpus. Other packages ask this, and test no language."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from colloc_fast.languages.english import is_participle
from colloc_fast.languages.japanese import STRANDED_PARTICLE, dictionary_forms
from colloc_fast.languages.japanese_grammar import cited_form
from colloc_fast.languages.relations import BUNSETSU, TIGER, WORDS, Relation
from colloc_fast.languages.tables import FORMAL_NOUNS

# Tags of prefixes that are written with their verb: stattfinden (STTS), opgeven (CGN).
SEPARABLE_TAGS = ("PTKVZ", "VZ|fin")
# Those tag sets' verbs, which a dictionary cites last: Platz nehmen. A bare VV is Chinese.
GERMAN_VERB_TAGS = ("VVF", "VVI", "VVP", "VAF", "VAI", "VAP", "VMF", "VMI", "VMP")
VERB_LAST_TAGS = (*GERMAN_VERB_TAGS, "WW|")
SUBJECTS = ("nsubj", "nsubj:pass", "nsubjpass", "expl", "sb", "ep")
OBJECTS = ("obj", "dobj", "oa")
PARTICLES = ("compound:prt", "prt", "svp")
CLAUSE_LINKS = ("mark", "cc", "cp")
_VERBS = ("VERB", "")  # a version 1 index has no tags
GERUND_WEIGHT = 0.25  # so "according to" needs four uses in five, and "based on" only half


class Cited(NamedTuple):
    """How a heading may give a head word. Its uses vote, and may not all weigh the same."""

    word: str
    weight: float = 1


class Language:
    """Any language whose nodes are words."""

    code = ""  # as HTML has it
    space = " "
    head_is_last = False  # and so is the only word that inflects at the end of a phrase
    capitalised: tuple[str, ...] = ("PROPN",)
    relations: tuple[Relation, ...] = WORDS
    formal_nouns: Collection[str] = ()  # they only make a noun of a clause
    latin_is_foreign = False
    hole: re.Pattern[str] | None = None  # where a sentence has lost a word

    def cite(self, form: str, lemma: str, upos: str, xpos: str, is_active: bool) -> Cited | None:
        """None if the word stays as written."""
        if upos not in _VERBS and not xpos.startswith(VERB_LAST_TAGS):
            return None
        if not is_active and is_participle(form, lemma, xpos):
            return Cited(form, GERUND_WEIGHT if form.endswith("ing") else 1)
        return Cited(lemma)

    def uninflected(self, text: str, head: str) -> list[str]:
        """What a phrase may be in dictionary form, for a corpus with no lemmas."""
        return []


class Japanese(Language):
    """Parsed into bunsetsu."""

    code, space, head_is_last, relations = "ja", "", True, BUNSETSU
    formal_nouns, latin_is_foreign, hole = FORMAL_NOUNS, True, STRANDED_PARTICLE

    def cite(self, form: str, lemma: str, upos: str, xpos: str, is_active: bool) -> Cited:
        return Cited(cited_form(form, lemma, upos in _VERBS or lemma.endswith("い")))

    def uninflected(self, text: str, head: str) -> list[str]:
        start = text.removesuffix(head)
        return [start + base for base in dictionary_forms(head) if start != text]


def language_for(unit: str, relations: Collection[str], tags: Iterable[str]) -> Language:
    """By the names that a corpus has for relations, and for its own parts of speech."""
    if unit == "bunsetsu":
        return Japanese()
    language = Language()
    if "nk" in relations:
        language.relations = TIGER
    if any(tag.startswith(GERMAN_VERB_TAGS) for tag in tags):
        language.capitalised = ("PROPN", "NOUN")
    return language
