"""Japanese script and inflection, as regular expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

# What may stand for the last kana of a Japanese verb or adjective.
_ENDINGS = {
    "う": "[わいうえおっ]",
    "く": "[かきくけこいっ]",
    "ぐ": "[がぎぐげごい]",
    "す": "[さしすせそ]",
    "つ": "[たちつてとっ]",
    "ぬ": "[なにぬねのん]",
    "ぶ": "[ばびぶべぼん]",
    "む": "[まみむめもん]",
    "る": "(?:[らりるれろった]|て|な[いかくけ]|ま[すしせ]|よう|ず|させ|$)",
    "い": "(?:[いく]|かっ|けれ)",
}
_POTENTIAL = {u: e + "る" for u, e in zip("うくぐすつぬぶむる", "えけげせてねべめれ", strict=True)}
_SURU = "(?:す[るれべ]|し(?:$|[たて]|な[いかくけ]|ま[すしせ]|よう)|さ[れせ]|せず)"
KANJI = "[一-鿿々]"
KANA = re.compile("[ぁ-ヺ]")
IS_HIRAGANA = re.compile("[ぁ-ゖー]+").fullmatch
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_COMPOUND = re.compile(f"[ァ-ヺ]|{KANJI}")
_UNCUT = re.compile("[A-Za-z0-9]{2}|.[ーァィゥェォッャュョン]")
# A particle with no word before it, where a citation or a formula was taken out: what it
# follows, itself, and what does not follow it.
STRANDED_PARTICLE = ("[、，はを]", "[がをのにはでや]", "[ぁ-ゖ]")


def dictionary_forms(form: str) -> Iterator[str]:
    """All that this could be a form of, by its ending alone: 行った gives 行う, 行く, 行る…"""
    for at in range(max(len(re.sub("[ぁ-ゖ]+$", "", form)), 1), len(form) + 1):
        stem, rest = form[:at], form[at:]
        if re.match(_SURU, rest):
            yield stem + "する"
        for last, ending in _ENDINGS.items():
            if last == "る" and not re.match(
                f"[いきぎじちびみりえけげせぜてでねべめれ]|{KANJI}", stem[-1]
            ):
                ending = "[らりるれろっ]"  # only verbs in -iru and -eru can drop their る
            if re.match(ending, rest) and (rest or re.match("[ぁ-ゖ]", stem[-1])):
                yield stem + last


def hiragana(text: str) -> str:
    return text.translate(_HIRAGANA)


def katakana(text: str) -> str:
    return text.translate({small: code for code, small in _HIRAGANA.items()})


def read_aloud(word: str, readings: Mapping[str, Sequence[str]]) -> str:
    """In hiragana, as far as its parts have readings."""
    said = ""
    while word:
        size = next((n for n in range(min(len(word), 8), 0, -1) if word[:n] in readings), 0)
        said += readings[word[:size]][0] if size else hiragana(word[0])
        word = word[size or 1 :]
    return said


def is_potential(verb: str, form: str) -> bool:
    """Whether the form is the verb's potential, which Sudachi counts as a spelling: 言える."""
    ending = _POTENTIAL.get(verb[-1:])
    return ending is not None and form.endswith(ending) and not verb.endswith(ending)


def modernised(verb: str, lemma: str) -> str:
    """Sudachi's lemma of 感じた is the old 感ずる, which the writer did not choose."""
    return re.sub("ずる$", "じる", lemma) if verb.endswith("じる") else lemma


def compound_parts(word: str) -> set[str]:
    """Its starts and ends that may be nouns: 形態素, 解析, BERT. Not the 示す of 提示する."""
    if not _COMPOUND.search(word):
        return set()
    cuts = (at for at in range(1, len(word)) if not _UNCUT.match(word, at - 1))
    parts = (part for at in cuts for part in (word[:at], word[at:]))
    return {part for part in parts if len(part) > 1 and not re.search("[ぁ-ゖ⟨⟩]", part)}
