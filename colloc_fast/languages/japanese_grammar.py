"""What makes a run of Japanese tokens a grammatical phrase, and how a predicate is cited."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

from colloc_fast.languages.japanese_words import in_voice_of


class TokenRole(IntEnum):
    OTHER = 0
    PARTICLE = 1
    AUXILIARY = 2
    FORMAL_NOUN = 3
    LIGHT_WORD = 4  # ある, なる, できる, ない
    WORD = 5  # any other verb


_ROLES = {
    TokenRole.PARTICLE: "^助詞",
    TokenRole.AUXILIARY: "^助動詞|^判定詞|助動詞語幹|^動詞.接尾",
    TokenRole.LIGHT_WORD: "^(動詞|形容詞).非自立|動詞性接尾辞|形容詞性述語接尾辞",
    TokenRole.WORD: "^動詞",
}
LIGHT_VERBS = ("ある", "なる", "できる")  # which not every tag set marks
_CASE_PARTICLES = ("を", "は", "も", "の")
_OPENERS = ("なけれ", "なければ", "なく", "ざる", "ね", "ず", "ない", "よう", "べき", "で")
_NEVER_FIRST = ("が", "へ")  # へ行って is a verb with its argument, unlike に従って
_ENDS_AFTER_CASE = ("て", "ず", "ない")


def role_of(tag: str) -> TokenRole:
    """By a tag of UniDic, IPAdic or Juman."""
    return next((role for role, tags in _ROLES.items() if re.search(tags, tag)), TokenRole.OTHER)


def is_formula(forms: Sequence[str], roles: Sequence[int]) -> bool:
    """It opens with grammar, and has a predicate and a particle. ていた is mere inflection."""
    if len(forms) == 1:  # long-unit tag sets have these phrases as one token
        return roles[0] in (TokenRole.PARTICLE, TokenRole.AUXILIARY) and len(forms[0]) > 3
    has_particle = forms[0] == "なければ" or any(
        role == TokenRole.PARTICLE and form not in ("て", "で")
        for form, role in zip(forms[:-1], roles, strict=False)
    )
    opens_well = roles[0] in (TokenRole.PARTICLE, TokenRole.FORMAL_NOUN) or forms[0] in _OPENERS
    opens_well &= forms[0] not in _NEVER_FIRST
    has_predicate = TokenRole.LIGHT_WORD in roles or TokenRole.WORD in roles
    # What follows a phrase, or the aspect of an ordinary verb, makes no new one.
    is_padded = (
        (roles[-1] == TokenRole.PARTICLE and forms[-1] not in ("て", "ば", "と"))
        or roles[-1] == TokenRole.FORMAL_NOUN
        or (forms[-1] == "と" and len(forms) > 3)
        or "".join(forms).endswith("ので")
        or (forms[-1] == "た" and (len(forms) > 3 or TokenRole.WORD not in roles))
        or (forms[0] in _CASE_PARTICLES and forms[-1] not in _ENDS_AFTER_CASE)
    )
    return has_particle and opens_well and has_predicate and not is_padded


def cited_form(form: str, lemma: str, inflects: bool) -> str:
    """The dictionary form that keeps a form's voice and negation, or a noun's copula."""
    if not inflects:
        return re.sub("であ[りっれろ].*$", "である", form)
    if negative := re.match("(.+)な(?:い|かっ|く|けれ)", form):
        return negative[1] + "ない"
    return form if form.endswith(("ず", "ません", "ぬ")) else in_voice_of(form, lemma)
