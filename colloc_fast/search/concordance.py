"""Every use of a query, in its sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, overload

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, distinct, number, run_starts
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.results.frames import Tabular
from colloc_fast.results.writing import Cell
from colloc_fast.search.advice import why_nothing
from colloc_fast.search.binding import Search
from colloc_fast.search.groups import group_documents
from colloc_fast.search.labels import alphabetical, present
from colloc_fast.search.query import Query

Side = Literal["left", "right", "match"]
SIDES = ("left", "right", "match")
MOST_CONTEXT = 50  # sentences on each side
SORT_WORDS = 5  # how many words of a context decide its place
FIRST_LINES, MOST_LINES = 1 << 10, 1 << 13  # spelt at a time
_UNSPACED = "[\u3000-\u9fff\uff00-\uffef]"  # compiled when it is first needed


class Line(NamedTuple):
    """One use. `left + match + right` is its sentence and context. `match` includes any gaps."""

    left: str
    match: str
    right: str
    document: str
    sentence: str  # its id or, if it has none, its number from 1
    marks: tuple[tuple[int, int], ...]  # the query's words, as slices of `match`
    sentence_number: int  # in the corpus, from 0
    document_number: int

    @property
    def words(self) -> str:
        """The query's words as written, with … for the gaps."""
        return " … ".join(self.match[start:stop] for start, stop in self.marks)


class TreeNode(NamedTuple):
    text: str  # as written
    form: str
    lemma: str
    pos: str
    rel: str
    head: int  # an index into the tree, or -1
    is_marked: bool


def find(
    corpus: Corpus,
    query: str | Query,
    *,
    label: LabelKind | None = None,
    ordered: bool = False,
    max_steps: int | None = None,
    context: int = 0,
) -> Concordance:
    """The uses of a phrase or subtree, in corpus order.

    A bare label in a subtree matches a form or a lemma, or else the column `label`. `ordered`
    keeps siblings in the query's order. A search raises LimitError after `max_steps`. Each
    line also gets `context` sentences of its document on each side.
    """
    search = Search(corpus, query, label=label, ordered=ordered, max_steps=max_steps)
    return Concordance(search).widened(context)


class Concordance(Sequence[Line], Tabular):
    """Lines are found and spelt on demand, so a page of them is cheap: `lines[100:150]`."""

    def __init__(self, search: Search, uses: Ints | None = None, context: int = 0) -> None:
        self.search, self.corpus = search, search.corpus
        self._found, self._context = uses, context

    def _with(self, uses: Ints) -> Concordance:
        return Concordance(self.search, uses, self._context)

    @property
    def uses(self) -> Ints:
        """A row (sentence, position of the top node or first token) for each line."""
        if self._found is None:
            self._found = _stacked(list(self._batches()))
        return self._found

    @property
    def documents(self) -> Ints:
        """Each line's document number."""
        of_sentence, first = number(self.uses[:, 0])
        return self.corpus.select(self.uses[first, 0]).documents[of_sentence]

    @property
    def sentence_count(self) -> int:
        return len(number(self.uses[:, 0])[1])

    @property
    def why_empty(self) -> str:
        return "" if self else why_nothing(self.search)

    def __len__(self) -> int:
        return len(self.uses)

    @overload
    def __getitem__(self, index: int) -> Line: ...
    @overload
    def __getitem__(self, index: slice) -> Concordance: ...
    def __getitem__(self, index: int | slice) -> Line | Concordance:
        if isinstance(index, slice):
            return self._with(self.uses[index])
        return self._spell(self.uses[[index]])[0]

    def __iter__(self) -> Iterator[Line]:
        found = []
        for uses in self._batches():
            found.append(uses)
            for first, stop in pairwise([0, *range(FIRST_LINES, len(uses), MOST_LINES), len(uses)]):
                yield from self._spell(uses[first:stop])
        self._found = _stacked(found)

    def first(self, count: int) -> Concordance:
        """As `[:count]`, but the search stops there."""
        found: list[Ints] = []
        for uses in self._batches():
            found.append(uses)
            if sum(map(len, found)) >= count:
                break
        return self._with(_stacked(found)[:count])

    def sample(self, count: int, seed: int = 0) -> Concordance:
        """So many lines at random, in their order. A seed gives the same ones on any machine."""
        if count < 0 or seed < 0:
            raise CollocError("a sample's size and seed must not be negative")
        # Unlike a Generator's methods, the raw stream is the same in every NumPy.
        lots = np.random.PCG64(seed).random_raw(len(self))
        return self._with(self.uses[np.sort(lots.argsort(kind="stable")[:count])])

    def within(self, field: str, value: str, period: str | int | None = None) -> Concordance:
        """The lines of a row of `count(by=field, period=period)`."""
        groups = group_documents(self.corpus, field, period)
        return self._with(self.uses[groups.having(value)[self.documents]])

    def widened(self, context: int) -> Concordance:
        """With so many sentences of its document on each side of each line."""
        if not 0 <= context <= MOST_CONTEXT:
            raise CollocError(f"{argument('context')} must be from 0 to {MOST_CONTEXT}")
        return Concordance(self.search, self._found, context)

    def sorted(self, side: Side) -> Concordance:
        """By the words on that side, nearest first, or those of the match. It is stable."""
        if side not in SIDES:
            raise CollocError(f"side must be one of {', '.join(SIDES)}")
        if not self:
            return self
        part, marks = self._marks(self.uses)
        column = present(part, "token_form", or_else=part.label_kind)[0]
        starts = part.numbers("token_start") if column == "token_form" else part.sentence_start
        sentences, first, stop = self._extents(part, marks, as_tokens=column == "token_form")
        origins, steps = starts[sentences], np.arange(SORT_WORDS)[:, np.newaxis]
        places, is_word = {
            "left": (first - 1 - steps, first > steps),
            "match": (first + steps, first + steps < stop),
            "right": (stop + steps, origins + stop + steps < starts[sentences + 1]),
        }[side]
        words = part.coded(column)
        keys = np.zeros(places.shape, np.int32)
        keys[is_word] = 1 + alphabetical(words.values, words.ids[(origins + places)[is_word]])
        return self._with(self.uses[number(*keys)[0].argsort(kind="stable")])

    def context(self, index: int, sentences: int = 2) -> tuple[list[str], list[str]]:
        """The sentences before and after a line's own, within its document."""
        return next(self._neighbours(self.uses[[index], 0], sentences))

    def _neighbours(self, sentences: Ints, reach: int) -> Iterator[tuple[list[str], list[str]]]:
        near = sentences[:, np.newaxis] + np.arange(-reach, reach + 1)
        wanted = distinct(near[(near >= 0) & (near < self.corpus.sentence_count)])
        part = self.corpus.select(wanted)
        texts, documents = part.strings("text").tolist(), part.documents.tolist()
        for own in wanted.searchsorted(sentences).tolist():
            sides = range(max(own - reach, 0), own), range(own + 1, len(texts))[:reach]
            before, after = ([texts[n] for n in s if documents[n] == documents[own]] for s in sides)
            yield before, after

    def tree(self, index: int) -> list[TreeNode]:
        """The nodes of a line's sentence, in order."""
        part, marks = self._marks(self.uses[[index]])
        text = part.strings("text")[0].encode()
        starts, ends = part.numbers("span_start"), part.numbers("span_end")
        mark_starts, mark_ends = (spans[:, np.newaxis] for spans in self._spans(part, marks))
        is_marked = ((mark_starts < ends) & (starts < mark_ends)).any(axis=0)
        if not self.search.prefix:  # the words of a multiword token share their span
            is_marked = np.isin(np.arange(part.node_count), marks[:, 2])
        columns = [
            part.values(name).take(part.coded(name).ids).tolist()
            if part.has(name)
            else [""] * part.node_count
            for name in ("form", "lemma", "pos", "rel")
        ]
        texts = [text[start:end].decode() for start, end in zip(starts, ends, strict=True)]
        rows = zip(texts, *columns, part.heads.tolist(), np.ravel(is_marked).tolist(), strict=True)
        return list(map(TreeNode._make, rows))

    @property
    def columns(self) -> list[str]:
        """Those of a table: the line's own, then its document's metadata."""
        own = ["left", "match", "right", "document", "sentence", "words"]
        return own + [f"document_{name}" if name in own else name for name in self._fields()]

    def records(self) -> Iterator[Sequence[Cell]]:
        fields, cells = self._fields(), dict[int, list[str]]()
        for line in self:
            if (document := line.document_number) not in cells:
                metadata = self.corpus.metadata(document)
                cells[document] = [metadata.get(name, "") for name in fields]
            yield [*line[:5], line.words, *cells[document]]

    def _fields(self) -> list[str]:
        return [name for name in self.corpus.field_names() if name not in ("document", "folder")]

    def _batches(self) -> Iterator[Ints]:
        if self._found is not None:
            yield self._found
            return
        for sentences, _, matcher in self.search.batches():
            uses = matcher.uses()
            uses[:, 0] = sentences[uses[:, 0]]
            yield uses

    def _marks(self, uses: Ints) -> tuple[Corpus, Ints]:
        """The uses' sentences, and a row (use, sentence among those, position) for each word."""
        sentences, first = number(uses[:, 0])
        part = self.corpus.select(uses[first, 0])
        local = np.column_stack([sentences.astype(np.int32), uses[:, 1]])
        marks = self.search.matcher(part).marks(local)
        return part, np.column_stack([marks[:, 0], local[marks[:, 0], 0], marks[:, 1]])

    def _spans(self, part: Corpus, marks: Ints) -> tuple[Ints, Ints]:
        places = self.search.starts(part)[marks[:, 1]] + marks[:, 2]
        start, end = (part.numbers(f"{self.search.prefix}span_{e}") for e in ("start", "end"))
        return start[places], end[places]

    def _extents(self, part: Corpus, marks: Ints, as_tokens: bool) -> list[Integers]:
        """Each use's sentence, first position and stop."""
        is_first = run_starts(marks[:, 0])
        sentences, first, last = *marks[is_first, 1:].T, marks[np.roll(is_first, -1), 2]
        if self.search.prefix or not as_tokens:
            return [sentences, first, last + 1]
        origins = part.sentence_start[sentences]
        first_token, stop_token = part.numbers("first_token"), part.numbers("stop_token")
        return [sentences, first_token[origins + first], stop_token[origins + last]]

    def _spell(self, uses: Ints) -> list[Line]:
        if not len(uses):
            return []
        part, marks = self._marks(uses)
        starts, ends = self._spans(part, marks)
        # Neighbours are marked as one, with any punctuation between them.
        is_first = run_starts(marks[:, 0])
        opens = is_first | run_starts(marks[:, 2] - np.arange(len(marks)))
        spans = np.column_stack([starts[opens], ends[np.roll(opens, -1)]]).tolist()
        bounds = pairwise([*np.flatnonzero(is_first[opens]).tolist(), len(spans)])
        sentences = marks[is_first, 1]
        documents = part.documents[sentences]
        texts = part.strings("text")
        data, offsets = texts.data.tobytes(), texts.offsets.tolist()
        ids = part.strings("sentence_id").tolist() if part.has("sentence_id") else None
        names = part.document_names.take(documents).tolist()
        lines = []
        for (first, stop), at, sentence, document, name in zip(
            bounds, sentences.tolist(), uses[:, 0].tolist(), documents.tolist(), names, strict=True
        ):
            text, own = data[offsets[at] : offsets[at + 1]], spans[first:stop]
            start, end = own[0][0], own[-1][1]
            sides = text[:start].decode(), text[start:end].decode(), text[end:].decode()
            slices = tuple(
                [(len(text[start:a].decode()), len(text[start:b].decode())) for a, b in own]
            )
            id = (ids and ids[at]) or str(sentence + 1)
            lines.append(Line(*sides, name, id, slices, sentence, document))
        if self._context:
            return list(map(_widened, lines, self._neighbours(uses[:, 0], self._context)))
        return lines


def _widened(line: Line, neighbours: tuple[list[str], list[str]]) -> Line:
    def space(first: str, second: str) -> str:
        return " " * bool(first and second and not re.search(_UNSPACED, first[-1] + second[0]))

    left, right, sentence = line.left, line.right, line.left + line.match + line.right
    for text in reversed(neighbours[0]):
        left = text + space(text, left or sentence) + left
    for text in neighbours[1]:
        right += space(right or sentence, text) + text
    return line._replace(left=left, right=right)


def _stacked(batches: list[Ints]) -> Ints:
    return np.concatenate([np.empty((0, 2), np.int32), *batches])
