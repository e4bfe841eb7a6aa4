cimport cython
from libcpp.vector cimport vector

from colloc_fast.mining._buckets cimport Buckets
from colloc_fast.mining._forest cimport Node, Occurrence
from colloc_fast.mining._matcher cimport Matcher
from colloc_fast.mining._pattern cimport Item, Pattern, PatternSet


cdef struct Branch:
    int size      # of the pattern
    Item item     # its last node
    size_t start  # its occurrences run from here to the next branch's


@cython.final
cdef class Frontier:
    cdef Pattern pattern
    cdef vector[Branch] branches
    cdef vector[Occurrence] occurrences


cdef class Visitor:
    cdef int visit(self, Matcher matcher, const vector[Occurrence]& leaves) except -1 nogil


cdef class Miner:
    cdef const Node* nodes
    cdef Matcher matcher
    cdef Buckets buckets
    cdef Visitor visitor
    cdef PatternSet guide
    cdef int max_size
    cdef Frontier frontier
    cdef vector[Occurrence] current
    cdef vector[Occurrence] candidates

    cdef int step(self) except -1 nogil
    cdef int extend(self) except -1 nogil
    cdef int branch(self, int depth) except -1 nogil
    cdef bint is_wanted(self, int size, Item item) noexcept nogil
    cdef int ascend(self, int twins) except -1 nogil
