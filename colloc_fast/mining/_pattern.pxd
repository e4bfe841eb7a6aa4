cimport cython
from libc.stdint cimport int32_t

from colloc_fast._interner cimport Interner
from colloc_fast.types cimport label_t

cdef enum:
    MAX_SIZE = 256  # nodes in a pattern
    CAPACITY = 258  # leaves room for a neighbour's extra node
    STAR = -1       # the label of `*`, which sorts before every other
    ABOVE = -1      # the slot above the top node


cdef struct Item:
    int32_t depth
    label_t label


cdef struct Pattern:
    int size
    Item items[CAPACITY]


cdef struct Shape:
    int size
    int like_from  # the first place with its left sibling's label, if unordered; or CAPACITY
    # For each place, as a pattern's nodes are called.
    int parent[CAPACITY]
    int left[CAPACITY]        # the sibling before it, or -1
    int last_child[CAPACITY]  # or -1
    int degree[CAPACITY]
    int stop[CAPACITY]        # the place after its subtree
    int twins[CAPACITY]       # siblings with this very subtree, itself included
    int orbit[CAPACITY]       # places that swapping twins turns into this one
    int first[CAPACITY]       # the first of those


cdef inline bint is_heavier(Item a, Item b) noexcept nogil:
    return a.depth > b.depth or (a.depth == b.depth and a.label < b.label)


cdef inline int slot_count(int size, bint ordered) noexcept nogil:
    return 2 * size - 1 if ordered else size


cdef inline int slot_before(int size, int place) noexcept nogil:
    return size + place - 1


cdef inline int first_like(const Pattern* pattern, const Shape* shape, int place) noexcept nogil:
    """The first of the run of siblings that share this place's label."""
    cdef int left = shape.left[place]
    while left >= 0 and pattern.items[left].label == pattern.items[place].label:
        place, left = left, shape.left[left]
    return place


cdef void describe(const Pattern* pattern, bint ordered, int known, Shape* shape) noexcept nogil
cdef int attach(
    const Pattern* pattern, int slot, label_t label, bint ordered, Pattern* larger
) noexcept nogil
cdef int detach(const Pattern* pattern, int place, bint ordered, Pattern* rest) noexcept nogil
cdef void subtree(const Pattern* pattern, int place, Pattern* part) noexcept nogil


@cython.final
cdef class PatternSet:
    cdef Interner codes

    cdef inline int32_t add(self, const Pattern* pattern) except -1 nogil:
        return self.codes.add(pattern.items, pattern.size * sizeof(Item))

    cdef inline int32_t find(self, const Pattern* pattern) noexcept nogil:
        return self.codes.find(pattern.items, pattern.size * sizeof(Item))

    cdef void load(self, int32_t id, Pattern* pattern) noexcept nogil
