"""Terms: how a noun phrase is written down, and the key that its spellings share."""

from __future__ import annotations

import re
import unicodedata

from taxonomy.extraction.english.lexicon import penn_tags, singular

_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = frozenset(("&", "and", "the", "de", "von", "van"))  # these bind both their neighbours


def term_key(term: str) -> str:
    """What identifies a term. Case, accents and full stops play no part: U.S. is US."""
    if not term.isascii():
        term = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", term)))
    return term.casefold().replace(".", "").replace(" & ", " and ")


def _head_place(words: list[str]) -> int:
    if "of" in words[1:]:
        return words.index("of", 1) - 1
    return len(words) - 1


def head(term: str) -> str:
    """The head noun of a term or key: bird, in "sea bird" and in "bird of prey"."""
    return term.partition(" of ")[0].rpartition(" ")[2]


def broader(term: str) -> list[str]:
    """The keys of the classes that a term's own words put it in, nearest first.

    A small sea bird is a sea bird and a bird. A name or a compound noun is not cut, so a Third
    World nation is no "World nation", and an amino acid sequence no "acid sequence".
    """
    core, of, _ = term.partition(" of ")
    words = core.split(" ")
    last = len(words) - 1
    cuts = [0] * bool(of) + [
        cut for cut in range(1, last + 1) if cut == last or _may_cut(words[cut - 1], words[cut])
    ]
    return [term_key(" ".join(words[cut:])) for cut in cuts]


def endings(key: str) -> list[str]:
    """As `broader`, but cut anywhere: for when the classes are known, as in a user's glossary."""
    core, of, _ = key.partition(" of ")
    words = core.split(" ")
    return [" ".join(words[first:]) for first in range(0 if of else 1, len(words))]


def _may_cut(before: str, after: str) -> bool:
    """Whether a class begins between two modifiers."""
    if not _PLAIN.isdisjoint((before, after)):
        return False
    tags = penn_tags()
    if not before.islower():
        return after.islower() or tags.get(after) == "JJ"  # South American, but Third World
    return tags.get(before) in ("JJ", "JJR", "JJS", "VBN") and not before.endswith("o")


def is_under(hypernym: str, key: str) -> bool:
    """Whether the hypernym, as spelt, is the term with this key or a narrower one by its words."""
    own = term_key(hypernym)
    return own == key or (own.endswith(f" {key}") and (" " not in key or key in broader(hypernym)))


def spelt_as(hypernym: str, key: str) -> str:
    """The part of a hypernym's spelling that makes up the key, which it is under."""
    return " ".join(hypernym.split(" ")[-1 - key.count(" ") :])


def halves(key: str) -> tuple[str, str] | None:
    """The two terms that a joined one may really be: Trinidad and Tobago."""
    first, joint, second = key.partition(" and ")
    return (first, second.removeprefix("the ")) if joint else None


def is_name(term: str) -> bool:
    """Whether the term, as spelt, names one thing and no class."""
    return not head(term).islower()


def query_keys(word: str) -> list[str]:
    """The keys that a word typed by a user may mean: as it stands, then in the singular."""
    words = word.encode(errors="replace").decode().replace("’", "'").lower().split()
    if len(words) > 1 and words[0] == "the":  # the Netherlands, but The Who
        return [*query_keys(" ".join(words[1:])), term_key(" ".join(words))]
    if not words:
        return []
    noun = _head_place(words)
    forms = (words[noun], singular(words[noun]), words[noun].removesuffix("s"))
    keys = (term_key(" ".join([*words[:noun], form, *words[noun + 1 :]])) for form in forms)
    return list(dict.fromkeys(keys))


def label_keys(label: str) -> list[str]:
    """The key of a thesaurus's label, then that of "Cells (biology)" as a text has it: cell."""
    key = term_key(" ".join(label.replace("’", "'").replace("_", " ").split()))
    bare = key.partition(" (")[0]
    noun = head(bare)
    if singular(noun) == noun:
        return [key] if bare == key else [key, bare]
    core, of, rest = bare.partition(" of ")
    return list(dict.fromkeys([key, bare, core.removesuffix(noun) + singular(noun) + of + rest]))
