"""Fixed phrases in a corpus of words: as well as, in order to, on the other hand, zum Beispiel.

Parsers link them in several ways, so no subtree has them all. They are found as runs of words that
open with a function word or an adverb, and that hold a good share of their rarest word's uses.
"""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, distinct, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import has, own_tags, passing, values_at
from colloc_fast.dictionary.entry import GRAMMAR, Formula, Row
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.runs import Run, frequent_runs, pieces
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


def find_fixed_phrases(corpus: Corpus, min_count: int, examples: int) -> list[Formula]:
    """`examples` is the most for each."""
    nodes, sizes = np.arange(corpus.node_count), np.diff(corpus.sentence_start)
    tokens = np.repeat(corpus.numbers("token_start")[:-1], sizes) + corpus.numbers("first_token")
    forms, names = values_at(corpus, "token_form", tokens)
    may_join = np.append(np.diff(tokens, prepend=-2) == 1, False)  # no punctuation is between
    may_join[corpus.sentence_start] = False
    # A run is counted wherever its forms stand, as its query finds it.
    form_uses = np.bincount(forms)
    is_inner = 2 * np.bincount(forms, has(corpus, "upos", _INNER, nodes)) > form_uses
    may_join[:-1] &= is_inner[forms]
    runs = frequent_runs(forms, np.flatnonzero(is_inner[forms]), may_join, LONGEST, min_count)

    def holds_together(run: Run) -> bool:
        uses, rest = len(runs[run]), len(runs.get(run[1:], ()))
        least = LEAST_SHARE[min(len(run), 3)] * min(len(runs.get((form,), ())) for form in run)
        return uses >= least and (len(run) == 2 or uses >= LEAST_OPENED * rest)

    tags = {
        run: _usual_tags(corpus, runs[run], len(run))
        for run in runs
        if len(run) > 1 and holds_together(run)
    }
    parts = pieces(
        runs, [run for run in tags if tags[run][-1] in _CLOSERS and tags[run][0] != "DET"]
    )
    found = [run for run in tags if run not in parts and _is_phrase(tags[run])]
    found = [run for run in found if _stands_alone(corpus, runs[run], tags[run])]
    formulas, picker = [], Picker(corpus, examples)
    for size in set(map(len, found)):
        alike = [run for run in found if len(run) == size]
        starts = np.concatenate([runs[run] for run in alike])
        rows = np.repeat(np.arange(len(alike)), [len(runs[run]) for run in alike])
        sentences = corpus.sentence_start.searchsorted(starts, "right") - 1
        uses = Uses.of(rows, sentences, starts, starts[:, np.newaxis] + np.arange(size))
        wordings, wording_of = variants(corpus, uses)
        for run, text, spelt, quotes in zip(
            alike, as_written(corpus, uses), wordings, picker.pick(uses, wording_of), strict=True
        ):
            query = " ".join(f"[form={Value(names[form])}]" for form in run)
            own = corpus.sentence_start.searchsorted(runs[run], "right") - 1
            words = runs[run][0] + np.arange(size)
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
