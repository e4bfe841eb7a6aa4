"""A corpus: its trees and documents, its subsets, and other labels for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.lazy import np
from colloc_fast.corpus._ranges import ranges_with
from colloc_fast.corpus.columns import (
    FIELDS,
    OFFSETS,
    RELABELLING,
    SPELLINGS,
    Coded,
    prerequisites,
    with_prerequisites,
)
from colloc_fast.corpus.columns import Strings as Strings
from colloc_fast.corpus.store import Columns, Overlay, with_given
from colloc_fast.corpus.tree_view import MAX_PROBLEMS as MAX_PROBLEMS
from colloc_fast.corpus.tree_view import LabelKind as LabelKind
from colloc_fast.corpus.tree_view import ReadReport as ReadReport
from colloc_fast.corpus.tree_view import TreeView
from colloc_fast.corpus.tree_view import Unit as Unit
from colloc_fast.corpus.tree_view import fold as fold
from colloc_fast.corpus.views.conditions import chosen_documents
from colloc_fast.corpus.views.metadata import field_names, field_of, parse_record
from colloc_fast.files.inputs import PathName

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from colloc_fast.corpus.views.joining import Frame


def check_label(label: str) -> None:
    if label not in get_args(LabelKind):
        raise CollocError(f"{argument('label')} must be form, lemma or pos, not {label!r}")


class Corpus(TreeView):
    """Dependency trees, with their tokens, text and documents.

    Subsets and views are corpora too. They keep the ids of values and documents, and copy a
    column only when it is used.
    """

    @classmethod
    def from_arrays(
        cls,
        labels: ArrayLike,
        heads: ArrayLike,
        sentence_start: ArrayLike,
        vocabulary: Strings | Iterable[str] | None = None,
        *,
        is_content: ArrayLike | None = None,
        documents: ArrayLike | None = None,
        document_names: Strings | Iterable[str] | None = None,
        unit: Unit = "words",
    ) -> Corpus:
        """A checked corpus. `labels` are strings, or places in `vocabulary`; so are `documents`.

        A head is a position in the sentence, from 0, and a root's is -1.
        """
        if unit not in get_args(Unit):
            raise CollocError(f"unit must be words, bunsetsu or nodes, not {unit!r}")
        if documents is None:
            documents = np.zeros(max(np.size(sentence_start) - 1, 0), np.int32)
            document_names = ["corpus"]
        document = _coded(documents, document_names)
        given = {
            "sentence_start": sentence_start,
            "document": document,
            "metadata": Strings.blank(len(document[1])),
            "head": heads,
            "is_content": np.ones(np.size(heads), np.uint8) if is_content is None else is_content,
            "form": _coded(labels, vocabulary),
        }
        return cls(unit, "form", with_given(Columns({}), given))

    def __repr__(self) -> str:
        nodes = f", {self.node_count:,} nodes" if "head" in self.columns else ""
        kind = f"{self.unit} by {self.label_kind}"
        return f"<Corpus: {self.sentence_count:,} sentences{nodes}; {kind}>"

    # Documents

    @property
    def documents(self) -> NDArray[np.int32]:
        """Each sentence's place in `document_names`."""
        return self.coded("document").ids

    @property
    def document_names(self) -> Strings:
        return self.values("document")

    def metadata(self, document: int) -> dict[str, str]:
        return parse_record(self.strings("metadata")[document])

    def field_names(self) -> list[str]:
        return field_names(self.strings("metadata"))

    def field(self, name: str) -> Coded:
        """Each document's value, which is "" if it has none."""
        return field_of(self.document_names, self.strings("metadata"), name)

    def with_metadata(self, table: PathName | Frame) -> Corpus:
        """With the fields in a file or data frame, whose first column names documents or files."""
        from colloc_fast.corpus.views.joining import with_table

        records = with_table(self.document_names, self.strings("metadata"), table)
        return replace(self, columns=Overlay(self.columns, {"metadata": lambda: records}))

    # Subsets

    def select(self, sentences: ArrayLike) -> Corpus:
        """The sentences in a mask, or those with these numbers. The latter reads no others."""
        chosen, count = np.asarray(sentences), self.sentence_count
        is_mask = chosen.dtype == bool
        if is_mask and chosen.shape == (count,):
            if chosen.all():
                return self
            chosen = np.flatnonzero(chosen)
        elif is_mask or chosen.ndim != 1 or not _are_below(chosen, count):
            raise CollocError(f"give a mask of {count:,} sentences, or numbers below that")
        columns = self.columns.subset(chosen.astype(np.int64))
        return replace(self, columns=columns)

    def slice(self, first_sentence: int, stop_sentence: int) -> Corpus:
        """These sentences, cut as a list would be."""
        chosen = range(self.sentence_count)[first_sentence:stop_sentence]
        columns = self.columns.subset(np.arange(chosen.start, chosen.stop))
        reading = ReadReport(self.reading.formats, left_out=self.reading.left_out)
        return Corpus(self.unit, self.label_kind, columns, reading)

    def slices(self, nodes: int) -> Iterator[Corpus]:
        """One or more, of about so many nodes each."""
        step = nodes * self.sentence_count // max(self.node_count, 1) + 1
        if step > self.sentence_count:
            yield self
        else:
            yield from (self.slice(at, at + step) for at in range(0, self.sentence_count, step))

    def where(self, *conditions: str) -> Corpus:
        """The documents whose metadata meets all conditions, such as "year>=1950"."""
        return self.split(*conditions)[0]

    def split(self, *conditions: str) -> tuple[Corpus, Corpus]:
        """What `where` gives, and the rest."""
        chosen = chosen_documents(self.document_names, self.strings("metadata"), conditions)
        return self.select(chosen[self.documents]), self.select(~chosen[self.documents])

    def sentences_with(self, name: str, ids: Sequence[int] | NDArray[Any]) -> NDArray[np.int32]:
        """In order, the sentences in which a node's or token's column has any of these values."""
        size, wanted = len(self.values(name)), np.asarray(ids, np.int64)
        wanted = wanted[(wanted >= 0) & (wanted < size)]
        if (found := self.columns.holders(name, wanted)) is not None:
            return np.flatnonzero(found).astype(np.int32)
        is_wanted = np.zeros(size, np.uint8)
        is_wanted[wanted] = 1
        offsets = self.numbers(OFFSETS[FIELDS[name].level])
        return ranges_with(self.coded(name).ids, offsets, is_wanted)

    # Views

    def labelled(self, label: LabelKind) -> Corpus:
        check_label(label)
        self._present(label)
        return replace(self, label_kind=label)

    def relabelled(
        self, *, open: Iterable[str] = (), classes: PathName | Mapping[str, str] | None = None
    ) -> Corpus:
        """With the words of the `open` parts of speech as slots, and others as their `classes`."""
        from colloc_fast.corpus.views.relabel import new_labels  # most runs need none of it

        self.needs(RELABELLING)
        changes = new_labels(self, [open] if isinstance(open, str) else list(open), classes)
        return replace(self, columns=Overlay(self.columns, changes)) if changes else self

    def with_columns(self, columns: Mapping[str, Any]) -> Corpus:
        """With these columns, which are checked. None drops one.

        Old columns that rest on a new one go: a new `sentence_start` drops those of the nodes.
        """
        changes = dict(columns)
        for name in self.columns:
            if prerequisites(name) & columns.keys():
                changes.setdefault(name, None)
        kept = {name for name in {*self.columns, *changes} if changes.get(name, True) is not None}
        if missing := sorted(with_prerequisites({*kept, self.label_kind}) - kept):
            raise CollocError(f"the column {missing[0]!r} is needed too")
        corpus = replace(self, columns=with_given(self.columns, changes))
        if len(corpus.sentence_start) != self.sentence_count + 1:
            raise CollocError("new columns must keep the number of sentences")
        corpus.columns.checked("metadata", corpus.strings("metadata"))
        return corpus

    def only(self, names: Iterable[str]) -> Corpus:
        """Without the columns that neither the trees nor these need."""
        wanted = with_prerequisites([*names, self.label_kind])
        dropped = dict.fromkeys(self.columns.keys() - wanted - set(map(SPELLINGS.get, wanted)))
        if not dropped:
            return self
        return replace(self, columns=Overlay(self.columns, dropped)).lacking(dropped)


def _are_below(numbers: NDArray[Any], limit: int) -> bool:
    if not len(numbers):
        return True
    return numbers.dtype.kind in "iu" and bool(0 <= numbers.min() <= numbers.max() < limit)


def _coded(items: Any, values: Strings | Iterable[str] | None) -> tuple[ArrayLike, Strings]:
    if values is None:
        ids: dict[str, int] = {}
        return [ids.setdefault(str(item), len(ids)) for item in items], Strings.of(ids)
    strings = values if isinstance(values, Strings) else Strings.of(values)
    if not isinstance(values, Strings) and len(set(strings)) < len(strings):
        raise CollocError("a vocabulary, or a list of documents, holds a name twice")
    return items, strings
