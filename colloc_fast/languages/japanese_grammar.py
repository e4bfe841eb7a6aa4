"""What makes a run of Japanese tokens a grammatical phrase, and how a predicate is cited."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum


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
# Verbs and suffixes that serve as grammar in any phrase.
AUXILIARY_VERBS = """
ある なる できる 出来る する いる ない 無い いい よい 良い いく いける 得る れる られる
""".split()  # noqa: SIM905
LEANING_NOUNS = """
方 ほう ため うち 際 わけ 間 もの 事 時 とき 場合 中 頃 上 気 感じ 子 日 あたり
""".split()  # noqa: SIM905
PLAIN_ENDINGS = ("て", "で", "た", "だ", "と", "たい")
_CASE_PARTICLES = ("を", "は", "も", "の")
_OPENERS = ("なけれ", "なければ", "なく", "ざる", "ね", "ず", "ない", "よう", "べき", "で")
_NEVER_FIRST = ("が", "へ", "だり")  # へ行って is a verb with its argument, unlike に従って
_ENDS_AFTER_CASE = ("て", "ず", "ない")


def role_of(tag: str) -> TokenRole:
    """By a tag of UniDic, IPAdic or Juman."""
    return next((role for role, tags in _ROLES.items() if re.search(tags, tag)), TokenRole.OTHER)


def is_formula(forms: Sequence[str], roles: Sequence[int]) -> bool:
    """It opens with grammar, and has a predicate and a particle. ていた is mere inflection."""
    if len(forms) == 1:  # long-unit tag sets have these phrases as one token
        return roles[0] in (TokenRole.PARTICLE, TokenRole.AUXILIARY) and len(forms[0]) > 3
    opens_well = roles[0] in (TokenRole.PARTICLE, TokenRole.FORMAL_NOUN) or forms[0] in _OPENERS
    if not opens_well or forms[0] in _NEVER_FIRST:
        return False
    has_particle = forms[0] == "なければ" or any(
        role == TokenRole.PARTICLE and form not in ("て", "で")
        for form, role in zip(forms[:-1], roles, strict=False)
    )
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
    return has_particle and has_predicate and not is_padded


# Left for `re` to compile, so that commands which cite no word start sooner.
_NEGATIVE = "(.+?)(?:な(?:い|かっ|く|けれ)|ません|[ずぬ]$)"
# These only look negative: an obligation, a guess, or a question.
_AFFIRMATIVE = (
    "ならな|なりませ|ならぬ|いけな|いけませ|[し知]れ[なま]|(?:では|じゃ)[なあ]|違いな|すぎな|過ぎな"
)
_POTENTIAL = str.maketrans("うくぐすつぬぶむる", "えけげせてねべめれ")
_VOICE = "[^て]+?[わかがさたなばまら](?:れ|せ(?:られ)?)"
_HUMBLE = (
    "([おご御](?:[一-鿿][^てで]*?|..+?[いきちみりえけせめ](?=しま|いたし|くださ)))"
    "(?<!ま)(?:し|す[るれ]|いたし|致し|でき|くださ|下さ|いただ|頂|にな)"
)


def is_negative(form: str, lemma: str) -> bool:
    """Not 少ない, which is so in its dictionary form."""
    found = form != lemma and re.match(_NEGATIVE, form)
    is_own = found and lemma.startswith(form[: len(found[1]) + 1])
    return bool(found) and not is_own and not re.search(_AFFIRMATIVE, form)


def cited_form(form: str, lemma: str, inflects: bool) -> str:
    """The dictionary form that keeps a form's voice and negation, or a noun's copula."""
    if form == lemma:
        return form
    if not inflects:
        return re.sub(
            "(?:であ[りっれろ]|だっ|でし|です|なの|なん).*$|(?<=..)[だな]$", _copula, form
        )
    if is_negative(form, lemma):
        return re.sub("な(?:い|かっ|く|けれ).*", "ない", form)
    if form.startswith(("ござい", "御座い")):
        return form[:3] + "ます"  # it has no plain form in use
    if humble := re.match(_HUMBLE, form):  # its prefix needs the verb that follows: お聞きする
        is_request = form[len(humble[1]) :].startswith(("し", "す", "いたし", "致し", "でき"))
        return humble[1] + "する" if is_request else form
    # These may mark their object with が: お酒が飲める, お酒が飲みたい.
    if wish := re.match("[^て]+?(?<![っん])た(?=い|かっ|く)", form):
        return wish[0] + "い" if not lemma.startswith(wish[0]) else lemma
    potential = lemma[:-1] + lemma[-1].translate(_POTENTIAL)
    if potential != lemma and form.startswith(tuple(potential + end for end in "るたてま")):
        return potential + "る"
    voice = re.match(_VOICE, form)
    return voice[0] + "る" if voice and not lemma.endswith(voice[0][-2:] + "る") else lemma


def _copula(found: re.Match[str]) -> str:
    if found.string[: found.start()].endswith("ない"):  # 得意ではないです
        return ""
    return "である" if found[0].startswith("であ") else "だ"
