"""Japanese words as a dictionary sees them: fused particles, head nouns and voice."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.signedinteger[Any]]

# Particles that tokenisers may fuse with the word before, and that end no unrelated word:
# 削減できる|だけ|で|なく is taken for 削減|できるだけ|で|なく.
FUSED_PARTICLES = ("だけ", "ばかり", "ぐらい")
LIGHT_VERB = "する"  # makes a verb of a noun: 検討する
_BEFORE_PASSIVE = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))


def head_noun_starts(tags: Ids, names: Sequence[str], firsts: Ids, stops: Ids) -> Ids:
    """In each range of tokens, where the last noun starts, with its affixes: 言語的|妥当性.

    `tags` are ids in `names`. A compound that ends in a number or a sign (表3, 2.1節) stays whole.
    """

    def has(pattern: str, tokens: Ids) -> NDArray[np.bool_]:
        return np.array([bool(re.search(pattern, name)) for name in names], bool)[tags[tokens]]

    starts = stops - 1
    while (moves := (starts > firsts) & has("接尾", starts)).any():
        starts = starts - moves
    starts = np.where(has("^(名詞|形状詞)(?!.*数)", starts), starts, firsts)
    while (moves := (starts > firsts) & has("^接頭", starts - 1)).any():
        starts = starts - moves
    return starts


def in_voice_of(form: str, lemma: str) -> str:
    """The lemma, made passive if the form is: 有効性が示された is not cited as 有効性が示す."""
    if lemma[-1:] not in _BEFORE_PASSIVE:
        return lemma
    stems = [lemma[:-1] + _BEFORE_PASSIVE[lemma[-1]]]
    if lemma.endswith("する"):
        stems.append(lemma[:-2] + "さ")
    return next((stem + "れる" for stem in stems if form.startswith(stem + "れ")), lemma)
