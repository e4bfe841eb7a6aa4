"""Lists the occurrences of chosen patterns, as corpus nodes.

Scores need only counts; wordings and examples need the occurrences themselves. WildcardCounter are filled
in pre-order by backtracking from each top. Twins take their nodes in rising order, so each set of
nodes comes once. Cost: about O(occurrences * size).
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport (
    Forest, Occurrence, Origin, child_count, prefetch, read_ahead
)
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport Visitor
from colloc_fast.mining._pattern cimport CAPACITY, PatternSet, Shape
from colloc_fast.types cimport node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError

cdef enum:
    MAX_TRIES = 50_000_000  # for one pattern at one top: under a second


cdef int refuse_sentence() except -1 with gil:
    raise LimitError(
        "a collocation occurs in too many ways to spell, in a sentence with a very long run of "
        "equal dependents; lower --max-size"
    )


cdef object drain(vector[int32_t]& values):
    cdef int32_t[::1] array = np.empty(values.size(), np.int32)
    if values.size():
        memcpy(&array[0], values.data(), values.size() * sizeof(int32_t))
    values.clear()
    return array.base


@cython.final
cdef class Locator(Visitor):
    """Gathers the arrays of an Occurrences, in a guided search of a forest with origins."""

    cdef PatternSet patterns
    cdef const Origin* origins
    cdef vector[Occurrence] tops
    cdef node_t image[CAPACITY]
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

    cdef int visit(self, OccurrenceCounter matcher, const vector[Occurrence]& leaves) except -1 nogil:
        cdef int32_t id = self.patterns.find(matcher.pattern)
        cdef size_t before = self.sentences.size(), at
        cdef Occurrence top
        matcher.list_tops(leaves, self.tops)
        for at in range(self.tops.size()):
            prefetch(self.origins + self.tops[min(at + 12, self.tops.size() - 1)].node)
            top = read_ahead(matcher.nodes, self.tops, at)
            if top.weight > <size_t>(MAX_TRIES // matcher.pattern.size):
                refuse_sentence()
            self.image[0], self.tries = top.node, 0
            self.fill(matcher, 1)
            matcher.steps += self.tries
        self.ids.push_back(id)
        self.sizes.push_back(matcher.pattern.size)
        self.counts.push_back(self.sentences.size() - before)
        return True

    cdef int fill(self, OccurrenceCounter matcher, int place) except -1 nogil:
        """Try each node for this place, given the nodes of the places before it."""
        cdef const Shape* shape = &matcher.shape
        if place == matcher.pattern.size:
            self.sentences.push_back(self.origins[self.image[0]].sentence)
            for place in range(matcher.pattern.size):
                self.nodes.push_back(self.origins[self.image[place]].node)
            return 0
        cdef node_t parent = self.image[shape.parent[place]], child
        cdef node_t first = matcher.nodes[parent].first_child
        cdef node_t stop = first + child_count(matcher.nodes, parent)
        cdef int left = shape.left[place], sibling = shape.stop[place]
        if left >= 0 and must_follow(matcher, place, left):
            first = self.image[left] + 1
        # Leave room for the siblings that must come later.
        while sibling < shape.stop[shape.parent[place]] and must_follow(matcher, sibling, place):
            sibling = shape.stop[sibling]
            stop -= 1
        self.tries += max(stop - first, 1)
        if self.tries > MAX_TRIES:
            refuse_sentence()
        for child in range(first, stop):
            if matcher.nodes[child].label == matcher.pattern.items[place].label:
                if self.is_free(shape, place, child) and matcher.count_at(place, child):
                    self.image[place] = child
                    self.fill(matcher, place + 1)
        return 0

    cdef inline bint is_free(self, const Shape* shape, int place, node_t child) noexcept nogil:
        cdef int left = shape.left[place]
        while left >= 0 and self.image[left] != child:
            left = shape.left[left]
        return left < 0


cdef inline bint must_follow(OccurrenceCounter matcher, int later, int earlier) noexcept nogil:
    return matcher.ordered or matcher.shape.first[later] == matcher.shape.first[earlier]
