cimport cython
from libc.stdint cimport int32_t

from colloc_fast._interner cimport Interner
from colloc_fast.types cimport label_t

cdef enum:
    MAX_SIZE = 256  # nodes in a pattern
    CAPACITY = 258  # leaves room for a neighbour's extra node
    STAR = -1       # the label of `*`, which sorts before every other
    ABOVE = -1      # the site above the root


cdef struct Item:
    int32_t depth
    label_t label


cdef struct Pattern:
    int size
    Item items[CAPACITY]


cdef struct Shape:
    int size
    int first_repeat  # the first node with its left sibling's label, if unordered; or CAPACITY
    # For each pattern node, by its number in pre-order.
    int parent[CAPACITY]
    int left[CAPACITY]        # the sibling before it, or -1
    int last_child[CAPACITY]  # or -1
    int degree[CAPACITY]
    int stop[CAPACITY]        # the node after its subtree
    int multiplicity[CAPACITY]  # siblings with this very subtree, itself included
    int orbit[CAPACITY]       # nodes that swapping isomorphic siblings turns into this one
    int first[CAPACITY]       # the first of those


cdef inline bint is_heavier(Item a, Item b) noexcept nogil:
    return a.depth > b.depth or (a.depth == b.depth and a.label < b.label)


cdef inline int site_count(int size, bint ordered) noexcept nogil:
    return 2 * size - 1 if ordered else size


cdef inline int site_before(int size, int node) noexcept nogil:
    return size + node - 1


cdef inline int group_start(const Pattern* pattern, const Shape* shape, int node) noexcept nogil:
    """The first of the run of siblings that share this node's label."""
    cdef int left = shape.left[node]
    while left >= 0 and pattern.items[left].label == pattern.items[node].label:
        node, left = left, shape.left[left]
    return node


cdef void describe(const Pattern* pattern, bint ordered, int known, Shape* shape) noexcept nogil
cdef int attach(
    const Pattern* pattern, int site, label_t label, bint ordered, Pattern* larger
) noexcept nogil
cdef int detach(const Pattern* pattern, int node, bint ordered, Pattern* rest) noexcept nogil
cdef void subtree(const Pattern* pattern, int node, Pattern* part) noexcept nogil


@cython.final
cdef class PatternSet:
    cdef Interner codes

    cdef inline int32_t add(self, const Pattern* pattern) except -1 nogil:
        return self.codes.add(pattern.items, pattern.size * sizeof(Item))

    cdef inline int32_t find(self, const Pattern* pattern) noexcept nogil:
        return self.codes.find(pattern.items, pattern.size * sizeof(Item))

    cdef void load(self, int32_t id, Pattern* pattern) noexcept nogil
