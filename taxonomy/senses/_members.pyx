"""A head noun's vector, and sums over its hyponyms, in one pass.

Most nouns have a few hyponyms, and a dozen NumPy calls for each cost more than all the cosines.
"""

from libc.math cimport log, log1p, rint
from libc.stdint cimport int64_t

from colloc_fast.types cimport label_t

import numpy as np


cdef struct Sums:
    double sightings
    double once     # hyponyms seen under it only once
    double defined  # hyponyms with a pattern among `definitions`
    double listed   # hyponyms with a pattern other than `opening`
    double known    # sightings of hyponyms that the corpus has more than once
    double again    # over those, the chance that another sighting of the word has this noun too


cdef double exact(double value) noexcept:
    """Rounded so that sums of products are exact, whatever order harvesting gave the columns."""
    return rint(value * 4096) / 4096


def weigh_members(
    const int64_t[:, ::1] members,
    const int64_t[::1] totals,
    double corpus,
    int64_t definitions,
    int64_t opening,
):
    """The columns, their PPMI times log(1 + count), and the sums.

    The rows of `members` are columns, counts and patterns as bits. `totals` is by column.
    """
    cdef Sums sums = Sums(0, 0, 0, 0, 0, 0)
    cdef Py_ssize_t member, kept = 0, size = members.shape[1]
    cdef double count, total
    if members.shape[0] != 3:
        raise ValueError("the members must have three rows")
    for member in range(size):
        if not 0 <= members[0, member] < totals.shape[0]:
            raise IndexError(f"no column {members[0, member]}")
        sums.sightings += members[1, member]
        sums.once += members[1, member] == 1
        sums.defined += members[2, member] & definitions != 0
        sums.listed += members[2, member] != opening
    columns, weights = np.empty(size, np.int32), np.empty(size)
    cdef label_t[::1] column_view = columns
    cdef double[::1] weight_view = weights
    for member in range(size):
        count, total = members[1, member], totals[members[0, member]]
        if total > 1:
            column_view[kept] = members[0, member]
            weight_view[kept] = exact(
                max(log(count / total * (corpus / sums.sightings)), 0.0) * log1p(count)
            )
            sums.known += count
            sums.again += exact((count - 1) / (total - 1)) * count
            kept += 1
    return columns[:kept], weights[:kept], sums
