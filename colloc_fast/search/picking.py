"""A query from nodes picked in a sentence's tree, so that nobody must know the notation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from colloc_fast.common.errors import CollocError
from colloc_fast.search.concordance import TreeNode
from colloc_fast.search.query import Node, equals

WORDS, SLOTS = ("lemma", "form"), ("pos", "rel", "any")


def picked_query(tree: Sequence[TreeNode], picks: Mapping[int, str]) -> str:
    """The smallest subtree that joins the picked nodes; those between them match anything.

    A pick says what a match shares with the node: its "lemma" or "form" or, for a slot, its "pos"
    or "rel". "any" is a slot for any word.
    """
    if not picks or not all(0 <= at < len(tree) for at in picks):
        raise CollocError(f"pick some of the nodes 0 to {len(tree) - 1}")
    if not set(picks.values()) <= {*WORDS, *SLOTS}:
        raise CollocError(f"a node is picked by one of {', '.join(WORDS + SLOTS)}")
    paths = [_path_to_root(tree, at) for at in picks]
    shared = [at for at in paths[0] if all(at in path for path in paths)]
    if not shared:
        raise CollocError("these words are not linked; pick words of one tree")
    joined = sorted({at for path in paths for at in path} - set(shared))

    def subtree(at: int) -> Node:
        by = picks.get(at)
        tests = () if by is None or by == "any" else (equals(by, getattr(tree[at], by)),)
        children = tuple(subtree(child) for child in joined if tree[child].head == at)
        return Node(tests, by in SLOTS, children)

    return str(subtree(shared[0]))


def _path_to_root(tree: Sequence[TreeNode], at: int) -> list[int]:
    path = [at]
    while (at := tree[at].head) >= 0:
        path.append(at)
    return path
