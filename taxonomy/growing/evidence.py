"""All that the text states, accepted or not, as arrays with a row for each sighting."""

from __future__ import annotations

from array import array
from typing import NamedTuple

import numpy as np

from colloc_fast.common.console import progress_bar
from taxonomy.growing.arrays import Floats, Ints
from taxonomy.scoring.relations import BATCH, Relations
from taxonomy.scoring.weights import weight


class Stated(NamedTuple):
    words: list[str]  # the hyponyms' keys
    phrases: list[str]  # the hypernyms, as spelt
    word: Ints
    phrase: Ints
    sentence: Ints
    source: Ints
    has_capital: Ints
    weight: Floats


def read_stated(relations: Relations, progress: bool) -> Stated:
    keys = relations.store.hyponym_keys()
    phrases: dict[str, int] = {}
    cells, weights = array("q"), array("d")
    with progress_bar("Reading", total=len(keys), unit="word", show=progress) as advance:
        for start in range(0, len(keys), BATCH):
            some = keys[start : start + BATCH]
            for word, sightings in enumerate(relations.method.sightings(some), start):
                # A sentence counts once, however many documents have it.
                for s in {(s.head, s.sentence): s for s in sightings}.values():
                    phrase = phrases.setdefault(s.hypernym, len(phrases))
                    cells.extend((word, phrase, s.sentence, s.source, not s.hyponym.islower()))
                    weights.append(weight(s))
            advance(len(some))
    columns = np.array(cells, np.int64).reshape(-1, 5).T.copy()
    return Stated._make([keys, list(phrases), *columns, np.array(weights)])
