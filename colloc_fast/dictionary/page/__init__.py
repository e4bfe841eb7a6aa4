"""The dictionary as an HTML page."""

from __future__ import annotations

import json
import math
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from colloc_fast.common.arrays import distinct
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus.index.extras import SOUGHT
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.compilation import Compilation
from colloc_fast.dictionary.entry import Entry, Row
from colloc_fast.dictionary.lookup import MOST_OVERLAPPING, SPELLING_RULES, WordIndex, row_keys
from colloc_fast.dictionary.lookup import keys as keys_of
from colloc_fast.languages.japanese import KANA
from colloc_fast.mining.settings import Settings
from colloc_fast.page import write_page
from colloc_fast.search.readings import by_reading
from colloc_fast.search.words import UNWRITTEN, meant, other_spellings_of

VARIANTS = 6  # the others are summed up

_HERE = Path(__file__).parent


def write_dictionary(
    output: Path,
    title: str,
    entries: Iterable[Entry],
    rows: list[Row],
    made: Compilation,
    settings: Settings,
    jobs: int,
) -> None:
    """dictionary.js names the fields of the arrays."""
    corpus, index = made.corpus, made.index
    entries, listed_count = list(entries), len(rows)
    # An entry may have a row that reads like a commoner one of another word.
    queries = {row.query for row in rows}
    others = {
        row.query: row for entry in entries for row in entry.rows() if row.query not in queries
    }
    rows = [*rows, *others.values()]
    words = {entry.word: number for number, entry in enumerate(entries)}
    await_in_all = meanwhile(lambda: made.in_compounds(list(words)), jobs)
    details = _packed(list(map(_details, rows)), jobs)
    numbers = {row.query: number for number, row in enumerate(rows)}
    keys = _other_keys(index, corpus, [word for word in words if word not in index.ids])
    listing, is_lemma = index.words, index.has_lemmas
    packed_words = _packed(
        {
            "keys": listing.keys.tolist(),
            "sizes": np.diff(listing.starts).tolist(),
            "places": listing.places.tolist(),
            "numbers": list(map(words.get, index.labels)),
            "lemmas": index.keys.tolist() if is_lemma else None,
            "others": [(own, words.get(word)) for own, word in keys],
        },
        jobs,
    )
    names = list({label for row in rows for label in row.labels})
    labels = dict(zip(names, keys_of(names), strict=True))
    headings = [
        (
            row.text,
            row.uses,
            row.documents,
            row.headword,
            row.relation,
            *_scores(row),
            *keys,
            [labels[label] for label in row.labels],
        )
        for row, keys in zip(rows, row_keys(rows), strict=True)
    ]
    packed_rows, in_all = _packed(headings, jobs), await_in_all()
    contents = {
        "rules": [(UNWRITTEN, ""), *SPELLING_RULES],
        "listed": listed_count,
        "mostOverlapping": MOST_OVERLAPPING,
        "entries": [_entry(entry, in_all.get(entry.word, 0), numbers, words) for entry in entries],
    }
    parts = {"contents": _packed(contents, 1), "rows": packed_rows, "words": packed_words}
    kana = KANA.search("".join(row.text for row in rows[:1000]))
    write_page(
        output,
        _HERE / "dictionary.html",
        {name: wait() for name, wait in (parts | {"details": details}).items()},
        [_HERE / "entry"],
        title=title,
        language="ja" if kana else language_of(corpus).code,
        corpus=made.view,
        documents=len(distinct(corpus.documents)),
        settings=settings,
    )


def _other_keys(index: WordIndex, corpus: Corpus, verbs: list[str]) -> list[tuple[str, str]]:
    """Those of phrasal verbs and of compounds' parts, each with a word. And what `meanings` also
    knows: every spelling of a lemma and, if nothing is spelt so, its reading."""
    found = list(zip(keys_of(verbs), verbs, strict=True))
    found += ((part, word) for part, words in index.compounds.items() for word in words)
    if not index.has_lemmas:
        return found
    if "spelling" in corpus.columns:
        kept = other_spellings_of(corpus, "lemma")
        names = [
            label.rpartition("\t")[2] for label in corpus.values("spelling").take(kept["labels"])
        ]
        own = [at for at, name in enumerate(names) if name in index.ids]
        found += zip(keys_of(kept[SOUGHT].take(own)), (names[at] for at in own), strict=True)
    readings = by_reading(corpus, index.labels)
    spelt = {word for c in ("form", "lemma") if readings for word in meant(corpus, c, readings)}
    for reading in sorted(readings.keys() - spelt):
        best = sorted(readings[reading], key=lambda w: (-index.frequencies[index.ids[w]], w))
        found += ((reading, word) for word in best)
    return found


def _packed(data: object, jobs: int) -> Callable[[], str]:
    """zlib lets other threads run, so one part is compressed while the next is made."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    return meanwhile(lambda: b64encode(zlib.compress(text.encode(), 1)).decode(), jobs)


def _rounded(score: float) -> float | None:
    return None if math.isnan(score) else round(score, 4)


def _scores(row: Row) -> tuple[float | None, ...]:
    salience = row.collocation.salience if row.collocation else math.nan
    return _rounded(row.log_dice), _rounded(salience)


def _details(row: Row) -> object:
    slots = [(text, [filler[:2] for filler in fillers]) for text, fillers in row.slots]
    examples = [(example.source, *example.parts) for example in row.examples]
    return row.variants[:VARIANTS], slots, examples, row.words, row.note


def _entry(
    entry: Entry, in_all: int, numbers: Mapping[str, int], words: Mapping[str, int]
) -> object:
    def listed(row: Row) -> object:
        longer = [numbers[other.query] for other in row.longer]
        return numbers[row.query], row.collocate, _rounded(row.log_dice), longer

    return (
        entry.word,
        entry.uses,
        round(entry.per_million, 1),
        [form[:2] for form in entry.forms],
        [word for word in entry.see_also if word in words],
        [(name, list(map(listed, rows))) for name, rows in entry.relations.items()],
        in_all if in_all > entry.uses else 0,
    )
