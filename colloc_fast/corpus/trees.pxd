# What makes an array of heads a forest.

from libcpp.vector cimport vector

from colloc_fast.types cimport node_t


cdef inline node_t item_or(const vector[node_t]& items, node_t at, node_t default) noexcept nogil:
    """For `items[at] if at >= 0 else default`, where Cython keeps a reference to a temporary."""
    if at < 0:
        return default
    return items[at]


cdef inline const char* forest_fault(
    const node_t* heads, node_t count, vector[node_t]& scratch
) except? NULL nogil:
    """What is wrong with the heads, or NULL.

    Each round at least doubles how far up every node points, until all point above a root. That
    is O(n log n), but with no branch to mispredict it beats walking up from each node.
    """
    cdef node_t node, unrooted = 0, reach = 1
    cdef bint in_range = True
    if scratch.size() <= <size_t>count:
        scratch.resize(count + 1)
    cdef node_t* above = scratch.data()  # nodes count from 1 here, and 0 is above the roots
    above[0] = 0
    for node in range(count):
        in_range &= (heads[node] >= -1) & (heads[node] < count)
        above[node + 1] = min(heads[node], count) + 1
    if not in_range:
        return b"a head is outside the sentence"
    while reach <= count:
        unrooted = 0
        for node in range(count, 0, -1):
            above[node] = above[above[node]]
            unrooted |= above[node]
        if not unrooted:
            break
        reach *= 2
    if unrooted:
        return b"the heads form a cycle"
    return NULL
