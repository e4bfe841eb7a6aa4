cimport cython
from libc.stdint cimport uint8_t, uint64_t

from colloc_fast.types cimport label_t


@cython.final
cdef class FrequencyFilter:
    cdef readonly object counters
    cdef uint8_t* cells
    cdef uint64_t size
    cdef uint8_t enough

    cdef inline uint8_t* edge_cell(self, label_t parent, label_t child) noexcept nogil:
        # Fibonacci hashing: the factor is 2 ** 64 over the golden ratio, and mixes bits upwards.
        cdef uint64_t hash = (<uint64_t>parent << 32 | <uint64_t>child) * 0x9E3779B97F4A7C15ULL
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15ULL
        # Scales the high half to the number of cells, which saves a division.
        return self.cells + ((hash >> 32) * self.size >> 32)

    cdef inline bint passes(self, label_t parent, label_t child) noexcept nogil:
        return self.edge_cell(parent, child)[0] >= self.enough
