cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Candidate, Occurrence
from colloc_fast.types cimport count_t, label_t, node_t, wide_t


cdef struct Bucket:
    # The candidates with one label.
    wide_t ways  # their weights, over all copies
    label_t label
    uint32_t size
    uint32_t support
    node_t last_root


@cython.final
cdef class Buckets:
    cdef Forest forest
    cdef count_t min_count
    cdef List[Bucket] buckets  # from 1, in order of first sight
    cdef List[uint64_t] frequent  # a label in the high half, and its bucket in the low
    # By label, and 0 between calls: its bucket in a tally, and a cursor in a distribution.
    cdef vector[uint32_t] places

    cdef int tally(self, const List[Candidate]& candidates) except -1 nogil
    cdef int distribute(
        self, const List[Candidate]& candidates, List[Occurrence]& bucketed
    ) except -1 nogil
    cdef int tally_edges(self, label_t parent) except -1 nogil
    cdef int distribute_edges(self, label_t parent, List[Occurrence]& bucketed) except -1 nogil
    cdef Bucket* start_tally(self, size_t size) except NULL nogil
    cdef void end_tally(self, uint32_t count) noexcept nogil
    cdef Occurrence* start_distribution(self, List[Occurrence]& bucketed) except NULL nogil
    cdef void end_distribution(self) noexcept nogil

    cdef inline const Bucket* bucket(self, size_t number) noexcept nogil:
        """That of a frequent label."""
        return self.buckets.data + <uint32_t>self.frequent.data[number]
