"""Hashes and gathers the byte strings that a shuffle moves. Cost: O(their length)."""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from colloc_fast.types cimport offset_t

import numpy as np

from colloc_fast.corpus.model import Strings


def hash_homes(strings, uint64_t count):
    """A number below `count` for each string, by FNV-1a: the same on every machine."""
    cdef const uint8_t[::1] data = strings.data
    cdef const offset_t[::1] offsets = strings.offsets
    cdef int32_t[::1] homes = np.empty(len(strings), np.int32)
    cdef offset_t number, at
    cdef uint64_t hash
    with nogil:
        for number in range(homes.shape[0]):
            hash = 0xCBF29CE484222325ULL
            for at in range(offsets[number], offsets[number + 1]):
                hash = (hash ^ data[at]) * 0x100000001B3ULL
            homes[number] = (hash ^ hash >> 32) % count
    return homes.base


def take_strings(strings, ids):
    """The strings with these ids, in this order."""
    cdef const uint8_t[::1] data = strings.data
    starts = strings.offsets[ids]
    offsets = np.append(0, np.cumsum(strings.offsets[1:][ids] - starts))
    cdef const offset_t[::1] source = starts, target = offsets
    cdef uint8_t[::1] taken = np.empty(offsets[len(ids)], np.uint8)
    cdef offset_t at
    with nogil:
        for at in range(source.shape[0]):
            if target[at + 1] > target[at]:
                memcpy(&taken[target[at]], &data[source[at]], target[at + 1] - target[at])
    return Strings(taken.base, offsets)
