"""From a word as a user types it to the labels that they mean."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Text
from colloc_fast.languages import japanese


def fold(text: str) -> str:
    """Without the differences of letter case, character width and composition."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").strip()


def matching(word: str, forms: Mapping[str, Collection[str]]) -> set[str]:
    """The labels that are the word, hold it or are written as it. `forms` is by label."""
    word = fold(word)
    holds = re.compile(japanese.word_pattern(word)).search
    return {
        label
        for label, written in forms.items()
        if holds(fold(label)) or any(fold(form) == word for form in written)
    }


def phrase_test(phrase: str) -> Callable[[str], bool]:
    """Tells whether a wording has these words, with the same gaps. The last may inflect."""

    def plain(text: str) -> str:
        words = fold(text).replace("~", "...").replace("...", " … ").split()
        return "".join(words) if is_unspaced else f" {' '.join(words)} "

    is_unspaced = bool(japanese.UNSPACED.search(phrase))
    wanted = plain(phrase.strip("…～~ "))
    if not wanted.strip():
        return lambda _: False
    # A short word's stem alone, such as あ or す, would match across any two words.
    holds = re.compile(
        japanese.inflection_pattern(wanted) if len(wanted) > 3 else re.escape(wanted)
    ).search
    return lambda text: bool(holds(plain(text)))


def near(word: str, labels: Iterable[str], limit: int = 6) -> list[str]:
    """The labels that look most like the word."""
    from difflib import get_close_matches

    word, by_key = fold(word), {fold(label): label for label in labels}
    keys = get_close_matches(word, by_key, limit, 0.65)
    if not keys and (kanji := set(re.findall(japanese.KANJI, word))):  # one in common is much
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
