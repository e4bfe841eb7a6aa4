cimport cython
from libc.stdint cimport int64_t


@cython.final
@cython.no_gc
cdef class Sighting:
    cdef readonly str head, hyponym, hypernym
    cdef readonly int64_t sentence, source
    cdef readonly int pattern, doubts
    cdef readonly bint is_fair
