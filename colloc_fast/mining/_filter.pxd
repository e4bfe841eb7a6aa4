cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport label_t


cdef inline size_t pair_cell(label_t first, label_t second, uint64_t cells) noexcept nogil:
    # Fibonacci hashing: the factor is 2 ** 64 over the golden ratio, and mixes bits upwards.
    cdef uint64_t hash = (<uint64_t>first << 32 | <uint64_t>second) * 0x9E3779B97F4A7C15ULL
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15ULL
    # Scales the high half to the number of cells, which saves a division.
    return (hash >> 32) * cells >> 32


@cython.final
cdef class PairFilter:
    cdef vector[uint64_t] bits
    cdef uint64_t cells

    cdef inline size_t cell(self, label_t first, label_t second) noexcept nogil:
        return pair_cell(first, second, self.cells)

    cdef inline void fetch(self, size_t cell) noexcept nogil:
        prefetch(self.bits.data() + cell // 64)

    cdef inline void admit(self, size_t cell) noexcept nogil:
        self.bits[cell // 64] |= <uint64_t>1 << cell % 64

    cdef inline bint passes(self, size_t cell) noexcept nogil:
        return self.bits[cell // 64] >> cell % 64 & 1
