# The fixed-width number types of every kernel.

from libc.stdint cimport int32_t, int64_t, uint64_t

ctypedef int32_t label_t   # an id in a vocabulary
ctypedef int32_t node_t    # a node's index in a sentence, a corpus or a forest
ctypedef int64_t offset_t  # a position in a flat array
ctypedef uint64_t count_t  # a number of occurrences

cdef extern from *:
    # Holds any product of two counts. Cython only needs to know that it is an unsigned integer.
    ctypedef unsigned long long wide_t "unsigned __int128"
