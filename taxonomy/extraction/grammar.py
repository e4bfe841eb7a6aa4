"""Regular expressions over word classes, written with the classes' names.

The notation is that of `re`, with a name for each character: `[NOUN PLURAL]` is either class, and
spaces mean nothing. Only one class or set of them may repeat without a bound, and no group may be
named inside a look or an atomic group. `_matcher` runs the steps that are made here.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from taxonomy.extraction._matcher import Expression, Found

__all__ = ["Expression", "Found", "Grammar"]

DONE, RUN, EITHER, MARK, LOOK, LOOK_NOT, ATOMIC, START, END = range(9)
_SEQUENCE, _REPEAT, _LAZY_REPEAT = range(9, 12)  # these become steps of the kinds above
_ANY, _END = (1 << 64) - 1, 1  # the next bit is for a tag of no class, and the rest for the classes
_UNBOUNDED = (1 << 31) - 1
_SYMBOL = re.compile(r"\(\?(?:P<\w+>|<?[=!:>])|\[[^]]*]|(?:[?*+]|\{[\d,]+})[?+]?|\w+|\S")
_BOUNDS = {"?": "0,1", "*": f"0,{_UNBOUNDED}", "+": f"1,{_UNBOUNDED}"}


class _Node(NamedTuple):
    action: int
    parts: tuple[_Node, ...] = ()
    least: int = 0
    most: int = 0
    members: int = 0
    name: str = ""

    @property
    def width(self) -> int:
        """Of what a look-behind sees, whose alternatives must be alike in this."""
        if self.action == RUN:
            return self.least
        return sum(part.width for part in self.parts[: 1 if self.action == EITHER else None])


class Grammar:
    """`classes` gives each name's tag. A named part may use those before it."""

    def __init__(self, classes: Mapping[str, str], **parts: str) -> None:
        self._bits = {tag: 1 << place for place, tag in enumerate(classes.values(), 2)}
        self._parts = {name: _one_of(self._bits[tag]) for name, tag in classes.items()}
        self._parts |= {".": _one_of(_ANY ^ _END), "^": _Node(START), "$": _Node(END)}
        for name, part in parts.items():
            self._parts[name] = self._parsed(part)

    def __call__(self, expression: str) -> Expression:
        program = _Program()
        program.add(self._parsed(expression), 0)
        return Expression(program.steps, self._bits, program.groups)

    def _parsed(self, expression: str) -> _Node:
        return self._alternatives([")", *reversed(_SYMBOL.findall(expression))])

    def _alternatives(self, symbols: list[str]) -> _Node:
        """Takes symbols off the stack, up to the closing bracket."""
        sequences: list[list[_Node]] = [[]]
        while (symbol := symbols.pop()) != ")":
            if symbol == "|":
                sequences.append([])
            elif symbol[0] in "?*+{":
                sequences[-1][-1] = _repeated(sequences[-1][-1], symbol)
            elif symbol[0] == "(":
                sequences[-1].append(_group(self._alternatives(symbols), symbol))
            elif symbol[0] == "[":
                members = sum(self._parts[name].members for name in symbol.strip("[^]").split())
                sequences[-1].append(_one_of(members ^ _ANY ^ _END if "^" in symbol else members))
            else:
                sequences[-1].append(self._parts[symbol])
        nodes = [one[0] if len(one) == 1 else _Node(_SEQUENCE, tuple(one)) for one in sequences]
        return nodes[0] if len(nodes) == 1 else _Node(EITHER, tuple(nodes))


def _one_of(members: int) -> _Node:
    return _Node(RUN, (), 1, 1, members)


def _repeated(node: _Node, symbol: str) -> _Node:
    manner = symbol[-1] if len(symbol) > 1 else ""
    bounds = _BOUNDS.get(symbol[0], symbol.strip("{}?+")).split(",")
    least, most = int(bounds[0]), int(bounds[-1])
    if node == _one_of(node.members) and manner != "?":
        node = node._replace(least=least, most=most)
    elif most == _UNBOUNDED:
        raise ValueError(f"{symbol} must follow a class or a set, and be greedy")
    else:
        node = _Node(_LAZY_REPEAT if manner == "?" else _REPEAT, (node,), least, most)
    return _Node(ATOMIC, (node,)) if manner == "+" else node


def _group(node: _Node, opening: str) -> _Node:
    if opening.startswith("(?P<"):
        return _Node(MARK, (node,), name=opening[4:-1])
    if opening[-1] in "=!":
        return _Node(LOOK if "=" in opening else LOOK_NOT, (node,), node.width * ("<" in opening))
    return _Node(ATOMIC, (node,)) if opening == "(?>" else node


class _Program:
    """Steps, made from the last to the first, so that each knows which follows it."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, ...]] = [(DONE, 0, 0, 0, 0, 0, _ANY)]
        self.groups: dict[str | int, int] = {0: 0}

    def add(self, node: _Node, then: int) -> int:
        """Returns the step that begins the node."""
        action, parts, least, most, members, name = node
        if action == _SEQUENCE:
            for part in reversed(parts):
                then = self.add(part, then)
            return then
        if action == EITHER:
            rest = self.add(parts[-1], then)
            for part in reversed(parts[:-1]):
                rest = self._step(EITHER, rest, self.add(part, then))
            return rest
        if action in (_REPEAT, _LAZY_REPEAT):
            rest = then
            for _ in range(most - least):
                more = self.add(parts[0], rest)
                rest = self._step(EITHER, *((then, more) if action == _REPEAT else (more, then)))
            return self.add(_Node(_SEQUENCE, parts * least), rest)
        if action == MARK:
            mark = self.groups.setdefault(name, 2 * len(self.groups))
            return self._step(
                MARK, self.add(parts[0], self._step(MARK, then, 0, mark + 1)), 0, mark
            )
        return self._step(action, then, self.add(parts[0], 0) if parts else 0, least, most, members)

    def _step(
        self, action: int, then: int, inner: int, least: int = 0, most: int = 0, members: int = 0
    ) -> int:
        firsts, inner_firsts = self.steps[then][-1], self.steps[inner][-1]
        if action == RUN:
            firsts = members if least else members | firsts
        elif action == EITHER:
            firsts |= inner_firsts
        elif action == ATOMIC:
            firsts = inner_firsts
        self.steps.append((action, then, inner, least, most, members, firsts))
        return len(self.steps) - 1
