cimport cython
from libcpp.vector cimport vector

from colloc_fast.mining._counter cimport Group, OccurrenceCounter
from colloc_fast.mining._pattern cimport CAPACITY
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Candidate, Occurrence
from colloc_fast.types cimport count_t, node_t, wide_t


cdef struct Sums:
    # Over a pattern node's matches, of the forest's figures for the node.
    wide_t copies
    wide_t children
    wide_t left_siblings


@cython.final
cdef class WildcardCounter:
    cdef Sums sums[CAPACITY]
    cdef wide_t attached  # the occurrences whose root has a parent in the corpus
    cdef List[Occurrence] roots
    cdef List[Candidate] parents  # of the roots, each as a new root; kept with `spare`
    cdef vector[List[Candidate]] spare  # by site, the children that no pattern node takes
    cdef bint keeps_spare

    cdef int match(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, bint keep_spare
    ) except -1 nogil
    cdef count_t star_count(self, OccurrenceCounter counter, int site) except? -1 nogil
    cdef int descend(
        self, OccurrenceCounter counter, int pattern_node, Occurrence entry
    ) except -1 nogil
    cdef int descend_group(
        self, OccurrenceCounter counter, const Group* group, Occurrence entry, node_t first, int n
    ) except -1 nogil
    cdef int descend_sequence(
        self, OccurrenceCounter counter, int pattern_node, Occurrence entry
    ) except -1 nogil
