"""English word classes and singulars, from the word lists of two libraries.

TextBlob ships Brill's lexicon, which has each word's commonest tag. LemmInflect's table says
which words can be nouns or verbs at all, and has their lemmas. The files are read directly,
because importing either package takes longer than a whole query.
"""

from __future__ import annotations

import gzip
import re
from functools import cache, lru_cache

from colloc_fast.languages.english import data_file
from colloc_fast.languages.english import penn_tags as penn_tags

# Endings of words that the table lacks. Those in -ss, -us, -is and -ics are singular.
_PLURAL_ENDINGS = (
    ("viruses", "virus"),
    ("ies", "y"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("ches", "ch"),
    ("xes", "x"),
)
# Latin and Greek ones, each long enough to leave singulars such as "ravioli" and "hypoxia" alone.
_CLASSICAL_ENDINGS = [
    (re.compile(plural + "$"), ending)
    for plural, ending in (
        ("(?<=[^g])ae", "a"),
        ("(?:(?<=chondri)|(?<=hedr)|(?<=tax)|(?<=zo))a", "on"),
        ("(?<=[oes]ma)ta", ""),
        (
            "(?:(?<=angi|podi|celi|enni|zobi|cyti|cili)|(?<=idi)|(?<=[oh].goni|.ogoni|.theli|acteri))a",
            "um",
        ),
        ("(?:(?<=eol|cul|rul|occ|omb|ulc|gyr|asc|isc|cle)|(?<=vill|cill|hall|obil))i", "us"),
        ("(?:(?<=phys|.lys|thes|onos|smos|omos|hros))es", "is"),
        ("(?<=hero)es", ""),
    )
]
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics", "'s")


@cache
def _lemma_table() -> str:
    packed = data_file("lemminflect", "resources/lemma_lu.csv.gz").read_bytes()
    return gzip.decompress(packed).decode()


@cache
def lemmas(word_class: str) -> dict[str, str]:
    """Each form of a "noun" or a "verb", with its lemmas, which slashes divide."""
    return dict(re.findall(rf"\n([^,]+),{word_class},(.+)", _lemma_table()))


@lru_cache(maxsize=1 << 15)
def singular(noun: str) -> str:
    """The singular of a noun, in the same letter case; a singular comes back unchanged."""
    stem, hyphen, word = noun.rpartition("-")
    if word[:-1].isupper() and len(word) > 2:  # CPUs
        return noun.removesuffix("s")
    lower = word.lower()
    lemma = _lower_singular(lower)
    if lemma == lower or word.isupper():
        return noun
    return stem + hyphen + (word[0] + lemma[1:] if word[0].isupper() else lemma)


def _lower_singular(word: str) -> str:
    if word == "people":  # the table has it as the singular of "peoples"
        return "person"
    if known := lemmas("noun").get(word):
        choices = known.lower().split("/")
        # The table has these as words of their own too, and after colon and mechanic.
        if word in choices and (word.endswith("ics") or penn_tags().get(word) in ("NN", "JJ")):
            return word
        # The table puts "leave" before "leaf".
        return next((lemma for lemma in choices if lemma.endswith(("f", "fe"))), choices[0])
    for classical, ending in _CLASSICAL_ENDINGS if word.endswith(("a", "ae", "i", "es")) else ():
        if plural_ending := classical.search(word, len(word) - 2):
            return word[: plural_ending.start()] + ending
    if len(word) < 4 or not word.endswith("s") or word.endswith(_SINGULAR_ENDINGS):
        return word
    for plural, ending in _PLURAL_ENDINGS:
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    return word[:-1]


def plurals(noun: str) -> list[str]:
    """The plurals in use (indexes, indices) or, for a word that the lexicon lacks, the regular."""
    lower = noun.lower()
    if not lower[-1].isalpha() or singular(lower) != lower:
        return [noun]
    if known := _plurals().get(lower):
        return [noun[0] + form[1:] for form in known]
    if lower.endswith("y") and lower[-2:-1] not in "aeiou":
        return [noun[:-1] + "ies"]
    return [noun + ("es" if lower.endswith(("s", "x", "z", "ch", "sh")) else "s")]


@cache
def _plurals() -> dict[str, list[str]]:
    """The extractor's own lemmas turned round, so that it reads each plural back as its noun."""
    forms: dict[str, list[str]] = {}
    for form in sorted(lemmas("noun").keys() & penn_tags().keys()):
        if singular(form) != form:
            forms.setdefault(singular(form), []).append(form)
    return forms


def irregular_plurals(nouns: set[str]) -> list[tuple[str, str]]:
    """The nouns' plurals that are more than an added "s", each with its singular."""
    forms = ((form, singular(form)) for form in lemmas("noun") if form.islower())
    return [
        (form, noun) for form, noun in forms if noun in nouns and form not in (noun, noun + "s")
    ]
