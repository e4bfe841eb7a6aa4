cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining._pattern cimport CAPACITY, Pattern, Shape
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Node, Occurrence
from colloc_fast.types cimport count_t, node_t

cdef enum:
    MAX_KINDS = 20


cdef struct Group:
    # Siblings of an unordered pattern that share a label. Isomorphic ones are of one kind.
    # A state is a number with a digit for each kind: how many of its members are matched.
    int first
    int stop
    int members
    int kinds
    int leader[MAX_KINDS]  # each kind's first pattern node
    int stride[MAX_KINDS]  # what one member of the kind adds to a state
    int states
    size_t masks           # where, in `masks`, each state's kinds are listed as bits


cdef struct Matchings:
    # Of the `total` ways to give n children to the pattern's siblings, matched[j * n + i] give
    # child i to kind j (or, if ordered, to sibling j), and spare[j * n + i] leave it over in
    # the interval before sibling j. An unordered group has one interval.
    count_t total
    vector[count_t] matched
    vector[count_t] spare
    vector[count_t] forward
    vector[count_t] backward
    vector[uint32_t] fits


@cython.final
cdef class OccurrenceCounter:
    cdef Forest forest
    cdef const Node* nodes
    cdef bint ordered
    cdef const Pattern* pattern
    cdef int known  # how many of its first pattern nodes are those of the pattern before
    cdef Shape shape
    cdef Group groups[CAPACITY]  # by first pattern node; made on demand, as few patterns need any
    cdef vector[uint32_t] masks
    cdef vector[Matchings] matchings   # by depth, so that recursion never overwrites its caller's
    cdef count_t steps  # a measure of the work done

    cdef void prepare(self, const Pattern* pattern, int known) noexcept nogil
    cdef int make_group(self, int first) except -1 nogil
    cdef int list_roots(
        self, const List[Occurrence]& leaves, List[Occurrence]& roots
    ) except -1 nogil
    cdef count_t count_at(self, int pattern_node, node_t node) except? -1 nogil
    cdef Matchings* count_group(self, const Group* group, node_t first, int n) except NULL nogil
    cdef Matchings* match_group(self, const Group* group, node_t first, int n) except NULL nogil
    cdef Matchings* count_sequence(self, int pattern_node, node_t node) except NULL nogil
    cdef Matchings* match_sequence(self, int pattern_node, node_t node) except NULL nogil

    cdef inline const Group* group(self, int first) except NULL nogil:
        if self.groups[first].members == 0:
            self.make_group(first)
        return &self.groups[first]
