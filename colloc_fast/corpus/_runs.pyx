"""Finds how much of each sentence repeats runs of words from the sentences before it.

Runs are known by a 64-bit hash, in an open-addressing table that is at most two thirds full.
Among a billion runs, the chance that any two are confused is 3%, and one confusion only adds one
run to one sentence. Cost: O(nodes * the length of a run), and 12 bytes for each run.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, offset_t, wide_t


cdef inline uint64_t hash_run(const label_t* labels, int length) noexcept nogil:
    cdef uint64_t hash = 1
    cdef int at
    for at in range(length):
        hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9ULL
        hash = ((hash ^ hash >> 32) + labels[at]) * 0x9E3779B97F4A7C15ULL
    return hash or 1  # 0 marks an empty slot


@cython.final
cdef class SeenRuns:
    cdef int length
    cdef size_t room
    cdef vector[uint64_t] slots, hashes

    def __init__(self, int length, size_t room):
        """For up to `room` runs of `length` labels."""
        self.length, self.room = length, room
        self.slots.resize(room + room // 2 + 1)

    def cover(self, const label_t[::1] labels, const offset_t[::1] start, int32_t[::1] covered):
        """For each sentence, count the nodes in runs that were seen; then add its own runs."""
        cdef offset_t sentence, node, reach
        cdef uint64_t hash
        with nogil:
            for sentence in range(covered.shape[0]):
                self.hashes.clear()
                covered[sentence], reach = 0, 0
                for node in range(start[sentence], start[sentence + 1] - self.length + 1):
                    self.hashes.push_back(hash_run(&labels[node], self.length))
                    if self.slot_of(self.hashes.back())[0]:
                        covered[sentence] += node + self.length - max(node, reach)
                        reach = node + self.length
                if self.hashes.size() > self.room:
                    with gil:
                        raise ValueError("more runs than there is room for")
                self.room -= self.hashes.size()
                for hash in self.hashes:
                    self.slot_of(hash)[0] = hash

    cdef inline uint64_t* slot_of(self, uint64_t hash) noexcept nogil:
        """The slot that holds it, or the empty one where it belongs."""
        cdef size_t at = <wide_t>hash * self.slots.size() >> 64
        while self.slots[at] and self.slots[at] != hash:
            at = at + 1 if at + 1 < self.slots.size() else 0
        return &self.slots[at]
