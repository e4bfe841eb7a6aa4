"""Hashes the byte strings that a shuffle moves. Cost: O(their length)."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from colloc_fast.types cimport offset_t

import numpy as np


def hash_partitions(strings, uint64_t count):
    """A number below `count` for each string, by FNV-1a: the same on every machine."""
    cdef const uint8_t[::1] data = strings.data
    cdef const offset_t[::1] offsets = strings.offsets
    cdef int32_t[::1] partitions = np.empty(len(strings), np.int32)
    cdef offset_t number, at
    cdef uint64_t hash
    with nogil:
        for number in range(partitions.shape[0]):
            hash = 0xCBF29CE484222325ULL
            for at in range(offsets[number], offsets[number + 1]):
                hash = (hash ^ data[at]) * 0x100000001B3ULL
            partitions[number] = (hash ^ hash >> 32) % count
    return partitions.base
