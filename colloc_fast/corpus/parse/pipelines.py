"""Parsing with a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.parse.conllu import conllu_sentences
from colloc_fast.corpus.parse.sentences import with_plain_punctuation
from colloc_fast.corpus.parse.terms import Piece, Terms

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PASSAGES_AT_ONCE = 64  # more take memory and gain no speed
_UNUSED = ("doc.ents", "token.ent_", "doc.cats", "doc.spans")  # of what components assign
_NOUN_TAG = "名詞-普通名詞-一般"


def parse(pipeline: Language, terms: Terms, passages: Sequence[str]) -> list[list[bytes]]:
    docs = pipeline.pipe(
        (_tokenize(pipeline, terms, passage) for passage in passages), batch_size=PASSAGES_AT_ONCE
    )
    return [
        [
            sentence.encode()
            for sentence in conllu_sentences(doc, text if len(text) == len(doc.text) else None)
        ]
        for doc, text in zip(docs, passages, strict=True)
    ]


def _tokenize(pipeline: Language, terms: Terms, passage: str) -> Doc:
    is_japanese = pipeline.lang == "ja"
    doc = pipeline.make_doc(with_plain_punctuation(passage) if is_japanese else passage)
    if pieces := terms.regroup(passage, ((token.idx, token.idx + len(token)) for token in doc)):
        doc = _regrouped(doc, pieces)
    if is_japanese:
        for token in doc[1:]:
            token.is_sent_start = False
    return doc


def _regrouped(doc: Doc, pieces: list[Piece]) -> Doc:
    text = doc.text
    starts = [*(piece.start for piece in pieces[1:]), len(text)]
    regrouped = type(doc)(
        doc.vocab,
        words=[text[piece.start : piece.end] for piece in pieces],
        spaces=[piece.end < start for piece, start in zip(pieces, starts, strict=True)],
    )
    for token, piece in zip(regrouped, pieces, strict=True):
        old = doc[piece.token]
        if piece.is_token:
            token.tag, token.pos, token.lemma, token.norm_ = old.tag, old.pos, old.lemma, old.norm_
        elif doc.lang_ == "ja":  # whose tokenizer, not a later step, gives tags and lemmas
            token.lemma_ = token.norm_ = piece.term or token.text
            token.tag_ = _NOUN_TAG if piece.term and not old.tag_.startswith("名詞") else old.tag_
    return regrouped


def load(name: str, is_ginza: bool) -> Language:
    try:
        import spacy
        from thinc.api import use_ops

        # NumPy's matrix products are over twice as fast as those of thinc's own BLIS on AMD cores.
        with use_ops("numpy", use_blis=False):
            # GiNZA's list of strings is that of its vectors' keys, which are looked up by hash.
            pipeline = spacy.load(name, exclude=["strings"] if is_ginza else [])
    except MemoryError:
        raise
    except Exception as error:  # a pipeline runs code of its own as it loads
        raise CollocError(f"{name} does not load; install it again ({error})") from None
    if not any("token.dep" in pipeline.get_pipe_meta(pipe).assigns for pipe in pipeline.pipe_names):
        raise CollocError(f"{name} has no dependency parser; give {argument('model')} one that has")
    _trim(pipeline)
    return pipeline


def _trim(pipeline: Language) -> None:
    """Leaves just the work that CoNLL-U shows. Finding names is over half of GiNZA's."""
    from colloc_fast.corpus.parse.convolution import speed_up

    required: set[str] = set()
    for name, component in reversed(pipeline.pipeline):
        meta = pipeline.get_pipe_meta(name)
        is_unused = [mark.startswith(_UNUSED) and mark not in required for mark in meta.assigns]
        if is_unused and all(is_unused):
            pipeline.disable_pipe(name)
            continue
        required.update(meta.requires)
        if meta.factory == "tok2vec":
            speed_up(component.model)  # type: ignore[attr-defined]
        elif meta.factory == "bunsetu_recognizer":
            component.clause_marker_rules = []  # type: ignore[attr-defined]
