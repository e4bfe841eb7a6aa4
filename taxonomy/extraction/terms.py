"""Terms: how a noun phrase is written down, and the key that its spellings share."""

from __future__ import annotations

import re
import unicodedata

from taxonomy.extraction.lexicon import singular

_ACCENT = re.compile("[\u0300-\u036f]")


def term_key(term: str) -> str:
    """What identifies a term. Case, accents and full stops play no part: U.S. is US."""
    if not term.isascii():
        term = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", term)))
    return term.casefold().replace(".", "").replace(" & ", " and ")


def head(key: str) -> str:
    """A hypernym's head noun."""
    return key.rpartition(" ")[2]


def is_under(hypernym: str, key: str) -> bool:
    """Whether the hypernym, as spelt, is the term with this key or a compound of it."""
    return f" {term_key(hypernym)}".endswith(f" {key}")


def query_keys(word: str) -> list[str]:
    """The keys that a word typed by a user may mean: as it stands, then in the singular."""
    words = word.encode(errors="replace").decode().replace("’", "'").lower().split()
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if not words:
        return []
    noun = words.index("of", 1) - 1 if "of" in words[1:] else len(words) - 1
    forms = (words[noun], singular(words[noun]), words[noun].removesuffix("s"))
    keys = (term_key(" ".join([*words[:noun], form, *words[noun + 1 :]])) for form in forms)
    return list(dict.fromkeys(keys))
