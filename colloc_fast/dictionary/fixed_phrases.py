"""Fixed phrases in a corpus of words: as well as, in order to, on the other hand, zum Beispiel.

Parsers link them in several ways, so no subtree has them all. They are found as runs of words that
open with a function word or an adverb, and that hold a good share of their rarest word's uses.
"""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, distinct, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags, has, own_tags, passing, values_at
from colloc_fast.corpus.slicing import gathered
from colloc_fast.dictionary.entry import GRAMMAR, Formula, Row
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.runs import Runs
from colloc_fast.languages.conventions import CONTRACTION_TAGS
from colloc_fast.search.query import Value
from colloc_fast.wording.headings import as_written
from colloc_fast.wording.uses import Uses
from colloc_fast.wording.variants import variants

LONGEST = 5  # words
LEAST_SHARE = {2: 0.3, 3: 0.12}  # of its rarest word's uses, for two words and for more
LEAST_OPENED = 0.7  # of the uses of the rest have this first word: "on" the other hand
MOST_CONTENT_WORDS = 2
MOST_ATTACHED = 0.8  # of a run's uses may be part of a noun phrase, or of a pair
_OPENERS = ("ADP", "SCONJ", "ADV", "ADJ", "PART")
_INNER = (*_OPENERS, "NOUN", "DET", "CCONJ", "PRON")
_CLOSERS = (*_OPENERS, "NOUN")


def find_fixed_phrases(corpus: Corpus, min_count: int, picker: Picker, jobs: int) -> list[Formula]:
    def read(part: Corpus) -> tuple[Ints, Flags, Flags]:
        origins = np.repeat(part.numbers("token_start")[:-1], np.diff(part.sentence_start))
        tokens = origins + part.numbers("first_token")
        is_inner = has(part, "upos", _INNER, np.arange(len(tokens)))
        return part.coded("token_form").ids[tokens], is_inner, np.diff(tokens, prepend=-2) != 1

    forms, is_inner, follows_mark = gathered(corpus, read, corpus.node_count, jobs)
    # A run is counted wherever its forms stand, as its query finds it.
    form_uses, names = np.bincount(forms), corpus.values("token_form")
    are_inner = 2 * np.bincount(forms[is_inner], minlength=len(form_uses)) > form_uses
    breaks = np.append(np.flatnonzero(follows_mark), corpus.sentence_start)
    runs, tags = Runs(forms, are_inner, breaks, LONGEST, min_count, jobs), dict[int, list[str]]()
    for size in range(2, LONGEST + 1):
        own = np.flatnonzero(runs.sizes == size)
        rarest = form_uses[forms[runs.middles[own] + np.arange(size)[:, np.newaxis]]].min(axis=0)
        holds = runs.counts[own] >= LEAST_SHARE[min(size, 3)] * rarest
        holds &= runs.counts[own] >= LEAST_OPENED * (size > 2) * runs.counts[runs.suffixes[own]]
        tags |= {run: _usual_tags(corpus, runs.starts(run), size) for run in own[holds].tolist()}
    longer = [run for run in tags if tags[run][-1] in _CLOSERS and tags[run][0] != "DET"]
    is_piece = runs.pieces(np.array(longer, int))
    found = {run: runs.starts(run) for run in tags if not is_piece[run] and _is_phrase(tags[run])}
    found = {run: own for run, own in found.items() if _stands_alone(corpus, own, tags[run])}
    formulas = []
    for size in {len(tags[run]) for run in found}:
        alike = [own for run, own in found.items() if len(tags[run]) == size]
        starts = np.concatenate(alike)
        rows = np.repeat(np.arange(len(alike)), list(map(len, alike)))
        sentences = corpus.sentence_start.searchsorted(starts, "right") - 1
        uses = Uses.of(rows, sentences, starts, starts[:, np.newaxis] + np.arange(size))
        wordings, wording_of = variants(corpus, uses)
        for run, text, spelt, quotes in zip(
            alike, as_written(corpus, uses), wordings, picker.pick(uses, wording_of), strict=True
        ):
            words = run[0] + np.arange(size)
            query = " ".join(f"[form={Value(form)}]" for form in names.take(forms[words]))
            own = corpus.sentence_start.searchsorted(run, "right") - 1
            labels = tuple(corpus.vocabulary.take(corpus.labels[words]))
            fields = text, len(own), len(distinct(corpus.documents[own])), query, spelt, quotes
            row = Row(*fields, relation=GRAMMAR, pattern=query, size=size, labels=labels)
            content = [
                word for word, node in zip(labels, words, strict=True) if corpus.is_content[node]
            ]
            formulas.append(Formula(row, content or list(labels)))
    return formulas


def _usual_tags(corpus: Corpus, starts: Integers, size: int) -> list[str]:
    ids, tags = values_at(corpus, "upos", starts[:, np.newaxis] + np.arange(size))
    tagging_of, first = number(*ids.T)
    return tags.take(ids[first[np.bincount(tagging_of).argmax()]]).tolist()


def _is_phrase(tags: list[str]) -> bool:
    """Not an adjective with its noun, nor one with its preposition, which are pairs."""
    content = sum(tag in ("NOUN", "ADJ", "ADV") for tag in tags)
    is_linked = tags[0] in ("ADP", "SCONJ") or ("NOUN" not in tags and content < len(tags))
    is_cut = tags[-1] == "ADJ" and ("DET" in tags or "NOUN" in tags)  # in the same
    is_bounded = tags[0] in _OPENERS and tags[-1] in _CLOSERS and not is_cut
    return is_bounded and is_linked and content <= MOST_CONTENT_WORDS


def _stands_alone(corpus: Corpus, starts: Integers, tags: list[str]) -> bool:
    """Not "of protons" or "in recent", which need a noun, nor "similar to", nor half of zur."""
    after = np.minimum(starts + len(tags), corpus.node_count - 1)
    sentences = corpus.sentence_start.searchsorted(starts, "right") - 1
    origins, last = corpus.sentence_start[sentences], starts + len(tags) - 1
    places = corpus.numbers("span_start")
    is_cut = (places[last] == places[after]) & (last < after) | (places[last] == places[last - 1])
    is_cut |= passing(own_tags(corpus, sentences, last), CONTRACTION_TAGS.__contains__)
    is_next = np.diff(corpus.numbers("first_token")[[last, after]], axis=0)[0] == 1
    ties = [
        (tags[-1] == "NOUN") & has(corpus, "upos", ("NOUN",), starts - 1),
        (tags[-1] in ("ADJ", "NOUN")) & has(corpus, "upos", ("NOUN", "PROPN"), after) & is_next,
        (tags[0] == "ADJ") & (origins + corpus.heads[starts + 1] == starts),
    ]
    return bool(is_cut.mean() < 0.5) and all(tie.mean() <= MOST_ATTACHED for tie in ties)
