"""Where a corpus's columns come from. Each is made on first use, and is sound when it is given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from colloc_fast.common.errors import CollocError
from colloc_fast.common.lazy import np
from colloc_fast.corpus._check import are_strings, column_fault
from colloc_fast.corpus._ranges import gather
from colloc_fast.corpus.columns import (
    FIELDS,
    OFFSETS,
    Coded,
    Column,
    Strings,
    length,
)
from colloc_fast.corpus.strings import Buffer, as_array

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from colloc_fast.common.arrays import Integers, Ints

Ids: TypeAlias = "NDArray[np.integer[Any]]"
Pairings: TypeAlias = "tuple[Integers, Integers, Integers]"  # two columns' values, and their uses


class Columns(Mapping[str, Column]):
    """Columns that we made ourselves, and so need no check."""

    def __init__(self, made: Mapping[str, Column], names: Iterable[str] = ()) -> None:
        self._made, self._locks = dict(made), dict[str, Lock]()
        present = {*made, *names}
        self._names = [name for name in FIELDS if name in present]

    def __getitem__(self, name: str) -> Column:
        column = self.buffered(name)
        if isinstance(column, Coded):
            self._made[name] = Coded(as_array(column.ids), column.values)
        else:
            self._made[name] = as_array(column)
        return self._made[name]

    def buffered(self, name: str) -> Buffer:
        """The column, with any `Buffer` in place of an array."""
        if name not in self._made:
            if name not in self._names:
                raise KeyError(name)
            # Kernels point into a column for as long as it is here, so no thread may make another.
            with self._locks.setdefault(name, Lock()):
                if name not in self._made:
                    self._made[name] = self._make(name)
        return self._made[name]

    def recoded(self, name: str, table: Coded) -> Ints:
        """The table's id for each of the column's."""
        return table.ids.take(cast(Coded, self[name]).ids)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __reduce__(self) -> tuple[Any, ...]:
        return Columns, (dict(self),)

    def _make(self, name: str) -> Column:
        raise KeyError(name)

    def origin(self, name: str) -> tuple[Columns, str]:
        """The columns from which this one comes unchanged, and its name there."""
        return self, name

    def error(self, name: str, fault: str) -> CollocError:
        return CollocError(f"the column {name!r} {fault}")

    def vocabulary(self, name: str) -> Strings:
        return cast(Coded, self.buffered(name)).values

    def size(self, name: str) -> int:
        return length(self.buffered(name))

    def frequencies(self, name: str) -> NDArray[np.int64]:
        ids, values = cast(Coded, self[name])
        return np.bincount(ids, minlength=len(values))

    def holders(self, name: str, ids: Ids) -> NDArray[np.bool_] | None:
        """Which sentences have any of these values, if that is known without a scan."""
        return None

    def pairings(self, name: str, ids: Ids, other: str) -> Pairings | None:
        """These forms with their lemmas, or the reverse, if that is known without a scan.

        They come by first use, and a pairing may be in several parts.
        """
        return None

    def extra(self, name: str, first: int = 0, stop: int | None = None) -> Any:
        """Strings, or a range of an array, that a later stage keeps in the index; or None."""
        return None

    def subset(self, sentences: Ids) -> Columns:
        return Subset(self, sentences)

    def checked(self, name: str, column: Column) -> Column:
        """With numbers of the usual width. A coded column's vocabulary is taken to be sound."""
        dtype = FIELDS[name].dtype
        if isinstance(column, Coded):
            column = Coded(column.ids.astype(dtype, copy=False), column.values)
        elif not isinstance(column, Strings):
            column = column.astype(dtype, copy=False)
        if fault := column_fault(name, column, self):
            raise self.error(name, fault)
        return column


class Subset(Columns):
    """Some sentences of other columns."""

    def __init__(self, whole: Columns, sentences: Ids) -> None:
        super().__init__({}, whole)
        self._whole, self._sentences = whole, sentences

    def _make(self, name: str) -> Column:
        field, column, chosen = FIELDS[name], cast(Any, self._whole[name]), self._sentences
        if field.level == "document":
            return cast(Column, column)
        if field.kind == "strings":
            return cast(Strings, column).take(chosen)
        if field.kind == "offsets":
            return np.append(0, np.cumsum(column[1:][chosen] - column[chosen]))
        items = column.ids if field.kind == "coded" else column
        if field.level == "sentence":
            items = items[chosen]
        else:
            items = gather(items, cast(Any, self._whole[OFFSETS[field.level]]), chosen)[0]
        return Coded(items, self.vocabulary(name)) if field.kind == "coded" else items

    def error(self, name: str, fault: str) -> CollocError:
        return self._whole.error(name, fault)

    def vocabulary(self, name: str) -> Strings:
        return self._whole.vocabulary(name)

    def size(self, name: str) -> int:
        if name == "head":
            return int(cast("Ids", self["sentence_start"])[-1])
        return len(self._sentences) if name == "document" else super().size(name)

    def holders(self, name: str, ids: Ids) -> NDArray[np.bool_] | None:
        found = self._whole.holders(name, ids)
        return None if found is None else found[self._sentences]

    def subset(self, sentences: Ids) -> Columns:
        return self._whole.subset(self._sentences[sentences])


class Recoded(NamedTuple):
    """A coded column with the value `table.values[table.ids[i]]` where `source` has the id i."""

    source: str
    table: Coded


Change: TypeAlias = "Callable[[], Column] | Recoded | str | None"


class Overlay(Columns):
    """Other columns, of which some are recoded, renamed, made by a function, or dropped by None."""

    def __init__(self, base: Columns, changes: Mapping[str, Change]) -> None:
        super().__init__({}, (name for name in {*base, *changes} if changes.get(name, True)))
        self._base, self._changes = base, changes
        self._recoded = {name: c for name, c in changes.items() if isinstance(c, Recoded)}

    def _make(self, name: str) -> Column:
        if isinstance(change := self._changes.get(name), Recoded):
            owner, source = self._base.origin(change.source)
            return Coded(owner.recoded(source, change.table), change.table.values)
        return change() if callable(change) else self._base.buffered(change or name)

    def _owner(self, name: str) -> tuple[Columns, str]:
        change = self._changes.get(name, name)
        return (self._base, change) if isinstance(change, str) else (cast(Columns, super()), name)

    def origin(self, name: str) -> tuple[Columns, str]:
        owner, own = self._owner(name)
        return owner.origin(own)

    def error(self, name: str, fault: str) -> CollocError:
        return self._owner(name)[0].error(name, fault)

    def vocabulary(self, name: str) -> Strings:
        owner, own = self._owner(name)
        return self._recoded[name].table.values if name in self._recoded else owner.vocabulary(own)

    def size(self, name: str) -> int:
        owner, own = self._owner(name)
        return owner.size(own)

    def frequencies(self, name: str) -> NDArray[np.int64]:
        if name in self._recoded:
            source, (ids, values) = self._recoded[name]
            return np.bincount(ids, self._base.frequencies(source), len(values)).astype(np.int64)
        owner, own = self._owner(name)
        return owner.frequencies(own)

    def holders(self, name: str, ids: Ids) -> NDArray[np.bool_] | None:
        if name in self._recoded:
            source, table = self._recoded[name]
            return self._base.holders(source, places_of(table, ids))
        owner, own = self._owner(name)
        return owner.holders(own, ids)

    def pairings(self, name: str, ids: Ids, other: str) -> Pairings | None:
        if not self._changes.keys() & {name, other} <= self._recoded.keys():
            return None
        first, second = self._recoded.get(name), self._recoded.get(other)
        found = self._base.pairings(
            first.source if first else name,
            places_of(first.table, ids) if first else ids,
            second.source if second else other,
        )
        if found is None:
            return None
        own, others, uses = found
        own = first.table.ids[own] if first else own
        return own, second.table.ids[others] if second else others, uses

    def extra(self, name: str, first: int = 0, stop: int | None = None) -> Any:
        return self._base.extra(name, first, stop) if self._changes.keys() <= {"metadata"} else None

    def subset(self, sentences: Ids) -> Columns:
        """The base picks its own sentences, so that an index reads no others."""
        own = Subset(self, sentences)
        changes = {
            name: partial(own.__getitem__, name) if callable(change) else change
            for name, change in self._changes.items()
        }
        return Overlay(self._base.subset(sentences), changes)


def places_of(table: Coded, ids: Ids) -> Ids:
    """Where the table has any of these values."""
    if len(ids) == 1:  # as in most look-ups; comparing is several times as fast
        return np.flatnonzero(table.ids == int(ids[0]))
    is_wanted = np.zeros(len(table.values), bool)
    is_wanted[ids] = True
    return np.flatnonzero(is_wanted.take(table.ids))


def with_given(base: Columns, given: Mapping[str, Any]) -> Columns:
    """`base` with a caller's columns, which are checked now. None drops one."""
    made: dict[str, Column] = {}
    columns = Overlay(
        base,
        {
            name: None if column is None else partial(made.__getitem__, name)
            for name, column in given.items()
        },
    )
    for name, field in FIELDS.items():  # a check relies only on the columns before
        if (column := given.get(name)) is None:
            continue
        if field.kind == "coded":
            ids, values = column
            made[name] = Coded(_numbers(name, ids, field.dtype), _strings(name, values))
        elif field.kind == "strings":
            made[name] = _strings(name, column)
        else:
            made[name] = _numbers(name, column, field.dtype)
        columns.checked(name, made[name])
    return columns


def _numbers(name: str, given: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    array = np.asarray(given)
    if array.ndim == 1 and (array.dtype.kind in "iub" or not array.size):
        numbers = array.astype(dtype)  # a copy, which the caller cannot change after the check
        if np.array_equal(numbers, array):
            return numbers
    raise CollocError(f"the column {name!r} must be a flat array that fits {dtype.name}")


def _strings(name: str, given: Strings | Iterable[str]) -> Strings:
    strings = given if isinstance(given, Strings) else Strings.of(given)
    if not are_strings(strings):
        raise CollocError(f"the column {name!r} holds a broken string")
    return strings
