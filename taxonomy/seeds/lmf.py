"""The nouns of a wordnet in WN-LMF, the Global WordNet Association's XML."""

from __future__ import annotations

import shutil
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import PathName, input_name, open_text
from taxonomy.seeds.model import Concept, Seed

# wn takes only these very lines before the root. The latest version includes the earlier ones.
_PROLOG = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">\n'
)
_OPENING = 1 << 15  # characters


def read(path: PathName) -> Seed:
    name, lexicons = input_name(path), _lexicons(path)
    synsets = [synset for lexicon in lexicons for synset in lexicon.get("synsets", ())]
    senses = [
        (entry["lemma"]["writtenForm"], sense["synset"], (sense["id"], entry["id"]))
        for lexicon in lexicons
        for entry in lexicon.get("entries", ())
        if entry.get("lemma", {}).get("partOfSpeech") == "n"
        for sense in entry.get("senses", ())
    ]
    terms: dict[str, dict[str, str]] = {synset["id"]: {} for synset in synsets}
    for term, id, members in senses:
        if id not in terms:
            raise InputError(
                f"{name}: the sense {members[0]} is of {id}, but no synset has that id"
            )
        terms[id].update(dict.fromkeys(members, term))
    nouns = [s for s in synsets if terms[s["id"]] or s.get("partOfSpeech") == "n"]

    # A file may give a link from either end.
    parents: dict[str, dict[str, str]] = defaultdict(dict)
    for synset in nouns:
        for relation in synset.get("relations", ()):
            kind = relation["relType"]
            if kind in ("hypernym", "instance_hypernym"):
                parents[synset["id"]][relation["target"]] = kind
            elif kind in ("hyponym", "instance_hyponym"):
                parents[relation["target"]].setdefault(synset["id"], kind)

    def concept(synset: Any) -> Concept:
        id = synset["id"]
        ordered = filter(None, map(terms[id].get, [*synset.get("members", ()), *terms[id]]))
        return Concept(
            id,
            list(dict.fromkeys(ordered)) or [id],
            list(parents[id]),
            f"{name}, synset {id}",
            next((definition["text"] for definition in synset.get("definitions", ())), ""),
            any(kind.startswith("instance") for kind in parents[id].values()),
        )

    return Seed(name, map(concept, nouns), (sense[:2] for sense in senses))


def _lexicons(path: PathName) -> list[Any]:
    from wn import lmf

    with TemporaryDirectory() as folder:  # wn reads only a plain file in UTF-8
        plain = Path(folder, "seed.xml")
        with open_text(path) as text, plain.open("w", encoding="utf-8") as copy:
            own, root, rest = text.read(_OPENING).partition("<LexicalResource")
            padding = "\n" * (own.count("\n") - 2)  # so that a message names the right line
            copy.write(_PROLOG + padding + root + rest)
            shutil.copyfileobj(text, copy)
        try:
            return list(lmf.load(plain, progress_handler=None)["lexicons"])
        except (lmf.LMFError, AssertionError, KeyError, ValueError) as error:
            cause = str(error.__cause__ or error) or "an element lacks a required attribute"
            raise InputError(
                f"{input_name(path)}: not valid WN-LMF ({cause}); mend it, or export it again"
            ) from None
