"""Japanese words as a dictionary sees them: fused particles and head nouns."""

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
