"""How a dictionary would cite a pair: 結果を示す, play a role, stattfinden."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_words import in_voice_of
from colloc_fast.languages.relations import BLANK, GERMAN_VERB_TAGS, SEPARABLE_TAGS, VERB_LAST_TAGS
from colloc_fast.sketching.pairs import grammar

_JOINTS = ("", "-", ", ", "/")  # kept between two words; any other punctuation is left out


def cite(corpus: Corpus, pairs: NDArray[np.void], governors: list[str]) -> Iterator[str]:
    """The wording of each pair, from its example and its governor's lemma."""
    sentences, first = number(pairs["sentence"])
    part = corpus.select(pairs["sentence"][first])
    styles = [relation.wording for relation in grammar(corpus)]
    each_style = [styles[relation] for relation in pairs["relation"].tolist()]
    pairs = pairs.copy()
    pairs["sentence"] = sentences
    return (_japanese if corpus.unit == "bunsetsu" else _words)(part, pairs, governors, each_style)


def has_tag(
    corpus: Corpus, sentences: Integers, nodes: Integers, tags: tuple[str, ...]
) -> NDArray[np.bool_]:
    """Which of these words have a tag of their own tag set that starts so."""
    if "token_xpos" not in corpus.columns or "first_token" not in corpus.columns:
        return np.zeros(nodes.shape, bool)
    ids, names = corpus.coded("token_xpos")
    tokens = corpus.numbers("token_start")[sentences] + corpus.numbers("first_token")[nodes]
    found: NDArray[np.bool_] = np.array([n.startswith(tags) for n in names], bool)[ids[tokens]]
    return found


def _japanese(
    part: Corpus, pairs: NDArray[np.void], governors: list[str], styles: list[str]
) -> Iterator[str]:
    origins, forms = part.sentence_start[pairs["sentence"]], part.coded("form")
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
        governor = in_voice_of(form, lemma) if "れ" in form else lemma
        yield f"{BLANK * (style == 'open')}{dependent}{head * has_particle}{governor}"


def _words(
    part: Corpus, pairs: NDArray[np.void], governors: list[str], styles: list[str]
) -> Iterator[str]:
    text, sentences = _Text(part), pairs["sentence"]
    origins, roles = part.sentence_start[sentences], pairs["nodes"].T
    for sentence, origin, positions, is_gapped, is_verb_last, is_separable, lemma, style in zip(
        sentences.tolist(),
        origins.tolist(),
        pairs["nodes"].tolist(),
        pairs["is_gapped"].tolist(),
        has_tag(part, sentences, origins + roles[0], VERB_LAST_TAGS).tolist(),
        has_tag(part, sentences, origins + roles[2], SEPARABLE_TAGS).tolist(),
        governors,
        styles,
        strict=True,
    ):
        nodes = sorted(origin + position for position in positions if position >= 0)
        governor, dependent = origin + positions[0], origin + positions[2]
        if not is_gapped:
            nodes = list(range(nodes[0], nodes[-1] + 1))
        if style == "phrasal" and is_separable:
            yield text.word(sentence, dependent).lower() + lemma
        elif style == "governed" and is_verb_last:
            yield f"{lemma} {text.word(sentence, dependent).lower()}"
        elif style != "written" and is_verb_last:
            stop = max(origin + at for at in positions[1:])  # leaves out the zu of Platz zu nehmen
            others = [node for node in nodes if node <= stop and node != governor]
            yield f"{text.wording(sentence, others)} {lemma}"
        else:
            is_lemma = style != "written" and nodes[0] == governor
            yield text.wording(sentence, nodes, lemma if is_lemma else "")


class _Text:
    def __init__(self, part: Corpus) -> None:
        sentences = part.strings("text")
        self.part, self.data = part, sentences.data.tobytes()
        self.offsets = sentences.offsets.tolist()
        self.starts, self.ends = part.numbers("span_start").data, part.numbers("span_end").data
        self.forms, self.tags = part.coded("form"), part.coded("upos")
        self.has_slots = "⟨".encode() in self.forms.values.data.tobytes()
        own_tags = part.values("token_xpos") if "token_xpos" in part.columns else ()
        is_german = any(tag.startswith(GERMAN_VERB_TAGS) for tag in own_tags)
        self.capitalised = ("PROPN", "NOUN") if is_german else ("PROPN",)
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
            return (
                word if self.tags.values[self.tags.ids[node]] in self.capitalised else word.lower()
            )
        return word

    def joint(self, sentence: int, node: int) -> str:
        joint = self.between(sentence, self.ends[node - 1], self.starts[node])
        return joint if joint in _JOINTS else " "

    def wording(self, sentence: int, nodes: list[int], first: str = "") -> str:
        """`first` stands for the first word."""
        pieces = [first or self.word(sentence, nodes[0])]
        for before, node in pairwise(nodes):
            if node > before + 1:
                pieces += " … ", self.word(sentence, node)
            elif self.starts[node] != self.starts[before]:  # zum is zu and dem
                pieces += self.joint(sentence, node), self.word(sentence, node)
        return "".join(pieces)
