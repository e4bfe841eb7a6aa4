cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Node
from colloc_fast.types cimport label_t, node_t


cdef extern from *:
    """
    #include <stdint.h>
    struct Edge { int32_t child; uint32_t label: 31, is_copied: 1; };
    """
    cdef struct Edge:
        node_t child
        label_t label   # the child's
        bint is_copied  # whether it stands for more than one corpus edge


cdef struct Chunk:
    # The edges of one range of sentences. Those under label l are edges[starts[l]:starts[l + 1]].
    List[Edge] edges
    vector[node_t] starts


cdef struct Totals:
    # Over the corpus nodes that have one label.
    uint32_t nodes
    uint32_t attached
    uint32_t children


@cython.final
cdef class Forest:
    cdef readonly bint ordered
    cdef readonly label_t label_count
    cdef readonly size_t corpus_edges  # cut or not
    cdef list memory
    cdef Node* nodes
    cdef uint32_t* left_siblings  # if ordered: in the corpus, summed over each node's copies
    cdef vector[Chunk] chunks
    cdef vector[Totals] totals
    cdef size_t size

    cdef void* allocate(self, size_t size) except NULL
    cdef int index_edges(self, Chunk* chunk, node_t first, node_t stop) except -1 nogil
    cdef size_t label_size(self, label_t label) noexcept nogil
