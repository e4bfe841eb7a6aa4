# What makes an array of heads a forest.

from libcpp.vector cimport vector

from colloc_fast.types cimport node_t


cdef inline const char* forest_fault(
    const node_t* heads, node_t count, vector[node_t]& scratch
) except? NULL nogil:
    """What is wrong with the heads, or NULL. Each node is visited once."""
    cdef node_t start, node
    cdef bint in_range = True
    for node in range(count):
        in_range &= (heads[node] >= -1) & (heads[node] < count)
    if not in_range:
        return b"a head is outside the sentence"
    scratch.assign(count, -1)  # the walk that first reached each node
    for start in range(count):
        node = start
        while node >= 0 and scratch[node] < 0:
            scratch[node] = start
            node = heads[node]
        if node >= 0 and scratch[node] == start:
            return b"the heads form a cycle"
    return NULL
