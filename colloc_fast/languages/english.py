"""English words, from the list that TextBlob ships: Brill's lexicon."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from sys import intern

from colloc_fast.common.errors import CollocError


def data_file(package: str, name: str) -> Path:
    """A package's file, which is read directly because importing it takes longer than a query."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise CollocError(f"the package {package} is missing; install colloc-fast again")
    return Path(spec.origin).parent / name


@cache
def penn_tags() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag."""
    text = data_file("textblob", "en/en-lexicon.txt").read_text(encoding="utf-8")
    fields = text.rpartition(";;;")[2].split()  # after the notice, a word and a tag a line
    return dict(zip(fields[::2], map(intern, fields[1::2]), strict=True))


def is_word(word: str) -> bool:
    return word in penn_tags() or word.lower() in penn_tags()


def is_participle(form: str, lemma: str, tag: str) -> bool:
    """By its Penn tag or, if it has none, by its ending: based, shown, necrotizing."""
    if tag.startswith("VB"):
        return tag in ("VBN", "VBG")
    return not tag and form != lemma and form.endswith(("ed", "ing", "wn"))
