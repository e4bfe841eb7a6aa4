"""What the parser knows of a word of Sudachi's, and the labels that it gives."""

from __future__ import annotations

import re
from functools import cache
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
    tag, inflected_tag, kind, is_closed = _word_class(part_of_speech)
    is_numeral = part_of_speech[1] == "数詞"
    word = "0" if is_numeral else standard
    if word == "は" and part_of_speech[1] == "係助詞":
        kind = TOPIC
    misc = ""
    if standard != lemma and _MISC_VALUE.fullmatch(standard):
        misc = f"|Norm={standard}"
    # Sudachi reads any symbol as キゴウ, and 10 as イチレイ.
    is_in_figures = is_numeral and len(lemma) > 1 and any(map(str.isdecimal, lemma))
    if kind < COMMA and not is_in_figures and _KATAKANA.fullmatch(reading):
        misc += f"|Reading={reading}"
    form = crc32(f" {word}".encode(), inflected_tag)
    shape = form if is_closed or word in _FORMAL_NOUNS else inflected_tag
    traits = Traits(crc32(word.encode()), form, crc32(tag), shape, crc32(word[-1:].encode()), kind)
    return Word(traits, (lemma.strip() or "_").encode(), tag, misc.encode())


@cache
def _word_class(part_of_speech: tuple[str, ...]) -> tuple[bytes, int, int, bool]:
    """The tag, its hash with the inflection, its kind, and whether it is of function words."""
    major, minor, *_, inflection = part_of_speech
    tag = "-".join(level for level in part_of_speech[:4] if level != "*")
    kind = _MARKS.get(minor, SYMBOL) if major == "補助記号" else WORD
    return tag.encode(), crc32(f"{tag} {inflection}".encode()), kind, bool(_CLOSED_CLASS.match(tag))


# What lies beyond a sentence's ends. As it is a full stop, a sentence parses alike without its own.
MARGIN = describe(("補助記号", "句点", "*", "*", "*", "*"), "。", "。", "")
