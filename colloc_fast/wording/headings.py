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
from colloc_fast.languages.conventions import (
    CLAUSE_LINKS,
    OBJECTS,
    PARTICLES,
    SEPARABLE_TAGS,
    SUBJECTS,
    VERB_LAST_TAGS,
    Cited,
)
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.nodes import Flags, has, language_of, own_tags, passing, values_at
from colloc_fast.wording.spellings import close_brackets, spaced
from colloc_fast.wording.uses import Uses, best_of
from colloc_fast.wording.variants import typical

MOST_BETWEEN = 4  # function words that a heading takes in: play a role
UNGAPPED_WEIGHT = 19  # a pair has a gap only if 95% of its uses do: 数字は … 示す

# The layouts of a heading.
AS_WRITTEN = 0
CITED = 1  # the head word is in its place, in dictionary form: play a role
VERB_LAST = 2  # Platz nehmen
BARE = 3  # a word, then its particle or preposition, wherever that stood: warten auf, pick up


def headings(corpus: Corpus, uses: Uses, *, are_pairs: bool = False) -> list[str]:
    """For distinct uses, whose rows are numbered from 0."""
    language, layouts = language_of(corpus), _layouts(corpus, uses)
    weight = UNGAPPED_WEIGHT if are_pairs else 1
    choices, cited = _citations(corpus, uses, layouts != AS_WRITTEN)
    vote_of, first = number(uses.rows, choices + 1, layouts)
    weights = np.array([own.weight for own in cited] + [1])[choices[first]]
    winners = best_of(uses.rows[first], np.bincount(vote_of) * weights, first)
    choices, layouts = choices[first[winners]], layouts[first[winners]]  # by row from here on
    lasts = uses.nodes[first[winners], 1:].max(axis=1)
    uses = uses.take(vote_of == winners[uses.rows])
    if corpus.unit != "nodes" and not language.head_is_last:
        uses = _in_place(corpus, uses, layouts[uses.rows])
        uses = _filled(corpus, uses, choices >= 0) if are_pairs else uses

    def given(uses: Uses) -> Ints:
        words = np.where(layouts == VERB_LAST, -1, choices)[uses.rows, np.newaxis]
        return np.where(uses.nodes == uses.nodes[:, :1], words, -1).astype(np.int32)

    speller = Speller(corpus, "heading")
    wording_of, first, counts = speller.tally(uses, given(uses))
    merits = counts * np.where(_is_gapped(uses.take(first)), 1, weight)
    models = uses.take(typical(corpus, uses, wording_of)[best_of(uses.rows[first], merits, first)])
    words = Strings.of(own.word for own in cited)
    texts = list(map(close_brackets, speller.spell(models, given(models), words)[0]))
    starts = models.first_nodes
    is_lowered = starts == corpus.sentence_start[models.sentences]
    is_lowered &= ~has(corpus, "upos", language.capitalised, starts) & bool(language.space)
    for row in np.flatnonzero(is_lowered).tolist():
        if (word := texts[row].partition(" ")[0]) != "I" and word[1:] == word[1:].lower():
            texts[row] = texts[row][:1].lower() + texts[row][1:]

    moved = np.flatnonzero(layouts >= VERB_LAST)
    ids, forms = values_at(corpus, "form", lasts[moved])
    sentences = corpus.sentence_start.searchsorted(lasts[moved], "right") - 1
    is_prefix = _has_tag(corpus, sentences, lasts[moved], SEPARABLE_TAGS).tolist()
    for row, last, is_joined in zip(moved.tolist(), forms.take(ids), is_prefix, strict=True):
        if layouts[row] == VERB_LAST:
            texts[row] = (texts[row] + " " * (not is_joined)) + cited[choices[row]].word
        else:
            texts[row] = last + texts[row] if is_joined else spaced(texts[row], last)
    return texts


def _layouts(corpus: Corpus, uses: Uses) -> Integers:
    heads, others = uses.nodes[:, 0], uses.nodes[:, 1:]
    if corpus.label_kind != "lemma":
        return np.full(len(heads), AS_WRITTEN)
    if language_of(corpus).head_is_last:
        return np.where(corpus.is_content[heads], CITED, AS_WRITTEN)
    is_bare = has(corpus, "rel", PARTICLES, others) | has(corpus, "upos", ("ADP",), others)
    is_bare = _any(is_bare) & (others.shape[1] == 1) & (corpus.is_content[heads] != 0)
    goes_last = _has_tag(corpus, uses.sentences, heads, VERB_LAST_TAGS)
    is_link = has(corpus, "rel", CLAUSE_LINKS, others)
    is_link |= _has_tag(corpus, uses.sentences, others, VERB_LAST_TAGS)
    # A clause stays as written: geht es gut.
    is_clause = _any(has(corpus, "rel", SUBJECTS, others)) | (_any(is_link) & goes_last)
    return np.select(
        [is_bare, is_clause, goes_last, heads == uses.first_nodes],
        [BARE, AS_WRITTEN, VERB_LAST, CITED],
        AS_WRITTEN,
    )


def _citations(corpus: Corpus, uses: Uses, may_change: Flags) -> tuple[Integers, list[Cited]]:
    """For each use, the place of its head word's citation, or -1 if that stays as written."""
    choices, uses = np.full(len(may_change), -1), uses.take(may_change)
    columns = [values_at(corpus, name, uses.nodes[:, 0]) for name in ("form", "lemma", "upos")]
    columns.append(own_tags(corpus, uses.sentences, uses.nodes[:, 0]))
    is_active = _any(has(corpus, "rel", (*OBJECTS, *PARTICLES), uses.nodes[:, 1:]))
    word_of, first = number(*(column.ids for column in columns), is_active.astype(np.int32))
    words = [values.take(ids[first]).tolist() for ids, values in columns]
    places: dict[Cited, int] = {}
    cited = map(language_of(corpus).cite, *words, is_active[first].tolist())
    found = [places.setdefault(own, len(places)) if own else -1 for own in cited]
    choices[may_change] = np.array(found, int)[word_of]
    return choices, list(places)


def _in_place(corpus: Corpus, uses: Uses, layouts: Integers) -> Uses:
    """Without the word that is put last. A verb gives its place to its noun's article, if any."""
    nodes, moving = uses.nodes.copy(), np.flatnonzero(layouts == VERB_LAST)
    nodes[layouts == BARE] = nodes[layouts == BARE, :1]
    start = reduce(np.minimum, nodes[moving, 1:].T)
    has_article = has(corpus, "upos", ("DET",), start - 1)
    has_article &= corpus.sentence_start[uses.sentences[moving]] + corpus.heads[start - 1] == start
    nodes[moving, 0] = start - has_article
    return uses._replace(nodes=nodes)


def _filled(corpus: Corpus, uses: Uses, is_cited: Flags) -> Uses:
    """With the words between, where there are only a few function words."""
    first, last, width = uses.first_nodes, uses.last_nodes, uses.nodes.shape[1]
    inner = np.arange(1, width + MOST_BETWEEN - 1, dtype=np.int32)
    inner = np.minimum(first[:, np.newaxis] + inner, last[:, np.newaxis])
    is_own = reduce(np.logical_or, (inner == own[:, np.newaxis] for own in uses.nodes.T))
    # A subject cannot follow a dictionary form: geht es um is not cited as "gehen es um".
    is_subject = has(corpus, "rel", SUBJECTS, inner) & is_cited[uses.rows, np.newaxis]
    stays = _any(~is_own & ((corpus.is_content[inner] != 0) | is_subject))
    stays |= last - first >= width + MOST_BETWEEN
    inner[stays] = first[stays, np.newaxis]
    return uses._replace(nodes=np.hstack([uses.nodes, inner]))


def _is_gapped(uses: Uses) -> Flags:
    return _any(np.diff(np.sort(uses.nodes)) > 1)


def _has_tag(corpus: Corpus, sentences: Integers, nodes: Integers, tags: tuple[str, ...]) -> Flags:
    return passing(own_tags(corpus, sentences, nodes), lambda tag: tag.startswith(tags))


def _any(flags: Flags) -> Flags:
    return reduce(np.logical_or, flags.T)
