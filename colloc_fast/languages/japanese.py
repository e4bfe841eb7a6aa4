"""Japanese script and inflection, as regular expressions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection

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
_SURU = "(?:す[るれべ]|し(?:$|[たて]|な[いかくけ]|ま[すしせ]|よう)|さ[れせ]|せず)"
KANJI = "[一-鿿々]"
UNSPACED = re.compile("[ぁ-ヿ一-鿿]")
KANA = re.compile("[ぁ-ヺ]")
# A particle with no word before it, where a citation or a formula was taken out.
STRANDED_PARTICLE = re.compile("(?:^|[、，はを])[がをのにはでや](?![ぁ-ゖ])")


def word_pattern(word: str) -> str:
    """A Japanese label is a whole bunsetsu, so a word may be a part of it, and inflected."""
    if not UNSPACED.search(word):  # BERT is in BERTモデル, but take is not in mistake
        return f"(?:^|{UNSPACED.pattern}){re.escape(word)}(?:$|{UNSPACED.pattern})"
    if re.fullmatch("[ぁ-ゖ]", word):
        return f"^{word}$"
    if not re.search("[ぁ-ゖ]$", word):
        return re.escape(word)
    # 示す is not in 提示する, nor ある in である.
    start = f"(?<!{KANJI})" if re.match(KANJI, word) else "^"
    return start + inflection_pattern(word)


def inflection_pattern(word: str) -> str:
    """Matches the word, and its stem before any ending if it is a Japanese verb or adjective."""
    if word.endswith("する"):
        return re.escape(word[:-2]) + _SURU
    ending = _ENDINGS.get(word[-1], re.escape(word[-1]))
    if word.endswith("る") and not re.search(
        f"(?:[いきぎじちびみりえけげせぜてでねべめれ]|{KANJI})る$", word
    ):
        ending = "[らりるれろっ]"  # only verbs in -iru and -eru can drop their る
    return re.escape(word[:-1]) + ending


def inflections(labels: Collection[str]) -> dict[str, list[str]]:
    """For each label, the others that are Japanese dictionary forms of which it may be a form."""
    by_start = defaultdict(list)
    for label in labels:
        by_start[label[:1]].append(label)
    bases: dict[str, list[str]] = {label: [] for label in labels}
    for base in labels:
        if len(base) > 1 and base[-1] in _ENDINGS:
            is_form = re.compile(f"{word_pattern(base)}[ぁ-ゖ]*").fullmatch
            for label in filter(is_form, by_start[base[0]]):
                if label != base:
                    bases[label].append(base)
    return bases
