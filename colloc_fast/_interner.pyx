"""Numbers byte strings in order of first sight: the one hash table of the kernels.

Keys lie end to end in `data`. `slots` is an open-addressing table, at most half full, that
keeps each key's hash so that probing and growing rarely touch the keys. Expected cost: O(length).
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport offset_t, wide_t

from colloc_fast.common.errors import LimitError


cdef enum:
    LOOKAHEAD = 32
    LARGE_SLOTS = 1 << 20


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    cdef wide_t product = <wide_t>value * 0x9E3779B97F4A7C15ULL
    return <uint64_t>product ^ <uint64_t>(product >> 64)


cdef inline uint32_t hash_bytes(const uint8_t* key, size_t length) noexcept nogil:
    cdef uint64_t state = length, word = 0
    cdef uint32_t head, tail
    cdef size_t at = 0
    # The last read overlaps the one before it, which saves a loop over leftover bytes.
    if length >= 8:
        while at + 8 < length:
            memcpy(&word, key + at, 8)
            state = mix(state ^ word)
            at += 8
        memcpy(&word, key + length - 8, 8)
    elif length >= 4:
        memcpy(&head, key, 4)
        memcpy(&tail, key + length - 4, 4)
        word = <uint64_t>head << 32 | tail
    elif length:
        word = <uint64_t>key[0] << 24 | key[length >> 1] << 16 | key[length - 1] << 8
    return <uint32_t>mix(mix(state ^ word))


cdef inline bint same_bytes(const char* one, const char* other, size_t length) noexcept nogil:
    """For short keys, two overlapping comparisons of a fixed size beat a call to memcmp."""
    if length > 16:
        return memcmp(one, other, length) == 0
    if length >= 8:
        return not (memcmp(one, other, 8) or memcmp(one + length - 8, other + length - 8, 8))
    if length >= 4:
        return not (memcmp(one, other, 4) or memcmp(one + length - 4, other + length - 4, 4))
    return length == 0 or (
        one[0] == other[0] and one[length >> 1] == other[length >> 1]
        and one[length - 1] == other[length - 1]
    )


@cython.final
cdef class Interner:
    def __cinit__(self):
        self.clear()

    cdef int32_t add(self, const void* key, size_t length) except -1 nogil:
        """The key's id. A new key gets the next one."""
        return self.add_hashed(key, length, hash_bytes(<const uint8_t*>key, length))

    cdef int32_t add_hashed(self, const void* key, size_t length, uint32_t hash) except -1 nogil:
        cdef size_t at = self.probe(key, length, hash)
        if self.slots[at].key:
            return self.slots[at].key - 1
        if self.size() == INT32_MAX:
            with gil:
                raise LimitError(f"more than {INT32_MAX:,} different items; split the input")
        self.data.insert(self.data.end(), <char*>key, <char*>key + length)
        self.offsets.push_back(self.data.size())
        self.slots[at].hash = hash
        self.slots[at].key = self.size()
        if 2 * self.offsets.size() > self.slots.size():
            self.grow()
        return self.size() - 1

    cdef int add_many(
        self, const char* keys, const offset_t* offsets, const int32_t* order, size_t count,
        int32_t* ids,
    ) except -1 nogil:
        """Adds key k, for each k in `order`, and sets `ids[k]`. Prefetching hides cache misses."""
        cdef vector[uint32_t] hashes
        cdef size_t at
        cdef int32_t k, soon
        hashes.resize(count + LOOKAHEAD)
        for at in range(count):
            k = order[at]
            hashes[at] = hash_bytes(<const uint8_t*>keys + offsets[k], offsets[k + 1] - offsets[k])
        for at in range(count):
            prefetch(&self.slots[hashes[at + LOOKAHEAD] & (self.slots.size() - 1)])
            soon = self.slots[hashes[at + LOOKAHEAD // 2] & (self.slots.size() - 1)].key
            prefetch(&self.offsets[soon])
            soon = self.slots[hashes[at + LOOKAHEAD // 4] & (self.slots.size() - 1)].key
            prefetch(self.key(soon))
            k = order[at]
            ids[k] = self.add_hashed(keys + offsets[k], offsets[k + 1] - offsets[k], hashes[at])
        return 0

    cdef int32_t find(self, const void* key, size_t length) noexcept nogil:
        """The key's id, or -1."""
        cdef uint32_t hash = hash_bytes(<const uint8_t*>key, length)
        return self.slots[self.probe(key, length, hash)].key - 1

    cdef int clear(self) except -1 nogil:
        self.data.clear()
        self.offsets.assign(1, 0)
        self.slots.clear()
        self.slots.resize(16)
        return 0

    cdef size_t probe(self, const void* key, size_t length, uint32_t hash) noexcept nogil:
        """The slot that holds the key, or the empty one where it belongs."""
        cdef size_t mask = self.slots.size() - 1
        cdef size_t at = hash & mask
        cdef int32_t id
        while self.slots[at].key:
            id = self.slots[at].key - 1
            if self.slots[at].hash == hash and self.length(id) == length:
                if same_bytes(self.key(id), <const char*>key, length):
                    break
            at = (at + 1) & mask
        return at

    cdef int grow(self) except -1 nogil:
        cdef vector[Slot] larger
        # Growing costs new pages and a pass over the table, so a small one takes longer steps.
        cdef size_t mask = (4 if self.slots.size() < LARGE_SLOTS else 2) * self.slots.size() - 1
        cdef size_t old, at
        larger.resize(mask + 1)
        for old in range(self.slots.size()):
            if self.slots[old].key:
                at = self.slots[old].hash & mask
                while larger[at].key:
                    at = (at + 1) & mask
                larger[at] = self.slots[old]
        self.slots.swap(larger)
        return 0
