"""UNOT against the FREQT baseline, as in section 4 of Takayama et al. (2014)."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from colloc_fast.collocations.ranked import DEFAULTS, Collocation, Collocations, mine
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.settings import Settings


@dataclass(frozen=True)
class Run:
    collocations: Collocations
    seconds: float

    @property
    def wordings(self) -> set[str]:
        return {row.text for row in self.collocations}


@dataclass(frozen=True)
class Comparison:
    """The collocations of one corpus with free word order (UNOT), and with fixed order (FREQT)."""

    unot: Run
    freqt: Run

    @property
    def shared(self) -> set[str]:
        """The wordings that both miners find."""
        return self.unot.wordings & self.freqt.wordings

    @property
    def only_unot(self) -> list[Collocation]:
        """The collocations whose wording FREQT lacks, best first."""
        baseline = self.freqt.wordings
        return [row for row in self.unot.collocations if row.text not in baseline]


def compare(
    corpus: Corpus,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Mine the corpus with each miner, whatever `settings.ordered` is."""

    def run(ordered: bool) -> Run:
        start = time.perf_counter()
        found = mine(corpus, replace(settings, ordered=ordered), jobs=jobs, progress=progress)
        return Run(found, time.perf_counter() - start)

    return Comparison(unot=run(ordered=False), freqt=run(ordered=True))
