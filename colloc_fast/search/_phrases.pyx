"""Finds a phrase among a sentence's tokens, with an automaton that has no cycles but its gaps.

A state is a place in the phrase's text, and an item is an edge that reads one token. So text with
no spaces is matched however the parser divided it: だけでなく has edges for だけ, で, でな and なく,
if the corpus has those words. State 0 starts a use, and the last state ends it.

A gap state may first skip any tokens. The phrase can be finished from there if it can from some
later token, so the last such token, found once a sentence, answers for all.
Cost: O(tokens * edges) a sentence.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast.search._scanner cimport Scanner
from colloc_fast.types cimport node_t, offset_t

cdef enum:
    UNKNOWN = -2


cdef struct Edge:
    int item, target
    bint is_attached  # no space may come before its token, so that "into" is not "in to"


@cython.final
cdef class PhraseMatcher(Scanner):
    cdef const int32_t* span_start
    cdef const int32_t* span_end
    cdef int last_state, distance
    cdef vector[int] rarest
    # For each state.
    cdef vector[vector[Edge]] edges
    cdef vector[bint] is_gap
    cdef vector[node_t] last_exit  # from a gap
    cdef vector[node_t] filling

    def __init__(
        self, starts, list items, max_steps, tuple spans, list edges, list is_gap, list rarest,
        int distance,
    ):
        Scanner.__init__(self, starts, items, max_steps)
        if spans:  # only attached edges read them
            self.span_start, self.span_end = self.column(spans[0]), self.column(spans[1])
        self.is_gap, self.last_state = is_gap, len(is_gap) - 1
        self.rarest, self.distance = rarest, distance
        self.edges.resize(len(is_gap))
        for item, (source, target, is_attached) in enumerate(edges):
            self.edges[source].push_back(Edge(item, target, is_attached))
            self.slot_count += self.is_slot[item]

    cdef int screen(self) except -1 nogil:
        """A use starts `distance` tokens before one that any of the rarest items accepts."""
        cdef vector[uint8_t] accepted
        cdef uint8_t* tops
        cdef const uint8_t* tokens
        cdef offset_t at, size = self.starts[self.starts.shape[0] - 1], distance = self.distance
        cdef int item
        self.may_be_top.assign(size, False)
        for item in self.rarest:
            self.accept(item, accepted)
            tops, tokens = self.may_be_top.data(), accepted.data()
            for at in range(size - distance):
                tops[at] |= tokens[at + distance]
        return 0

    cdef inline bint follows(self, const Edge* edge, node_t token) except -1 nogil:
        """Whether the edge reads this token, and the phrase can be finished after it."""
        if not self.passes(edge.item, token):
            return False
        if edge.is_attached and token and (
            self.span_start[self.origin + token] > self.span_end[self.origin + token - 1]
        ):
            return False
        if edge.target == self.last_state:
            return True
        if self.is_gap[edge.target]:
            return token < self.gap_end(edge.target)
        return self.next_state(edge.target, token + 1) != 0

    cdef int next_state(self, int state, node_t token) except -1 nogil:
        """Where this token leads, if the phrase can be finished from there, or else 0."""
        cdef size_t at
        self.spend(self.edges[state].size())
        for at in range(self.edges[state].size() if token < self.size else 0):
            if self.follows(&self.edges[state][at], token):
                return self.edges[state][at].target
        return 0

    cdef node_t gap_end(self, int state) except -1 nogil:
        """The last token from which the phrase can go on after this gap, or 0."""
        cdef node_t token = self.size - 1
        cdef int later
        if not self.is_prepared:
            self.last_exit.assign(self.edges.size(), UNKNOWN)
            self.is_prepared = True
        if self.last_exit[state] == UNKNOWN:
            for later in range(state + 1, self.last_state):
                if self.is_gap[later]:
                    token = self.gap_end(later)
                    break
            while token > 0 and not self.next_state(state, token):
                token -= 1
            self.last_exit[state] = token
        return self.last_exit[state]

    cdef bint matches(self, node_t top) except -1 nogil:
        return self.next_state(0, top) != 0

    cdef int mark(self, node_t top, vector[node_t]& marked) except -1 nogil:
        """Each gap is as short as it can be."""
        cdef int state = 0, target
        cdef node_t token
        for token in range(top, self.size):
            target = self.next_state(state, token)
            if target:
                marked.push_back(token)
                state = target
            if state == self.last_state:
                break
        return 0

    cdef int list_fillers(self, node_t top) except -1 nogil:
        return self.fill(top, 0, top)

    cdef int fill(self, node_t top, int state, node_t first) except -1 nogil:
        cdef const Edge* edge
        cdef node_t token
        cdef size_t at
        if <int>self.filling.size() == self.slot_count:
            return self.add_row(top, self.filling.data(), self.slot_count)
        for token in range(first, self.size if self.is_gap[state] else first + 1):
            self.spend(self.edges[state].size())
            for at in range(self.edges[state].size()):
                edge = &self.edges[state][at]
                if self.follows(edge, token):
                    if self.is_slot[edge.item]:
                        self.filling.push_back(token)
                    self.fill(top, edge.target, token + 1)
                    if self.is_slot[edge.item]:
                        self.filling.pop_back()
        return 0
