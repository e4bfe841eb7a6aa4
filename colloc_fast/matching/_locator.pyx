"""Lists the occurrences of chosen patterns, as corpus nodes.

Scores need only counts; wordings and examples need the occurrences themselves. Pattern nodes are
matched in pre-order by backtracking from each root. Isomorphic siblings take their nodes in rising
order, so each set of nodes comes once. Cost: about O(occurrences * size).
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest, Node, Occurrence, child_count, read_ahead
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport Visitor
from colloc_fast.mining._pattern cimport CAPACITY, PatternSet, Shape
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError, argument

cdef enum:
    MAX_TRIES = 50_000_000  # for one pattern at one root: under a second


cdef int refuse_sentence() except -1 with gil:
    raise LimitError(
        "a collocation occurs in too many ways to spell, in a sentence with a very long run of "
        f"equal dependents; lower {argument('max_size')}"
    )


cdef object drain(vector[int32_t]& values):
    cdef int32_t[::1] array = np.empty(values.size(), np.int32)
    if values.size():
        memcpy(&array[0], values.data(), values.size() * sizeof(int32_t))
    values.clear()
    return array.base


@cython.final
cdef class Locator(Visitor):
    """Gathers the arrays of an Occurrences, for chosen patterns, from a forest with origins."""

    cdef PatternSet patterns
    cdef const node_t* origins
    cdef vector[Occurrence] roots
    cdef node_t image[CAPACITY]
    cdef int32_t sentence  # of image[0]
    cdef offset_t tries
    cdef vector[int32_t] ids, sizes, counts, sentences, nodes

    def __init__(self, Forest forest not None, PatternSet patterns not None):
        if forest.origins == NULL:
            raise ValueError("the forest must keep origins")
        self.origins, self.patterns = forest.origins, patterns

    def take(self):
        return (
            drain(self.ids),
            drain(self.sizes),
            drain(self.counts),
            drain(self.sentences),
            drain(self.nodes),
        )

    cdef int visit(
        self, OccurrenceCounter counter, const vector[Occurrence]& leaves
    ) except -1 nogil:
        cdef int32_t id = self.patterns.find(counter.pattern)
        cdef size_t before = self.sentences.size(), at
        cdef Occurrence root
        counter.list_roots(leaves, self.roots)
        self.image[0] = -1
        for at in range(self.roots.size()):
            prefetch(self.origins + self.roots[min(at + 12, self.roots.size() - 1)].node)
            root = read_ahead(counter.nodes, self.roots, at)
            if root.weight > <size_t>(MAX_TRIES // counter.pattern.size):
                refuse_sentence()
            self.move_to(counter.nodes, root.node)
            self.fill(counter, 1)
            counter.steps += self.tries
        self.ids.push_back(id)
        self.sizes.push_back(counter.pattern.size)
        self.counts.push_back(self.sentences.size() - before)
        return True

    cdef inline void move_to(self, const Node* nodes, node_t root) noexcept nogil:
        """Go on to a later root. A climb that passes the last one is in the same fragment."""
        cdef node_t above = root
        while above > self.image[0]:
            above = nodes[above].parent
        if above < 0:
            self.sentence = -1 - above
        self.image[0], self.tries = root, 0

    cdef int fill(self, OccurrenceCounter counter, int pattern_node) except -1 nogil:
        """Try each match for this pattern node, given the matches of those before it."""
        cdef const Shape* shape = &counter.shape
        if pattern_node == counter.pattern.size:
            self.sentences.push_back(self.sentence)
            for pattern_node in range(counter.pattern.size):
                self.nodes.push_back(self.origins[self.image[pattern_node]])
            return 0
        cdef node_t parent = self.image[shape.parent[pattern_node]], child
        cdef node_t first = counter.nodes[parent].first_child
        cdef node_t stop = first + child_count(counter.nodes, parent)
        cdef int left = shape.left[pattern_node], sibling = shape.stop[pattern_node]
        if left >= 0 and must_follow(counter, pattern_node, left):
            first = self.image[left] + 1
        # Leave room for the siblings that must come later.
        cdef int siblings_stop = shape.stop[shape.parent[pattern_node]]
        while sibling < siblings_stop and must_follow(counter, sibling, pattern_node):
            sibling = shape.stop[sibling]
            stop -= 1
        self.tries += max(stop - first, 1)
        if self.tries > MAX_TRIES:
            refuse_sentence()
        for child in range(first, stop):
            if counter.nodes[child].label == counter.pattern.items[pattern_node].label:
                if not self.is_free(shape, pattern_node, child):
                    continue
                if counter.count_at(pattern_node, child):
                    self.image[pattern_node] = child
                    self.fill(counter, pattern_node + 1)
        return 0

    cdef inline bint is_free(
        self, const Shape* shape, int pattern_node, node_t child
    ) noexcept nogil:
        cdef int left = shape.left[pattern_node]
        while left >= 0 and self.image[left] != child:
            left = shape.left[left]
        return left < 0


cdef inline bint must_follow(OccurrenceCounter counter, int later, int earlier) noexcept nogil:
    return counter.ordered or counter.shape.first[later] == counter.shape.first[earlier]
