cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t


cdef inline size_t pair_cell(label_t first, label_t second, uint64_t cells) noexcept nogil:
    # Fibonacci hashing: the factor is 2 ** 64 over the golden ratio, and mixes bits upwards.
    cdef uint64_t hash = (<uint64_t>first << 32 | <uint64_t>second) * 0x9E3779B97F4A7C15ULL
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15ULL
    # Scales the high half to the number of cells, which saves a division.
    return (hash >> 32) * cells >> 32


@cython.final
cdef class EdgeFilter:
    cdef vector[uint64_t] bits
    cdef uint64_t cells

    cdef inline void admit(self, label_t parent, label_t child) noexcept nogil:
        cdef size_t cell = pair_cell(parent, child, self.cells)
        self.bits[cell // 64] |= <uint64_t>1 << cell % 64

    cdef inline bint passes(self, label_t parent, label_t child) noexcept nogil:
        cdef size_t cell = pair_cell(parent, child, self.cells)
        return self.bits[cell // 64] >> cell % 64 & 1
