"""The dictionary as an HTML page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from colloc_fast.common.page import write_page
from colloc_fast.corpus.model import Corpus, Unit
from colloc_fast.languages.japanese import KANA, inflections
from colloc_fast.lexicon.entry import Entry
from colloc_fast.lexicon.frames import frame, headword_places
from colloc_fast.mining.settings import Settings

VARIANTS = 6  # the others are summed up
FORMS = 40  # of a lemma, for search


def write_dictionary(
    output: Path,
    title: str,
    entries: Sequence[Entry],
    forms: Mapping[str, Sequence[str]],
    corpus: Corpus,
    settings: Settings,
) -> None:
    headwords = _headwords(entries, forms, corpus.unit)
    kana = KANA.search("".join(entry.collocation.text for entry in entries))
    write_page(
        output,
        Path(__file__).with_name("dictionary.html"),
        {"entries": list(map(_entry, entries)), "headwords": headwords},
        title=title,
        language="ja" if corpus.unit == "bunsetsu" or kana else "",
        corpus=corpus,
        documents=len(set(corpus.documents.tolist())),
        settings=settings,
    )


def _entry(entry: Entry) -> dict[str, object]:
    row = entry.collocation._asdict()
    return {
        **{name: round(cell, 2) if isinstance(cell, float) else cell for name, cell in row.items()},
        "words": [(word.label, word.head, word.position, +word.is_content) for word in entry.words],
        "variants": entry.variants[:VARIANTS],
        "others": len(entry.variants[VARIANTS:]),
        "slots": entry.slots,
        "examples": [(example.parts(), example.source) for example in entry.examples],
    }


def _headwords(
    entries: Sequence[Entry], forms: Mapping[str, Sequence[str]], unit: Unit
) -> list[dict[str, object]]:
    """Each with its entries by frame; those with the most occurrences first."""
    frames: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    weights: Counter[str] = Counter()
    for number, entry in enumerate(entries):
        for place in headword_places(entry.words):
            label = entry.words[place].label
            frames[label][frame(entry.words, place, unit)].append(number)
            weights[label] += entry.collocation.count
    labels = [label for label, _ in weights.most_common()]
    bases = inflections(labels)
    return [
        {
            "text": label,
            "forms": forms[label][:FORMS],
            "bases": bases[label],
            "frames": list(frames[label].items()),
        }
        for label in labels
    ]
