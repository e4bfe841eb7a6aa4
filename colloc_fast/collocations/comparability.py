"""A pattern of one corpus can be counted in another only if both label and parse alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.columns import RELABELLING, TEXT_COLUMNS
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.views.relabel import open_tags, slot

# By a relation that tells them. The first has "case" too, for the possessive.
SCHEMES = {"pobj": "spaCy's English models", "case": "Universal Dependencies"}
SAMPLE_NODES = 300_000  # of each corpus, in whose text wordings are sought
LONGEST_BYTES = 40  # of a wording that is sought
EXPECTED_USES = 4
MOST_MISSED = 0.1
_ADVICE = "parse the text of both in the same way"


class Counted(NamedTuple):
    text: str
    uses: int
    reference_uses: int


def comparable(corpus: Corpus, reference: Corpus) -> tuple[Corpus, Corpus]:
    """The two with the same labels and slots. It is an error if that cannot be had."""
    if reference.unit != corpus.unit:
        raise CollocError(
            f"the corpus has {corpus.unit} and the reference has {reference.unit}; {_ADVICE}"
        )
    if {_scheme(corpus), _scheme(reference)} == set(SCHEMES.values()):
        raise CollocError(
            f"the corpus is parsed as by {_scheme(corpus)} and the reference as by "
            f"{_scheme(reference)}, so their prepositions and copulas differ; {_ADVICE}"
        )
    if reference.label_kind != corpus.label_kind:
        reference = reference.labelled(corpus.label_kind)
    if ("class" in corpus.columns) != ("class" in reference.columns):
        raise CollocError(
            f"only one of the two corpora has its words in classes; give {argument('classes')} "
            "to both, or index both with it"
        )
    tags = open_tags(corpus), open_tags(reference)
    return _opened(corpus, tags[1] - tags[0]), _opened(reference, tags[0] - tags[1])


def _scheme(corpus: Corpus) -> str | None:
    """How the parser links a preposition and its noun, if the relations tell."""
    if corpus.unit != "words" or "rel" not in corpus.columns:
        return None
    uses = dict(zip(corpus.values("rel"), corpus.frequencies("rel").tolist(), strict=True))
    return next((name for rel, name in SCHEMES.items() if uses.get(rel)), None)


def _opened(corpus: Corpus, tags: set[str]) -> Corpus:
    if tags and not all(name in corpus.columns for name in RELABELLING):
        raise CollocError(
            f"only one of the two corpora has the slot {slot(min(tags))}; "
            f"give {argument('open', min(tags))} to both"
        )
    return corpus.relabelled(open=sorted(tags)) if tags else corpus


def false_zeros(corpus: Corpus, reference: Corpus, rows: Sequence[Counted]) -> set[str]:
    """The wordings that the reference's text has, but not its trees. Many of them are an error.

    The corpus itself tells what share of a wording's occurrences are uses of its pattern.
    """
    if not all(name in one.columns for one in (corpus, reference) for name in TEXT_COLUMNS):
        return set()
    own, other = _Sample(corpus), _Sample(reference)
    tested, missed = 0, {}
    for row in rows:
        if (seen := other.count(row.text)) >= EXPECTED_USES and (here := own.count(row.text)):
            expected = seen * min(row.uses * own.share / here, 1)
            tested += expected >= EXPECTED_USES
            if expected >= max(EXPECTED_USES, 10 * row.reference_uses * other.share):
                missed[row] = seen
    if len(missed) > max(1, MOST_MISSED * tested):
        row = max(missed, key=missed.__getitem__)
        other_label = f", or try {argument('label', 'form')}" * (corpus.label_kind == "lemma")
        raise CollocError(
            f"the two corpora are parsed differently: the reference's text has {row.text} at least "
            f"{missed[row]:,} times, but its trees {row.reference_uses:,} times, and {len(missed)} "
            f"of {tested} common phrases fare alike; {_ADVICE}{other_label}"
        )
    # One parser, too, reads a few wordings in two ways, and those counts are true.
    return {
        row.text for row, seen in missed.items() if seen > 20 * row.reference_uses * other.share
    }


class _Sample:
    """The text of sentences from all through a corpus, sorted by what follows each node's start."""

    def __init__(self, corpus: Corpus) -> None:
        step = corpus.node_count // SAMPLE_NODES + 1
        chosen = corpus.select(np.arange(0, corpus.sentence_count, step))
        text = chosen.strings("text")
        origins = np.repeat(text.offsets[:-1], np.diff(chosen.sentence_start))
        data = bytes(text.data).lower() + bytes(LONGEST_BYTES)
        onward = np.ndarray(len(text.data) + 1, f"S{LONGEST_BYTES}", data, strides=(1,))
        starts = origins + chosen.numbers("span_start")
        self._starts = starts[np.argsort(onward[starts])]
        self._onward, self._is_end = onward[self._starts], np.zeros(len(data), bool)
        self._is_end[origins + chosen.numbers("span_end")] = True
        self.share = 1 / step

    def count(self, wording: str) -> int:
        """Only as whole nodes, however many: ある日 is not in である日本."""
        sought = wording.encode().lower()
        if len(sought) >= LONGEST_BYTES:
            return 0
        first, stop = self._onward.searchsorted([sought, sought + b"\xff"])
        return int(self._is_end[self._starts[first:stop] + len(sought)].sum())
