cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from colloc_fast.mining._filter cimport PairFilter
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Node
from colloc_fast.types cimport label_t, node_t, offset_t


cdef struct Word:
    # A corpus node of the batch. Its head is the batch's size if it has none.
    node_t head
    int32_t sentence
    # These follow only the edges that are kept, and are -1 for none.
    node_t first_child
    node_t next_sibling  # CUT, if the edge to its head is


cdef enum:
    CUT = -2


@cython.final
cdef class Cutter:
    cdef const label_t[::1] labels, ranks
    cdef const int32_t[::1] heads
    cdef const offset_t[::1] starts
    cdef PairFilter edges
    cdef bint ordered
    cdef List[uint32_t] cells  # of the filter, by word
    cdef List[node_t] passed
    cdef List[uint64_t] siblings
    # Of the batch in hand.
    cdef offset_t first_word  # in the corpus
    cdef List[Word] words
    cdef List[label_t] word_ranks
    cdef List[Node] nodes  # its fragments. Past them is a node with no parent.
    cdef List[node_t] origins  # each node's word
    cdef List[node_t] roots  # each fragment's first node, and past them the number of nodes

    cdef offset_t cut(self, offset_t first, offset_t stop) except -1 nogil
    cdef int link(self, offset_t first, offset_t stop) except -1 nogil
    cdef int lay_out(self) except -1 nogil
    cdef int sort_siblings(self, node_t first, node_t stop) except -1 nogil
