"""The columns that a corpus can have, declared once, and the three shapes that they take."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from colloc_fast.common.errors import CollocError
from colloc_fast.common.lazy import np
from colloc_fast.corpus.strings import DTYPES
from colloc_fast.corpus.strings import Strings as Strings

if TYPE_CHECKING:
    from numpy.typing import NDArray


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
        return np.dtype(DTYPES[self.format])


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
#   tag: its first token's `token_xpos`, only in a copy that has no tokens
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
    "tag": Field("node", "coded"),
}
OFFSETS = {"node": "sentence_start", "token": "token_start"}  # by level

SPELLINGS = {"lemma": "spelling", "token_lemma": "token_spelling"}
COLUMNS = tuple(name for name in FIELDS if name not in (*SPELLINGS.values(), "tag"))  # as read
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
