"""Sentences to CoNLL-U: Sudachi, the user's terms, and the kernels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, SplitMode

from colloc_fast.corpus.parse.builtin._parser import Parser
from colloc_fast.corpus.parse.builtin._sentences import Lexicon, Sentences
from colloc_fast.corpus.parse.builtin._writer import write_conllu
from colloc_fast.corpus.parse.sentences import with_plain_punctuation
from colloc_fast.corpus.parse.terms import Piece, Terms

WEIGHTS = Path(__file__).with_name("weights.bin")
MAX_WORDS = 500_000  # that are remembered; numbers and unknown words have no end
_NOUN = ("名詞", "普通名詞", "一般", "*", "*", "*")
_CONTENT_WORDS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")


class JapaneseParser:
    """Serves one thread at a time."""

    def __init__(self, terms: Terms | None = None) -> None:
        self._terms = terms
        self._lexicon = Lexicon()
        self._sudachi = Dictionary(dict="core").create(
            SplitMode.C, {"surface", "pos", "dictionary_form", "normalized_form", "reading_form"}
        )
        self._kernel: Parser | None = None

    def parse(self, passages: Sequence[str]) -> list[list[bytes]]:
        self._kernel = self._kernel or Parser(_mapped_weights())
        sentences = self.tokenize(passages)
        self._kernel.parse(sentences)
        return [[sentence] for sentence in write_conllu(sentences)]

    def tokenize(self, passages: Iterable[str]) -> Sentences:
        if len(self._lexicon) > MAX_WORDS:
            self._lexicon = Lexicon()
        sentences, morphemes = Sentences(self._lexicon), self._sudachi.tokenize("")
        for passage in passages:
            text = " ".join(passage.split())
            self._sudachi.tokenize(with_plain_punctuation(text), out=morphemes)
            if self._terms and (
                pieces := self._terms.regroup(text, ((m.begin(), m.end()) for m in morphemes))
            ):
                sentences.add(text, [self._word(text, p, morphemes[p.token]) for p in pieces])
            else:
                sentences.add(text, morphemes)
        return sentences

    def _word(self, text: str, piece: Piece, last: Morpheme) -> Morpheme | _Word:
        if piece.is_token:
            return last
        spelling = piece.term or text[piece.start : piece.end]
        parts = [part for part in self._sudachi.tokenize(spelling) if part.surface().strip()]
        if parts and last.end() != piece.end:
            last = parts[-1]
        tag = last.part_of_speech()
        if piece.term and tag[0] not in _CONTENT_WORDS:
            tag = _NOUN
        return _Word(piece.end, tag, spelling, "".join(part.reading_form() for part in parts))


def _mapped_weights() -> memoryview:
    """Workers share them, and no row straddles two cache lines."""
    with WEIGHTS.open("rb") as file:
        return memoryview(mmap(file.fileno(), 0, access=ACCESS_READ)).cast("b")


class _Word(NamedTuple):
    """Answers as one of Sudachi's morphemes does."""

    stop: int
    tag: tuple[str, ...]
    lemma: str
    reading: str

    def word_id(self) -> int:
        return 0xFFFFFFFF  # Sudachi's own for a word that it has joined

    def end(self) -> int:
        return self.stop

    def part_of_speech(self) -> tuple[str, ...]:
        return self.tag

    def dictionary_form(self) -> str:
        return self.lemma

    def normalized_form(self) -> str:
        return self.lemma

    def reading_form(self) -> str:
        return self.reading
