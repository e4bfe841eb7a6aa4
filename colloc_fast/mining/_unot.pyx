"""UNOT's extension rule (Asai, Arimura, Uno and Nakano, 2003), for unordered trees.

A new leaf goes on the right-most path, and only where the pattern stays left-heavy. Removing the
last node of a left-heavy sequence leaves one, so each pattern is generated exactly once. A leaf
whose label no sibling has can match any such child. One that joins a group of same-label siblings
can match a child only in the ways that leave that child spare.
"""

cimport cython

from colloc_fast.mining._counter cimport Group, Matchings
from colloc_fast.mining._miner cimport Miner
from colloc_fast.mining._pattern cimport Item, Pattern, Shape, group_start, is_heavier
from colloc_fast.mining.nodes cimport Node, Occurrence, candidate, read_ahead, run_length
from colloc_fast.types cimport count_t, label_t, node_t


cdef Item heaviest_extension(const Pattern* pattern, const Shape* shape) noexcept nogil:
    """The heaviest new leaf with which no subtree outweighs its left sibling's."""
    cdef int pattern_node = pattern.size - 1, left, size, at
    cdef const Item* items = &pattern.items[0]
    cdef Item bound = Item(items[pattern_node].depth + 1, 0)
    while pattern_node > 0:
        left, size, at = shape.left[pattern_node], pattern.size - pattern_node, 0
        if left >= 0:
            while at < size and not is_heavier(items[left + at], items[pattern_node + at]):
                at += 1
            # While the subtree is a copy of how its sibling starts, the sibling sets the limit.
            if at == size and is_heavier(bound, items[left + size]):
                bound = items[left + size]
        pattern_node = shape.parent[pattern_node]
    return bound


@cython.final
cdef class Unot(Miner):
    cdef int extend(self) except -1 nogil:
        cdef const Pattern* pattern = self.counter.pattern
        cdef const Shape* shape = &self.counter.shape
        cdef Item bound = heaviest_extension(pattern, shape)
        cdef int pattern_node = pattern.size - 1, depth
        while True:
            depth = pattern.items[pattern_node].depth + 1
            if depth <= bound.depth and self.is_open(depth):
                self.offer_children(pattern_node, bound.label if depth == bound.depth else 0)
                self.branch(depth)
            if not self.is_open_above(depth):
                return 0
            self.ascend(shape.multiplicity[pattern_node])
            pattern_node = shape.parent[pattern_node]

    cdef int offer_children(self, int pattern_node, label_t least) except -1 nogil:
        cdef const Node* nodes = self.nodes
        cdef const Pattern* pattern = self.counter.pattern
        cdef int last = self.counter.shape.last_child[pattern_node], n
        cdef int first = group_start(pattern, &self.counter.shape, last) if last >= 0 else -1
        cdef label_t taken = pattern.items[last].label if last >= 0 else -1
        cdef Occurrence entry
        cdef node_t child
        cdef size_t at
        least = max(least, taken)
        for at in range(self.current.size):
            entry = read_ahead(nodes, self.current, at)
            child = nodes[entry.node].first_child
            while nodes[child].parent == entry.node:
                n = 1
                if nodes[child].label >= least:
                    if nodes[child].label != taken:
                        self.candidates.push(candidate(nodes, child, entry.root, entry.weight))
                    elif nodes[child].shares_label:
                        n = run_length(nodes, child)
                        self.offer_spare(self.counter.group(first), entry, child, n)
                child += n
        return 0

    cdef int offer_spare(
        self, const Group* group, Occurrence entry, node_t first, int n
    ) except -1 nogil:
        if n == group.members:
            return 0
        cdef const Matchings* matchings = self.counter.match_group(group, first, n)
        cdef count_t elsewhere = entry.weight // matchings.total
        cdef int at
        for at in range(n):
            if matchings.spare[at]:
                self.candidates.push(
                    candidate(self.nodes, first + at, entry.root, elsewhere * matchings.spare[at])
                )
        return 0
