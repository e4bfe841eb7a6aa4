"""How a dictionary would cite a pair: 結果を示す, play a role, stattfinden."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_words import in_voice_of
from colloc_fast.languages.relations import BLANK, SEPARABLE_TAGS
from colloc_fast.lexicon.pairs import grammar
from colloc_fast.matching.arrays import Integers, number

_JOINTS = ("", "-", ", ", "/")  # kept between two words; any other punctuation is left out


def cite(corpus: Corpus, pairs: NDArray[np.void], governors: list[str]) -> Iterator[str]:
    """The wording of each pair, from its example and its governor's lemma."""
    sentences, first = number(pairs["sentence"])
    part = corpus.select(pairs["sentence"][first])
    styles = [relation.wording for relation in grammar(corpus)]
    each_style = [styles[relation] for relation in pairs["relation"].tolist()]
    spell = _japanese if corpus.unit == "bunsetsu" else _words
    return spell(part, sentences, pairs, governors, each_style)


def _japanese(
    part: Corpus,
    sentences: Integers,
    pairs: NDArray[np.void],
    governors: list[str],
    styles: list[str],
) -> Iterator[str]:
    origins, forms = part.sentence_start[sentences], part.coded("form")
    dependents = origins + pairs["nodes"][:, 2]
    heads = part.heads[dependents]
    for dependent, head, form, has_particle, lemma, style in zip(
        forms.values.take(forms.ids[dependents]).tolist(),
        forms.values.take(forms.ids[origins + heads]).tolist(),
        forms.values.take(forms.ids[origins + pairs["nodes"][:, 0]]).tolist(),
        (heads != pairs["nodes"][:, 0]).tolist(),
        governors,
        styles,
        strict=True,
    ):
        governor = in_voice_of(form, lemma) if style != "open" and "れ" in form else lemma
        yield f"{BLANK * (style == 'open')}{dependent}{head * has_particle}{governor}"


def _words(
    part: Corpus,
    sentences: Integers,
    pairs: NDArray[np.void],
    governors: list[str],
    styles: list[str],
) -> Iterator[str]:
    text = _Text(part)
    for sentence, origin, positions, is_gapped, lemma, style in zip(
        sentences.tolist(),
        part.sentence_start[sentences].tolist(),
        pairs["nodes"].tolist(),
        pairs["is_gapped"].tolist(),
        governors,
        styles,
        strict=True,
    ):
        nodes = sorted(origin + position for position in positions if position >= 0)
        governor, dependent = origin + positions[0], origin + positions[2]
        if style == "phrasal" and text.is_separable(sentence, dependent):
            yield text.word(sentence, dependent).lower() + lemma
            continue
        if not is_gapped:
            nodes = list(range(nodes[0], nodes[-1] + 1))
        is_lemma = style != "written" and nodes[0] == governor
        pieces = [lemma if is_lemma else text.word(sentence, nodes[0])]
        for before, node in pairwise(nodes):
            if node > before + 1:
                pieces += " … ", text.word(sentence, node)
            elif text.starts[node] != text.starts[before]:  # zum is zu and dem
                pieces += text.joint(sentence, node), text.word(sentence, node)
        yield "".join(pieces)


class _Text:
    def __init__(self, part: Corpus) -> None:
        sentences = part.strings("text")
        self.part, self.data = part, sentences.data.tobytes()
        self.offsets = sentences.offsets.tolist()
        self.starts, self.ends = part.numbers("span_start").data, part.numbers("span_end").data
        self.forms, self.tags = part.coded("form"), part.coded("upos")
        self.has_slots = "⟨".encode() in self.forms.values.data.tobytes()
        self.classes = part.coded("class") if "class" in part.columns else None

    def between(self, sentence: int, start: int, end: int) -> str:
        return self.data[self.offsets[sentence] + start : self.offsets[sentence] + end].decode()

    def word(self, sentence: int, node: int) -> str:
        """As written, but for a capital that it owes to its place."""
        if self.has_slots and "⟨" in (slot := self.forms.values[self.forms.ids[node]]):
            return slot
        if self.classes and (name := self.classes.values[self.classes.ids[node]]):
            return name
        word = self.between(sentence, self.starts[node], self.ends[node])
        if word.istitle() and word != "I" and node == self.part.sentence_start[sentence]:
            return word if self.tags.values[self.tags.ids[node]] == "PROPN" else word.lower()
        return word

    def joint(self, sentence: int, node: int) -> str:
        joint = self.between(sentence, self.ends[node - 1], self.starts[node])
        return joint if joint in _JOINTS else " "

    def is_separable(self, sentence: int, node: int) -> bool:
        token = self.part.numbers("token_start")[sentence] + self.part.numbers("first_token")[node]
        tags = self.part.coded("token_xpos")
        return tags.values[tags.ids[token]].startswith(SEPARABLE_TAGS)
