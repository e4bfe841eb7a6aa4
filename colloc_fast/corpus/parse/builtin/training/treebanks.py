"""The annotated sentences, and their answers for Sudachi's tokens, which may be cut otherwise."""

from __future__ import annotations

import lzma
import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.parse.builtin.words import RELATIONS, UPOS

Integers = NDArray[np.int32]
# A word's form, UPOS, HEAD and relation, and whether it opens a bunsetsu.
Row = tuple[str, str, int, str, bool]
Tree = tuple[str, list[Row]]

UNKNOWN = -1
HELD_OUT_PAPERS = 3  # every third of the journal's
# The articles of WAC's development and test sets all have this number or a higher one.
FIRST_HELD_OUT_ARTICLE = 80_000
_UPOS = {tag: number for number, tag in enumerate(UPOS)}
_RELATIONS = {relation: number for number, relation in enumerate(RELATIONS)}
_KNP_UNIT = re.compile(r"([*+]) (-?\d+)[DPIA]")
_KNP_FUNCTION_WORDS = ("助詞", "助動詞", "判定詞", "特殊", "接尾辞")


def conllu_trees(path: Path, held_out: int = 0) -> Iterator[Tree]:
    """The sentences, without those of every `held_out`th document."""
    document, text = 0, ""
    rows: list[Row] = []
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("#"):
                document += line.startswith("# newdoc")
                text = line.removeprefix("# text = ")
            elif held_out and document % held_out == 0:
                continue
            elif line != "\n":
                _, form, _, upos, _, _, head, relation, _, misc = line.split("\t")
                rows.append((form, upos, int(head), relation, "BILabel=B" in misc))
            else:
                yield text, rows
                rows = []


def wac_trees(path: Path) -> Iterator[Tree]:
    """Only the heads of bunsetsu, as its words and tags follow another grammar."""
    for record in lzma.decompress(path.read_bytes()).decode().split("EOS\n")[:-1]:
        comment, *lines = record.splitlines()
        if int(comment.removeprefix("# S-ID:wiki")[:8]) >= FIRST_HELD_OUT_ARTICLE:
            continue
        forms: list[str] = []
        heads, firsts, head_words = [], [], list[int]()
        for line in lines:
            if not (unit := _KNP_UNIT.match(line)):
                form, _, _, tag, *_ = line.split(" ")
                if tag not in _KNP_FUNCTION_WORDS:
                    head_words[-1] = len(forms)
                forms.append(form)
            elif unit[1] == "*":
                heads.append(int(unit[2]))
                firsts.append(len(forms))
                head_words.append(len(forms))
        rows: list[Row] = []
        for at, (first, end) in enumerate(zip(firsts, [*firsts[1:], len(forms)], strict=True)):
            above = head_words[heads[at]] + 1 if at < heads[at] < len(heads) else 0
            for word in range(first, end):
                head = above if word == head_words[at] else head_words[at] + 1
                rows.append((forms[word], "", head, "", word == first))
        yield "".join(forms), rows


class Annotation:
    """The words of many sentences, in columns. Offsets count the characters other than spaces."""

    def __init__(self) -> None:
        self._words = array("i")

    def add(self, rows: Iterable[Row]) -> None:
        first = len(self._words) // 5
        for at, (form, upos, head, relation, opens) in enumerate(rows):
            self._words.extend(
                (
                    len("".join(form.split())),
                    _UPOS.get(upos, UNKNOWN),
                    first + head - 1 if head else UNKNOWN,
                    _RELATIONS.get(relation, UNKNOWN),
                    opens or at == 0,
                )
            )

    def answers(self, token_lengths: list[int]) -> Integers:
        """For tokens of the same text, the fields of the learner's `Answer`."""
        lengths, upos, heads, relations, opens = np.array(self._words).reshape(-1, 5).T
        word_ends, token_ends = np.cumsum(lengths), np.cumsum(token_lengths)
        token_starts = token_ends - token_lengths
        if word_ends[-1] != token_ends[-1]:
            raise ValueError("the words do not spell the text")
        units = np.cumsum(opens) - 1
        leaves_unit = (heads == UNKNOWN) | (units[heads] != units)
        is_head_word = leaves_unit & (relations != _RELATIONS["punct"])
        head_words = np.flatnonzero(opens)
        np.maximum.at(head_words, units[is_head_word], np.flatnonzero(is_head_word))

        first = np.searchsorted(word_ends, token_starts, "right").clip(max=len(lengths) - 1)
        top = last = np.searchsorted(word_ends, token_ends)
        for _ in range(3):  # a token of several words takes the labels of the highest
            top = np.where((first <= heads[top]) & (heads[top] <= last), heads[top], top)
        ends_word = word_ends[last] == token_ends
        opens_unit = opens[first] & (word_ends[first] - lengths[first] == token_starts)

        token_of = np.searchsorted(token_ends, word_ends)
        own = head_words[units[last]]
        above = np.where(heads[own] == UNKNOWN, UNKNOWN, token_of[heads[own]])
        within = np.maximum(token_of[own], np.arange(len(token_ends)) + 1)
        ends_unit = ends_word & np.append(opens[1:].astype(bool), True)[last]

        is_tagged = upos[top] != UNKNOWN
        role = np.where(is_head_word[top], _RELATIONS["root"], relations[top])
        columns = (
            np.where(is_tagged, opens_unit, UNKNOWN),
            np.where(ends_word, upos[top], UNKNOWN),
            np.where(is_tagged & ends_word, role, UNKNOWN),
            np.where(ends_word, relations[top], UNKNOWN),
            np.where(ends_unit, above, within),
        )
        return np.stack(columns, axis=1).astype(np.int32)
