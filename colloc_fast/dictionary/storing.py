"""What an index keeps besides its corpus, so that no look-up has to search all of that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from colloc_fast.common.console import note, warn
from colloc_fast.common.errors import argument
from colloc_fast.common.memory import uncollected
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus.columns import ENTRY_COLUMNS, SPELLINGS, TEXT_COLUMNS, Strings
from colloc_fast.corpus.index.extras import SOUGHT, Kept, flattened
from colloc_fast.corpus.index.writing import Extras
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.compilation import DEFAULTS, EXAMPLES, STORED, Compilation
from colloc_fast.dictionary.model import threshold_remark
from colloc_fast.dictionary.packing import packed_entries, packed_formulas
from colloc_fast.search.counting import IN_COMPOUNDS
from colloc_fast.search.figures import folds_to_keep
from colloc_fast.search.words import SPELT, other_spellings_of
from colloc_fast.sketching.pairs import has_pairs
from colloc_fast.sketching.storing import Change, extras_to_store

NODES_PER_USE = 1_500_000  # in a large index's threshold, so that its dictionary stops growing


def stages(jobs: int, folder: Path | None, change: Change | None = None) -> list[Extras]:
    """Each frees its memory for the next. Temporary files go in `folder`.

    After a small `change`, what has to be mined or worded from the whole corpus is left out.
    """

    def sketches(index: Corpus, jobs: int) -> Kept:
        return extras_to_store(index, jobs, folder, change)

    def run(stage: Callable[[Corpus, int], Kept], index: Corpus) -> Kept:
        is_whole = index.reading.left_out.isdisjoint(ENTRY_COLUMNS)
        is_fit = is_whole and has_pairs(index) and (stage is sketches or index.has(*TEXT_COLUMNS))
        return stage(index, jobs) if is_fit else {}

    slow = [] if change else [_formulas, _phrases, _entries]
    return [partial(run, own) for own in [sketches, _words, *slow]]


def _words(index: Corpus, jobs: int) -> Kept:
    made = _compilation(index, jobs)
    if remark := threshold_remark(made.settings.min_count):
        note(remark)
    tables = {"words": made.index.to_keep(), "verbs": _counts(made.phrasal_uses)}
    tables |= {name: folds_to_keep(table) for name, table in made.folds.items()}
    kept: dict[str, Any] = {STORED: np.array([made.settings.min_count])}
    for name, table in tables.items():
        kept |= flattened(f"{STORED}.{name}", table)
    for name, spelling in SPELLINGS.items():
        if spelling in index.columns:
            kept |= flattened(SPELT + name, other_spellings_of(index, name))
    return kept


def _formulas(index: Corpus, jobs: int) -> Kept:
    return {f"{STORED}.formulas": packed_formulas(_compilation(index, jobs).formulas)}


def _phrases(index: Corpus, jobs: int) -> Kept:
    if inventory := _compilation(index, jobs).modest_inventory:
        return flattened(f"{STORED}.inventory", inventory.columns)
    warn(
        "the corpus has too many frequent patterns to keep, as happens when sentences follow "
        "a template, so each entry will be mined when it is looked up. "
        f"{argument('dedupe_near', True)} drops such sentences"
    )
    return {}


@uncollected()
def _entries(index: Corpus, jobs: int) -> Kept:
    if not (made := _compilation(index, jobs)).stored_inventory:
        return {}
    await_uses = meanwhile(partial(made.in_compounds, list(made.whole)), jobs)
    kept = flattened(f"{STORED}.entries", packed_entries(made.whole, jobs))
    return {**kept, **flattened(IN_COMPOUNDS, _counts(await_uses()))}


def _compilation(index: Corpus, jobs: int) -> Compilation:
    least = max(DEFAULTS.min_count, index.node_count // NODES_PER_USE)
    return Compilation(index, replace(DEFAULTS, min_count=least), "lemma", EXAMPLES, jobs)


def _counts(uses: Mapping[str, int]) -> Kept:
    return {SOUGHT: Strings.of(uses), "uses": np.array([*uses.values()], np.int64)}
