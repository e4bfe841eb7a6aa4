"""UNOT's extension rule (Asai, Arimura, Uno and Nakano, 2003), for unordered trees.

A new leaf goes on the right-most path, and only where the pattern stays left-heavy. Removing
the last node of a left-heavy sequence leaves one, so each pattern is generated exactly once.
A leaf whose label no sibling has can match any such child. One that joins a group of like
siblings can match a child only in the ways that leave that child spare.
"""

cimport cython

from colloc_fast.mining._forest cimport Node, Occurrence, read_ahead, run_length
from colloc_fast.mining._counter cimport Group, Shares
from colloc_fast.mining._miner cimport Miner
from colloc_fast.mining._pattern cimport Item, Pattern, Shape, first_like, is_heavier
from colloc_fast.types cimport count_t, label_t, node_t


cdef Item heaviest_extension(const Pattern* pattern, const Shape* shape) noexcept nogil:
    """The heaviest new leaf with which no subtree outweighs its left sibling's."""
    cdef int place = pattern.size - 1, left, size, at
    cdef Item bound = Item(pattern.items[place].depth + 1, 0)
    while place > 0:
        left, size, at = shape.left[place], pattern.size - place, 0
        if left >= 0:
            while at < size and not is_heavier(pattern.items[left + at], pattern.items[place + at]):
                at += 1
            # While the subtree is a copy of how its sibling starts, the sibling sets the limit.
            if at == size and is_heavier(bound, pattern.items[left + size]):
                bound = pattern.items[left + size]
        place = shape.parent[place]
    return bound


@cython.final
cdef class Unot(Miner):
    cdef int extend(self) except -1 nogil:
        cdef const Pattern* pattern = self.matcher.pattern
        cdef const Shape* shape = &self.matcher.shape
        cdef Item bound = heaviest_extension(pattern, shape)
        cdef int place = pattern.size - 1, depth
        while True:
            depth = pattern.items[place].depth + 1
            if depth <= bound.depth and self.is_open(depth):
                self.offer_children(place, bound.label if depth == bound.depth else 0)
                self.branch(depth)
            if not self.is_open_above(depth):
                return 0
            self.ascend(shape.twins[place])
            place = shape.parent[place]

    cdef int offer_children(self, int place, label_t least) except -1 nogil:
        cdef const Node* nodes = self.nodes
        cdef const Pattern* pattern = self.matcher.pattern
        cdef int last = self.matcher.shape.last_child[place], n
        cdef int like = first_like(pattern, &self.matcher.shape, last) if last >= 0 else -1
        cdef label_t taken = pattern.items[last].label if last >= 0 else -1
        cdef Occurrence entry
        cdef node_t child
        cdef size_t at
        least = max(least, taken)
        for at in range(self.current.size()):
            entry = read_ahead(nodes, self.current, at)
            child = nodes[entry.node].first_child
            while nodes[child].parent == entry.node:
                n = 1
                if nodes[child].label >= least:
                    if nodes[child].label != taken:
                        self.candidates.push_back(Occurrence(child, entry.top, entry.weight))
                    else:
                        n = run_length(nodes, child)
                        if n > 1:
                            self.offer_spare(self.matcher.group(like), entry, child, n)
                child += n
        return 0

    cdef int offer_spare(
        self, const Group* group, Occurrence entry, node_t first, int n
    ) except -1 nogil:
        if n == group.members:
            return 0
        cdef const Shares* shares = self.matcher.share_group(group, first, n)
        cdef count_t elsewhere = entry.weight // shares.total
        cdef int at
        for at in range(n):
            if shares.spare[at]:
                self.candidates.push_back(
                    Occurrence(first + at, entry.top, elsewhere * shares.spare[at])
                )
        return 0
