cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.types cimport offset_t


cdef struct Slot:
    uint32_t hash
    int32_t key  # the key's id plus one; 0 marks an empty slot


@cython.final
cdef class Interner:
    cdef vector[char] data
    cdef vector[offset_t] offsets
    cdef vector[Slot] slots

    cdef int32_t add(self, const void* key, size_t length) except -1 nogil
    cdef int32_t add_hashed(self, const void* key, size_t length, uint32_t hash) except -1 nogil
    cdef int add_many(
        self, const char* keys, const offset_t* offsets, const int32_t* order, size_t count,
        int32_t* ids,
    ) except -1 nogil
    cdef int32_t find(self, const void* key, size_t length) noexcept nogil
    cdef int clear(self) except -1 nogil
    cdef size_t probe(self, const void* key, size_t length, uint32_t hash) noexcept nogil
    cdef int grow(self) except -1 nogil

    cdef inline int32_t size(self) noexcept nogil:
        return self.offsets.size() - 1

    cdef inline const char* key(self, int32_t id) noexcept nogil:
        return self.data.data() + self.offsets[id]

    cdef inline size_t length(self, int32_t id) noexcept nogil:
        return self.offsets[id + 1] - self.offsets[id]
