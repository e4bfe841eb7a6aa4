"""On what terms a dictionary prints a row, by the words of a typical use. A sketch lists all."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from colloc_fast.languages.tables import FORMAL_NOUNS

SUBJECTS = ("nsubj", "nsubj:pass", "nsubjpass", "expl", "sb", "ep")
PARTICLES = ("compound:prt", "prt", "svp")
_CLAUSES = ("advcl", "ccomp", "parataxis", "relcl", "acl:relcl", "csubj", "rc", "cp")
_NAMING = ("flat", "flat:name", "appos", "pnc", "app")
_NOUNS = ("NOUN", "PROPN")
_IMPERSONAL = ("there", "es", "het", "er", "il")  # subjects that belong to an idiom
_BOUND = (*_IMPERSONAL, "it", "itself", "sich", "zich", "se", "si")  # and objects that do
_GRAMMATICAL_NOUNS = (*FORMAL_NOUNS, "方", "ほう", "時", "とき", "場合", "際", "やつ", "よう")
_CLAUSE_NOUNS = (
    "必要",
    "気",
    "分",
    "間",
    "うち",
    "上",
)  # after a verb, they open an idiom: する必要がある
_LIGHT_VERBS = ("する", "なる", "ある", "いる", "できる", "来る", "くる", "いう", "ゆう")


class Terms(NamedTuple):
    strength: float  # the least PMI, in bits
    share: float = 0  # the least, of the head word's uses
    ample: float = inf  # with this many uses, that share of the relation's is enough


ALWAYS, NEVER = Terms(-inf), Terms(inf)
USUAL, LOOSE, LOOSER, LOOSEST = Terms(2), Terms(4), Terms(6), Terms(7)
PREPOSITION, GOVERNED, CASE_FRAME = Terms(3.5, 0.15), Terms(3.5, 0.15, 20), Terms(-inf, 0.25)


class Token(NamedTuple):
    label: str
    upos: str
    rel: str
    is_content: bool
    is_head: bool


def vet_words(tokens: Sequence[Token], is_gapped: bool, is_pair: bool, verb_last: bool) -> Terms:
    """The tokens are in sentence order."""
    head = next(token for token in tokens if token.is_head)
    others = [t for t in tokens if not t.is_head and t.rel not in PARTICLES]
    if not others:
        return ALWAYS  # a phrasal verb
    words = [token.label for token in (head, *others) if token.is_content]
    first, last, is_verb = tokens[0], tokens[-1], head.upos == "VERB"
    pronouns = (t.label for t in others if t.rel in SUBJECTS and t.upos == "PRON")
    is_personal = any(pronoun not in _IMPERSONAL for pronoun in pronouns)
    is_personal |= len(words) < 2 and others[0].upos == "PRON" and others[0].label not in _BOUND
    is_fronted = first.upos == "ADP" and last is head and not (verb_last and is_verb)
    if len(set(words)) < len(words) or any(token.rel in _NAMING for token in others):
        return NEVER
    if verb_last and head.upos == "PROPN":
        return NEVER  # Herr Kohl; English parsers give many terms that tag
    if is_pair and len(words) < 2:  # depend on, sich befinden, es gibt
        is_bare = head.is_content and len(others) == 1 and head.upos != "NUM"
        if not is_bare or is_gapped or is_fronted or is_personal:
            return NEVER
        is_governed = head.upos in ("VERB", "ADJ") and others[0].upos in ("ADP", "SCONJ")
        return GOVERNED if is_governed else PREPOSITION
    links_clauses = any(
        (token.rel in _CLAUSES and token.upos != "ADJ") or token.upos == "SCONJ" for token in others
    )
    dangles = first.upos in ("CCONJ", "AUX", "PART") or first.rel == "aux" or first.label == "of"
    dangles |= last.upos in ("DET", "CCONJ", "AUX", "PRON") or (last.upos == "VERB" and not is_verb)
    dangles |= first.upos in _NOUNS and last.upos == "ADP" and any(t.upos == "VERB" for t in tokens)
    adds_article = first.upos == "DET" and head.upos in _NOUNS
    adds_article &= not (first.label == "a" and last.upos == "ADP")  # a wide range of
    if is_personal or len(words) < 2 or (is_fronted and head.upos not in _NOUNS):
        return NEVER
    if not is_pair and (links_clauses or dangles or adds_article):
        return NEVER
    if is_gapped:  # only a verb holds words together across a gap: take … into account
        holds = is_verb and first is head and last.rel not in ("conj", "advmod")
        return LOOSER if holds else NEVER
    has_number = any(token.upos == "NUM" for token in tokens)
    is_free = is_verb and any(t.rel in (*SUBJECTS, "advmod", "mo") for t in others)
    if not is_pair and len(tokens) == 2 and (has_number or is_verb):  # too rare as a pair
        return NEVER if has_number or is_free else LOOSER
    return LOOSEST if has_number else LOOSE if is_free else USUAL


def vet_bunsetsu(tokens: Sequence[Token], is_gapped: bool, is_pair: bool) -> Terms:
    first, before, head = tokens[0], tokens[-2], tokens[-1]
    labels, tags = [t.label for t in tokens if t.is_content], {token.upos for token in tokens}
    words = [label for label in labels if label not in _GRAMMATICAL_NOUNS]
    is_nominalised = head.label in _GRAMMATICAL_NOUNS and not (before.label == "の" and words)
    is_nominalised |= head.label in _CLAUSE_NOUNS and before.upos == "VERB"
    if not head.is_content or is_nominalised or len(set(labels)) < len(labels):
        return NEVER  # その影響が, 記述すること; but 念のため stays
    if tags & {"CCONJ", "SYM", "INTJ"} or head.upos in ("NUM", "AUX", "ADV", "PRON"):
        return NEVER
    is_spoken = any(re.fullmatch("[ねよ]|よね|(.*[ぁ-ゖ])?ー", token.label) for token in tokens)
    if is_spoken or (before.label, head.label) == ("と", "いう"):
        return NEVER  # そうですね … 楽しむ, 私もですー, 秋という
    is_topic = before.label.endswith(("は", "も", "とか", "など", "って")) and not before.is_content
    if is_pair and not first.is_content:  # a case frame, unlike a topic, a list or ～の
        is_list = first.label == "や" or (head.upos in _NOUNS and first.label == "と")
        return NEVER if is_topic or is_list or first.label == "の" else CASE_FRAME
    is_open = is_gapped or first.label in ("は", "も")
    if not first.is_content and (
        first.upos != "ADP" or first.label in ("の", "か") or (is_open and len(words) < 3)
    ):
        return NEVER  # て … を行う
    if first.label in (*_LIGHT_VERBS, "よう") and first.upos != "DET":
        return NEVER  # する必要
    if is_gapped:
        links_clauses = "SCONJ" in tags or (first.upos == "VERB" and first.rel == "advcl")
        links_clauses |= first.label in _GRAMMATICAL_NOUNS
        lacks_part = len(words) < 2 or (head.label in _LIGHT_VERBS and len(labels) < 3)
        lacks_part |= head.label in _LIGHT_VERBS[:2] and tokens[-3 % len(tokens)].upos == "ADP"
        return NEVER if links_clauses or lacks_part or "PRON" in tags else LOOSER
    if "PRON" in tags and first.label != "何":
        return LOOSEST
    if is_pair and not before.is_content and head.label in (*_LIGHT_VERBS, "ない", "無い", "言う"):
        # Idioms of very common words: 気にする, 間もない.
        return LOOSE if first.label in _GRAMMATICAL_NOUNS else USUAL if is_topic else Terms(-1)
    if "DET" in tags or (is_topic and len(labels) < 3):
        return LOOSER
    if first.upos == "ADV" and head.label in _LIGHT_VERBS:
        return LOOSER
    return LOOSE if first.upos == "ADV" or first.label in _GRAMMATICAL_NOUNS else Terms(1.5)
