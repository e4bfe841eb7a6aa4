"""How a dictionary treats each kind of corpus. Other packages ask this, and test no language."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from colloc_fast.languages.english import is_participle
from colloc_fast.languages.japanese import dictionary_forms
from colloc_fast.languages.japanese_grammar import LEANING_NOUNS, cited_form, is_negative
from colloc_fast.languages.japanese_words import LIGHT_VERB
from colloc_fast.languages.relations import BUNSETSU, TIGER, WORDS, Relation
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.languages.vetting import Terms, Token, vet_bunsetsu, vet_words

# Tags of prefixes that are written with their verb: stattfinden (STTS), opgeven (CGN).
SEPARABLE_TAGS = ("PTKVZ", "VZ|fin")
# Those tag sets' verbs, which a dictionary cites last: Platz nehmen. A bare VV is Chinese.
GERMAN_VERB_TAGS = ("VVF", "VVI", "VVP", "VAF", "VAI", "VAP", "VMF", "VMI", "VMP")
VERB_LAST_TAGS = (*GERMAN_VERB_TAGS, "WW|")
DECLINED_TAGS = ("ADJA",)  # without its noun, such an adjective loses its ending: sehr gut
SUBJECT_MARKER = "の"  # only before a noun, so its verb stays as it is: 間の抜けた
TOPIC_MARKERS = ("は", "も")
REFLEXIVES = {"PRF": "sich"}  # by tag, as a dictionary gives it
CONTRACTION_TAGS = ("APPRART",)
NEGATIONS = ("neg", "ng")  # Universal Dependencies has no such relation, so words tell too
NEGATORS = ("not", "n't", "no", "never", "nicht", "kein", "nie", "niet", "pas", "non", "не", "不")
OBJECTS = ("obj", "dobj", "oa")
CLAUSE_LINKS = ("mark", "cc", "cp")
_VERBS = ("VERB", "")  # a version 1 index has no tags
LONGEST_PREFIX = 12
GERUND_WEIGHT = 0.25  # so "according to" needs four uses in five, and "based on" only half


class Cited(NamedTuple):
    """How a heading may give a head word. Its uses vote, and may not all weigh the same."""

    word: str
    weight: float = 1
    is_negative: bool = False


class Language:
    """Any language whose nodes are words."""

    code = ""  # as HTML has it
    space = " "
    head_is_last = False  # and so is the only word that inflects at the end of a phrase
    capitalised: tuple[str, ...] = ("PROPN",)
    relations: tuple[Relation, ...] = WORDS
    formal_nouns: Collection[str] = ()  # they only make a noun of a clause
    verbs_go_last = False
    has_prefixes = False  # a verb's particle is written before it, in one word
    leaning_words: Collection[str] = ()  # with a modifier, they lean on it as particles do
    light_verb = ""  # it makes a verb of a noun

    def cite(self, form: str, lemma: str, upos: str, xpos: str, is_active: bool) -> Cited | None:
        """None if the word stays as written."""
        if xpos in DECLINED_TAGS:
            return Cited(re.sub("e[mnrs]?$", "", form))
        if upos not in _VERBS and not xpos.startswith(VERB_LAST_TAGS):
            return None
        if not is_active and is_participle(form, lemma, xpos):
            return Cited(form, GERUND_WEIGHT if form.endswith("ing") else 1)
        return Cited(lemma)

    def uninflected(self, text: str, head: str) -> list[str]:
        """What a phrase may be in dictionary form, for a corpus with no lemmas."""
        return []

    def vet(self, tokens: Sequence[Token], is_gapped: bool, is_pair: bool) -> Terms:
        return vet_words(tokens, is_gapped, is_pair, self.verbs_go_last)

    def is_relational(self, tag: str) -> bool:
        """Whether a noun with this tag says little without a modifier."""
        return False

    def phrasal(self, verb: str, particle: str) -> str:
        return particle + verb if self.has_prefixes else f"{verb} {particle}"

    def phrasal_splits(self, word: str) -> list[tuple[str, str]]:
        """The verbs and particles that would make this word."""
        if self.has_prefixes:
            return [(word[at:], word[:at]) for at in range(2, min(len(word) - 2, LONGEST_PREFIX))]
        verb, _, particle = word.rpartition(" ")
        return [(verb, particle)] if verb else []


class Japanese(Language):
    """Parsed into bunsetsu."""

    code, space, head_is_last, relations = "ja", "", True, BUNSETSU
    formal_nouns = FORMAL_NOUNS
    light_verb = LIGHT_VERB
    leaning_words = LEANING_NOUNS

    def cite(self, form: str, lemma: str, upos: str, xpos: str, is_active: bool) -> Cited:
        inflects = upos in _VERBS or lemma.endswith("い")
        return Cited(cited_form(form, lemma, inflects), is_negative=is_negative(form, lemma))

    def vet(self, tokens: Sequence[Token], is_gapped: bool, is_pair: bool) -> Terms:
        return vet_bunsetsu(tokens, is_gapped, is_pair)

    def is_relational(self, tag: str) -> bool:
        return "副詞可能" in tag or "副詞的名詞" in tag  # 直前, 場合

    def uninflected(self, text: str, head: str) -> list[str]:
        start = text.removesuffix(head)
        return [start + base for base in dictionary_forms(head) if start != text]


def language_for(unit: str, relations: Collection[str], tags: Collection[str]) -> Language:
    """By the names that a corpus has for relations, and for its own parts of speech."""
    if unit == "bunsetsu":
        return Japanese()
    language = Language()
    if "nk" in relations:
        language.relations = TIGER
    if any(tag.startswith(GERMAN_VERB_TAGS) for tag in tags):
        language.capitalised = ("PROPN", "NOUN")
    language.verbs_go_last = any(tag.startswith(VERB_LAST_TAGS) for tag in tags)
    language.has_prefixes = any(tag.startswith(SEPARABLE_TAGS) for tag in tags)
    return language
