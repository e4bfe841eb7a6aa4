"""Gathers and searches arrays that offsets divide into ranges, such as sentences.

Cost: O(items touched).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcmp, memcpy

from colloc_fast.spans cimport address
from colloc_fast.types cimport label_t, offset_t

from colloc_fast.common.lazy import np


def gather(items, const offset_t[::1] offsets, chosen):
    """The items of the chosen ranges, and their offsets. An IndexError if one does not fit."""
    cdef const int64_t[::1] ranges = np.ascontiguousarray(chosen, np.int64)
    cdef offset_t count = len(items), width = items.itemsize, at, first, stop
    new_offsets = np.zeros(ranges.shape[0] + 1, np.int64)
    cdef offset_t[::1] target = new_offsets
    for at in range(ranges.shape[0]):
        if not 0 <= ranges[at] < offsets.shape[0] - 1:
            raise IndexError
        first, stop = offsets[ranges[at]], offsets[ranges[at] + 1]
        if not 0 <= first <= stop <= count:
            raise IndexError
        target[at + 1] = target[at] + stop - first
    gathered = np.empty(target[ranges.shape[0]], items.dtype)
    cdef const uint8_t[::1] source = items.view(np.uint8)
    cdef uint8_t[::1] out = gathered.view(np.uint8)
    with nogil:
        for at in range(ranges.shape[0]):
            if target[at + 1] > target[at]:
                memcpy(
                    &out[target[at] * width],
                    &source[offsets[ranges[at]] * width],
                    (target[at + 1] - target[at]) * width,
                )
    return gathered, new_offsets


def copy_bytes(source, target):
    """Without the GIL, since new pages are slow to write."""
    cdef const uint8_t[::1] given = memoryview(source).cast("B")
    cdef uint8_t[::1] room = memoryview(target).cast("B")
    if given.shape[0] != room.shape[0]:
        raise ValueError("the buffers differ in size")
    if room.shape[0]:
        with nogil:
            memcpy(&room[0], &given[0], room.shape[0])


def copy_shifted(const offset_t[::1] source, offset_t[::1] target, offset_t shift):
    cdef offset_t at
    for at in range(min(source.shape[0], target.shape[0])):
        target[at] = source[at] + shift


def run_starts(const label_t[::1] ids):
    """Where each run of equal ids starts."""
    cdef offset_t at
    return [at for at in range(ids.shape[0]) if at == 0 or ids[at] != ids[at - 1]]


def decode(const uint8_t[::1] data, const offset_t[::1] offsets):
    """Each range as a str. An IndexError if one does not fit."""
    cdef const char* text = address(data)
    cdef list strings = []
    cdef offset_t at
    for at in range(offsets.shape[0] - 1):
        if not 0 <= offsets[at] <= offsets[at + 1] <= data.shape[0]:
            raise IndexError
        strings.append(text[offsets[at]:offsets[at + 1]].decode("utf-8"))
    return strings


def find_range(const uint8_t[::1] data, const offset_t[::1] offsets, bytes wanted not None):
    """The first range that holds just these bytes, or -1."""
    cdef const char* text = address(data)
    cdef const char* key = wanted
    cdef offset_t at, length = len(wanted)
    for at in range(offsets.shape[0] - 1):
        if offsets[at + 1] - offsets[at] == length and not memcmp(text + offsets[at], key, length):
            return at
    return -1


def ranges_with(const label_t[::1] ids, const offset_t[::1] offsets, const uint8_t[::1] is_wanted):
    """The ranges that hold a wanted id."""
    found = np.empty(offsets.shape[0] - 1, np.int32)
    cdef int32_t[::1] out = found
    cdef offset_t number, at, count = 0
    cdef uint8_t holds
    with nogil:
        for number in range(out.shape[0]):
            holds = 0
            for at in range(offsets[number], offsets[number + 1]):
                holds |= is_wanted[ids[at]]
            out[count] = number
            count += holds
    return found[:count]
