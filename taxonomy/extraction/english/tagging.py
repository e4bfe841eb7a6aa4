"""Tokens, and a word class for each (see `tags`), by lexicon and a few rules of context."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from colloc_fast.common.errors import CollocError
from taxonomy.extraction._words import Tokenizer, WordClasses
from taxonomy.extraction.english import lexicon
from taxonomy.extraction.english import tags as tag
from taxonomy.extraction.english.spotting import cue_places
from taxonomy.extraction.english.words import COLLECTIVES
from taxonomy.extraction.grammar import Grammar

Tagger = Callable[[list[list[str]]], list[str]]  # from sentences' tokens to their tags

_TOKEN = re.compile(
    r"""for\ (?:example|instance)\b | such\ as\b(?!\ to\b) | as\ well\ as\b
    | known\ as\b | referred\ to\ as\b
    | (?:[A-Za-z]\.){2,} | (?:[A-Z]|St|Mt|Dr|Mrs?|Ms|Jr|Sr|Inc|etc|vs)\.(?=[ ,])
    | \w++ (?: [-./&]\w++ | '(?!s\b)\w++ | (?<=\d),\d{3}\b |(?!))*+ (?:\+\+?|\#)?
    | "[A-Z][^"]{0,60}+"(?!\w) | --+ | 's\b | (?<=s)' | [^\s"']""",
    re.VERBOSE,
)
# How each token with a space begins.
_OPENERS = {
    "for": (" ex", " in"),
    "such": (" as",),
    "as": (" well",),
    "known": (" as",),
    "referred": (" to",),
}
_find_tokens = Tokenizer(_TOKEN, _OPENERS)
_ROUND_ASIDE = re.compile(r"\([^()]*+\)")  # one first character is far quicker to search for
_ASIDE = re.compile(_ROUND_ASIDE.pattern + r"|\[[^][]*+\]")
_MARKS = list(zip("’‘“”‐‑", "''\"\"--", strict=True))

_UNLIMITED = re.compile(r",? \(?but (?:are |is |were )?not limited to\)?,?")
BULLET = "•"

_CLOSED_CLASSES = {
    tag.DETERMINER: "the a an this these those its his her their our my your",
    tag.QUANTIFIER: "many several some various numerous certain few all most more any each every "
    "both no another either neither much multiple countless enough",
    tag.VERB: "is are was were be been being has have had having do does did can could may might "
    "must shall should will would cannot",
    tag.SUBORDINATOR: "that which who whom whose where when while whereas whilst because although "
    "though if but whether however so unless what how why",
    tag.PRONOUN: "i you he she it we they him them us there themselves itself himself herself "
    "others",
    tag.PREPOSITION: "than via per since until except besides unlike excluding",
    tag.ADVERB: "also even not only mainly mostly primarily chiefly "
    "today tonight yesterday tomorrow",
    tag.PARTICLE: "de del della der di du da la le van von el al bin ibn &",
    tag.AND: "and or and/or nor",
    tag.OF: "of",
    tag.TO: "to",
    tag.SUCH: "such",
    tag.AS: "as",
    tag.INCLUDING: "including",
    tag.ESPECIALLY: "especially particularly notably",
    tag.OTHER: "other",
    tag.LIKE: "like",
    tag.FOR_EXAMPLE: "e.g. e.g",
    tag.INCLUDE: "include included",
    tag.POSSESSIVE: "'s '",
    tag.DASH: f"; : — – - -- --- {BULLET}",
    tag.COMMA: ",",
    tag.OPEN: "( [",
    tag.CLOSE: ") ]",
    tag.STOP: "etc etc. i.e. vs. %",
}
_CLOSED = {word: mark for mark, words in _CLOSED_CLASSES.items() for word in words.split()} | {
    "\n": "\n",  # between sentences
    "such as": tag.SUCH_AS,
    "as well as": tag.AND,
    "for example": tag.FOR_EXAMPLE,
    "for instance": tag.FOR_EXAMPLE,
    "known as": tag.PARTICIPLE,
    "best": tag.ADVERB,  # an author best known for
    "referred to as": tag.PARTICIPLE,
}
_PENN_CLASSES = {
    tag.NOUN: "NN FW",
    tag.PLURAL: "NNS",
    tag.NAME: "NNP NNPS",
    tag.ADJECTIVE: "JJ JJR JJS",
    tag.VERB: "VB VBP VBZ MD",
    tag.PARTICIPLE: "VBD VBN",
    tag.ING: "VBG",
    tag.NUMBER: "CD",
    tag.PREPOSITION: "IN RP",
    tag.ADVERB: "RB RBR RBS",
    tag.DETERMINER: "DT",
    tag.QUANTIFIER: "PDT",
    tag.PRONOUN: "PRP",
}
_PENN = {penn: mark for mark, names in _PENN_CLASSES.items() for penn in names.split()}
_NOUNS = tag.NOUN + tag.NOUN_OR_VERB + tag.VERB_OR_NOUN + tag.VERB_OR_PLURAL
_PLURALS = tag.PLURAL + tag.PLURAL_OR_VERB
_OPEN = _NOUNS + _PLURALS + tag.ADJECTIVE + tag.PARTICIPLE + tag.ING + tag.ADVERB

_grammar = Grammar(
    tag.CLASSES,
    plural="[PLURAL PLURAL_OR_VERB]",
    noun="[NOUN NOUN_OR_VERB]",
    closing="[COMMA AND STOP CLOSE SUCH_AS]",
    opener="""[DETERMINER QUANTIFIER ADJECTIVE POSSESSIVE PREPOSITION OF SUCH_AS AS LIKE
        FOR_EXAMPLE INCLUDING ESPECIALLY OTHER]""",
)
# Each rule decides a word that is a noun or a verb by its neighbours. They apply in order.
_CONTEXT = [
    (_grammar(rule), decision)
    for rule, decision in (
        (  # cats chase the
            """[NOUN_OR_VERB VERB_OR_NOUN PLURAL_OR_VERB VERB_OR_PLURAL]
            (?<= noun . | plural . | [NAME PRONOUN SUBORDINATOR ADVERB TO] . )
            (?=[DETERMINER QUANTIFIER PRONOUN])""",
            tag.VERB,
        ),
        (  # dogs bark at; it flies; to fly
            """[NOUN_OR_VERB VERB_OR_NOUN] (?<= plural . | PRONOUN . ) (?!closing)
            | [PLURAL_OR_VERB VERB_OR_PLURAL] (?<= PRONOUN . ) | VERB_OR_NOUN (?<= TO . )""",
            tag.VERB,
        ),
        (  # a bear
            """VERB_OR_NOUN (?: (?<= opener . )
              | (?=closing) (?<! [ADVERB VERB] . | plural . ) (?<! NAME NAME . )
              | (?<= [COMMA AND] . ) (?= plural | NOUN ) )""",
            tag.NOUN,
        ),
        (  # lions and bears
            """VERB_OR_PLURAL (?: (?<= opener . | [NUMBER SUCH] . )
              | (?= closing | [INCLUDING VERB OF] ) | (?<= plural [COMMA AND] . ) )""",
            tag.PLURAL,
        ),
    )
]
# A sentence needs a verb. With none so far, the first of these that matches ends at it.
_LIKELY_VERBS = [
    _grammar(rule)
    for rule in (
        "plural NOUN_OR_VERB",
        # "Lupus causes signs such as", and not "fever and joint pain"
        """^ DETERMINER? ADJECTIVE? (?: noun | NAME ){1,3} PLURAL_OR_VERB
        (?= ADJECTIVE? noun? plural )""",
        """AND DETERMINER? ADJECTIVE? (?: noun | [NAME ADJECTIVE] ) NOUN_OR_VERB
        (?! [NOUN PLURAL]? STOP $ ) | AND NAME NOUN_OR_VERB""",
        "SUCH_AS NAME{1,3} NOUN_OR_VERB (?= (?: noun | plural ) STOP $ )",
        "(?: noun | NAME ) NOUN_OR_VERB (?= STOP $ )",
        "^ NOUN_OR_VERB (?= ADJECTIVE? noun? plural )",  # "Use metals such as"
    )
]
_COMMONEST = str.maketrans(
    tag.NOUN_OR_VERB + tag.PLURAL_OR_VERB + tag.VERB_OR_NOUN + tag.VERB_OR_PLURAL,
    tag.NOUN + tag.PLURAL + tag.VERB + tag.VERB,
)
_HAS_VERB = _grammar("[VERB VERB_OR_NOUN VERB_OR_PLURAL PARTICIPLE INCLUDE]")
_EXAMPLES_FOLLOW = _grammar("COMMA? [SUCH_AS FOR_EXAMPLE]")
_COMMON_FOLLOWS = _grammar("COMMA? [INCLUDING ESPECIALLY LIKE INCLUDE] | noun")
_NAME_AND_NOUNS = _grammar("NAME [NOUN PLURAL ADJECTIVE]+")
_ADJECTIVE_ENDINGS = ("al", "ic", "ous", "ive", "ble", "ish", "less")
_LATIN = ("us", "a", "um", "is", "i", "ae", "ens", "ans", "or", "ex")
# Endings of common nouns, which tell them from names where the lexicon has neither.
_COMMON_NOUN = re.compile(
    r"...(?:ase|sis|tion|ism|ity|logy|cyte|some|phyte|[^aeiou]ide|itis|ment|ness|phy|[a-z]ing)$"
)
_PLURAL_NOUN = re.compile(r"(?:[bcdgmprt]|ate|ite|ile|ode|ore|ase|yte|ome|ide|oan)s$")


def is_function_word(word: str) -> bool:
    return word in _CLOSED


def tokenize(sentence: str) -> list[str]:
    """The tokens, less quotation marks and asides without a cue. A quoted title is one token."""
    if not sentence.isascii():
        for mark, plain in _MARKS:
            sentence = sentence.replace(mark, plain)
    if "not limited" in sentence:
        sentence = _UNLIMITED.sub("", sentence)
    if "(" in sentence or "[" in sentence:
        asides = _ASIDE if "[" in sentence else _ROUND_ASIDE
        sentence = asides.sub(lambda aside: aside[0] if cue_places(aside[0]) else "", sentence)
    if '"' in sentence:
        # American usage puts a list's commas inside the quotation marks.
        is_paired = sentence.count('"') % 2 == 0
        sentence = sentence.replace(',"', '",') if is_paired else sentence.replace('"', "")
    if BULLET not in sentence:
        return _tokens(sentence)
    opening, *items = sentence.split(f" {BULLET} ")
    tokens = _tokens(opening.removesuffix(":"))
    for rank, item in enumerate(items):
        tokens += ["," if rank else BULLET, *_tokens(item)]
    return tokens


def _tokens(text: str) -> list[str]:
    tokens = _find_tokens(text)
    if tokens and _is_common(tokens):
        tokens[0] = tokens[0].lower()
    return tokens


def _is_common(tokens: list[str]) -> bool:
    """Whether the first token has its capital only because it is first."""
    word, lower = tokens[0], tokens[0].lower()
    if word[1:] != lower[1:]:
        return False
    if lower in _CLOSED:
        return True
    penn, nouns = lexicon.penn_tags(), lexicon.lemmas("noun")
    following = tokens[1] if len(tokens) > 1 else "."
    if following[0].isupper():
        return penn.get(word, "NNP") != "NNP" and _word_classes([lower]) not in _NOUNS
    if lower not in penn and lower not in nouns:
        return word not in penn and _looks_common(lower, following)
    mark, marks = _word_classes([lower]), _word_classes(tokens[1:3])
    if mark in _PLURALS:
        return following not in ("is", "was")
    if mark not in _NOUNS or penn.get(word) != "NNP" or lower in COLLECTIVES:
        return True
    # The lexicon has many a noun as a name too (Fish, Carbon), but a name has no examples.
    if _EXAMPLES_FOLLOW.match(marks):
        return True
    return word not in nouns and bool(_COMMON_FOLLOWS.match(marks) or _COMMON_NOUN.search(lower))


def _looks_common(word: str, following: str) -> bool:
    """Whether a word that the lexicon lacks is no name, by its ending and the word after it."""
    mark = _word_classes([following])
    if word.endswith(_ADJECTIVE_ENDINGS):
        return mark in _NOUNS + _PLURALS
    if lexicon.singular(word) == word or following == "is":
        return bool(_COMMON_NOUN.search(word))
    has_plural_verb = following == "are" or mark in (tag.NOUN_OR_VERB, tag.VERB_OR_NOUN)
    return has_plural_verb or not word.endswith("s") or bool(_PLURAL_NOUN.search(word))


def _classify(word: str) -> str:
    if word in _CLOSED:
        return _CLOSED[word]
    if word[0] == '"':
        return tag.NAME
    if not word[0].isalnum():
        return tag.STOP
    if word[0].isdigit():
        has_letter = re.search(r"[^\W\d]", word) and not word.endswith("0s")
        return tag.ADJECTIVE if has_letter else tag.NUMBER
    if not word.islower():
        is_plural = word.endswith("s") and word[:-1].isupper() and len(word) > 2  # CPUs
        return tag.PLURAL if is_plural else tag.NAME
    return _open_class(word)


def _open_class(word: str) -> str:
    mark = _PENN.get(lexicon.penn_tags().get(word, ""))
    if mark in (tag.ADJECTIVE, tag.ADVERB, tag.ING) or (
        mark == tag.PARTICIPLE and word.endswith(("ed", "en", "wn"))
    ):
        return mark
    is_noun, is_verb = word in lexicon.lemmas("noun"), word in lexicon.lemmas("verb")
    is_plural = lexicon.singular(word) != word
    if mark is None and "-" in word.strip("-"):
        if is_plural:
            return tag.PLURAL
        return (
            tag.NOUN if _classify(word.rpartition("-")[2]) in _NOUNS + tag.NAME else tag.ADJECTIVE
        )
    if mark is None and not is_noun:
        if word.endswith(("ly", "ed", "ing")):
            return {"y": tag.ADVERB, "d": tag.PARTICIPLE, "g": tag.ING}[word[-1]]
        if word.endswith(_ADJECTIVE_ENDINGS):
            return tag.ADJECTIVE
        if is_verb:
            return tag.VERB
    if mark in (None, tag.NOUN, tag.PLURAL, tag.NAME):
        if is_plural or mark == tag.PLURAL:
            return tag.PLURAL_OR_VERB if is_verb else tag.PLURAL
        return tag.NOUN_OR_VERB if is_verb else tag.NOUN
    if is_noun and (mark == tag.VERB or (mark == tag.PARTICIPLE and len(word) > 3)):
        return tag.VERB_OR_PLURAL if is_plural else tag.VERB_OR_NOUN
    return str(mark)


_word_classes = WordClasses(_classify)


def _with_species(tokens: list[str], tags: str) -> str:
    """The tags with a Latin epithet as part of its name: Staphylococcus aureus, E. coli."""
    marks = bytearray(tags, "ascii")
    for match in _NAME_AND_NOUNS.finditer(tags):
        for place in range(match.start() + 1, match.end()):
            word = tokens[place]
            if not word.endswith(_LATIN) or lexicon.singular(word) in lexicon.lemmas("noun"):
                break
            marks[place] = ord(tag.NAME)
    return marks.decode()


def lexicon_tags(sentences: list[list[str]]) -> list[str]:
    """The rules run once over all the tags, which have a sentence on each line."""
    words: list[str] = []
    for tokens in sentences:
        words += tokens
        words.append("\n")
    tags = _with_species(words, _word_classes(words))
    for rule, decision in _CONTEXT:
        tags = rule.sub(decision, tags)
    tags = "\n".join(map(_with_verb, sentences, tags.split("\n")))
    return tags.translate(_COMMONEST).splitlines()


def _with_verb(tokens: list[str], tags: str) -> str:
    if tokens[-1] == "." and not _HAS_VERB.search(tags):
        for rule in _LIKELY_VERBS:
            if verb := rule.search(tags):
                return tags[: verb.end() - 1] + tag.VERB + tags[verb.end() :]
    return tags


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

    def spacy_tags(tokens: list[str]) -> str:
        tagged = pipeline(Doc(pipeline.vocab, words=tokens))
        tags = "".join(
            _PENN.get(token.tag_, tag.STOP).replace(tag.NAME, tag.NOUN) if mark in _OPEN else mark
            for token, mark in zip(tagged, _word_classes(tokens), strict=True)
        )
        return _with_species(tokens, tags)

    return lambda sentences: list(map(spacy_tags, sentences))
