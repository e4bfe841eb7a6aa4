"""From a word as a user types it to the labels that they mean."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Text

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
_KANJI = "[一-鿿々]"
_UNSPACED = re.compile("[ぁ-ヿ一-鿿]")


def fold(text: str) -> str:
    """Without the differences of letter case, character width and composition."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").strip()


def matching(word: str, forms: Mapping[str, Collection[str]]) -> set[str]:
    """The labels that are the word, hold it or are written as it. `forms` is by label."""
    word = fold(word)
    holds = re.compile(_expression(word)).search
    return {
        label
        for label, written in forms.items()
        if holds(fold(label)) or any(fold(form) == word for form in written)
    }


def _expression(word: str) -> str:
    """A Japanese label is a whole bunsetsu, so a word may be a part of it, and inflected."""
    if not _UNSPACED.search(word):  # BERT is in BERTモデル, but take is not in mistake
        return f"(?:^|{_UNSPACED.pattern}){re.escape(word)}(?:$|{_UNSPACED.pattern})"
    if re.fullmatch("[ぁ-ゖ]", word):
        return f"^{word}$"
    if not re.search("[ぁ-ゖ]$", word):
        return re.escape(word)
    # 示す is not in 提示する, nor ある in である.
    start = f"(?<!{_KANJI})" if re.match(_KANJI, word) else "^"
    return start + _inflected(word)


def _inflected(word: str) -> str:
    """Matches the word, and its stem before any ending if it is a Japanese verb or adjective."""
    if word.endswith("する"):
        return re.escape(word[:-2]) + _SURU
    ending = _ENDINGS.get(word[-1], re.escape(word[-1]))
    if word.endswith("る") and not re.search(
        f"(?:[いきぎじちびみりえけげせぜてでねべめれ]|{_KANJI})る$", word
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
            is_form = re.compile(f"{_expression(base)}[ぁ-ゖ]*").fullmatch
            for label in filter(is_form, by_start[base[0]]):
                if label != base:
                    bases[label].append(base)
    return bases


def phrase_test(phrase: str) -> Callable[[str], bool]:
    """Tells whether a wording has these words, with the same gaps. The last may inflect."""

    def plain(text: str) -> str:
        words = fold(text).replace("~", "...").replace("...", " … ").split()
        return "".join(words) if is_unspaced else f" {' '.join(words)} "

    is_unspaced = bool(_UNSPACED.search(phrase))
    wanted = plain(phrase.strip("…～~ "))
    if not wanted.strip():
        return lambda _: False
    # A short word's stem alone, such as あ or す, would match across any two words.
    holds = re.compile(_inflected(wanted) if len(wanted) > 3 else re.escape(wanted)).search
    return lambda text: bool(holds(plain(text)))


def near(word: str, labels: Iterable[str], limit: int = 6) -> list[str]:
    """The labels that look most like the word."""
    from difflib import get_close_matches

    word, by_key = fold(word), {fold(label): label for label in labels}
    keys = get_close_matches(word, by_key, limit, 0.65)
    if not keys and (kanji := set(re.findall(_KANJI, word))):  # one in common is much
        keys = get_close_matches(word, [key for key in by_key if kanji & set(key)], limit, 0)
    return [by_key[key] for key in keys]


def written_forms(corpus: Corpus, text: Text, labels: NDArray[np.int32]) -> dict[str, list[str]]:
    """How each of these labels is written in the text, the commonest form first."""
    nodes = np.flatnonzero(np.isin(corpus.labels, labels))
    origins = text.sentences.offsets[np.searchsorted(corpus.sentence_start, nodes, "right") - 1]
    data = text.sentences.data.tobytes()
    spans = map(slice, origins + text.span_start[nodes], origins + text.span_end[nodes])
    counts = Counter(zip(corpus.labels[nodes].tolist(), map(data.__getitem__, spans), strict=True))
    forms = defaultdict(list)
    for (label, form), _ in counts.most_common():
        forms[corpus.vocabulary[label]].append(form.decode())
    return forms
