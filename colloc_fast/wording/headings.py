"""Headings: how a dictionary prints a row, in sketches and entries alike.

A heading is the commonest wording among the row's uses, in which only the head word may be put
into dictionary form. The uses first vote on that form, so it is true of most of them: made of,
手に負えない. It rests on nothing but the row's own uses, and so is the same wherever it is made.
"""

from __future__ import annotations

from functools import reduce

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, number
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import Flags, has, language_of, own_tags, passing, values_at
from colloc_fast.languages.conventions import (
    CLAUSE_LINKS,
    DECLINED_TAGS,
    OBJECTS,
    SEPARABLE_TAGS,
    SUBJECT_MARKER,
    VERB_LAST_TAGS,
    Cited,
)
from colloc_fast.languages.relations import BLANK
from colloc_fast.languages.vetting import PARTICLES, SUBJECTS
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.completing import (
    LEAST_USES,
    leaning_rows,
    negators,
    reflexives,
    spans,
    with_needed_start,
    with_node,
)
from colloc_fast.wording.spellings import close_brackets, spaced
from colloc_fast.wording.uses import Uses, best_of
from colloc_fast.wording.variants import typical

# The vote of a use with no gap. So a pair has a gap only if 95% of its uses do.
PAIR_WEIGHT, UNGAPPED_WEIGHT = 19, 3

# The layouts of a heading.
AS_WRITTEN = 0
CITED = 1  # the head word is in its place, in dictionary form: play a role
VERB_LAST = 2  # Platz nehmen
BARE = 3  # a word, then its particle or preposition, wherever that stood: warten auf, pick up


def headings(corpus: Corpus, uses: Uses, *, are_pairs: bool = False) -> list[str]:
    """For distinct uses, whose rows are numbered from 0."""
    language, is_parsed = language_of(corpus), corpus.label_kind == "lemma" and corpus.has("rel")
    joined, prefixes = _without_prefixes(corpus, uses)
    layouts, sizes, pronouns = (
        _layouts(corpus, joined),
        np.bincount(uses.rows),
        reflexives(corpus, uses),
    )
    uses = uses._replace(
        nodes=np.where(layouts[:, np.newaxis] == AS_WRITTEN, uses.nodes, joined.nodes)
    )
    choices, cited = _citations(corpus, uses, prefixes, layouts != AS_WRITTEN)
    negations = negators(corpus, uses) if is_parsed else np.full(len(layouts), -1)
    negations[layouts == BARE] = -1
    is_negative = (negations >= 0) | np.array([c.is_negative for c in cited] + [False])[choices]
    is_usual = is_negative == (2 * np.bincount(uses.rows, is_negative) > sizes)[uses.rows]
    is_unchanged = (negations >= 0) & (negations < uses.nodes[:, 0]) & (layouts == CITED)
    layouts[is_unchanged], choices[is_unchanged] = AS_WRITTEN, -1

    vote_of, first = number(uses.rows, choices + 1, layouts)
    weights = np.array([own.weight for own in cited] + [1])[choices[first]]
    winners = best_of(uses.rows[first], np.bincount(vote_of, is_usual) * weights, first)
    choices, layouts = choices[first[winners]], layouts[first[winners]]  # by row from here on
    lasts = uses.nodes[first[winners], 1:].max(axis=1)
    is_alone = lasts == uses.nodes[first[winners], 0]
    uses = with_node(uses, negations).take((vote_of == winners[uses.rows]) & is_usual)
    uses = _in_place(corpus, uses, layouts[uses.rows])

    def given(uses: Uses) -> Ints:
        words = np.where(layouts == VERB_LAST, -1, choices)[uses.rows, np.newaxis]
        return np.where(uses.nodes == uses.nodes[:, :1], words, -1).astype(np.int32)

    speller, is_span = Speller(corpus, "heading"), np.zeros(len(uses.rows), bool)
    if is_parsed:
        uses, is_span = _candidates(
            corpus, with_needed_start(corpus, uses), choices >= 0, are_pairs
        )
    wording_of, first, counts = speller.tally(uses, given(uses))
    ungapped = PAIR_WEIGHT if are_pairs else 1 if language.head_is_last else UNGAPPED_WEIGHT
    weights = np.where(_is_gapped(uses.take(first)), 1, ungapped if is_parsed else 1)
    # The words in a gap are printed if most uses have the same: 影響が大きくなる.
    is_most = (2 * counts > sizes[uses.rows[first]]) & (counts >= LEAST_USES)
    merits = counts * np.where(is_span[first], (PAIR_WEIGHT + 1) * is_most, weights)
    models = uses.take(typical(corpus, uses, wording_of)[best_of(uses.rows[first], merits, first)])
    words = Strings.of(own.word for own in cited)
    texts = _spelt(corpus, models, given(models), words)
    for row in leaning_rows(corpus, uses.take(~is_span)) if is_parsed else ():
        texts[row] = BLANK + texts[row]
    moved = np.flatnonzero(layouts >= VERB_LAST)
    ids, forms = values_at(corpus, "form", lasts[moved])
    for row, last in zip(moved.tolist(), forms.take(ids), strict=True):
        if layouts[row] == VERB_LAST:
            texts[row] = f"{texts[row]} {cited[choices[row]].word}"
        elif not is_alone[row]:
            texts[row] = spaced(texts[row], last)
        texts[row] = pronouns.get(row, "") + texts[row]
    return texts


def as_written(corpus: Corpus, uses: Uses) -> list[str]:
    """Headings in which no word changes."""
    speller = Speller(corpus, "heading")
    wording_of, first, counts = speller.tally(uses)
    models = uses.take(typical(corpus, uses, wording_of)[best_of(uses.rows[first], counts, first)])
    return _spelt(corpus, models)


def _spelt(
    corpus: Corpus, models: Uses, given: Ints | None = None, words: Strings | None = None
) -> list[str]:
    """With a blank before a first particle, and no capital that is owed to a sentence's start."""
    language, starts = language_of(corpus), models.first_nodes
    texts = Speller(corpus, "heading").spell(models, given, words)[0].tolist()
    # Brackets between words are left out, unless a word holds the other half: 式(1)を用いる.
    if cut := [row for row, text in enumerate(texts) if close_brackets(text) != text]:
        written = Speller(corpus, "written").spell(models, given, words)[0]
        for row in cut:
            texts[row] = close_brackets(written[row])
    if language.head_is_last:
        is_open = (corpus.is_content[starts] == 0).tolist()
        return [BLANK * blank + text for blank, text in zip(is_open, texts, strict=True)]
    places = corpus.numbers("span_start")  # the two words of "Im" have one
    is_lowered = places[starts] == places[corpus.sentence_start[models.sentences]]
    is_lowered &= corpus.unit != "nodes"
    is_lowered &= ~has(corpus, "upos", language.capitalised, starts) & (corpus.label_kind != "pos")
    for row in np.flatnonzero(is_lowered).tolist():
        if (word := texts[row].partition(" ")[0]) != "I" and word[1:] == word[1:].lower():
            texts[row] = texts[row][:1].lower() + texts[row][1:]
    return texts


def _without_prefixes(corpus: Corpus, uses: Uses) -> tuple[Uses, Integers]:
    """Also each use's separable prefix, or -1. It joins the verb: stattfinden."""
    if not language_of(corpus).has_prefixes:
        return uses, np.full(len(uses.rows), -1)
    heads, others = uses.nodes[:, :1], uses.nodes[:, 1:]
    is_prefix = _has_tag(corpus, uses.sentences, others, SEPARABLE_TAGS)
    is_prefix &= corpus.sentence_start[uses.sentences, np.newaxis] + corpus.heads[others] == heads
    spare = np.where(is_prefix, -1, others).max(axis=1, keepdims=True)
    nodes = np.hstack([heads, np.where(is_prefix, np.where(spare < 0, heads, spare), others)])
    return uses._replace(nodes=nodes), np.where(is_prefix, others, -1).max(axis=1)


def _layouts(corpus: Corpus, uses: Uses) -> Integers:
    heads, others = uses.nodes[:, 0], uses.nodes[:, 1:]
    if corpus.label_kind != "lemma":
        return np.full(len(heads), AS_WRITTEN)
    if language_of(corpus).head_is_last:
        is_attributive = corpus.labels[reduce(np.maximum, others.T)] == corpus.vocabulary.find(
            SUBJECT_MARKER
        )
        is_attributive &= has(corpus, "upos", ("VERB",), heads)
        return np.where((corpus.is_content[heads] != 0) & ~is_attributive, CITED, AS_WRITTEN)
    is_bare = has(corpus, "rel", PARTICLES, others) | has(corpus, "upos", ("ADP",), others)
    is_bare = (
        _any(is_bare | (others == heads[:, np.newaxis]))
        & ~_any(others != others[:, :1])
        & (corpus.is_content[heads] != 0)
    )
    goes_last = _has_tag(corpus, uses.sentences, heads, VERB_LAST_TAGS)
    is_link = has(corpus, "rel", CLAUSE_LINKS, others)
    is_link |= _has_tag(corpus, uses.sentences, others, VERB_LAST_TAGS)
    # A clause stays as written: geht es gut.
    is_clause = _any(has(corpus, "rel", SUBJECTS, others)) | (_any(is_link) & goes_last)
    may_change = (heads == uses.first_nodes) | _has_tag(
        corpus, uses.sentences, heads, DECLINED_TAGS
    )
    return np.select(
        [is_bare, is_clause, goes_last, may_change],
        [BARE, AS_WRITTEN, VERB_LAST, CITED],
        AS_WRITTEN,
    )


def _citations(
    corpus: Corpus, uses: Uses, prefixes: Integers, may_change: Flags
) -> tuple[Integers, list[Cited]]:
    """For each use, the place of its head word's citation, or -1 if that stays as written."""
    choices, uses = np.full(len(may_change), -1), uses.take(may_change)
    columns = [values_at(corpus, name, uses.nodes[:, 0]) for name in ("form", "lemma", "upos")]
    columns.append(own_tags(corpus, uses.sentences, uses.nodes[:, 0]))
    columns.append(values_at(corpus, "form", np.where(prefixes < 0, 0, prefixes)[may_change]))
    is_joined = (prefixes >= 0)[may_change]
    is_active = _any(has(corpus, "rel", OBJECTS, uses.nodes[:, 1:]))
    is_active |= ~_any(~has(corpus, "rel", PARTICLES, uses.nodes[:, 1:]))  # a bare phrasal verb
    word_of, first = number(*(column.ids for column in columns), is_active + 2 * is_joined)
    *words, starts = (values.take(ids[first]).tolist() for ids, values in columns)
    cited = map(language_of(corpus).cite, *words, is_active[first].tolist())
    places: dict[Cited, int] = {}
    found = [
        places.setdefault(Cited(start + own.word) if joins else own, len(places)) if own else -1
        for own, start, joins in zip(cited, starts, is_joined[first].tolist(), strict=True)
    ]
    choices[may_change] = np.array(found, int)[word_of]
    return choices, list(places)


def _in_place(corpus: Corpus, uses: Uses, layouts: Integers) -> Uses:
    """Without the word that is put last. A verb gives its place to its noun's article, if any."""
    if not (layouts >= VERB_LAST).any():
        return uses
    nodes, moving = uses.nodes.copy(), np.flatnonzero(layouts == VERB_LAST)
    nodes[layouts == BARE] = nodes[layouts == BARE, :1]
    start = reduce(np.minimum, nodes[moving, 1:].T)
    has_article = has(corpus, "upos", ("DET",), start - 1)
    has_article &= corpus.sentence_start[uses.sentences[moving]] + corpus.heads[start - 1] == start
    nodes[moving, 0] = start - has_article
    return uses._replace(nodes=nodes)


def _candidates(corpus: Corpus, uses: Uses, is_cited: Flags, are_pairs: bool) -> tuple[Uses, Flags]:
    """Each use, closed up if only function words lie in its gaps. Then, marked, a pair's others
    once more with the words of their gaps."""
    has_gap = _is_gapped(uses)
    if not (has_gap.any() and (are_pairs or language_of(corpus).space)):
        return uses, np.zeros(len(has_gap), bool)
    gapped = uses.take(has_gap)
    whole, is_light = spans(corpus, gapped, is_cited[gapped.rows])
    is_light &= bool(language_of(corpus).space)
    nodes = np.pad(uses.nodes, [(0, 0), (0, whole.nodes.shape[1] - uses.nodes.shape[1])], "edge")
    nodes[np.flatnonzero(has_gap)[is_light]] = whole.nodes[is_light]
    is_frame = corpus.is_content[whole.first_nodes] == 0
    whole = whole.take(~is_light & ~is_frame & ~_is_gapped(whole) & are_pairs)
    both = Uses.joined([uses._replace(nodes=nodes), whole])
    return both, np.arange(len(both.rows)) >= len(nodes)


def _is_gapped(uses: Uses) -> Flags:
    return _any(np.diff(np.sort(uses.nodes)) > 1)


def _has_tag(corpus: Corpus, sentences: Integers, nodes: Integers, tags: tuple[str, ...]) -> Flags:
    return passing(own_tags(corpus, sentences, nodes), lambda tag: tag.startswith(tags))


def _any(flags: Flags) -> Flags:
    found: Flags = reduce(np.logical_or, flags.T)
    return found
