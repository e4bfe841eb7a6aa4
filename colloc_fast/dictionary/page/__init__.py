"""The dictionary as an HTML page."""

from __future__ import annotations

import json
import math
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from colloc_fast.common.arrays import distinct
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.entry import Entry, Row
from colloc_fast.dictionary.lookup import MOST_OVERLAPPING, SPELLING_RULES, WordIndex, row_keys
from colloc_fast.dictionary.lookup import keys as keys_of
from colloc_fast.languages.japanese import KANA
from colloc_fast.mining.settings import Settings
from colloc_fast.page import write_page
from colloc_fast.search.figures import FIGURE
from colloc_fast.search.readings import by_reading
from colloc_fast.search.word_counts import uses_in_all
from colloc_fast.search.words import UNWRITTEN, meant

VARIANTS = 6  # the others are summed up

_HERE = Path(__file__).parent


def write_dictionary(
    output: Path,
    title: str,
    entries: Iterable[Entry],
    rows: list[Row],
    index: WordIndex,
    corpus: Corpus,
    settings: Settings,
    jobs: int,
) -> None:
    """dictionary.js names the fields of the arrays."""
    entries, listed_count = list(entries), len(rows)
    # An entry may have a row that reads like a commoner one of another word.
    queries = {row.query for row in rows}
    others = {
        row.query: row for entry in entries for row in entry.rows() if row.query not in queries
    }
    rows = [*rows, *others.values()]
    details = _packed(list(map(_details, rows)), jobs)
    numbers = {row.query: number for number, row in enumerate(rows)}
    words = {entry.word: number for number, entry in enumerate(entries)}
    keys = [
        (own, list(dict.fromkeys(words[word] for word in listed if word in words)))
        for own, listed in _words_by_key(index, corpus).items()
    ]
    verbs = [word for word in words if word not in index.ids]
    keys += [(key, [words[verb]]) for key, verb in zip(keys_of(verbs), verbs, strict=True)]
    in_all = _in_compounds(corpus, list(words))
    listed = [_entry(entry, in_all.get(entry.word, 0), numbers, words) for entry in entries]
    lemmas = index.lemmas()
    rules = [(UNWRITTEN, ""), *SPELLING_RULES]
    contents = {
        "rules": rules,
        "keys": keys,
        "listed": listed_count,
        "mostOverlapping": MOST_OVERLAPPING,
        "lemmas": lemmas,
        "entries": listed,
    }
    packed_contents = _packed(contents, jobs)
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
    kana = KANA.search("".join(row.text for row in rows[:1000]))
    write_page(
        output,
        _HERE / "dictionary.html",
        {"rows": _packed(headings, 1)(), "contents": packed_contents(), "details": details()},
        [_HERE / "entry"],
        title=title,
        language="ja" if kana else language_of(corpus).code,
        corpus=corpus,
        documents=len(distinct(corpus.documents)),
        settings=settings,
    )


def _words_by_key(index: WordIndex, corpus: Corpus) -> dict[str, list[str]]:
    """With what `meanings` also knows: every spelling of a lemma and, last, its reading."""
    found = dict(index.all_found)
    if corpus.label_kind != "lemma":
        return found
    for label in corpus.values("spelling") if "spelling" in corpus.columns else ():
        _, *names = label.split("\t")
        for own in keys_of(names[:2]) if names and names[-1] in index.ids else ():
            found[own] = [*found.get(own, ()), names[-1]]
    readings = by_reading(corpus, index.min_count)
    spelt = {word for c in ("form", "lemma") if readings for word in meant(corpus, c, readings)}
    for reading in sorted(readings.keys() - spelt):
        if listed := index.ids.keys() & corpus.vocabulary.take(readings[reading]):
            found[reading] = sorted(listed, key=lambda w: (-index.frequencies[index.ids[w]], w))
    return found


def _in_compounds(corpus: Corpus, words: list[str]) -> dict[str, int]:
    if (corpus.unit, corpus.label_kind) != ("bunsetsu", "lemma") or not corpus.has("token_form"):
        return {}
    words = [word for word in words if FIGURE not in word]
    return dict(zip(words, uses_in_all(corpus, words), strict=True))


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
