"""The columns that a corpus can have, declared once, and the three shapes that they take."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from colloc_fast.common.errors import CollocError
from colloc_fast.common.lazy import np
from colloc_fast.corpus._ranges import decode, find_range, gather
from colloc_fast.corpus.cache import Cache

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

DECODED_AT_ONCE = 1 << 12  # strings

# An array, or a memoryview of the same numbers. Readers make the latter, and kernels take both, so
# a command that only runs kernels never imports NumPy.
Buffer: TypeAlias = Any
_DTYPES = {"B": "uint8", "i": "int32", "q": "int64"}  # by a memoryview's format


def as_array(buffer: Buffer) -> NDArray[Any]:
    return np.frombuffer(buffer, _DTYPES[buffer.format]) if type(buffer) is memoryview else buffer


class Strings(Cache):
    """UTF-8 strings end to end. String i is `data[offsets[i]:offsets[i + 1]]`."""

    def __init__(self, data: Buffer, offsets: Buffer) -> None:
        self.buffers = data, offsets

    @cached_property
    def data(self) -> NDArray[np.uint8]:
        return as_array(self.buffers[0])

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        return as_array(self.buffers[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.data, self.offsets)

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        return cls.of_bytes([string.encode() for string in strings])

    @classmethod
    def of_bytes(cls, encoded: list[bytes]) -> Strings:
        offsets = array("q", [0, *accumulate(map(len, encoded))])
        return cls(memoryview(b"".join(encoded)), memoryview(offsets))

    @classmethod
    def blank(cls, count: int) -> Strings:
        return cls(np.empty(0, np.uint8), np.zeros(count + 1, np.int64))

    @classmethod
    def joined(cls, parts: list[Strings]) -> Strings:
        shifts = accumulate((len(part.data) for part in parts), initial=0)
        stops = (part.offsets[1:] + shift for part, shift in zip(parts, shifts, strict=False))
        return cls(np.concatenate([part.data for part in parts]), np.concatenate([[0], *stops]))

    def __len__(self) -> int:
        return max(len(self.buffers[1]) - 1, 0)

    def __getitem__(self, index: int) -> str:
        data, offsets = self.buffers
        return str(data[offsets[index] : offsets[index + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        data, offsets = self.buffers
        for first in range(0, len(self), DECODED_AT_ONCE):
            yield from decode(data, offsets[first : first + DECODED_AT_ONCE + 1])

    def tolist(self) -> list[str]:
        return decode(*self.buffers)

    def find(self, string: str) -> int:
        """Its first place, or -1."""
        return self._find(string.encode(errors="surrogatepass"))

    @cached_property
    def _find(self) -> Callable[[bytes], int]:
        """Every look-up asks for the same few words of grammar, and a miss reads all."""
        return lru_cache(1024)(partial(find_range, *self.buffers))

    def take(self, ids: ArrayLike) -> Strings:
        return Strings(*gather(self.data, self.offsets, ids))

    def slice(self, first: int, stop: int) -> Strings:
        offsets = self.offsets[first : stop + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])


class Coded(NamedTuple):
    """Item i has the value `values[ids[i]]`."""

    ids: NDArray[np.int32]
    values: Strings


Column: TypeAlias = "NDArray[Any] | Coded | Strings"
Level = Literal["document", "sentence", "node", "token"]
Content = Literal[
    "coded",
    "strings",
    "offsets",  # where each sentence's nodes or tokens start, and where the last end
    "flag",
    "head",  # a position in the sentence, or -1; together they make trees
    "byte",  # a position in the sentence's text
    "token",  # a position among the sentence's tokens
    "token stop",  # the same, or their end
]


class Field(NamedTuple):
    level: Level
    kind: Content
    after: str = ""  # the column that it goes with, such as the one that opens its range
    is_lexical: bool = False  # its values are words, so an index lists the sentences of each

    @property
    def format(self) -> Literal["B", "i", "q"]:
        return "q" if self.kind == "offsets" else "B" if self.kind == "flag" else "i"

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(_DTYPES[self.format])


# `_block.pxd` numbers the columns in this order. S-expressions have only trees, forms and text.
#   sentence_start, token_start: where a sentence's nodes and its tokens start
#   metadata: a line of field, tab and value for each field
#   head: a position in the sentence, from 0; -1 for a root
#   is_content: 0 for a particle node or a function word
#   upos: the universal tag, derived where the file has none
#   rel: DEPREL. A content node has that of the word by which its bunsetsu hangs, and a particle
#       node its first token's. In CaboCha and KNP it is D, P, A or I
#   class: from `classes`, without brackets
#   span_start, span_end: a node's bytes in `text`
#   first_token, stop_token: its tokens among the sentence's. Those up to stem_stop give its lemma,
#       and head_token its `pos`
#   token_*: for punctuation too, folded as labels are. Only CoNLL-U has token_rel and token_head
#   spelling, token_spelling: only where a parser standardises lemmas; see `lemmas.py`
FIELDS = {
    "sentence_start": Field("sentence", "offsets"),
    "token_start": Field("sentence", "offsets"),
    "document": Field("sentence", "coded"),
    "metadata": Field("document", "strings"),
    "text": Field("sentence", "strings"),
    "sentence_id": Field("sentence", "strings"),
    "head": Field("node", "head"),
    "is_content": Field("node", "flag"),
    "form": Field("node", "coded", is_lexical=True),
    "lemma": Field("node", "coded", is_lexical=True),
    "pos": Field("node", "coded"),
    "upos": Field("node", "coded"),
    "rel": Field("node", "coded"),
    "class": Field("node", "coded"),
    "span_start": Field("node", "byte"),
    "span_end": Field("node", "byte", after="span_start"),
    "first_token": Field("node", "token"),
    "head_token": Field("node", "token"),
    "stem_stop": Field("node", "token stop", after="first_token"),
    "stop_token": Field("node", "token stop", after="first_token"),
    "token_form": Field("token", "coded", is_lexical=True),
    "token_lemma": Field("token", "coded", is_lexical=True),
    "token_upos": Field("token", "coded"),
    "token_xpos": Field("token", "coded"),
    "token_rel": Field("token", "coded"),
    "token_head": Field("token", "head"),
    "token_opens_bunsetsu": Field("token", "flag"),
    "token_span_start": Field("token", "byte"),
    "token_span_end": Field("token", "byte", after="token_span_start"),
    "spelling": Field("node", "coded", after="lemma"),
    "token_spelling": Field("token", "coded", after="token_lemma"),
}
OFFSETS = {"node": "sentence_start", "token": "token_start"}  # by level

SPELLINGS = {"lemma": "spelling", "token_lemma": "token_spelling"}
COLUMNS = tuple(name for name in FIELDS if name not in SPELLINGS.values())  # those that are read
TREE_COLUMNS = ("sentence_start", "document", "metadata", "head", "is_content")  # always there
TEXT_COLUMNS = ("text", "sentence_id", "span_start", "span_end")
# What sketches and entries use. The others serve only the tests of a phrase.
ENTRY_COLUMNS = tuple(set(COLUMNS) - {"token_upos", "token_rel", "token_head", "head_token"})
# What `Corpus.relabelled` uses.
RELABELLING = (
    *("form", "lemma", "pos", "upos", "first_token", "stem_stop", "stop_token"),
    *("token_form", "token_lemma", "token_upos", "token_xpos"),
)


@cache
def prerequisites(name: str) -> frozenset[str]:
    """The columns without which this one cannot be understood."""
    field = FIELDS[name]
    needed = {OFFSETS.get(field.level, ""), field.after}
    needed.add({"byte": "text", "token": "token_start"}.get(field.kind.split()[0], ""))
    needed.add("text" if name == "sentence_id" else "")
    return frozenset(needed - {""})


def with_prerequisites(names: Iterable[str]) -> frozenset[str]:
    wanted = {*TREE_COLUMNS, *names}
    if unknown := sorted(wanted - FIELDS.keys()):
        raise CollocError(f"there is no column {unknown[0]!r}; there are {', '.join(FIELDS)}")
    return frozenset(wanted.union(*map(prerequisites, wanted)))


def length(column: Column) -> int:
    return len(column.ids if isinstance(column, Coded) else column)


def arrays_of(column: Column) -> dict[str, NDArray[Any]]:
    """The arrays that make up a column, by the endings of their names in an index."""
    if isinstance(column, Coded):
        return {"": column.ids, **arrays_of(column.values)}
    if isinstance(column, Strings):
        return {".data": column.data, ".offsets": column.offsets}
    return {"": column}
