"""A pattern of one corpus can be counted in another only if both label and parse alike."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import ranges, ranks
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


class KeyPhrase(NamedTuple):
    """A collocation with its uses in a corpus and in the reference, and how far they differ."""

    text: str
    uses: int
    reference_uses: int
    log_ratio: float
    log_likelihood: float  # negative if the reference corpus has it more
    pattern: str
    documents: int
    query: str  # finds exactly these uses, in either corpus


def comparable(corpus: Corpus, reference: Corpus) -> tuple[Corpus, Corpus]:
    """The two with the same labels and slots. It is an error if that cannot be had."""
    if reference.unit != corpus.unit:
        raise CollocError(
            f"the corpus has {corpus.unit} and the reference has {reference.unit}; {_ADVICE}"
        )
    if reference.label_kind != corpus.label_kind:
        reference = reference.labelled(corpus.label_kind)
    if corpus.has("class") != reference.has("class"):
        raise CollocError(
            f"only one of the two corpora has its words in classes; give {argument('classes')} "
            "to both, or index both with it"
        )
    tags = open_tags(corpus), open_tags(reference)
    return _opened(corpus, tags[1] - tags[0]), _opened(reference, tags[0] - tags[1])


def check_schemes(corpus: Corpus, reference: Corpus) -> None:
    if {_scheme(corpus), _scheme(reference)} == set(SCHEMES.values()):
        raise CollocError(
            f"the corpus is parsed as by {_scheme(corpus)} and the reference as by "
            f"{_scheme(reference)}, so their prepositions and copulas differ; {_ADVICE}"
        )


def _scheme(corpus: Corpus) -> str | None:
    """How the parser links a preposition and its noun, if the relations tell."""
    if corpus.unit != "words" or not corpus.has("rel"):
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


def false_zeros(corpus: Corpus, reference: Sample, rows: Sequence[KeyPhrase]) -> set[str]:
    """The wordings that the reference's text has, but not its trees. Many of them are an error.

    The corpus itself tells what share of a wording's occurrences are uses of its pattern.
    """
    counts = zip(rows, reference.counts([row.text for row in rows]), strict=True)
    common = {row: seen for row, seen in counts if seen >= EXPECTED_USES}
    if all(seen < 10 * row.reference_uses * reference.share for row, seen in common.items()):
        return set()
    own = Sample(corpus, sampling_step(corpus.node_count))
    tested, missed = 0, {}
    for (row, seen), here in zip(common.items(), own.counts([r.text for r in common]), strict=True):
        expected = seen * min(row.uses * own.share / here, 1) if here else 0
        tested += expected >= EXPECTED_USES
        if expected >= max(EXPECTED_USES, 10 * row.reference_uses * reference.share):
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
    share = reference.share
    return {row.text for row, seen in missed.items() if seen > 20 * row.reference_uses * share}


def sampling_step(nodes: int) -> int:
    """A power of two, so that the rests of many groups can share a sample."""
    return 1 << (nodes // SAMPLE_NODES).bit_length()


class Sample:
    """One sentence in `step` from each document, sorted by what follows each node's start."""

    def __init__(self, corpus: Corpus, step: int) -> None:
        self.share, self._starts = 1 / step, np.empty(0, np.int64)
        if not corpus.has(*TEXT_COLUMNS):
            return
        order = corpus.documents.argsort(kind="stable")
        documents = corpus.documents[order]
        chosen = corpus.select(np.sort(order[(documents + ranks(documents)) % step == 0]))
        text, lengths = chosen.strings("text"), np.diff(chosen.sentence_start)
        origins = np.repeat(text.offsets[:-1], lengths)
        data = bytes(text.data).lower() + bytes(LONGEST_BYTES)
        onward = np.ndarray(len(text.data) + 1, f"S{LONGEST_BYTES}", data, strides=(1,))
        starts = origins + chosen.numbers("span_start")
        order = np.argsort(onward[starts])
        self._starts, self._documents = starts[order], np.repeat(chosen.documents, lengths)[order]
        self._onward, self._is_left_out = onward[self._starts], np.zeros(0, bool)
        self._sentence_ends = np.repeat(text.offsets[1:], lengths)[order]
        self._is_end = np.zeros(len(data), bool)
        self._is_end[origins + chosen.numbers("span_end")] = True

    def without(self, documents: NDArray[np.bool_]) -> Sample:
        """The same as a sample of the other documents."""
        rest = copy(self)
        rest._is_left_out = documents
        return rest

    def counts(self, wordings: list[str]) -> list[int]:
        """Only as whole nodes, however many: ある日 is not in である日本."""
        if not (len(self._starts) and wordings):
            return [0] * len(wordings)
        sought = [wording.encode().lower()[:LONGEST_BYTES] for wording in wordings]
        sizes = np.array(list(map(len, sought)))
        firsts, stops = (
            self._onward.searchsorted(np.array([own + end for own in sought], self._onward.dtype))
            for end in (b"", b"\xff")
        )
        places, owners = (
            ranges(firsts, stops - firsts),
            np.arange(len(sought)).repeat(stops - firsts),
        )
        ends = self._starts[places] + sizes[owners]
        is_whole = self._is_end[ends] & (ends <= self._sentence_ends[places])
        if len(self._is_left_out):
            is_whole &= ~self._is_left_out[self._documents[places]]
        counts: list[int] = np.bincount(owners[is_whole], minlength=len(sought)).tolist()
        return counts
