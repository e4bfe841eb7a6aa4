"""Japanese words as a dictionary cites them: a compound's head noun, and a verb's voice."""

from __future__ import annotations

from collections.abc import Sequence

_BEFORE_PASSIVE = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))


def head_noun_start(tags: Sequence[str]) -> int:
    """The token at which the last noun starts, with its affixes: 精度|向上, 言語的|妥当性.

    A compound that ends in a number or a sign (表3, 2.1節) is kept whole.
    """
    start = len(tags) - 1
    while start and "接尾" in tags[start]:
        start -= 1
    if "数" in tags[start] or not tags[start].startswith(("名詞", "形状詞")):
        return 0
    while start and tags[start - 1].startswith("接頭"):
        start -= 1
    return start


def in_voice_of(form: str, lemma: str) -> str:
    """The lemma, made passive if the form is: 有効性が示された is not cited as 有効性が示す."""
    if lemma[-1:] not in _BEFORE_PASSIVE:
        return lemma
    stems = [lemma[:-1] + _BEFORE_PASSIVE[lemma[-1]]]
    if lemma.endswith("する"):
        stems.append(lemma[:-2] + "さ")
    return next((stem + "れる" for stem in stems if form.startswith(stem + "れ")), lemma)
