cimport cython

from colloc_fast.mining._pattern cimport CAPACITY, Pattern, PatternSet
from colloc_fast.mining._table cimport CountTable, Record
from colloc_fast.mining.lists cimport List
from colloc_fast.types cimport count_t


cdef struct Cut:
    double parent_side  # its count with a `*` instead of the child
    double child_side   # its count below some parent


cdef struct Side:
    size_t home  # in the table
    int site     # where the child was, on the parent's side
    Pattern pattern


@cython.final
cdef class Scorer:
    cdef CountTable table
    cdef readonly PatternSet missing
    cdef Cut cuts[CAPACITY]
    cdef List[Side] sides  # of each cut: the parent's, then the child's

    cdef int look_up(self, const Pattern* pattern, const Record** record) except -1 nogil
    cdef int cut(self, const Pattern* pattern) except -1 nogil
    cdef int assoc(self, const Pattern* pattern, count_t count, double* value) except -1 nogil
