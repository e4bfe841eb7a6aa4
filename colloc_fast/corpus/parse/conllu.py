"""spaCy's Docs as CoNLL-U, with GiNZA's bunsetsu labels where a Doc has them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from colloc_fast.common.errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

# Key in MISC, and the list in Doc.user_data where GiNZA keeps each token's value.
_BUNSETSU_LABELS = {
    "BunsetuBILabel": "bunsetu_bi_labels",
    "BunsetuPositionType": "bunsetu_position_types",
}
# spaCy's Japanese tokenizer stores these as features, but their values are free text.
_NOT_FEATURES = ("Inflection=", "Reading=")
_MISC_VALUE = re.compile(r"[^\s|]+")


def doc_to_conllu(doc: Doc) -> str:
    """The sentences of a parsed Doc, each with `# text` and a closing blank line.

    CoNLL-U has no tokens of white space. They become the space after the word before them, and
    hand their dependents to their own head.
    """
    return "".join(conllu_sentences(doc))


def conllu_sentences(doc: Doc, original: str | None = None) -> Iterator[str]:
    """`doc_to_conllu`, a sentence at a time.

    If characters were replaced one for one before parsing, `original` gives the words back.
    """
    if not doc.has_annotation("DEP"):
        raise InputError("a Doc has no dependency tree; use a spaCy pipeline that has a parser")
    labels = {key: doc.user_data[at] for key, at in _BUNSETSU_LABELS.items() if at in doc.user_data}
    if any(len(values) != len(doc) for values in labels.values()):
        raise InputError("a Doc's tokens changed after GiNZA labelled its bunsetsu; parse it again")
    text = original or doc.text
    for sentence in doc.sents:
        if sentence.text.strip():
            yield _sentence(sentence, text, labels)


def _sentence(sentence: Span, text: str, labels: dict[str, list[str]]) -> str:
    words = [token for token in sentence if token.text.strip()]
    lines = [f"# text = {_field(text[sentence.start_char : sentence.end_char])}"]
    is_japanese = sentence.doc.lang_ == "ja"  # in other languages a norm is a feature of the model
    gap_start = sentence.start
    for number, (word, head) in enumerate(zip(words, _heads(words), strict=True), 1):
        end, lemma, relation = word.idx + len(word), word.lemma_, word.dep_.lower()
        misc = {} if any(map(str.isspace, text[end - 1 : end + 1])) else {"SpaceAfter": "No"}
        misc |= {key: values[word.i] for key, values in labels.items()}
        if "B" in labels.get("BunsetuBILabel", [])[gap_start : word.i]:
            misc["BunsetuBILabel"] = "B"  # the bunsetsu opened with white space
        gap_start = word.i + 1
        if is_japanese and word.norm_ != lemma and _MISC_VALUE.fullmatch(word.norm_):
            misc["Norm"] = word.norm_
        fields = (
            str(number),
            text[word.idx : end],
            lemma,
            word.pos_,
            word.tag_,
            _features(str(word.morph)),
            str(head),
            ("dep" if relation in ("", "root") else relation) if head else "root",
            "",
            "|".join(map("=".join, misc.items())),
        )
        lines.append("\t".join(map(_field, fields)))
    return "\n".join(lines) + "\n\n"


def _heads(words: list[Token]) -> list[int]:
    """Each word's HEAD. If the root was white space, the first word left headless is the root."""
    numbers = {word.i: number for number, word in enumerate(words, 1)}
    heads = [
        next((numbers[above.i] for above in word.ancestors if above.i in numbers), 0)
        for word in words
    ]
    root = heads.index(0) + 1
    return [head or (0 if number == root else root) for number, head in enumerate(heads, 1)]


def _features(morphology: str) -> str:
    return "|".join([each for each in morphology.split("|") if not each.startswith(_NOT_FEATURES)])


def _field(text: str) -> str:
    """Text with no tab or line break in it, and never empty."""
    return " ".join(text.split()) or "_"
