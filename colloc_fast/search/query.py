"""The query language: phrases and subtrees, from text and back (docs/colloc.md)."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, repeat
from typing import NamedTuple, NoReturn

from colloc_fast.common.console import printable
from colloc_fast.common.errors import CollocError

COLUMNS = ("form", "lemma", "pos", "rel", "class", "base", "headword", "child")
LABEL = "label"  # the column of a bare label, which the search decides
MAX_NODES = 256
MAX_PHRASE = 500  # characters

_TEST_START = re.compile(r"[?*]&|(?:form|lemma|pos|rel|class|headword)!?=")
_COLUMN = re.compile(r"(\w*)(!?=)?")
_GAP = re.compile(r"\.\.\.+|…+")
# Between slashes. In (form=/(form=a)) and [form=/], the slash is a word.
_EXPRESSION = re.compile(r"/(?![)\]&|]|\(\w+=)((?:\\.|[^/\\])+)/(?![^\s()\]&|])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r"}
_LABEL_ESCAPES = {ord(c): "\\" + c for c in "()\\ "} | {
    ord(c): "\\" + letter for letter, c in _CONTROLS.items()
}
_VALUE_ESCAPES = _LABEL_ESCAPES | {ord(c): "\\" + c for c in "&|*]"}
_is_special = re.compile(f"[/{re.escape(''.join(map(chr, _VALUE_ESCAPES)))}]").search


class QueryError(CollocError):
    """A malformed query. The message shows the query, with a mark under `position`."""

    def __init__(self, cause: str, query: str, position: int) -> None:
        from wcwidth import wcswidth

        start = max(position - 40, 0)
        before, after = printable(query[start:position]), printable(query[position:][:40])
        super().__init__(f"{cause}\n  {before}{after}\n  {' ' * wcswidth(before)}^")
        self.cause, self.position = cause, position


class Value(NamedTuple):
    """A string or, with a `*` at either end, all that end with, start with or hold it."""

    text: str
    any_start: bool = False
    any_end: bool = False
    is_expression: bool = False  # a regular one, which whole values must match

    def __str__(self) -> str:
        if self.is_expression:
            return f"/{self.text}/"
        return "*" * self.any_start + escaped(self.text) + "*" * self.any_end


def escaped(word: str) -> str:
    """As the value of a test."""
    if not _is_special(word):
        return word
    return "\\" * word.startswith("/") + word.translate(_VALUE_ESCAPES)


class Test(NamedTuple):
    column: str
    values: tuple[Value, ...]
    negated: bool = False

    def __str__(self) -> str:
        return f"{self.column}{'!' * self.negated}={'|'.join(map(str, self.values))}"


class Node(NamedTuple):
    """A node of a subtree, or a bracketed word of a phrase. With no tests it matches anything."""

    tests: tuple[Test, ...] = ()
    is_slot: bool = False  # written `?`
    children: tuple[Node, ...] = ()

    def __str__(self) -> str:
        return f"({self.spelling()}{''.join(map(str, self.children))})"

    def spelling(self) -> str:
        if self.tests and self.tests[0].column == LABEL:
            label = self.tests[0].values[0].text
            is_special = label in ("?", "*", "？") or _TEST_START.match(label)
            return ("\\" if is_special else "") + label.translate(_LABEL_ESCAPES)
        tests = "&".join(map(str, self.tests))
        if not self.is_slot and _TEST_START.match(tests) and not self.tests[0].negated:
            return tests
        return ("?" if self.is_slot else "*") + (tests and "&" + tests)

    def walk(self) -> Iterator[Node]:
        """The nodes in pre-order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def changed(self, change: Callable[[Node], Node]) -> Node:
        """The tree with `change` applied to each node, in pre-order."""
        node = change(self)
        return node._replace(children=tuple(child.changed(change) for child in self.children))


class Subtrees(NamedTuple):
    """A subtree, or any of several."""

    roots: tuple[Node, ...]

    def __str__(self) -> str:
        return "|".join(map(str, self.roots))

    @property
    def slot_count(self) -> int:
        return sum(node.is_slot for node in self.roots[0].walk())

    def changed(self, change: Callable[[Node], Node]) -> Subtrees:
        return Subtrees(tuple(root.changed(change) for root in self.roots))


class Phrase(NamedTuple):
    """Words in a row: runs of text, single words given by tests, and None for a gap."""

    parts: tuple[str | Node | None, ...]

    def __str__(self) -> str:
        return " ".join(map(_phrase_part, self.parts))

    @property
    def slot_count(self) -> int:
        return sum(isinstance(part, Node) and part.is_slot for part in self.parts)

    def changed(self, change: Callable[[Node], Node]) -> Phrase:
        return Phrase(tuple(change(p) if isinstance(p, Node) else p for p in self.parts))


Query = Subtrees | Phrase


def lone_word(query: Query) -> str:
    """The word, as it would be typed, if the query is no more than one: 示す or (lemma=示す)."""
    match query:
        case Phrase((str(word),)) | Subtrees((Node((Test("label", (Value(word),)),), False, ()),)):
            return word
        case Subtrees(
            (Node((Test("lemma", (Value(word, False, False, False),), False),), False, ()),)
        ):
            return "lemma=" + word
    return ""


def equals(column: str, text: str) -> Test:
    return Test(column, (Value(text),))


def fillings(query: Query, column: str, words: Sequence[Iterable[str]]) -> Iterator[str]:
    """The query as text for each row of fillers, which has a word from each slot's list."""
    # No query holds a lone surrogate, so each marks its slot.
    marks = [chr(0xD800 + slot) for slot in range(len(words))]
    unused = cycle([equals(column, mark) for mark in marks])  # each tree has all the slots
    text = str(query.changed(lambda n: Node((next(unused), *n.tests)) if n.is_slot else n))

    def cells(part: str) -> Iterator[str]:
        if part not in marks:
            return repeat(part)
        return (word if word.isalnum() else escaped(word) for word in words[marks.index(part)])

    return map("".join, zip(*map(cells, re.split(f"([{''.join(marks)}])", text)), strict=False))


def without_slots(query: Query) -> Query:
    """The same uses, which `count` then does not divide by filler."""
    return query.changed(lambda node: node._replace(is_slot=False))


def on_column(query: Query, column: str) -> Query:
    """With its bare labels as tests on this column."""

    def named(node: Node) -> Node:
        tests = (t._replace(column=column) if t.column == LABEL else t for t in node.tests)
        return node._replace(tests=tuple(tests))

    return query.changed(named)


def _phrase_part(part: str | Node | None) -> str:
    if isinstance(part, str):
        return re.sub(r"[\\(\[?*…？＊]|^（|\.(?=\.\.)", r"\\\g<0>", part)
    if part is None:
        return "…"
    return f"[{part.spelling()}]" if part.tests else part.spelling()


def parse_query(text: str) -> Query:
    """A query that starts with a parenthesis is a subtree; any other is a phrase."""
    parser = _Parser(_half_width(unicodedata.normalize("NFC", text)))
    if broken := re.search("[\ud800-\udfff]", parser.text):
        parser.text = parser.text.encode(errors="replace").decode()
        parser.fail("the query is not valid UTF-8; check the terminal's encoding", broken.start())
    if not parser.skip_blanks():
        parser.fail("the query is empty; give a phrase, or a subtree such as (take(care))")
    return parser.subtrees() if parser.peek() == "(" else parser.phrase()


def _half_width(text: str) -> str:
    """For signs that a Japanese keyboard types wide. Within ( ), a label may hold them."""
    by_opening = {"(": r"(?<=\()？(?=[()&])", "（": "[（）？＊＆＝｜！]"}
    signs = by_opening.get(text.lstrip()[:1], "[？＊]")
    return re.sub(rf"(\\.)|{signs}", lambda sign: sign[1] or chr(ord(sign[0]) - 0xFEE0), text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.nodes = text, 0, 0

    def fail(self, cause: str, position: int | None = None) -> NoReturn:
        raise QueryError(cause, self.text, self.at if position is None else position)

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def skip_blanks(self) -> str:
        """Returns the character after them."""
        while self.peek().isspace():
            self.at += 1
        return self.peek()

    def character(self) -> str:
        is_escaped = self.take("\\")
        if not (character := self.peek()):
            self.fail("nothing follows this backslash; for a backslash, write two", self.at - 1)
        self.at += 1
        return _CONTROLS.get(character, character) if is_escaped else character

    def until(self, stops: str) -> str:
        characters = []
        while self.peek() and self.peek() not in stops + " \t\r\n":
            characters.append(self.character())
        return "".join(characters)

    def subtrees(self) -> Subtrees:
        query = Subtrees((self.subtree(),))
        while self.skip_blanks():
            if self.peek() == ")":
                self.fail("this parenthesis closes nothing")
            if not self.take("|") or self.skip_blanks() != "(":
                self.fail("the subtree has ended here; for either of two, write (a)|(b)")
            start, other = self.at, Subtrees((self.subtree(),))
            if other.slot_count != query.slot_count:
                self.fail("each subtree must have as many ? as the first", start)
            query = Subtrees(query.roots + other.roots)
        return query

    def subtree(self) -> Node:
        opening = self.at
        self.at, self.nodes = self.at + 1, self.nodes + 1
        if self.nodes > MAX_NODES:
            self.fail(f"a query may have {MAX_NODES} nodes", opening)
        while self.take(" "):  # a label may start with a wide space
            pass
        node, children = self.node(), []
        while self.skip_blanks() == "(":
            children.append(self.subtree())
        if not self.peek():
            self.fail("this parenthesis is never closed", opening)
        if not self.take(")"):
            self.fail(
                "expected a parenthesis; a dependent has its own, as in (take(care)), "
                "and a space within a label takes a backslash"
            )
        return node._replace(children=tuple(children))

    def node(self) -> Node:
        if _TEST_START.match(self.text, self.at):
            return self.tested("()")
        start, label = self.at, self.until("()")
        if not label:
            self.fail("a label is missing; for any node, write *")
        if self.text[start : self.at] in ("?", "*"):
            return Node(is_slot=label == "?")
        return Node((equals(LABEL, label),))

    def tested(self, stops: str) -> Node:
        is_slot = self.take("?")
        tests = [] if is_slot or self.take("*") else [self.test(stops)]
        while self.take("&"):
            tests.append(self.test(stops))
        return Node(tuple(tests), is_slot)

    def test(self, stops: str) -> Test:
        found = _COLUMN.match(self.text, self.at)
        if not found or found[1] not in COLUMNS or not found[2]:
            self.fail(f"expected a test such as pos=VERB, on one of {', '.join(COLUMNS)}")
        self.at = found.end()
        values = [self.value(stops)]
        while self.take("|"):
            values.append(self.value(stops))
        return Test(found[1], tuple(values), found[2] == "!=")

    def value(self, stops: str) -> Value:
        if found := _EXPRESSION.match(self.text, self.at):
            from colloc_fast.search.expressions import compiled

            try:
                compiled(found[1])
            except CollocError as error:
                self.fail(str(error))
            self.at = found.end()
            return Value(found[1], is_expression=True)
        value = Value(any_start=self.take("*"), text=self.until(stops + "&|*"))
        if not value.text:
            self.fail("a value is missing")
        value = value._replace(any_end=self.take("*"))
        if self.peek().strip() and self.peek() not in stops + "&|":
            self.fail("* stands only at the start or end of a value", self.at - 1)
        return value

    def phrase(self) -> Phrase:
        if len(self.text) > MAX_PHRASE:
            self.fail(f"a phrase may have {MAX_PHRASE} characters", MAX_PHRASE)
        parts: list[str | Node | None] = []
        while self.skip_blanks():
            start, part = self.at, self.phrase_part()
            if part is None and (not parts or parts[-1] is None or not self.skip_blanks()):
                self.fail("a gap needs a word on each side", start)
            parts.append(part)
        return Phrase(tuple(parts))

    def at_test(self) -> bool:
        return self.peek() == "[" and bool(_TEST_START.match(self.text, self.at + 1))

    def phrase_part(self) -> str | Node | None:
        start = self.at
        if gap := _GAP.match(self.text, start):
            self.at = gap.end()
            return None
        if self.at_test():
            self.at += 1
            node = self.tested("]")
            if not self.take("]"):
                self.fail("expected ] to end the tests")
            return node
        if _TEST_START.match(self.text, start):
            self.fail("in a phrase, tests stand in brackets: [pos=ADJ] role")
        if self.peek() in "?*":
            if re.search("[A-Za-z]", self.text[max(start - 1, 0) : start + 2]):
                self.fail(
                    f"{self.peek()} is a whole word; for part of one, write [form=tak*], "
                    f"and for the sign itself, \\{self.peek()}"
                )
            return Node(is_slot=self.character() == "?")
        characters = []
        while self.peek() not in "?*" and not self.at_test() and not _GAP.match(self.text, self.at):
            characters.append(self.character())
        return " ".join("".join(characters).split()) or self.fail("a word is missing", start)
