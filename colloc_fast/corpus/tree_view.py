"""Reading a corpus's columns by name, and the trees that are mined as a view of them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, cast

from colloc_fast.common.cache import Cache
from colloc_fast.common.errors import CollocError
from colloc_fast.common.lazy import np
from colloc_fast.corpus._unicode import fold_word
from colloc_fast.corpus.columns import Coded, Strings, with_prerequisites
from colloc_fast.corpus.store import Columns
from colloc_fast.corpus.strings import Buffer

if TYPE_CHECKING:
    from numpy.typing import NDArray

Unit = Literal["words", "bunsetsu", "nodes"]
LabelKind = Literal["form", "lemma", "pos"]

MAX_PROBLEMS = 5


class ReadReport(NamedTuple):
    """What a summary should say about how a corpus was read."""

    formats: tuple[str, ...] = ()
    skipped: int = 0  # bad sentences
    problems: tuple[str, ...] = ()  # the first MAX_PROBLEMS of these and of stray lines
    duplicates: int = 0  # sentences that `dedupe` dropped
    stray_lines: int = 0  # ignored, as they stand between sentences and are no part of the format
    passed_over: tuple[str, ...] = ()  # a folder's files that are no corpus, such as its README
    left_out: frozenset[str] = frozenset()  # columns that were not asked for
    built_with: tuple[str, ...] = ()  # the options that an index records, as they were typed


def fold(word: str, unit: Unit) -> str:
    """A typed word as a corpus of this unit would label it."""
    return fold_word(word) if unit == "words" else unicodedata.normalize("NFC", word)


@dataclass(frozen=True, eq=False, repr=False)
class TreeView(Cache):
    """Dependency trees over named columns, which `columns.FIELDS` lists.

    Sentence s owns the nodes `sentence_start[s]:sentence_start[s + 1]`, at least one, in
    sentence order (pre-order where the unit is "nodes", as S-expressions have no word order).
    Ids are in range and heads form trees: the kernels rely on it.
    """

    unit: Unit
    label_kind: LabelKind  # the column that labels the trees
    columns: Columns
    reading: ReadReport = ReadReport()  # noqa: RUF009 (a tuple is immutable)

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Columns):
            raise CollocError("make a corpus with Corpus.from_arrays, which checks the arrays")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.unit, self.label_kind, self.columns, self.reading)

    # Columns

    def has(self, *names: str) -> bool:
        """Whether the source has these columns. To ask for one that was left out is an error."""
        self.needs(names)
        return all(name in self.columns for name in names)

    def needs(self, names: Iterable[str]) -> None:
        """How an operation declares its columns. None that the source has may be left out."""
        for name in sorted(self.reading.left_out.intersection(names)):
            self._present(name)

    def lacking(self, names: Iterable[str]) -> Self:
        """Notes that these columns were left out on purpose."""
        left_out = self.reading.left_out.union(names if self.unit != "nodes" else ()) - {"class"}
        return replace(self, reading=self.reading._replace(left_out=left_out))

    def numbers(self, name: str) -> NDArray[Any]:
        return cast("NDArray[Any]", self.columns[self._present(name)])

    def buffer(self, name: str) -> Buffer:
        """A column's numbers, or a coded one's ids, without importing NumPy."""
        column = self.columns.buffered(self._present(name))
        return column.ids if isinstance(column, Coded) else column

    def coded(self, name: str) -> Coded:
        return cast(Coded, self.columns[self._present(name)])

    def strings(self, name: str) -> Strings:
        return cast(Strings, self.columns[self._present(name)])

    def values(self, name: str) -> Strings:
        """A coded column's vocabulary, without loading its ids."""
        return self.columns.vocabulary(self._present(name))

    def frequencies(self, name: str) -> NDArray[np.int64]:
        """How many items of a coded column have each value."""
        return self.cached(_frequencies, self._present(name))

    def _present(self, name: str) -> str:
        if name in self.columns:
            return name
        with_prerequisites([name])
        if self.unit == "nodes":
            raise CollocError(f"S-expressions have no {name}; use a parsed corpus")
        if "index" in self.reading.formats:
            raise CollocError(
                f"this index has no column {name!r}; run `colloc index` on the corpus again"
            )
        advice = "; read it without `columns`" * (name in self.reading.left_out)
        raise CollocError(f"this corpus has no column {name!r}{advice}")

    # The trees

    @property
    def labels(self) -> NDArray[np.int32]:
        return self.coded(self.label_kind).ids

    @property
    def vocabulary(self) -> Strings:
        return self.values(self.label_kind)

    @property
    def heads(self) -> NDArray[np.int32]:
        """The parent's position in the sentence, or -1 for a root."""
        return self.numbers("head")

    @property
    def is_content(self) -> NDArray[np.uint8]:
        """0 for a particle node or a function word."""
        return self.numbers("is_content")

    @property
    def sentence_start(self) -> NDArray[np.int64]:
        return self.numbers("sentence_start")

    @property
    def sentence_count(self) -> int:
        return self.columns.size("document")

    @property
    def node_count(self) -> int:
        return self.columns.size("head")

    @property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.heads >= 0))

    def parents(self) -> NDArray[np.int64]:
        """Each node's head as a node of the corpus, not of its sentence; -1 for a root."""
        parents = np.repeat(self.sentence_start[:-1], np.diff(self.sentence_start))
        parents += self.heads
        parents[self.heads < 0] = -1
        return parents


def _frequencies(corpus: TreeView, name: str) -> NDArray[np.int64]:
    return corpus.columns.frequencies(name)
