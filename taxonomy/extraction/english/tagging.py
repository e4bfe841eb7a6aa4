"""Tokens, and one character for each token's class, so that patterns are plain expressions.

    N  singular noun    J  adjective     D  determiner       V  finite verb     ,  comma
    S  plural noun      E  participle    Q  quantifier       W  subordinator    &  and, or
    P  part of a name   G  -ing form     C  number           M  pronoun         '  possessive
    I  preposition      R  adverb        o  of               T  to              .  anything else
    f  de, van, &       (  )  brackets   ;  colon, dash

The words of cues: k such as, u such, a as, i including, e especially, t other, l like, x e.g.,
y include. The lexicon's n, s, v and z are a noun or a verb, commonest use first; context decides.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from colloc_fast.common.errors import CollocError
from taxonomy.extraction.english import lexicon
from taxonomy.extraction.english.words import COLLECTIVES

Tagger = Callable[[Sequence[str]], str]

_TOKEN = re.compile(
    r"""\ ?( for\ (?:example|instance)\b | such\ as\b(?!\ to\b) | as\ well\ as\b
    | \w++(?=[ ]) | ,  # most tokens, which need not try the rest
    | (?:[A-Za-z]\.){2,} | (?:[A-Z]|St|Mt|Dr|Mrs?|Ms|Jr|Sr|Inc|etc|vs)\.(?=[ ,])
    | \w++ (?: [-./&]\w++ | '(?!s\b)\w++ | (?<=\d),\d{3}\b )*+ (?:\+\+?|\#)?
    | "[A-Z][^"]{0,60}+"(?!\w) | 's\b | (?<=s)' | [^\s"'] )""",
    re.VERBOSE,
)
_ASIDE = re.compile(r" ?(?:\([^()]*+\)|\[[^][]*+\])")
_MARKS = list(zip("’‘“”‐‑", "''\"\"--", strict=True))

_CLOSED_CLASSES = {
    "D": "the a an this these those its his her their our my your",
    "Q": "many several some various numerous certain few all most more any each every both no "
    "another either neither much multiple countless enough",
    "V": "is are was were be been being has have had having do does did can could may might must "
    "shall should will would cannot",
    "W": "that which who whom whose where when while whereas whilst because although though if "
    "but whether however so unless what how why",
    "M": "i you he she it we they him them us there themselves itself himself herself others",
    "I": "than via per since until",
    "R": "also even not only mainly mostly primarily chiefly",
    "f": "de del della der di du da la le van von el al bin ibn &",
    "&": "and or and/or nor",
    "o": "of",
    "T": "to",
    "u": "such",
    "a": "as",
    "i": "including",
    "e": "especially particularly notably",
    "t": "other",
    "l": "like",
    "x": "e.g. e.g",
    "y": "include included",
    "'": "'s '",
    ";": "; : — – -",
    ",": ",",
    "(": "( [",
    ")": ") ]",
    ".": "etc etc. i.e. vs. %",
}
_CLOSED = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}
_CLOSED |= {"such as": "k", "as well as": "&", "for example": "x", "for instance": "x"}
_PENN = {
    "NN": "N", "NNS": "S", "NNP": "P", "NNPS": "P", "FW": "N", "JJ": "J", "JJR": "J", "JJS": "J",
    "VB": "V", "VBP": "V", "VBZ": "V", "MD": "V", "VBD": "E", "VBN": "E", "VBG": "G", "CD": "C",
    "IN": "I", "RP": "I", "RB": "R", "RBR": "R", "RBS": "R", "DT": "D", "PDT": "Q", "PRP": "M",
}  # fmt: skip

# Each rule decides a word that is a noun or a verb by its neighbours. They apply in order.
_CONTEXT = [
    (re.compile(rule), tag)
    for rule, tag in (
        (r"[nvsz](?<=[NSPnsMWRT].)(?=[DQM])", "V"),  # cats chase the
        (r"[nv](?<=[SsM].)(?![,&.)k])|[sz](?<=M.)|v(?<=T.)", "V"),  # dogs bark at; it flies; to fly
        (r"v(?:(?<=[DQJ'Iokalxiet].)|(?=[,&.)k])(?<![RVSs].)|(?<=[,&].)(?=[SsN]))", "N"),  # a bear
        (r"z(?:(?<=[DQJC'Iokalxietu].)|(?=[,&.)kiVo])|(?<=[Ss][,&].))", "S"),  # lions and bears
    )
]
# A sentence needs a verb. With none so far, the first of these that matches ends at it.
_LIKELY_VERBS = [
    re.compile(rule) for rule in (r"[Ss]n", r"&D?J?[NnPJ]n(?![NS]\.$)|&Pn", r"[NnP]n(?=\.$)")
]
_HAS_VERB = re.compile(r"[VvzEy]")
_UNDECIDED = str.maketrans("nsvz", "NSVV")


def tokenize(sentence: str, holds_cue: Callable[[str], bool]) -> list[str]:
    """The tokens, less quotation marks and asides without a cue. A quoted title is one token."""
    if not sentence.isascii():
        for mark, plain in _MARKS:
            sentence = sentence.replace(mark, plain)
    if "(" in sentence or "[" in sentence:
        sentence = _ASIDE.sub(lambda aside: aside[0] if holds_cue(aside[0]) else "", sentence)
    if sentence.count('"') % 2:
        sentence = sentence.replace('"', "")
    # American usage puts a list's commas inside the quotation marks.
    return _TOKEN.findall(sentence.replace(',"', '",'))


def uncapitalized(tokens: Sequence[str]) -> str:
    """The first token, in lower case unless it seems to be a name."""
    word, lower = tokens[0], tokens[0].lower()
    if word[1:] != lower[1:] or lower in _CLOSED:
        return lower if word[1:] == lower[1:] else word
    tags = lexicon.penn_tags()
    if lower not in tags and lower not in lexicon.lemmas("noun"):
        return word
    tag = _word_tag(lower)
    if tag in "Ss":
        return lower
    before_name = len(tokens) > 1 and tokens[1][0].isupper()
    # The lexicon has many a noun as a name too (Fish, Food), but a name has no examples.
    following = "".join(map(_word_tag, tokens[1:3])).removeprefix(",")
    if following.startswith(("k", "x")) or (lower in COLLECTIVES and not before_name):
        return lower
    if following.startswith(("i", "e", "l", "y")) and word not in lexicon.lemmas("noun"):
        return lower
    if tag not in "Nnvz":
        return word if before_name and tags.get(word) == "NNP" else lower
    return word if tags.get(word) == "NNP" or (before_name and tag in "Nn") else lower


@lru_cache(maxsize=1 << 17)
def _word_tag(word: str) -> str:
    if word in _CLOSED:
        return _CLOSED[word]
    if word[0] == '"':
        return "P"
    if not word[0].isalnum():
        return "."
    if word[0].isdigit():
        return "J" if re.search(r"[^\W\d]", word) and not word.endswith("0s") else "C"
    if not word.islower():
        return "S" if word.endswith("s") and word[:-1].isupper() and len(word) > 2 else "P"
    return _open_class(word)


def _open_class(word: str) -> str:
    noun, verb = word in lexicon.lemmas("noun"), word in lexicon.lemmas("verb")
    tag = _PENN.get(lexicon.penn_tags().get(word, ""))
    plural = lexicon.singular(word) != word
    if tag is None and "-" in word.strip("-"):
        last = _word_tag(word.rpartition("-")[2])
        return "S" if plural else "N" if last in "NnvP" else "J"
    if tag is None and not noun:
        if word.endswith(("ly", "ed", "ing")):
            return {"y": "R", "d": "E", "g": "G"}[word[-1]]
        if word.endswith(("al", "ic", "ous", "ive", "ble", "ish", "less")):
            return "J"
    if tag in (None, "N", "S", "P"):
        tag = "S" if plural or tag == "S" else "N"
        return tag.lower() if verb else tag
    if noun and (tag == "V" or (tag == "E" and not word.endswith("ed") and len(word) > 3)):
        return "z" if plural else "v"
    return tag


def lexicon_tags(tokens: Sequence[str]) -> str:
    tags = "".join(map(_word_tag, tokens))
    for rule, tag in _CONTEXT:
        tags = rule.sub(tag, tags)
    if tokens[-1] == "." and not _HAS_VERB.search(tags):
        for rule in _LIKELY_VERBS:
            if verb := rule.search(tags):
                tags = f"{tags[: verb.end() - 1]}V{tags[verb.end() :]}"
                break
    return tags.translate(_UNDECIDED)


@cache
def load_tagger(model: str | None) -> Tagger:
    """The tagger of the named spaCy pipeline or, for None, the lexicon's."""
    if model is None:
        return lexicon_tags
    try:
        import spacy
        from spacy.tokens import Doc

        pipeline = spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    except (ImportError, OSError):
        raise CollocError(
            f"cannot load the spaCy pipeline {model}; install spacy and that pipeline first"
        ) from None
    if pipeline.lang != "en" or "tagger" not in pipeline.pipe_names:
        raise CollocError(f"{model} is not an English pipeline with a tagger; try en_core_web_sm")

    def spacy_tags(tokens: Sequence[str]) -> str:
        tagged = pipeline(Doc(pipeline.vocab, words=list(tokens)))
        return "".join(
            _PENN.get(token.tag_, ".").replace("P", "N") if tag in "NSJEGRnsvz" else tag
            for token, tag in zip(tagged, map(_word_tag, tokens), strict=True)
        )

    return spacy_tags
