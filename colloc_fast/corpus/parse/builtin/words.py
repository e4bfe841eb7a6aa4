"""What the parser knows of a word of Sudachi's, and the labels that it gives."""

from __future__ import annotations

import re
from typing import NamedTuple
from zlib import crc32

UPOS = (
    *("NOUN", "PROPN", "PRON", "NUM", "VERB", "ADJ", "ADV", "DET", "CCONJ", "INTJ", "X", "SYM"),
    *("PUNCT", "ADP", "AUX", "PART", "SCONJ"),
)
# The first fourteen are the roles of a word in its bunsetsu, where "root" is that of the head word.
RELATIONS = (
    *("root", "fixed", "punct", "case", "aux", "mark", "cop", "compound", "nummod"),
    *("nmod", "advmod", "amod", "obl", "dep"),
    *("acl", "advcl", "cc", "ccomp", "csubj", "det", "discourse", "dislocated", "nsubj", "obj"),
)

# As `Kind` in _sentences.pxd.
WORD, TOPIC, COMMA, OPENER, CLOSER, SYMBOL = range(6)
_MARKS = {"読点": COMMA, "括弧開": OPENER, "括弧閉": CLOSER}
_CLOSED_CLASS = re.compile("助詞|助動詞|補助記号|接続詞|連体詞|.*(非自立可能|助動詞語幹)")
# Nouns that do the work of particles.
_FORMAL_NOUNS = frozenset("こと 事 物 為 時 所 訳 筈 際 場合 上 中 後 方 他 侭 通り".split())  # noqa: SIM905
_KATAKANA = re.compile("[ァ-ヺー]+")
_MISC_VALUE = re.compile(r"[^\s|]+")


class Traits(NamedTuple):
    """What features are made of. All but `kind` are hashes."""

    word: int  # in its standard spelling; all numerals are one word
    form: int  # the word with its tag and inflection
    tag: int
    shape: int  # a function word's form, or another's tag and inflection
    ending: int  # the last character, which often tells a noun's class: 市, 年, 者
    kind: int


class Word(NamedTuple):
    traits: Traits
    lemma: bytes
    tag: bytes
    misc: bytes  # the items that end MISC, each after a "|"


def describe(part_of_speech: tuple[str, ...], lemma: str, standard: str, reading: str) -> Word:
    major, minor, *_, inflection = part_of_speech
    tag = "-".join([level for level in part_of_speech[:4] if level != "*"])
    word = "0" if minor == "数詞" else standard
    if major == "補助記号":
        kind = _MARKS.get(minor, SYMBOL)
    else:
        kind = TOPIC if (minor, word) == ("係助詞", "は") else WORD
    form = f"{tag} {inflection} {word}"
    shape = form if word in _FORMAL_NOUNS or _CLOSED_CLASS.match(tag) else f"{tag} {inflection}"
    misc = ""
    if standard != lemma and _MISC_VALUE.fullmatch(standard):
        misc = f"|Norm={standard}"
    # Sudachi reads any symbol as キゴウ, and 10 as イチレイ.
    is_in_figures = minor == "数詞" and len(lemma) > 1 and any(map(str.isdecimal, lemma))
    if kind < COMMA and not is_in_figures and _KATAKANA.fullmatch(reading):
        misc += f"|Reading={reading}"
    hashes = [crc32(text.encode()) for text in (word, form, tag, shape, word[-1:])]
    return Word(
        Traits._make([*hashes, kind]), (lemma.strip() or "_").encode(), tag.encode(), misc.encode()
    )


# What lies beyond a sentence's ends. As it is a full stop, a sentence parses alike without its own.
MARGIN = describe(("補助記号", "句点", "*", "*", "*", "*"), "。", "。", "")
