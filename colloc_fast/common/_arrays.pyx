"""The grouping that NumPy cannot do in one pass. Cost: O(items)."""

from libc.stdint cimport INT64_MIN, int32_t, int64_t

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
