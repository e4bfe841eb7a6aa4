cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest, Node, Occurrence
from colloc_fast.types cimport count_t, label_t, node_t


cdef struct Bucket:
    uint32_t size
    uint32_t support
    node_t last_root
    uint32_t cursor  # one past where its next entry goes; 0 while it is not wanted


@cython.final
cdef class Buckets:
    cdef Forest forest
    cdef count_t min_count
    cdef vector[Bucket] by_label
    cdef vector[label_t] labels  # of the candidates
    cdef vector[label_t] touched
    cdef size_t touched_count
    cdef vector[label_t] frequent
    cdef vector[size_t] starts

    cdef int tally(self, const vector[Occurrence]& candidates) except -1 nogil
    cdef int distribute(
        self, const vector[Occurrence]& candidates, vector[Occurrence]& bucketed
    ) except -1 nogil
