cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.mining._pattern cimport Item

cdef enum:
    START = -1  # the stage before any pattern's first node


cdef struct Step:
    int32_t stage
    Item item


cdef inline uint64_t depth_bit(int depth) noexcept nogil:
    return <uint64_t>1 << min(depth, 63)


@cython.final
cdef class PatternTrie:
    cdef Interner steps
    cdef vector[bint] is_goal
    cdef vector[uint64_t] depths  # by stage, as bits, where its steps put a leaf

    cdef inline int32_t follow(self, int32_t stage, Item item) noexcept nogil:
        """The stage that this extension leads to, or -1 if no wanted pattern lies that way."""
        cdef Step step
        step.stage, step.item = stage, item
        return self.steps.find(&step, sizeof(Step))
