cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t, label_t, node_t


cdef struct Node:
    label_t label
    node_t parent       # for a fragment's root, -1 less the sentence of its first copy
    node_t first_child  # the children follow it for as long as their parent is this node
    uint32_t copies     # the corpus nodes that it stands for


cdef enum:
    MAX_CHUNK_NODES = 1 << 29  # so that a Context's sum fits


cdef extern from *:
    """
    #include <stdint.h>
    struct Context { uint32_t children: 29, is_attached: 1, shares_label: 1, repeats_label: 1; };
    """
    cdef struct Context:
        # In the corpus, where no edge is cut.
        uint32_t children  # summed over the node's copies
        bint is_attached   # whether they have a parent: all do, or none
        # Whether, in its fragment, any sibling has its label; and whether an earlier one has.
        bint shares_label
        bint repeats_label


cdef struct Occurrence:
    # The pattern occurs in `weight` ways, in each copy, with one chosen pattern node at `node`.
    node_t node
    node_t root
    count_t weight


cdef struct Chunk:
    # Where the patterns of one range of sentences may have their root.
    # Label l has by_label[label_start[l]:label_start[l + 1]].
    vector[node_t] by_label
    vector[node_t] label_start


@cython.final
cdef class Forest:
    cdef readonly bint ordered
    cdef readonly label_t label_count
    cdef list memory
    cdef Node* nodes
    cdef Context* contexts  # or NULL
    cdef uint32_t* left_siblings  # summed likewise; only beside the contexts of an ordered forest
    cdef node_t* origins    # or NULL
    cdef vector[Chunk] chunks
    cdef size_t size

    cdef void* allocate(self, size_t size) except NULL
    cdef int index_labels(self, Chunk* chunk, node_t first, node_t stop) except -1 nogil
    cdef int list_label(self, label_t label, vector[Occurrence]& found) except -1 nogil


cdef inline int run_length(const Node* nodes, node_t first) noexcept nogil:
    """How many siblings in a row, from this one, share its label."""
    cdef node_t stop = first + 1
    while nodes[stop].parent == nodes[first].parent and nodes[stop].label == nodes[first].label:
        stop += 1
    return stop - first


cdef inline int child_count(const Node* nodes, node_t node) noexcept nogil:
    cdef node_t stop = nodes[node].first_child
    while nodes[stop].parent == node:
        stop += 1
    return stop - nodes[node].first_child


cdef inline Occurrence read_ahead(
    const Node* nodes, const vector[Occurrence]& entries, size_t at
) noexcept nogil:
    """entries[at]. A list's nodes lie far apart, so later ones are fetched meanwhile."""
    cdef size_t last = entries.size() - 1
    prefetch(nodes + entries[min(at + 32, last)].node)
    cdef const Node* children = nodes + nodes[entries[min(at + 12, last)].node].first_child
    prefetch(children)
    prefetch(children + 3)
    return entries[at]
