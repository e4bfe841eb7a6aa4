"""The grouping that NumPy cannot do in one pass. Cost: O(items)."""

from libc.stdint cimport INT64_MIN, int32_t, int64_t, uint64_t

import numpy as np

ctypedef fused group_t:
    int32_t
    int64_t

ctypedef fused value_t:
    int32_t
    int64_t


def count_rising(const group_t[:] groups, const value_t[:] values, Py_ssize_t group_count):
    """How many different values each group has, or None if those of some group ever fall."""
    cdef int64_t[:, ::1] found = np.full((group_count, 2), [0, INT64_MIN], np.int64)
    cdef Py_ssize_t at
    cdef bint falls = False
    with nogil:
        for at in range(groups.shape[0]):
            falls |= values[at] < found[groups[at], 1]
            found[groups[at], 0] += values[at] != found[groups[at], 1]
            found[groups[at], 1] = values[at]
    return None if falls else found.base[:, 0].copy()


def number_small(const value_t[:] keys):
    """What `arrays.number` gives, with no sorting. None unless each key could be a row's place."""
    cdef Py_ssize_t at, count = keys.shape[0], found = 0
    cdef uint64_t size = 0
    with nogil:
        for at in range(count):
            size = max(size, min(<uint64_t>keys[at], <uint64_t>count) + 1)
    if size > <uint64_t>count:
        return None
    cdef int64_t[::1] by_key = np.full(size, -1, np.int64), numbers = np.empty(count, np.int64)
    cdef int64_t[::1] firsts = np.empty(size, np.int64)
    with nogil:
        for at in reversed(range(count)):
            by_key[keys[at]] = at
        for at in range(by_key.shape[0]):
            firsts[found], by_key[at], found = by_key[at], found, found + (by_key[at] >= 0)
        for at in range(count):
            numbers[at] = by_key[keys[at]]
    return numbers.base, firsts.base[:found]
