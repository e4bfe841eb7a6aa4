"""Patterns as depth-label sequences (Asai, Arimura, Uno and Nakano, 2003), and edits to them.

A pattern lists its nodes in pre-order, each as (depth, label). An unordered pattern is kept
left-heavy: among siblings, the subtree with the heavier sequence comes first, where deeper is
heavier, then a smaller label, then longer. So equal trees have equal sequences.

A slot is where a child can hang. Slot p is after the last child of place p. Ordered patterns
also have a slot before each child. Every edit costs O(size * depth) at worst.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcmp, memcpy

from colloc_fast._interner cimport Interner
from colloc_fast.types cimport label_t

import numpy as np

cdef extern from "<algorithm>" namespace "std" nogil:
    void rotate(Item* first, Item* middle, Item* last)


cdef inline int subtree_stop(const Pattern* pattern, int place) noexcept nogil:
    cdef int stop = place + 1
    while stop < pattern.size and pattern.items[stop].depth > pattern.items[place].depth:
        stop += 1
    return stop


cdef inline int last_at_most(const Pattern* pattern, int place, int depth) noexcept nogil:
    """The nearest earlier place that is no deeper than `depth`."""
    place -= 1
    while pattern.items[place].depth > depth:
        place -= 1
    return place


cdef bint outweighs(const Pattern* pattern, int a, int b) noexcept nogil:
    """Whether the subtree at `a` belongs before that of its sibling `b`."""
    cdef int a_size = subtree_stop(pattern, a) - a, b_size = subtree_stop(pattern, b) - b
    cdef int at
    for at in range(min(a_size, b_size)):
        if is_heavier(pattern.items[a + at], pattern.items[b + at]):
            return True
        if is_heavier(pattern.items[b + at], pattern.items[a + at]):
            return False
    return a_size > b_size


cdef int settle(Pattern* pattern, int place) noexcept nogil:
    """Restore the left-heavy order after the subtree at `place` changed; return its new place."""
    cdef Item* items = pattern.items
    cdef int node = place, stop, other, shift
    while node > 0:
        stop = subtree_stop(pattern, node)
        other = last_at_most(pattern, node, items[node].depth)
        if items[other].depth == items[node].depth and outweighs(pattern, node, other):
            rotate(items + other, items + node, items + stop)
            shift = other - node
        elif (
            stop < pattern.size
            and items[stop].depth == items[node].depth
            and outweighs(pattern, stop, node)
        ):
            shift = subtree_stop(pattern, stop) - stop
            rotate(items + node, items + stop, items + stop + shift)
        else:
            node = last_at_most(pattern, node, items[node].depth - 1)
            continue
        node += shift
        place += shift
    return place


cdef void describe(const Pattern* pattern, bint ordered, int known, Shape* shape) noexcept nogil:
    """Fill `shape`, which may describe a pattern with the same first `known` places already."""
    cdef const Item* items = &pattern.items[0]
    cdef int place, parent, left, fresh = known
    if known == 0:
        shape.size, shape.like_from = 0, CAPACITY
    for place in range(shape.size - 1, known - 1, -1):
        shape.last_child[shape.parent[place]] = shape.left[place]
        shape.degree[shape.parent[place]] -= 1
    if shape.like_from < CAPACITY:  # any place may have had twins
        fresh = 0
    if shape.like_from >= known:
        shape.like_from = CAPACITY
    for place in range(known, pattern.size):
        parent, left = place - 1, -1
        while parent >= 0 and items[parent].depth >= items[place].depth:
            shape.stop[parent] = place
            parent, left = shape.parent[parent], parent
        shape.parent[place], shape.left[place] = parent, left
        shape.last_child[place], shape.degree[place] = -1, 0
        if place:
            shape.last_child[parent] = place
            shape.degree[parent] += 1
        if left >= 0 and items[left].label == items[place].label and not ordered:
            shape.like_from = min(shape.like_from, place)
    shape.size = pattern.size
    place = pattern.size - 1
    while place >= 0:
        shape.stop[place] = pattern.size
        place = shape.parent[place]
    for place in range(fresh, pattern.size):
        shape.twins[place], shape.orbit[place], shape.first[place] = 1, 1, place
    if shape.like_from < CAPACITY:
        find_twins(pattern, shape)


cdef void find_twins(const Pattern* pattern, Shape* shape) noexcept nogil:
    cdef int place, left, size, at
    for place in range(1, pattern.size):
        left, size = shape.left[place], shape.stop[place] - place
        if place - left == size and left >= 0:
            if memcmp(&pattern.items[left], &pattern.items[place], size * sizeof(Item)) == 0:
                shape.twins[place] = shape.twins[left] + 1
                for at in range(size):
                    shape.first[place + at] = shape.first[left + at]
    # So far only the last of a run of twins knows the run's length.
    for place in range(pattern.size - 1, 0, -1):
        left = shape.left[place]
        if left >= 0 and shape.first[left] == shape.first[place]:
            shape.twins[left] = shape.twins[place]
    for place in range(1, pattern.size):
        shape.orbit[place] = shape.orbit[shape.parent[place]] * shape.twins[place]


cdef int attach(
    const Pattern* pattern, int slot, label_t label, bint ordered, Pattern* larger
) noexcept nogil:
    """Make `larger` the pattern with one more node in `slot`; return that node's place."""
    cdef int place = 0, depth = 0, at
    if slot >= pattern.size:
        place = slot - pattern.size + 1
        depth = pattern.items[place].depth
    elif slot != ABOVE:
        place = subtree_stop(pattern, slot)
        depth = pattern.items[slot].depth + 1
    larger.size = pattern.size + 1
    memcpy(larger.items, pattern.items, place * sizeof(Item))
    larger.items[place] = Item(depth, label)
    for at in range(place, pattern.size):
        larger.items[at + 1] = pattern.items[at]
        larger.items[at + 1].depth += slot == ABOVE
    return place if ordered else settle(larger, place)


cdef int detach(const Pattern* pattern, int place, bint ordered, Pattern* rest) noexcept nogil:
    """Make `rest` the pattern without the subtree at `place`; return the slot that it left."""
    cdef int stop = subtree_stop(pattern, place), depth = pattern.items[place].depth
    cdef int parent = last_at_most(pattern, place, depth - 1)
    rest.size = pattern.size - (stop - place)
    memcpy(rest.items, pattern.items, place * sizeof(Item))
    memcpy(&rest.items[place], &pattern.items[stop], (pattern.size - stop) * sizeof(Item))
    if not ordered:
        return settle(rest, parent)
    if place < rest.size and rest.items[place].depth == depth:
        return slot_before(rest.size, place)
    return parent


cdef void subtree(const Pattern* pattern, int place, Pattern* part) noexcept nogil:
    cdef int at
    part.size = subtree_stop(pattern, place) - place
    for at in range(part.size):
        part.items[at] = pattern.items[place + at]
        part.items[at].depth -= pattern.items[place].depth


@cython.final
cdef class PatternSet:
    """Distinct patterns, numbered in order of first sight."""

    def __cinit__(self):
        self.codes = Interner()

    def __init__(self, const int32_t[:, ::1] items=None):
        """Empty, or with the patterns of what `items()` gave."""
        cdef Py_ssize_t first = 0, stop
        if items is None:
            return
        for stop in range(1, items.shape[0] + 1):
            if stop == items.shape[0] or items[stop, 0] == 0:
                self.codes.add(&items[first, 0], (stop - first) * sizeof(Item))
                first = stop

    def __reduce__(self):
        return PatternSet, (self.items(),)

    cdef void load(self, int32_t id, Pattern* pattern) noexcept nogil:
        pattern.size = self.codes.length(id) // sizeof(Item)
        memcpy(pattern.items, self.codes.key(id), self.codes.length(id))

    def __len__(self):
        return self.codes.size()

    def items(self):
        """Every pattern's (depth, label) rows, end to end. Depth 0 starts a pattern."""
        code = self.codes.data.data()[:self.codes.data.size()] if len(self) else b""
        return np.frombuffer(code, np.int32).reshape(-1, 2)

    def sizes(self):
        return np.diff(np.flatnonzero(np.append(self.items()[:, 0], 0) == 0))

    def update(self, PatternSet other not None):
        cdef int32_t id
        for id in range(other.codes.size()):
            self.codes.add(other.codes.key(id), other.codes.length(id))

    def take(self, const int32_t[::1] ids):
        """The patterns with these ids, in this order."""
        cdef PatternSet taken = PatternSet()
        cdef int32_t id
        for id in ids:
            if not 0 <= id < self.codes.size():
                raise IndexError(id)
            taken.codes.add(self.codes.key(id), self.codes.length(id))
        return taken
