"""A mined collocation's heading: its typical wording, with the top word in dictionary form."""

from __future__ import annotations

from collections import Counter

import numpy as np

from colloc_fast.common.arrays import number
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.variants import GAP, Text, Uses
from colloc_fast.languages.english import is_participle
from colloc_fast.languages.japanese_grammar import cited_form
from colloc_fast.languages.relations import SEPARABLE_TAGS, VERB_LAST_TAGS
from colloc_fast.sketching.citation import has_tag
from colloc_fast.sketching.pairs import SUBJECTS

FIXED_FORM = 0.7  # with this share of the uses, a participle is the form to cite: based on


def headings(text: Text, typical: Uses, uses: Uses) -> list[str]:
    """For rows of one size, of which `typical` has one use each."""
    corpus = text.corpus
    if corpus.label_kind != "lemma":
        return text.spell(typical)
    cited, verbs = _cited(text, typical, uses), _verbs_last(corpus, typical)
    for row, moved in verbs.items():
        cited.pop(row, None)
        if moved:
            cited[row] = ""
    found = text.spell(typical, cited)
    for row, moved in verbs.items():
        if moved:
            rest = " ".join(found[row].strip(GAP + ",").split()).replace("… …", "…")
            found[row] = rest + moved
    return found


def _verbs_last(corpus: Corpus, typical: Uses) -> dict[int, str]:
    """The rows that a German or Dutch verb heads, each with its ending: Platz nehmen, gut aussehen.

    A clause, which has a subject, a conjunction or a second verb, gets none, and stays as written.
    """
    if corpus.unit != "words" or "rel" not in corpus.columns:
        return {}
    sentences, others = typical.sentences, typical.nodes[:, 1:]
    ids, names = corpus.coded("rel")
    is_clausal = np.array([name in (*SUBJECTS, "mark", "cc") for name in names], bool)[ids[others]]
    is_clausal |= has_tag(corpus, sentences[:, np.newaxis], others, VERB_LAST_TAGS)
    has_prefix = has_tag(corpus, sentences, others.max(axis=1), SEPARABLE_TAGS)
    rows = np.flatnonzero(has_tag(corpus, sentences, typical.tops, VERB_LAST_TAGS))
    lemmas = corpus.vocabulary.take(corpus.labels[typical.tops[rows]])
    return {
        row: "" if is_clausal[row].any() else lemma if has_prefix[row] else f" {lemma}"
        for row, lemma in zip(rows.tolist(), lemmas, strict=True)
    }


def _cited(text: Text, typical: Uses, uses: Uses) -> dict[int, str]:
    """The rows whose top word is to be cited in another form than it is typically written."""
    corpus, forms, cited = text.corpus, text.forms, {}
    tops, is_japanese = typical.tops, corpus.unit == "bunsetsu"
    lemmas = corpus.vocabulary.take(corpus.labels[tops]).tolist()
    if "upos" in corpus.columns:
        tags = corpus.values("upos").take(corpus.coded("upos").ids[tops]).tolist()
    else:
        tags = ["VERB"] * len(tops)
    may_change = corpus.is_content[tops] if is_japanese else tops == typical.nodes.min(axis=1)
    form_of, first = number(uses.rows, forms.ids[uses.tops])
    names = forms.values.take(forms.ids[uses.tops[first]]).tolist()
    counts = np.bincount(form_of).tolist()
    bounds = np.searchsorted(uses.rows[first], np.arange(len(tops) + 1)).tolist()
    written = forms.values.take(forms.ids[tops]).tolist()
    for row in np.flatnonzero(may_change).tolist():
        own, lemma = slice(bounds[row], bounds[row + 1]), lemmas[row]
        inflects = tags[row] == "VERB" or (is_japanese and lemma.endswith("い"))
        votes: Counter[str] = Counter()
        for form, count in zip(names[own], counts[own], strict=True):
            votes[cited_form(form, lemma, inflects) if is_japanese else form] += count
        most, word = max((count, word) for word, count in votes.items())
        least = 0.5 if is_japanese else FIXED_FORM if is_participle(word, lemma) else 1
        if inflects and most <= least * votes.total():
            word = lemma
        if word != written[row] and (inflects or is_japanese):
            cited[row] = word
    return cited
