"""The nouns in WordNet's own files, as wndb(5) describes them. An id is like 02084071-n.

NLTK's reader needs the file `lexnames`, which Debian's folder lacks.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import find_inputs, input_name, open_text
from taxonomy.seeds.model import Concept, Seed

_Record = TypeVar("_Record")
_DATA, _INDEX = "data.noun", "index.noun"


def is_noun_file(path: str) -> bool:
    return os.path.basename(path) in (_DATA, _INDEX)


def read(folder: str) -> Seed:
    paths = [path for path in find_inputs(folder) if os.path.basename(path) == _DATA]
    if len(paths) != 1:
        raise InputError(
            f"{input_name(folder)} holds {'more than one' if paths else 'no'} {_DATA}; "
            "name the folder of one WordNet, or a file"
        )
    concepts = list(_records(paths[0], _synset))
    ids = {concept.id for concept in concepts}

    def senses(line: str, place: str) -> list[tuple[str, str]]:
        word, _, count, *rest = line.split()
        own = [f"{offset}-n" for offset in rest[-int(count) :]]
        if not ids.issuperset(own):
            raise InputError(f"{place}: {_DATA} lacks a sense of {word}; install WordNet again")
        return [(word.replace("_", " "), id) for id in own]

    index = _records(paths[0].removesuffix(_DATA) + _INDEX, senses)
    return Seed(input_name(folder), concepts, (sense for word in index for sense in word))


def _records(path: str, parse: Callable[[str, str], _Record]) -> Iterator[_Record]:
    name = input_name(path)
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if not line[0].isspace():  # the licence is indented
                try:
                    yield parse(line, f"{name}:{number}")
                except (ValueError, IndexError):
                    raise InputError(
                        f"{name}:{number}: not a line of WordNet's; install WordNet again"
                    ) from None


def _synset(line: str, place: str) -> Concept:
    record, gloss = line.split("|", 1)
    offset, _, _, count, *rest = record.split()
    size = 2 * int(count, 16)
    pointers = rest[size + 1 :]
    if not size or len(pointers) != 4 * int(rest[size]):
        raise ValueError
    kinds = pointers[::4]
    parents = [f"{to}-n" for kind, to in zip(kinds, pointers[1::4], strict=True) if kind[0] == "@"]
    labels = [word.replace("_", " ") for word in rest[:size:2]]
    return Concept(f"{offset}-n", labels, parents, place, gloss.strip(), "@i" in kinds)
