# The fixed-width number types of every kernel.

from libc.stdint cimport int32_t, int64_t, uint64_t

from colloc_fast.platform cimport uint128

ctypedef int32_t label_t   # an id in a vocabulary
ctypedef int32_t node_t    # a node's index in a sentence, a corpus or a forest
ctypedef int64_t offset_t  # a position in a flat array
ctypedef uint64_t count_t  # a number of occurrences
ctypedef uint128 wide_t    # holds any product of two counts
