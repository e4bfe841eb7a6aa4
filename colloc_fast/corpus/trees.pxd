# An array of heads as a forest.

from libcpp.vector cimport vector

from colloc_fast.types cimport node_t


cdef enum:
    MAX_TOKENS = 1_000_000  # in one sentence


cdef struct Links:
    node_t first_child, next_sibling  # in sentence order; -1 for none
    node_t degree


cdef inline node_t link_children(
    const node_t* heads, node_t count, vector[Links]& links
) except -2 nogil:
    """Fills `links` for a sentence's nodes, and gives its first root. Roots are siblings too."""
    cdef node_t node
    cdef Links* parent
    links.assign(count + 1, Links(-1, -1, 0))  # the last stands above the roots
    for node in range(count - 1, -1, -1):
        parent = &links[count if heads[node] < 0 else heads[node]]
        links[node].next_sibling = parent.first_child
        parent.first_child = node
        parent.degree += 1
    return links[count].first_child


cdef inline node_t item_or(const vector[node_t]& items, node_t at, node_t default) noexcept nogil:
    """For `items[at] if at >= 0 else default`, where Cython keeps a reference to a temporary."""
    if at < 0:
        return default
    return items[at]


cdef inline const char* forest_fault(
    const node_t* heads, node_t count, node_t* above
) noexcept nogil:
    """What is wrong with the heads, or NULL. `above` is scratch, of `count` + 1 items.

    Each round at least doubles how far up every node points, until all point above a root. That
    is O(n log n), but with no branch to mispredict it beats walking up from each node.
    """
    cdef node_t node, unrooted = 0, reach = 1
    cdef bint in_range = True
    above[0] = 0  # nodes count from 1 here, and 0 is above the roots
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
